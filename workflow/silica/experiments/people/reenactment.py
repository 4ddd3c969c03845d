"""Play a game again with people's own moves, to find the situation of each decision."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from silica.core.chance import Stream
from silica.core.errors import SilicaError
from silica.core.reading import suggestion
from silica.experiments.people.questions import Situation
from silica.games.apparatus import Apparatus
from silica.games.base import Game
from silica.games.labels import extreme_picks, labels_of
from silica.games.prompter import prompter_for
from silica.games.rehearsal import rehearse
from silica.games.shipped.dilemma import Dilemma
from silica.study.custom import DeclaredDecisions
from silica.study.human.decisions import Decisions, Move

TRIALS = 4  # of a group's game, if it draws on chance
GAME_FIXES = "list it under `missing`, or give people's game under `rules`"
Met = tuple[Move, Situation]


class _Watched(Stream):
    """A game's chance moves, which notes whether there were any."""

    def __init__(self, *key: object) -> None:
        super().__init__(*key)
        self.used, drawn = False, self.uniform

        def uniform() -> float:
            self.used = True
            return drawn()

        self.uniform = uniform


class Reenactment:
    """One cell's game, to be played by each of its groups of people."""

    def __init__(self, game: Game, apparatus: Apparatus, declared: DeclaredDecisions) -> None:
        # A shipped one-shot game holds several independent games, as each round of a file is one.
        self.one_shot = not game.source_file and "games" in type(game).model_fields
        self.game = game.model_copy(update={"games": 1}) if self.one_shot else game
        self.prompter, self.declared = prompter_for(game, apparatus), declared
        rehearsed = [d for pick in extreme_picks() for d in rehearse(self.game, 0, pick)]
        if not all(decision.options for decision in rehearsed):
            raise SilicaError(f"game: {game.name} asks for free text, which cannot be predicted")
        roles = dict.fromkeys(decision.role for decision in rehearsed)
        for role in filter(None, (declared.role, *declared.given)):
            if role not in roles:
                raise SilicaError(f"{game.name} has no role '{role}'; {suggestion(role, roles)}")
        self.rounds = sorted({decision.round for decision in rehearsed})
        self.players = sorted({decision.player for decision in rehearsed})
        held = [decision for decision in rehearsed if declared.role in (None, decision.role)]
        self.seats = sorted({decision.player for decision in held})
        by_seat = {frozenset(d.role for d in held if d.player == seat) for seat in self.seats}
        if len(by_seat) > 1 and not declared.seat:
            raise SilicaError(
                f"the players of {game.name} have different roles ({', '.join(roles)}); say whose "
                "decisions these are under `role`, or name a column under `seat`"
            )
        self.labels = labels_of(self.game, apparatus)

    def situations(self, file: Decisions, moves: Sequence[Move]) -> Iterator[Met]:
        """Each move that can be placed, with its situation. `moves` are in order of group."""
        first_seat = 0 if any(move.seat == 0 for move in file.moves) else 1
        fullest = 0
        played: dict[object, list[tuple[int, Situation]]] = {}  # many groups make the same moves
        for _, rows in groupby(moves, attrgetter("group", "round" if self.one_shot else "group")):
            together = list(rows)
            members = sorted({move.participant for move in together})
            pattern = tuple(
                (members.index(m.participant), m.round, m.seat, m.action, *m.given.items())
                for m in together
            )
            if pattern not in played:
                seated = self._seated(file, together, first_seat)
                fullest = max(fullest, len({player for player, _ in seated}))
                played[pattern] = [(together.index(m), s) for m, s in self._checked(file, seated)]
            yield from ((together[place], situation) for place, situation in played[pattern])
        if self.declared.group and not self.declared.given and 0 < fullest < len(self.seats):
            raise SilicaError(
                f"{file.file}: no group has more than {fullest} of the game's {len(self.seats)} "
                "players; correct `group`, or give people's game under `rules`"
            )

    def _seated(
        self, file: Decisions, moves: list[Move], first_seat: int
    ) -> dict[tuple[int, int], Move]:
        """A group's moves by player and round."""
        members = sorted({move.participant for move in moves})
        if len(members) > len(self.seats):
            raise file.fault(
                moves[0],
                f"its group has {len(members)} participants, for {len(self.seats)} in the game; "
                "list under `group` every column that tells games apart, such as the session",
            )
        seats = dict(zip(members, self.seats, strict=False))
        if self.declared.seat:
            players = dict(enumerate(self.players, first_seat))
            seats = {move.participant: players.get(move.seat or 0, -1) for move in moves}
            for move in moves:
                seat = players.get(move.seat or 0)
                alone = [who for who, taken in seats.items() if taken == seat] == [move.participant]
                if seat not in self.seats or not alone:
                    known = ", ".join(
                        str(n) for n, player in players.items() if player in self.seats
                    )
                    problem = f"give each of a group one seat throughout, out of {known}"
                    raise file.fault(move, f"seat {move.seat} does not fit; {problem}")
        seated: dict[tuple[int, int], Move] = {}
        for move in moves:
            place = seats[move.participant], 1 if self.one_shot else move.round
            if place[1] < self.rounds[0]:
                problem = (
                    f"the game begins with round {self.rounds[0]}, and has no round {place[1]}"
                )
                raise file.fault(move, f"{problem}; renumber the rounds, or filter out practice")
            if (earlier := seated.setdefault(place, move)) is not move:
                raise file.fault(
                    move,
                    f"{file.unit} {earlier.line} has the same participant, group and round; name "
                    "the `round`, and list under `group` every column that tells games apart",
                )
        return seated

    def _checked(self, file: Decisions, seated: dict[tuple[int, int], Move]) -> list[Met]:
        line = next(iter(seated.values())).line
        if isinstance(self.game, Dilemma):  # its only chance is whether to go on, and people did
            always = Stream()
            always.uniform = lambda: 0.0
            return self._played(file, seated, always)
        met = self._played(file, seated, chance := _Watched(line))
        for trial in range(TRIALS if chance.used else 0):
            if self._played(file, seated, Stream(line, trial)) != met:
                raise SilicaError(
                    f"game: what players of {self.game.name} see depends on chance moves that "
                    "the file lacks; make those parameters, with a cell for each value"
                )
        return met

    def _played(
        self, file: Decisions, seated: dict[tuple[int, int], Move], chance: Stream
    ) -> list[Met]:
        """The group's game, up to the first step in which a move is missing."""
        shown_in = {(at[1], role): move for at, move in seated.items() for role in move.given}
        met: dict[tuple[int, int], Met] = {}
        rounds = set()
        for step in self.game.play(chance):
            whole = True
            for decision in step:
                rounds.add(decision.round)
                place = decision.player, decision.round
                offered = decision.options, f"the {decision.role}"
                if self.declared.role in (None, decision.role) and (move := seated.get(place)):
                    if place in met:
                        raise file.fault(move, "the game asks twice in this round; name the `role`")
                    decision.action = legal_action(file, move, move.action, *offered)
                    if len(decision.options) > 1:
                        prompt = self.prompter.prompt(decision)
                        met[place] = move, Situation(prompt, decision.role, decision.round)
                elif move := shown_in.get((decision.round, decision.role)):
                    decision.action = legal_action(file, move, move.given[decision.role], *offered)
                elif len(decision.options) == 1:
                    decision.action = decision.options[0]
                else:
                    whole = False
            if not whole:
                return list(met.values())
        for (_, number), move in seated.items():
            if number not in rounds:
                raise file.fault(
                    move,
                    f"the game has rounds {min(rounds)} to {max(rounds)}, and no round {number}; "
                    "give people's game under `rules`, or filter the row out",
                )
        return list(met.values())


def legal_action(
    file: Decisions, move: Move, action: int, offered: Sequence[int], whose: str
) -> int:
    if action not in offered:
        options = sorted(offered)
        listed = ", ".join(
            map(str, options if len(options) < 5 else [*options[:2], "…", options[-1]])
        )
        raise file.fault(
            move,
            f"{action} is not among {whose}'s options ({listed}); translate it under `values`, "
            + ("or list it under `missing`" if move.question else GAME_FIXES),
        )
    return action

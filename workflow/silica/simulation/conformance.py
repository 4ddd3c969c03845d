"""Check, without a model, that a game keeps the promises that record and analysis rest on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from silica.core.chance import seed_of
from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.games.base import Decision, Outcomes
from silica.games.guards import MAX_DECISIONS, located
from silica.simulation.players import Answer, Turn
from silica.simulation.runner import Run, play
from silica.study.cells import Cell

# Which of the sorted options a stand-in takes, so the order in which they are listed changes
# nothing. Small models often give one answer throughout, which random play never does.
RANDOM = "at random"
STYLES: dict[str, Callable[[Turn], int]] = {
    RANDOM: lambda turn: seed_of(turn.seed, turn.index) % len(turn.prompt.options),
    "always the lowest option": lambda turn: 0,
    "always the highest option": lambda turn: -1,
}


class StandIns:
    def __init__(self, style: str) -> None:
        self.place = STYLES[style]

    def answer(self, turns: Sequence[Turn]) -> list[Answer]:
        if any(turn.index > MAX_DECISIONS for turn in turns):
            raise SilicaError(f"a run has not ended after {MAX_DECISIONS:,} decisions")
        return [self._answer(turn) for turn in turns]

    def _answer(self, turn: Turn) -> Answer:
        if not (options := turn.prompt.options):
            return Answer(text=f"text {turn.index}")
        chosen = sorted(options)[self.place(turn)]
        return Answer([float(option == chosen) for option in options])


def trials(cell: Cell, seeds: Sequence[int] = (0,), style: str = RANDOM) -> list[Run]:
    """Play trial runs with stand-ins. They advance together, as a cell's runs do."""
    cell = replace(cell, game=cell.game.for_trial())
    return sorted(play(cell, enumerate(seeds), StandIns(style)), key=lambda run: run.number)


def measured(run: Run) -> Outcomes:
    """A run's outcomes, measured from only what the record would hold."""
    return run.cell.game.outcomes([_recorded(move.decision) for move in run.moves])


def trace(run: Run) -> str:
    """Hash everything in a run that a replay must find again."""
    moves = [(repr(_recorded(move.decision)), move.prompt) for move in run.moves]
    return digest([moves, repr(sorted(_flat(measured(run))))])


def require_conformance(cell: Cell, thorough: bool = True) -> None:
    seeds = (0, 1, 2) if thorough else (0, 1)
    names: set[frozenset[str]] = set()
    for style in STYLES if thorough else [RANDOM]:
        try:
            runs = trials(cell, seeds, style)
            for method, problem in _faults(runs, style, names):
                raise SilicaError(f"{_place(cell, method)}: {problem}")
        except SilicaError as error:
            raise SilicaError(
                f"{error}\nFound in {cell.name}, with players choosing {style}."
            ) from None


def _faults(runs: list[Run], style: str, names: set[frozenset[str]]) -> Iterator[tuple[str, str]]:
    for run in runs:
        yield from (("play", problem) for problem in _faults_in_play(run))
        yield from (("outcomes", problem) for problem in _faults_in_outcomes(run))
        names.add(frozenset(measured(run)))
    # The tables learn a custom game's measures from one trial.
    if len(names) > 1 and runs[0].cell.game.source_file:
        some = min(frozenset.union(*names) - frozenset.intersection(*names))
        problem = f"only some runs have the measure '{some}'; give None where it is undefined"
        yield "outcomes", problem
    last = runs[-1]
    if trace(last) != trace(trials(last.cell, [last.seed], style)[0]):
        yield (
            "play",
            "the same seed and choices gave another run, so no record could be replayed; draw "
            "from `chance` alone, and keep a run's state in local variables of `play`",
        )


def _faults_in_play(run: Run) -> Iterator[str]:
    decisions = [move.decision for move in run.moves]
    if len(set(map(id, decisions))) < len(decisions):
        yield "one decision was yielded twice; make a new one for each choice"
    for move in run.moves:
        decision, prompt = move.decision, move.prompt
        options, where = decision.options, f"in round {decision.round}, player {decision.player}"
        if options and decision.action not in options:
            yield f"{where} has an action that is no option; leave `action` as the player set it"
        if prompt and sorted(prompt.options) != sorted(options):
            yield f"{where} is shown other options than it has"
    unpaid = [decision for decision in decisions if decision.payoff is None]
    # A shipped probe, such as recognition, pays nobody.
    if unpaid and (len(unpaid) < len(decisions) or run.cell.game.source_file):
        where = f"round {unpaid[0].round}, player {unpaid[0].player}"
        yield f"the decision of {where} has no `payoff`; set each one, to 0 if nothing is paid"


def _faults_in_outcomes(run: Run) -> Iterator[str]:
    in_play = run.cell.game.outcomes([move.decision for move in run.moves])
    if _flat(measured(run)) != _flat(in_play):
        yield (
            "the measures differ when worked out from the record, which holds no `view` or "
            "`options`; put what they need in `facing` or `note`, and draw nothing at random"
        )


def _recorded(decision: Decision) -> Decision:
    facing, payoff = (x if x is None else float(x) for x in (decision.facing, decision.payoff))
    return replace(decision, options=(), view=None, facing=facing, payoff=payoff)


def _flat(measures: Outcomes) -> set[tuple[str, int, float]]:
    series: dict[str, Any] = {
        name: value if hasattr(value, "items") else {0: value}
        for name, value in measures.items()
        if value is not None
    }
    return {
        (name, int(at), round(float(value), 9))
        for name, points in series.items()
        for at, value in points.items()
    }


def _place(cell: Cell, method: str) -> str:
    game = cell.game
    if game.source_file:
        return located(game.source_file, getattr(game, method))
    return f"{game.name}.{method}"

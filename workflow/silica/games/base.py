"""What every game is made of."""

from abc import abstractmethod
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import Field

from silica.core.chance import Stream
from silica.core.reading import Strict
from silica.games.words import Words

# The engine scores all replies to a prompt in one decode, and llama.cpp has 256 sequences.
MAX_OPTIONS = 250
MAX_BUDGET = 512  # tokens in a message

Count = Annotated[int, Field(ge=1, le=1000)]
Amount = Annotated[int, Field(ge=1, lt=MAX_OPTIONS)]
Points = Annotated[int, Field(ge=-10_000, le=10_000)]


@dataclass(slots=True)
class Decision:
    """One choice. The game asks, a player fills in `action` or `text`, the game adds `payoff`."""

    player: int
    round: int
    role: str
    options: tuple[int, ...] = ()  # none: the player writes free text
    view: Any = None  # all that the player may know; the prompt is made from it
    other: int | None = None  # the partner or target
    facing: float | None = None  # what the choice responds to, such as the offer
    note: str | None = None  # further facts for the record, as JSON
    action: int = -1
    text: str = ""
    payoff: float | None = None
    budget: int = 0  # tokens allowed for free text
    heard: tuple[tuple[int, str], ...] = ()  # messages to show, each with its writer's seat
    given: bool = False  # its `text` follows from an earlier reply

    @property
    def is_asked(self) -> bool:
        return len(self.options) != 1 and not self.given


Play = Iterator[list[Decision]]
# A measure is one number, or a series over rounds, offers or the like. None: not defined here.
Outcomes = dict[str, float | Mapping[int, float] | None]
Pick = Callable[[Decision], int]
Spread = Sequence[tuple[int, float]]  # a decision's options, each with its probability


class Facts(NamedTuple):
    """What the analysis needs to know about a game. All have defaults."""

    short: str = ""  # its name in a heading; by default its title
    prose: str = ""  # its name in a sentence
    compared: Mapping[str, str] = {}  # the measures that audits compare; by default the primary
    described: Mapping[str, str] = {}  # measures in words, for headings
    roles: Mapping[str, str] = {}  # by measure, the one role on whose replies it rests
    faces: Mapping[str, str] = {}  # by role, what a decision's `facing` is
    direction: str = ""  # what people do over a run
    # The slope that shows people's reason for it, and the side of 0 on which theirs lies.
    mechanism: tuple[str, Literal["above", "below"]] | None = None
    probability_of: int | None = None  # an option whose probability is kept, by what was faced
    limits: Mapping[str, tuple[int, int]] = {}  # the ends of the measures that are not shares
    under_c3: str = ""  # the measure that is tested between C3 and the baseline


class Game(Strict):
    """The base of every game. Write `play` and `outcomes`, and set `title`, `primary` and `words`.

    Annotated attributes are the game's parameters. `say(passage, **values)` gives a passage of the
    cell's story, with the parameters and `values` filled in.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    version: ClassVar[int] = 1  # raise it when `play` changes: the affected runs are then redone
    repeated: ClassVar[bool] = True
    primary: ClassVar[str]  # the outcome that contrasts compare
    analysis_only: ClassVar[tuple[str, ...]] = ()  # fields that `play` never reads
    words: ClassVar[dict[str, Any]]  # the canonical story
    stories: ClassVar[dict[str, dict[str, Any]]] = {}  # each holds the passages that differ
    framings: ClassVar[dict[str, str]] = {}  # each is a paragraph that follows the rules
    # By framing: canonical passages with the actions renamed, which replace its paragraph.
    relabelled_framings: ClassVar[dict[str, dict[str, Any]]] = {}
    source_file: ClassVar[Path | None] = None  # only a study folder's games have one
    # A study folder's game cannot have a parameter named like an attribute here, hence long names.
    for_analysis: ClassVar[Facts] = Facts()

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        """Yield the parameters, except unset ones that stored runs' identities do not hold."""
        fields = type(self).model_fields
        for name, value in super().__iter__():
            if not (value is None and fields[name].exclude_if is is_unset):
                yield name, value

    @abstractmethod
    def play(self, chance: Stream) -> Play:
        """Yield the decisions that can be made at once; they are answered on resuming."""

    @abstractmethod
    def outcomes(self, decisions: Sequence[Decision]) -> Outcomes:
        """Measure one run from its recorded decisions, which have no `view` or `options`."""

    def rules(self, say: Words) -> str:
        """The instructions, which every player gets."""
        return say("rules")

    def situation(self, decision: Decision, say: Words) -> str:
        """What this player has seen so far, and the question."""
        return say(decision.role if decision.role in self.words else "question")

    def label(self, role: str, option: int, say: Words) -> str | int:
        """How an option is written in a reply: a word, or a number."""
        return option

    def expected_outcomes(
        self, decisions: Sequence[Decision], spreads: Sequence[Spread]
    ) -> Outcomes | None:
        """The outcomes from probabilities in place of draws, or None to have them worked out."""
        return None

    def role_behind(self, measure: str | None) -> str | None:
        """The one role on whose replies a measure rests, if there is one."""
        return self.for_analysis.roles.get(measure or "")

    def in_each_order(self, measure: str) -> tuple[str, ...]:
        """Where a run puts options in several orders: this measure's names in each of them."""
        return ()

    def for_trial(self) -> Self:
        """A smaller game that shows all that this one can do, where a whole run takes long."""
        return self

    def most_decisions_in_a_run(self) -> int | None:
        """The length of the longest run, or None to let rehearsals find it."""
        return None

    def costliest_rehearsal(self, run: int) -> Pick | None:
        """For a game whose prompts grow throughout a run: the choices that make them longest."""
        return None

    def rehearsed_text(self, decision: Decision, run: int) -> str:
        """What a player writes in a rehearsal."""
        return f"Some words from player {decision.player} in run {run}."

    def state_before_play(self) -> dict[str, Any] | None:
        """What the explorer shows of a run's start, where no decision records it."""
        return None


def ancestor_of(kind: type[Game]) -> type[Game] | None:
    """The shipped game that a class is, or else the nearest that it extends."""
    parents = (k for k in kind.__mro__ if k.__module__.startswith("silica.") and "name" in vars(k))
    return next(parents, None)


def is_unset(value: object) -> bool:
    return value is None


@cache
def up_to(amount: int) -> tuple[int, ...]:
    return tuple(range(amount + 1))

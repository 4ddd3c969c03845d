"""A survey as a game. One run puts every condition to some respondents, so a cell is one job."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from statistics import fmean
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import Field, field_serializer, model_validator

from silica.core.chance import Stream
from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.games.base import Decision, Facts, Game, Outcomes, Play, Spread
from silica.games.files import DataFile
from silica.games.guards import MAX_DECISIONS
from silica.games.survey.blanks import blanks_in, filled
from silica.games.survey.entry import MAX_SEEN, Condition, Survey
from silica.games.survey.question import ALL
from silica.games.words import Words

ANSWERS_IN_A_RUN = 50  # to each question by default, as a shipped one-shot run has 50 games
AT_ONCE = 64  # respondents, or conditions of one respondent, in one step of a run
TRIED = 64  # conditions in a trial of a larger survey
Means = dict[str, dict[int, float]]  # by measure, and by a condition's number
Respondents = Annotated[int, Field(ge=1, le=10_000)]


class Answered(NamedTuple):
    condition: Condition
    question: str
    action: int


class View(NamedTuple):
    condition: Condition
    earlier: tuple[Answered, ...] = ()


class Contrast(NamedTuple):
    """A further measure: a weighted sum of one measure's means in some conditions."""

    name: str
    measure: str
    weights: tuple[tuple[int, float], ...]  # by a condition's number


class SurveyGame(Game):
    """A decision's `role` is the question, `round` the respondent and `facing` the condition."""

    survey: ClassVar[Survey]
    # By a condition's number and the question, the options in each order in which they are put.
    orders: ClassVar[dict[tuple[int, str], list[tuple[int, ...]]]]
    repeated = False
    analysis_only = ("contrasts",)

    respondents: Respondents = 1
    """Respondents to each condition in a run."""
    contrasts: tuple[Contrast, ...] = ()  # those that anchors and effects need
    # The table is a parameter only so that plans and archives find it. `version` has its rows.
    table: DataFile | None = Field(default=None, exclude=True)
    thinned: int = Field(default=1, exclude=True)  # a trial takes one condition in so many

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if self.table != self.survey.data_file:
            raise ValueError("`table` cannot be set here; give the survey other `conditions`")
        if (size := self.most_decisions_in_a_run()) > MAX_DECISIONS:
            raise ValueError(
                f"a run would hold {size:,} answers over all orders of options, and the limit is "
                f"{MAX_DECISIONS:,}; take fewer conditions, questions or `respondents`"
            )
        return self

    @field_serializer("contrasts", when_used="json")
    def _hashed(self, contrasts: tuple[Contrast, ...]) -> str:
        return digest(contrasts)[:12]

    def __hash__(self) -> int:
        """Caches hash a game often, and its contrasts may list thousands of conditions."""
        return hash((type(self), self.respondents, self.thinned))

    def play(self, chance: Stream) -> Play:
        sittings = list(self._sittings(chance))
        for start in range(0, len(sittings), AT_ONCE):
            yield from self._together(sittings[start : start + AT_ONCE], chance)

    def _sittings(self, chance: Stream) -> Iterator[tuple[int, list[Condition]]]:
        """Each respondent, with conditions that must be answered one after another."""
        met = defaultdict(list)
        for condition in list(self.survey.conditions_by_key.values())[:: self.thinned]:
            met[self.survey.between(condition)].append(condition)
        remembers = any(question.sees == ALL for question in self.survey.questions.values())
        for respondent, conditions in enumerate([*met.values()] * self.respondents, 1):
            if remembers:
                yield respondent, chance.shuffled(conditions)
            else:
                yield from ((respondent, [condition]) for condition in conditions)

    def _together(self, sittings: list[tuple[int, list[Condition]]], chance: Stream) -> Play:
        pasts: list[list[Answered]] = [[] for _ in sittings]
        for turn in range(max(len(conditions) for _, conditions in sittings)):
            for page in self._pages():
                asked = [
                    (past, self.put(respondent, conditions[turn], question, past))
                    for (respondent, conditions), past in zip(sittings, pasts, strict=True)
                    for question in (page if turn < len(conditions) else ())
                ]
                yield [decision for _, decisions in asked for decision in decisions]
                for past, decisions in asked:  # a respondent recalls one of the orders
                    kept = decisions[chance.below(len(decisions))]
                    past.append(Answered(kept.view.condition, kept.role, kept.action))

    def _pages(self) -> list[list[str]]:
        """The questions, parted before each one that sees an earlier answer."""
        pages: list[list[str]] = []
        for name, question in self.survey.questions.items():
            if question.sees or not pages:
                pages.append([])
            pages[-1].append(name)
        return pages

    def put(
        self, respondent: int, condition: Condition, question: str, past: Sequence[Answered] = ()
    ) -> list[Decision]:
        """One question in each order of its options, with what it sees of the `past`."""
        sees = self.survey.questions[question].sees
        seen = (a for a in past if sees == ALL or (a.question in sees and a.condition is condition))
        view = View(condition, tuple(seen) if sees else ())
        return [
            Decision(0, respondent, question, options, view, None, condition.number, note)
            for order, options in enumerate(self.orders[condition.number, question], 1)
            for note in [_note(condition.key, order)]
        ]

    def label(self, role: str, option: int, say: Words) -> str | int:
        options = self.survey.questions[role].labels
        return options[option] if options else option

    def outcomes(self, decisions: Sequence[Decision]) -> Outcomes:
        return self.expected_outcomes(
            decisions, [[(decision.action, 1.0)] for decision in decisions]
        )

    def expected_outcomes(
        self, decisions: Sequence[Decision], spreads: Sequence[Spread]
    ) -> Outcomes:
        """Each condition counts alike, and within it each respondent and order."""
        answers = list(zip(decisions, spreads, strict=True))
        means = self._means(answers)
        found: Outcomes = {
            measure: fmean(means[measure].values()) if means[measure] else None
            for measure in measures_of(self.survey)
        }
        by_order = defaultdict(list)
        for answer in answers if self.contrasts else ():
            by_order[_order_in(answer[0].note)].append(answer)
        ordered = {order: self._means(some) for order, some in by_order.items()}
        for contrast in self.contrasts:
            found |= self._contrasted(contrast, means, ordered)
        return found

    def _contrasted(self, contrast: Contrast, means: Means, ordered: dict[int, Means]) -> Outcomes:
        """A contrast over all orders, and in each of as many orders as all of its conditions have.

        Where a condition has more, its part in each order is centred and shrunk, so that the mean
        of these values and its standard error are those of the contrast over all orders.
        """
        names, role = self.in_each_order(contrast.name), self.role_behind(contrast.name) or ""
        each, total = [0.0] * len(names), 0.0
        for number, weight in contrast.weights:
            try:
                mean = means[contrast.measure][number]
                own = [ordered[order + 1][contrast.measure][number] for order in range(len(names))]
            except KeyError:  # a trial, or the valid replies, may lack a condition
                return dict.fromkeys((contrast.name, *names))
            total += weight * mean
            shrunk = math.sqrt(len(names) / len(self.orders[number, role]))
            for order, value in enumerate(own):
                each[order] += weight * (mean + shrunk * (value - fmean(own)))
        return {contrast.name: total, **dict(zip(names, each, strict=True))}

    def _means(self, answers: Iterable[tuple[Decision, Spread]]) -> Means:
        spreads = defaultdict(list)
        for decision, spread in answers:
            spreads[decision.role, int(decision.facing or 0)].append(spread)
        means: Means = defaultdict(dict)
        for (name, number), given in spreads.items():
            shares: dict[int, float] = defaultdict(float)
            for option, probability in (pair for spread in given for pair in spread):
                shares[option] += probability / len(given)
            for option, label in enumerate(options := self.survey.questions[name].options):
                means[f"{name}.{label}"][number] = shares[option]
            if not options:
                means[name][number] = sum(option * share for option, share in shares.items())
        return means

    def role_behind(self, measure: str | None) -> str | None:
        """A measure's name begins with its question."""
        name = re.split("[.:]", measure or "")[0]
        return name if name in self.survey.questions else None

    def in_each_order(self, measure: str) -> tuple[str, ...]:
        role = self.role_behind(measure) or ""
        numbers = (n for c in self.contrasts if c.name == measure for n, _ in c.weights)
        count = min((len(self.orders[number, role]) for number in numbers), default=1)
        return tuple(f"{measure}:order {n + 1}" for n in range(count)) if count > 1 else ()

    def most_decisions_in_a_run(self) -> int:
        return self.respondents * sum(map(len, self.orders.values()))

    def for_trial(self) -> Self:
        thinned = -(-len(self.survey.conditions_by_key) // TRIED)
        return self.model_copy(update={"respondents": 1, "thinned": thinned})


def measures_of(survey: Survey) -> dict[str, str]:
    """The measures in words: each option's share of a choice, and the mean of a number."""
    measures: dict[str, str] = {}
    for name, question in survey.questions.items():
        words = name.replace("_", " ")
        shares = {f"{name}.{label}": f"{words}: share of “{label}”" for label in question.options}
        measures |= shares or {name: f"{words}: mean answer"}
    return measures


@cache
def _note(condition: str, order: int) -> str:
    return json.dumps({"condition": condition, "order": order}, ensure_ascii=False)


@cache
def _order_in(note: str) -> int:
    """The order in which a decision's options were put. The first is as they are listed."""
    return int(json.loads(note)["order"])


def survey_game(name: str, survey: Survey) -> type[SurveyGame]:
    """The game of one entry. A fault names its field within the entry."""
    conditions, measures = survey.conditions_by_key, measures_of(survey)
    _check_memory(survey)
    played = survey.model_dump_json(exclude={"title", "conditions"}, exclude_defaults=True)
    version = digest([played, list(conditions.values())])
    respondents = max(ANSWERS_IN_A_RUN // len(conditions), 1)
    settings: dict[str, Any] = {
        "__module__": f"silica_survey_{name}",
        "__annotations__": {"respondents": Respondents, "table": DataFile | None},
        "respondents": respondents,
        "table": Field(default=survey.data_file, exclude=True),
        "name": name,
        "title": survey.title,
        "version": int(version[:12], 16),
        "primary": next(iter(measures)),
        "words": _words(survey),
        "survey": survey,
        "orders": _orders(survey),
        "for_analysis": Facts(
            described=measures,
            roles={measure: measure.partition(".")[0] for measure in measures},
            limits={key: q.limits for key, q in survey.questions.items() if not q.options},
        ),
    }
    return type(name, (SurveyGame,), settings)


def _words(survey: Survey) -> dict[str, str]:
    """The passages that a translation or a story may replace."""
    words = {"text": survey.text} if survey.text else {}
    words |= {".".join(("factors", *place)): text for place, text in survey.fills.items()}
    for name, question in survey.questions.items():
        labels = zip(question.options, question.wordings or question.options, strict=True)
        words[f"questions.{name}"] = question.text
        words |= {f"questions.{name}.{at}": text for at, text in (*labels, *question.scale.items())}
    if any(question.sees for question in survey.questions.values()):
        words["answered"] = "Your answer: {answer}"
    return words


def _orders(survey: Survey) -> dict[tuple[int, str], list[tuple[int, ...]]]:
    orders, fills = {}, survey.fills
    for name, question in survey.questions.items():
        in_turn = cache(question.orders if survey.counterbalance else lambda offered: [offered])
        varies = bool(blanks_in(*question.wordings)) or not all(question.wordings)
        for condition in survey.conditions_by_key.values():
            offered = question.answers
            if varies:
                values = survey.values(condition, fills)
                offered = tuple(n for n in offered if filled(question.wordings[n], values).strip())
            if len(offered) < 2:
                problem = f"fewer than two have a wording in the condition '{condition.key:.60}'"
                raise SilicaError(f"questions.{name}.options: {problem}; fill in their blanks")
            orders[condition.number, name] = in_turn(offered)
    return orders


def _check_memory(survey: Survey) -> None:
    for name in (name for name, question in survey.questions.items() if question.sees == ALL):
        groups = set(map(survey.between, survey.conditions_by_key.values()))
        if (
            seen := len(survey.conditions_by_key) // len(groups) * len(survey.questions)
        ) > MAX_SEEN:
            problem = f"a respondent gives {seen:,} answers, and `all` shows at most {MAX_SEEN}"
            raise SilicaError(f"questions.{name}.sees: {problem}; list the questions instead")

"""The dilemma's treatment effects, in people and, exactly, in a model."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from silica.analysis.effects import Effect, agreement, estimated
from silica.analysis.levels import Interval
from silica.analysis.results import Measured, Results, first_absence
from silica.experiments.people import shipped
from silica.experiments.people.answers import Answers, answers_without
from silica.experiments.people.experiment import People
from silica.experiments.people.shipped import State
from silica.experiments.people.sources import MEMORY, Dilemmas, Treatment, dilemmas
from silica.games.shipped.dilemma import COOPERATE
from silica.stats.clustered import Estimate

NOTE = (
    "In the dilemma an effect is a difference in the cooperation rate between treatments of one "
    "study, averaged over its other factor. A model's is exact: it follows from its probabilities "
    "at the study's temperature, and after round 1 from its playing a copy of itself. People's "
    "error takes the treatment as the unit."
)


@dataclass(frozen=True)
class Rates:
    """Cooperation in rounds 1 to `rounds` of each treatment, and what it rests on."""

    by_treatment: Mapping[int, float]
    evidence: Sequence[Measured] = ()


class Treatments:
    """People's cooperation in rounds 1 to `rounds`, to set a model's against."""

    def __init__(self, source: Dilemmas, rounds: int) -> None:
        self.source, self.rounds = source, rounds
        self.decisions: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        cooperated: dict[int, int] = defaultdict(int)
        for state, counts in shipped.met_states(source, rounds).items():
            self.decisions[state.treatment][state.round] += counts[0]
            cooperated[state.treatment] += counts[1]
        self.people = {
            key: cooperated[key] / sum(self.decisions[key].values()) for key in cooperated
        }
        self.weights = np.array(
            [[e.weight(k) for k in self.people] for e in source.effects.values()]
        )

    @cached_property
    def error(self) -> Estimate:
        return treatment_error(self.source.treatments, self.people)

    @property
    def title(self) -> str:
        return "Dilemma, " + ("first round" if self.rounds == 1 else f"rounds 1 to {self.rounds}")

    @property
    def test(self) -> str:
        return f"effects.dilemma.{self.rounds}"

    def rates(self, results: Results, model: str) -> Rates:
        """What the model does against a copy of itself, with each round weighted as people's."""
        chances, evidence = _chances(results, model, self.source, self.rounds > 1)
        if first_absence(*evidence):
            return Rates(dict.fromkeys(self.people, math.nan), evidence)
        rates = {}
        for key, decisions in self.decisions.items():
            path = self_play(chances, key, max(decisions))
            rates[key] = sum(path[r - 1] * n for r, n in decisions.items()) / sum(
                decisions.values()
            )
        return Rates(rates, evidence)

    def effects(self, model: str, rates: Rates) -> list[Effect]:
        error, effects = self.error, []
        for (key, declared), weights in zip(self.source.effects.items(), self.weights, strict=True):
            found, people = (
                float(weights @ self._listed(r)) for r in (rates.by_treatment, self.people)
            )
            title = f"{declared.title} ({self.source.treatments[declared.more[0]].study})"
            human = Estimate(people, error.se * float(np.linalg.norm(weights)), error.freedom)
            exact = estimated(Estimate(found), *rates.evidence)
            effects.append(Effect(key, title, model, exact, estimated(human)))
        return effects

    def slope(self, effects: Sequence[Effect], level: float) -> Interval:
        return slope_on_people(effects, self.error.se * self.weights, self.error.freedom, level)

    def _listed(self, rates: Mapping[int, float]) -> np.ndarray:
        return np.array([rates[key] for key in self.people])


def compared(results: Results) -> list[Treatments]:
    """The first round, and all the rounds that the study asks about."""
    people = People.of(results.whole)
    return [Treatments(dilemmas(), r) for r in dict.fromkeys([1, people.rounds])] if people else []


def slope_on_people(
    effects: Sequence[Effect], errors: np.ndarray, freedom: float, level: float
) -> Interval:
    """The slope of a model's effects on people's, with the interval that people's error gives it.

    A row of `errors` holds an effect's error from each independent source. That error flattens a
    slope, so the delta method's interval is set about the corrected one.
    """
    slope = agreement(effects, level).slope
    found, people = np.array([(e.found.value, e.people.value) for e in effects]).T
    squares = people @ people - (errors**2).sum()
    low = high = math.nan
    if slope and squares > 0:
        corrected = float(found @ people / squares)
        gradient = (found - 2 * corrected * people) / squares
        se = float(np.linalg.norm(gradient @ errors))
        low, high = Estimate(corrected, se, freedom).interval(level)
    return Interval(**vars(slope), low=low, high=high)


def treatment_error(treatments: Mapping[int, Treatment], rates: Mapping[int, float]) -> Estimate:
    """The error of one treatment's rate, taking the treatment as the unit.

    It is the scatter about a fit of payoffs plus horizon within each study, as in a factorial
    design without replicates. Any real interaction of the two counts as error.
    """
    terms = [
        {(t.study, t.rules.reward, t.rules.sucker, t.rules.temptation, t.rules.punishment)}
        | {(t.study, t.rules.rounds, t.rules.continuation)}
        for t in map(treatments.__getitem__, rates)
    ]
    columns = list(dict.fromkeys(term for held in terms for term in sorted(held, key=len)))
    design = np.array([[term in held for term in columns] for held in terms], dtype=float)
    values = np.array(list(rates.values()))
    fit, _, rank, _ = np.linalg.lstsq(design, values)
    freedom, squares = len(values) - int(rank), float(((values - design @ fit) ** 2).sum())
    return Estimate(0, math.sqrt(squares / freedom) if freedom else math.nan, freedom or math.nan)


def self_play(chances: Mapping[State, float], treatment: int, rounds: int) -> list[float]:
    """The expected cooperation in each round, when both players cooperate with these chances."""
    reached, path = {("", ""): 1.0}, []
    for number in range(1, rounds + 1):
        following: dict[tuple[str, str], float] = defaultdict(float)
        path.append(0.0)
        for (own, other), weight in reached.items():
            mine = chances[State(treatment, number, own, other)]
            theirs = chances[State(treatment, number, other, own)]
            path[-1] += weight * mine
            for a, p in (("C", mine), ("D", 1 - mine)):
                for b, q in (("C", theirs), ("D", 1 - theirs)):
                    following[(own + a)[-MEMORY:], (other + b)[-MEMORY:]] += weight * p * q
        reached = following
    return path


def _chances(
    results: Results, model: str, source: Dilemmas, with_unmet: bool
) -> tuple[dict[State, float], list[Answers]]:
    """The model's chance of cooperating in each state, at the study's temperature."""
    people = People.of(results.whole)
    assert people is not None
    met, _, unmet, *_ = people.choices(results.whole)
    asked = [(met, list(shipped.met_states(source, people.rounds)))]
    if with_unmet and unmet.situations:
        asked.append((unmet, shipped.unmet_states(source, people.rounds)))
    chances: dict[State, float] = {}
    evidence = []
    for choices, states in asked:
        found = answers_without(results, model, choices, choices.temperature, "studies")
        evidence.append(found)
        if found:
            column = choices.situations[0].prompt.options.index(COOPERATE)
            chances |= zip(states, found.probabilities[column::2].tolist(), strict=True)
    return chances, evidence

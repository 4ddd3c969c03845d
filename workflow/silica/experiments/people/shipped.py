"""The situations in which the shipped choices of people were made."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from silica.experiments.people.choices import Choices, Count
from silica.experiments.people.questions import Situation
from silica.experiments.people.sources import MEMORY, PIE, Dilemmas, Responses
from silica.experiments.people.survey_sources import (
    ALLOCATION,
    MANY_LABS,
    Allocations,
    Replications,
)
from silica.games.apparatus import Apparatus
from silica.games.base import Decision
from silica.games.prompter import prompter_for
from silica.games.shipped.dilemma import COOPERATE, DEFECT, Dilemma
from silica.games.shipped.ultimatum import ACCEPT, REJECT, Ultimatum

ACTIONS = {"C": COOPERATE, "D": DEFECT}


class State(NamedTuple):
    """Where a player of the dilemma stands. Actions are C and D, oldest first."""

    treatment: int
    round: int
    own: str
    other: str


def met_states(source: Dilemmas, rounds: int) -> dict[State, tuple[int, int]]:
    """The states that people met, with their decisions and how many of those cooperated."""
    return {
        State(key, number, own, other): (decisions, cooperated)
        for key, treatment in source.treatments.items()
        for number, own, other, decisions, cooperated in treatment.counts
        if number <= rounds
    }


def unmet_states(source: Dilemmas, rounds: int) -> list[State]:
    """The other states, which a model may reach when it plays itself."""
    met = met_states(source, rounds)
    return [
        state
        for key, number in dict.fromkeys(state[:2] for state in met)
        for own, other in product(histories(number), repeat=2)
        if (state := State(key, number, own, other)) not in met
    ]


def histories(number: int) -> list[str]:
    """All that one player can have done in the rounds that are shown before this one."""
    return ["".join(actions) for actions in product(ACTIONS, repeat=min(number - 1, MEMORY))]


def dilemma_choices(source: Dilemmas, rounds: int, apparatus: Apparatus) -> Choices:
    met = met_states(source, rounds)
    studies = list(dict.fromkeys(treatment.study for treatment in source.treatments.values()))
    counts = [
        Count(place, option, studies.index(source.treatments[state.treatment].study), times)
        for place, (state, (decisions, cooperated)) in enumerate(met.items())
        for option, times in ((COOPERATE, cooperated), (DEFECT, decisions - cooperated))
    ]
    shown = (
        f"Rounds 1 to {rounds} of {len(source.treatments)} treatments. A prompt has the "
        f"treatment's rules and the last {MEMORY} rounds, which is all that the counts hold."
    )
    situations = list(_situations(source, list(met), apparatus))
    return Choices(
        "dilemma",
        "Dilemma",
        situations,
        counts,
        apparatus.temperature,
        "studies",
        [shown, source.credit],
        last_actions=[(state.own[-1:], state.other[-1:]) for state in met],
        **_labels(source, list(met)),
    )


def unmet_choices(source: Dilemmas, rounds: int, apparatus: Apparatus) -> Choices:
    states = unmet_states(source, rounds)
    return Choices(
        "dilemma_unmet",
        "Dilemma, histories that nobody met",
        list(_situations(source, states, apparatus)),
        [],
        apparatus.temperature,
        "studies",
        **_labels(source, states),
    )


def ultimatum_choices(source: Responses, apparatus: Apparatus) -> Choices:
    prompter = prompter_for(Ultimatum(pie=PIE), apparatus)
    situations, counts = [], []
    for place, (offer, rejected) in enumerate(sorted(source.rejected.items())):
        decision = Decision(1, 1, "responder", (ACCEPT, REJECT), offer)
        situations.append(Situation(prompter.prompt(decision), decision.role, decision.round))
        counts += [
            Count(place, REJECT, 0, rejected),
            Count(place, ACCEPT, 0, source.answers - rejected),
        ]
    return Choices(
        "ultimatum",
        "Ultimatum responders",
        situations,
        counts,
        apparatus.temperature,
        "people",
        [source.credit],
        source.people,
        game=Ultimatum.name,
        conditions=[f"offer {offer}" for offer in sorted(source.rejected)],
        has_ids=False,
    )


def allocation_choices(source: Allocations, apparatus: Apparatus) -> Choices:
    actions = source.actions
    counts = [
        Count(place, actions[letter], person, 1)
        for person, line in enumerate(source.choices)
        for place, letter in enumerate(line)
    ]
    return Choices(
        ALLOCATION,
        source.survey.title,
        source.situations(apparatus),
        counts,
        apparatus.temperature,
        "participants",
        [source.credit],
        game=ALLOCATION,
        conditions=[f"game {key}" for key in source.survey.conditions_by_key],
    )


def many_labs_choices(source: Replications, apparatus: Apparatus) -> Choices:
    effects = source.effects
    asked = [(name, key) for name, effect in effects.items() for key in effect.counts]
    counts = [
        Count(place, effects[name].actions[answer], list(effects).index(name), times)
        for place, (name, key) in enumerate(asked)
        for answer, times in effects[name].counts[key].items()
    ]
    return Choices(
        MANY_LABS,
        "Experiments of Many Labs 2",
        [found for effect in effects.values() for found in effect.situations(apparatus)],
        counts,
        apparatus.temperature,
        "studies",
        [source.credit],
        game=MANY_LABS,
        conditions=[f"{name} {key}" for name, key in asked],
        studies=[name for name, _ in asked],
        has_ids=False,
    )


def _labels(source: Dilemmas, states: Sequence[State]) -> dict[str, Any]:
    """The fields of `Choices` that say where each of the dilemma's situations comes from."""
    return {
        "game": Dilemma.name,
        "conditions": [f"treatment {state.treatment}" for state in states],
        "studies": [source.treatments[state.treatment].study for state in states],
        "has_ids": False,
    }


def _situations(
    source: Dilemmas, states: Sequence[State], apparatus: Apparatus
) -> Iterator[Situation]:
    prompters = {key: prompter_for(t.rules, apparatus) for key, t in source.treatments.items()}
    for key, number, own, other in states:
        view = tuple((ACTIONS[a], ACTIONS[b]) for a, b in zip(own, other, strict=True))
        decision = Decision(0, number, "player", (COOPERATE, DEFECT), view)
        yield Situation(prompters[key].prompt(decision), decision.role, number)

"""The sets of effects that the table, the figure and the card show."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from silica.analysis.effects import Effect, custom_effects
from silica.analysis.levels import Interval
from silica.analysis.results import Results
from silica.experiments.people import treatments
from silica.experiments.people.answers import answers_without
from silica.experiments.people.experiment import People
from silica.experiments.people.replications import NOTE, ManyLabs
from silica.experiments.people.survey_sources import MANY_LABS, replications

CUSTOM = "This study's own effects"


@dataclass(frozen=True)
class EffectSet:
    title: str
    effects: Mapping[str, list[Effect]]  # by model
    # By model. A slope has an error, and so a verdict, only where the effects' covariance is known.
    slopes: Mapping[str, Interval] = field(default_factory=dict)
    test: str = ""  # its name among the verdicts
    notes: Sequence[str] = ()
    first_reported: Mapping[str, float] = field(default_factory=dict)  # by an effect's key


def shipped_sets(results: Results, models: Sequence[str]) -> list[EffectSet]:
    return [*_dilemma_sets(results, models), *_many_labs_sets(results, models)]


def _dilemma_sets(results: Results, models: Sequence[str]) -> Iterator[EffectSet]:
    level = results.settings.bootstrap_level
    for people in treatments.compared(results):
        effects = {m: people.effects(m, people.rates(results, m)) for m in models}
        slopes = {model: people.slope(found, level) for model, found in effects.items()}
        notes = [treatments.NOTE, people.source.credit]
        yield EffectSet(people.title, effects, slopes, people.test, notes)


def _many_labs_sets(results: Results, models: Sequence[str]) -> Iterator[EffectSet]:
    level, people = results.settings.bootstrap_level, People.of(results.whole)
    for choices in people.choices(results.whole) if people else ():
        if choices.name == MANY_LABS:
            labs = ManyLabs(replications(), choices)
            asked = {
                m: answers_without(results, m, choices, choices.temperature, "studies")
                for m in models
            }
            effects = {model: labs.effects(model, found) for model, found in asked.items()}
            slopes = {model: labs.slope(found, level) for model, found in effects.items()}
            first = {key: one.first_reported for key, one in labs.replicated.items()}
            notes = [NOTE, *choices.notes]
            yield EffectSet(choices.title, effects, slopes, f"effects.{MANY_LABS}", notes, first)


def custom_sets(results: Results) -> list[EffectSet]:
    by_model: dict[str, list[Effect]] = {}
    for effect in custom_effects(results):
        by_model.setdefault(effect.model, []).append(effect)
    return [EffectSet(CUSTOM, by_model)] if by_model else []


def effect_sets(results: Results) -> list[EffectSet]:
    return [*shipped_sets(results, results.models), *custom_sets(results)]


def shipped_notes(sets: list[EffectSet]) -> list[str]:
    return list(dict.fromkeys(note for found in sets for note in found.notes))

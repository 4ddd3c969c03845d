"""The sets of effects that the table, the figure and the card show."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from silica.analysis.effects import Effect, custom_effects
from silica.analysis.levels import Interval
from silica.analysis.results import Results
from silica.experiments.people import treatments
from silica.experiments.people.sources import dilemmas

CUSTOM = "This study's own effects"


@dataclass(frozen=True)
class EffectSet:
    title: str
    effects: Mapping[str, list[Effect]]  # by model
    # By model. A slope has an error, and so a verdict, only where the effects' covariance is known.
    slopes: Mapping[str, Interval] = field(default_factory=dict)
    test: str = ""  # its name among the verdicts


def shipped_sets(results: Results) -> list[EffectSet]:
    sets, level = [], results.settings.bootstrap_level
    for people in treatments.compared(results):
        effects = {m: people.effects(m, people.rates(results, m)) for m in results.models}
        slopes = {model: people.slope(found, level) for model, found in effects.items()}
        sets.append(EffectSet(people.title, effects, slopes, people.test))
    return sets


def custom_sets(results: Results) -> list[EffectSet]:
    by_model: dict[str, list[Effect]] = {}
    for effect in custom_effects(results):
        by_model.setdefault(effect.model, []).append(effect)
    return [EffectSet(CUSTOM, by_model)] if by_model else []


def effect_sets(results: Results) -> list[EffectSet]:
    return [*shipped_sets(results), *custom_sets(results)]


def shipped_notes(sets: list[EffectSet]) -> list[str]:
    if not any(found.slopes for found in sets):
        return []
    return [
        "In the dilemma an effect is a difference in the cooperation rate between treatments of "
        "one study, averaged over its other factor. A model's is exact: it follows from its "
        "probabilities at the study's temperature, and after round 1 from its playing a copy of "
        "itself. People's error takes the treatment as the unit.",
        dilemmas().credit,
    ]

"""The treatment effects in sentences, for the report's first page and for the methods."""

from collections.abc import Iterator, Sequence

from silica.analysis.effects import Effect, Estimated, agreement
from silica.analysis.results import Results
from silica.analysis.verdicts.row import answers_of
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.phrases import counted, listed
from silica.experiments.people import comparisons
from silica.experiments.people.comparisons import EffectSet
from silica.render.table import shown

MOST_NAMED = 12  # estimates; more are counted, and not given one by one
UNREAD = "says little, as it seldom gave an answer that the task allows"


def summary(results: Results) -> Iterator[str]:
    level, verdicts = results.settings.bootstrap_level, verdicts_in(results.whole, "table_effects")
    for found in comparisons.effect_sets(results):
        known = [effect for effects in found.effects.values() for effect in effects if effect.found]
        if rows := verdicts.on(found.test):
            count = counted(len(next(iter(found.effects.values()))), "effect")
            yield f"{found.title}: are a model's {count} like people's? {answers_of(rows)}."
        elif len(known) > MOST_NAMED:
            yield from _counted(found, level)
        elif known:
            yield from (_one(alike, level) for alike in zip(*found.effects.values(), strict=True))


def _one(alike: Sequence[Effect], level: float) -> str:
    first = alike[0]
    said = [f"{_size(first.people, level)} in people"] if first.people else []
    said += [f"{_size(effect.found, level)} in {effect.model}" for effect in alike if effect.found]
    if not said:
        return f"{first.title}: this effect was not measured."
    doubts = (f" The value of {e.model} {UNREAD}." for e in alike if e.found.low_mass)
    return f"{first.title}: {listed(said)}.{''.join(doubts)}"


def _size(found: Estimated, level: float) -> str:
    value, ends = shown(found.value, "+.2f"), found.interval(level)
    if not ends or shown(ends.low) == shown(ends.high):
        return value
    return f"{value} (interval {shown(ends.low)} to {shown(ends.high)})"


def _counted(found: EffectSet, level: float) -> Iterator[str]:
    for model, effects in found.effects.items():
        signs = agreement(effects, level)
        if signs.same_sign and signs.clear:
            doubt = f" This {UNREAD}." * signs.same_sign.low_mass
            yield (
                f"People showed {counted(signs.clear, 'clear effect')}. {model} moved the same way "
                f"in {signs.same_sign.value:g} of them, and the opposite way in "
                f"{signs.opposite_sign.value:g}.{doubt}"
            )
        elif measured := sum(bool(effect.found) for effect in effects):
            yield f"The table gives {counted(measured, 'effect')} of {model}."


def methods(results: Results) -> Iterator[str]:
    sets, level = comparisons.effect_sets(results), results.settings.bootstrap_level
    yield from comparisons.shipped_notes(sets)
    if any(not found.test for found in sets):
        yield (
            f"The study's own effects have {level:.0%} intervals, with no adjustment. A model's "
            "takes the run as its unit, and has no width where the effect is exact. People's takes "
            "the units that are given under Participants, and allows for those who answered in "
            "several conditions. The gap between the two includes both errors."
        )

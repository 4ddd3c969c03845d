from silica.analysis.effects import Agreement, agreement
from silica.analysis.results import Number, Results, number
from silica.analysis.verdicts.stored import Verdicts, verdicts_in
from silica.experiments.people import comparisons, treatments
from silica.experiments.people.comparisons import EffectSet
from silica.experiments.people.effects_in_words import methods, summary
from silica.experiments.people.entries import with_ends, with_error
from silica.experiments.people.sources import Treatment
from silica.experiments.people.verdicts.effects import RATIO
from silica.render.table import MODEL, Column, Entry, Row, Table, absent, tally, verdict_of

__all__ = ["build", "methods", "summary"]

SET = Column("set", "Effects", heading=True)


def build(results: Results) -> list[Table]:
    sets, level = comparisons.effect_sets(results), results.settings.bootstrap_level
    levels = [_levels(results, first) for first in treatments.compared(results)[:1]]
    verdicts = verdicts_in(results.whole, "table_effects")
    return [_agreement(sets, verdicts, level), _effects(sets, level), *levels]


def _agreement(sets: list[EffectSet], verdicts: Verdicts, level: float) -> Table:
    rows: list[Row] = []
    for found in sets:
        for model, effects in found.effects.items():
            agreed = agreement(effects, level)
            row: dict[str, object] = {
                "set": found.title,
                "model": model,
                "effects": agreed.effects,
                "same_sign": _of_the_clear(agreed.same_sign, agreed),
                "opposite_sign": _of_the_clear(agreed.opposite_sign, agreed),
                "correlation": agreed.correlation,
                "slope": agreed.slope,
            }
            if slope := found.slopes.get(model):
                row["slope"] = with_ends(slope, ".2f")
                row["verdict"] = verdict_of(verdicts.of(model, found.test))
            rows.append(row)
    signs = "Of people's clear effects"
    columns = [
        *(SET, MODEL, Column("effects", "Effects")),
        *(Column("same_sign", "Same sign", signs), Column("opposite_sign", "Opposite", signs)),
        *(Column("correlation", "Correlation"), Column("slope", "Slope")),
    ]
    notes = [
        f"Clear: people's {level:.0%} interval excludes 0. A model's effect has a sign if its own "
        "does, so an exact one has a sign however small it is. Slope: of the model's effects on "
        "people's, through 0; 1 is people's size, and 0 is no response."
    ]
    if any(found.slopes for found in sets):
        columns.append(Column("verdict", "Like people", text=True))
        notes.append(
            "People's error flattens a slope, and its interval allows for that. Yes: it lies "
            f"within a factor of {RATIO} of 1, every clear effect has people's sign, and no gap's "
            "interval excludes 0. No: it lies wholly outside that range."
        )
    return Table(columns, rows, notes, "Agreement")


def _of_the_clear(count: Number, agreed: Agreement) -> Entry:
    if not count:
        return absent(count.absent)
    return tally(int(count.value), agreed.clear, count.low_mass)


def _effects(sets: list[EffectSet], level: float) -> Table:
    rows: list[Row] = [
        {
            "set": found.title,
            "effect": Entry(effect.title, more={"key": effect.key}),
            "model": effect.model,
            "people": with_error(effect.people, level, "+.2f"),
            "found": with_error(effect.found, level, "+.3f" if found.slopes else "+.2f"),
            "gap": with_error(effect.gap, level, "+.2f"),
            "first_reported": found.first_reported.get(effect.key),
        }
        for found in sets
        for alike in zip(*found.effects.values(), strict=True)
        for effect in alike
    ]
    columns = [
        *(SET, Column("effect", "Effect", text=True), MODEL),
        *(Column("people", "In people"), Column("found", "In the model"), Column("gap", "Gap")),
    ]
    if any(found.first_reported for found in sets):
        columns.insert(3, Column("first_reported", "First report", format="+.2f"))
    note = f"Gap: the model's effect less people's. Intervals are {level:.0%}, with no adjustment."
    return Table(columns, rows, [note, *comparisons.shipped_notes(sets)], "Effects")


def _levels(results: Results, first: treatments.Treatments) -> Table:
    rates = {model: first.rates(results, model) for model in results.models}
    rows: list[Row] = [
        {"study": treatment.study, "treatment": key, "rules": _rules(treatment)}
        | {"people": first.people[key]}
        | {f"rate_{m}": number(r.by_treatment[key], *r.evidence) for m, r in rates.items()}
        for key, treatment in first.source.treatments.items()
    ]
    columns = [
        *(Column("study", "Study", heading=True), Column("treatment", "Treatment")),
        *(Column("rules", "Rules", text=True), Column("people", "People")),
        *(Column(f"rate_{model}", model) for model in rates),
    ]
    note = (
        "Payoffs are reward, sucker, temptation and punishment. A study with one treatment enters "
        "no effect, since studies differ in more than their rules."
    )
    return Table(columns, rows, [note], "First-round cooperation")


def _rules(treatment: Treatment) -> str:
    game = treatment.rules
    end = f"continuation {game.continuation:g}" if game.continuation else f"{game.rounds} rounds"
    return f"{game.reward}, {game.sucker}, {game.temptation}, {game.punishment}; {end}"

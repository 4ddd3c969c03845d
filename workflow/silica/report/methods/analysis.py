"""How the study was analysed: its tests with their units, its effects, scores and claims."""

from collections.abc import Iterator

from silica.core.phrases import listed
from silica.render.deliver import sentences_of
from silica.report.methods.design import spaced, table_of
from silica.report.methods.document import Block, Heading
from silica.report.places import CONTRASTS, VERDICTS
from silica.study.claims import Criterion
from silica.study.custom import read_custom
from silica.study.effects import planned_effects
from silica.study.registration import load_registration, verdict_files
from silica.study.study import Study

CONDITIONS = {
    "shown": "It is shown",
    "stable": "It is stable",
    "not_reversed": "It follows the payoffs",
    "mechanism": "It has people's mechanism",
}


def analysis(study: Study) -> Iterator[Block]:
    every = load_registration()
    registration = every.within(study)
    yield Heading("Tests")
    yield from _on_runs(study, has_contrasts=not registration.targets.keys().isdisjoint(CONTRASTS))
    if "own_claims" in registration.targets or VERDICTS in registration.questions:
        yield from _claims(study, every.papers["silica"].citation)
    for target in registration.targets.values():
        if said := sentences_of(study, target, "methods"):
            yield Heading(target.title, 3)
            yield from said
        if target.name == "table_effects":
            yield from _effects(study)


def _on_runs(study: Study, has_contrasts: bool) -> Iterator[Block]:
    settings = study.config.analysis
    games = [cell.game for cell in study.cells.values() if cell.in_battery]
    if any(game.repeated for game in games):
        yield (
            "In a repeated game the unit of a model's level, change or effect is the run, since "
            "the decisions within a run depend on one another. A direction or a mechanism is "
            "averaged over the game's wordings where three or more were played."
        )
    if any(not game.repeated for game in games):
        yield (
            "In a one-shot game or a survey whose replies were scored, a mean is computed from the "
            "model's probabilities, and not from the answers drawn. It is then exact, unless runs "
            "differ in their personas or in earlier answers. Any error that remains, and that of "
            "generated replies, takes the run as the unit."
        )
    if has_contrasts:
        yield (
            "A cell is compared with its baseline by a two-sided Mann–Whitney test on the runs' "
            "drawn outcomes (Mann and Whitney 1947), which is exact given the ties unless samples "
            "are too large, and by Cliff's δ (Cliff 1993). Within each family of tests, p is "
            f"adjusted by Holm's method (Holm 1979) and held against {settings.alpha:g}."
        )
    if verdict_files(study):
        yield (
            "A verdict is yes if its interval lies inside what the test asks, no if it lies wholly "
            "outside, and otherwise unclear. For equivalence to people this amounts to two "
            "one-sided t tests (Schuirmann 1987), which include people's sampling error where it "
            "is known. Intervals allow for the number of models, and that of an effect includes "
            "the spread between wordings of the game. A model must also differ from scripted "
            f"controls that pass the test. No verdict is given on fewer than {settings.min_runs} "
            "runs of a game, where the median probability of a legal reply is below "
            f"{settings.low_legal_mass:g}, or where {settings.many_invalid:.0%} or more of the "
            "replies are invalid."
        )


def _claims(study: Study, citation: str) -> Iterator[Block]:
    settings, added = study.config.analysis, read_custom()
    yield Heading("Claims", 3)
    yield (
        f"Claims are graded on the ladder of {citation}. One is exploratory if a model shows it. "
        f"It is robust if, in {settings.families} model families, it also holds in "
        f"{settings.stability:.0%} of the perturbed cells and under reversed payoffs. It is "
        "transferable if those models also have people's level and mechanism."
    )
    games = {cell.game.name for cell in study.cells.values()}
    rows = [
        (claim.title, CONDITIONS.get(name, spaced(name)), _criterion(test))
        for claim in added.claims.values()
        if claim.game in games
        for name, test in claim.criteria.items()
    ]
    if rows:
        yield table_of(study, ("Claim", "Condition", "Test"), rows)


def _criterion(test: Criterion) -> str:
    added = read_custom()
    if test.anchor:
        given = added.anchors.get(test.anchor)
        return f"The level of “{(given and given.title) or spaced(test.anchor)}” is people's"
    if test.effect:
        subject = f"The effect “{added.effects[test.effect].title}”"
    else:
        subject = f"The mean of {spaced(test.measure or 'the primary outcome')} in "
        subject += " less that in ".join(test.cells)
    if test.matched:
        return f"{subject} is within {added.effects[test.matched].margin:g} of people's"
    bounds = {"above": test.above, "below": test.below}
    return f"{subject} is {listed(f'{s} {at:g}' for s, at in bounds.items() if at is not None)}"


def _effects(study: Study) -> Iterator[Block]:
    added, rows = read_custom(), []
    for name, planned in planned_effects(added).items():
        if all(f"{planned.game}.{key}" in study.cells for key in planned.weights):
            given, game = added.effects[name], study.declared[f"{planned.game}.baseline"].game
            measure = (planned.measure or game.primary).partition(":")[0]
            words = game.for_analysis.described.get(measure, spaced(measure))
            levels = (f"{spaced(f)}: {' less '.join(at)}" for f, at in given.levels.items())
            contrast = "; ".join(levels) or f"{given.cell} less {given.minus}"
            people = added.anchors[planned.anchor].title if planned.anchor else "none"
            rows.append((planned.title, words, contrast, people))
    if rows:
        yield (
            "Each of the study's own effects is a difference between conditions' means, averaged "
            "over any factor that it does not name. Two differences make an interaction."
        )
        yield table_of(study, ("Effect", "Measure", "Contrast", "Human data"), rows)

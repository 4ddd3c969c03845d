"""Check what the folder's anchors and claims refer to, and tag the cells that its targets read."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from silica.core.reading import suggestion
from silica.experiments.custom.cells import LEVELS, custom_cells, fault, with_offered
from silica.experiments.custom.designs import crossed_cells, design_cells
from silica.games.base import Outcomes
from silica.games.measures import SUMS, WITHIN_ROUNDS, all_measures
from silica.games.survey.game import SurveyGame
from silica.simulation.conformance import measured, trials
from silica.study.anchors import cell_anchor, declared_as, shipped_anchors, survey_anchor
from silica.study.cells import BASELINE, Cell, game_named
from silica.study.claims import Claim, Criterion
from silica.study.config import StudyFile
from silica.study.custom import (
    ANCHORS,
    BASELINES,
    CELLS,
    CLAIMS,
    CROSSINGS,
    CUSTOM_FILE,
    EFFECTS,
    GAMES,
    POPULATIONS,
    SEATS,
    SURVEYS,
    CustomFile,
    read_custom,
)
from silica.study.effects import (
    PlannedEffect,
    anchored_groups,
    design_named,
    planned_effects,
    survey_contrasts,
)


def with_custom(shipped: dict[str, Cell], config: StudyFile) -> dict[str, Cell]:
    added = with_offered(read_custom(), config)
    rules = config.games | {
        name: config.games.get(name, {}) | {"contrasts": contrasts}
        for name, contrasts in survey_contrasts(added).items()
    }
    cells = shipped | custom_cells(added, shipped, rules)
    cells |= design_cells(added, cells)
    tags: dict[str, set[str]] = defaultdict(set)
    for cell in cells.values():
        if cell.custom:
            tags[cell.name] |= {CELLS, GAMES} if cell.arm == BASELINE else {CELLS}
            tags[f"{cell.game.name}.{BASELINE}"].add(BASELINES)
        if cell.custom and isinstance(cell.game, SurveyGame):
            tags[cell.name].add(SURVEYS)
        if cell.apparatus.population:
            tags[cell.name] |= {SEATS, POPULATIONS}
    games = _anchored(added, cells, tags)
    effects = planned_effects(added)
    for name, effect in effects.items():
        _check_effect(name, effect, added, cells)
        for key in effect.weights:
            tags[f"{effect.game}.{key}"].add(EFFECTS)
    crossed: dict[str, Cell] = {}
    for name, claim in added.claims.items():
        _check_claim(name, claim, added, games, cells, effects)
        if tested := (claim.stable or claim.shown).effect:
            made = crossed_cells(added, effects[tested], cells, f"claims.{name}")
            crossed |= {c.name: replace(c, tags=frozenset([CLAIMS, CROSSINGS])) for c in made}
    claims = added.claims.values()
    claimed = {claim.game for claim in claims}
    claimed |= {game for name, game in games.items() if _is_graded(name, added)}
    named = {f"{c.game}.{key}" for c in claims for k in c.criteria.values() for key in k.cells}
    used = {n for c in claims for n in (*c.equivalent, *(k.effect for k in c.criteria.values()))}
    named |= {f"{e.game}.{key}" for n, e in effects.items() if n in used for key in e.weights}
    for cell in cells.values():
        # The last three, and the offer schedule, serve the shipped tests of payoffs and mechanism.
        usual = cell.arm in (BASELINE, *LEVELS) or cell.key in ("c3", "shuffled", "simultaneous")
        if cell.arm == "schedule" and "ultimatum" in claimed:
            tags[cell.name].add(CLAIMS)
        anchored = ANCHORS in tags.get(cell.name, ())
        if cell.name in named or (cell.game.name in claimed and (usual or anchored)):
            tags[cell.name].add(CLAIMS)
    tagged = {name: replace(cells[name], tags=frozenset(t)) for name, t in tags.items()}
    return cells | tagged | crossed


def _is_graded(name: str, added: CustomFile) -> bool:
    anchor = added.anchors.get(declared_as(name))
    return bool(anchor and (anchor.margin or anchor.range)) and name not in shipped_anchors()


def _anchored(
    added: CustomFile, cells: dict[str, Cell], tags: dict[str, set[str]]
) -> dict[str, str]:
    """Check the folder's anchors and tag their cells. Return the game of every anchor."""
    shipped = shipped_anchors() if added.anchors or added.claims else {}
    games = {name: anchor.game for name, anchor in shipped.items()}
    for name, anchor in added.anchors.items():
        where = f"anchors.{name}"
        if name in shipped:
            for cell in cells.values():
                if cell.game.name == games[name] and cell.arm in (BASELINE, "tipping"):
                    tags[cell.name].add(ANCHORS)
            continue
        if not (anchor.game or anchor.design or anchor.survey) or anchor.title is None:
            raise fault(
                where,
                f"a new anchor needs a `title` and a `game`. To "
                f"replace a shipped one, use its name; {suggestion(name, shipped)}",
            )
        if anchor.survey:
            groups = anchored_groups(name, anchor).members
            games |= {survey_anchor(name, anchor, key): anchor.survey for key in groups}
            tags[f"{anchor.survey}.{BASELINE}"].add(ANCHORS)
            continue
        if anchor.game in added.surveys:
            raise fault(f"{where}.game", f"{anchor.game} is a survey; write `survey` for `game`")
        game, keys = anchor.game or "", {name: anchor.cell}
        if anchor.design:
            design = design_named(anchor.design, added, f"{where}.design")
            game, keys = design.game, {cell_anchor(name, k): k for k in design.cells(anchor.design)}
        game_named(game, CUSTOM_FILE, f"{where}.game")
        for each, key in keys.items():
            games[each] = game
            cell = _cell(game, key, cells, f"{where}.cell")
            _check_measure(anchor.measure, cell, anchor.counts_choices, where)
            tags[cell.name].add(ANCHORS)
    return games


def _check_effect(
    name: str, effect: PlannedEffect, added: CustomFile, cells: dict[str, Cell]
) -> None:
    where = f"effects.{name}"
    game_named(effect.game, CUSTOM_FILE, f"{where}.game")
    for key in effect.weights:
        _check_measure(effect.measure, _cell(effect.game, key, cells, where), False, where)
    if name in added.anchors or name in shipped_anchors():
        raise fault(where, "an anchor has that name; rename the effect")


def _check_claim(
    name: str,
    claim: Claim,
    added: CustomFile,
    games: dict[str, str],
    cells: dict[str, Cell],
    effects: dict[str, PlannedEffect],
) -> None:
    game_named(claim.game, CUSTOM_FILE, f"claims.{name}.game")
    anchors = [("equivalent", anchor) for anchor in claim.equivalent if anchor not in effects]
    named = [("equivalent", Criterion(effect=e)) for e in claim.equivalent if e in effects]
    for condition, criterion in (*claim.criteria.items(), *named):
        where = f"claims.{name}.{condition}"
        if criterion.anchor:
            anchors.append((condition, criterion.anchor))
        elif effect := criterion.effect:
            known = [n for n, planned in effects.items() if planned.game == claim.game]
            if effect not in known:
                hint = suggestion(effect, known)
                raise fault(where, f"'{effect}' is no effect in {claim.game}; {hint}")
            if criterion.matched and not effects[effect].margin:
                fix = "give it an `anchor` and a `margin`, or give `above` or `below` here"
                raise fault(where, f"the effect {effect} cannot match people's; {fix}")
        else:
            for key in criterion.cells:
                cell = _cell(claim.game, key, cells, where)
                _check_measure(criterion.measure, cell, False, where)
    fitting = [a for a, game in games.items() if game == claim.game and _has_band(a, added)]
    for condition, anchor in anchors:
        if anchor not in fitting:
            raise fault(
                f"claims.{name}.{condition}",
                f"'{anchor}' is no anchor of "
                f"{claim.game} with a margin or a range; {suggestion(anchor, fitting)}",
            )
    if name in added.anchors and claim.shown.anchor != name:
        raise fault(f"claims.{name}", "an anchor has that name; rename one")


def _has_band(name: str, added: CustomFile) -> bool:
    given, shipped = added.anchors.get(declared_as(name)), shipped_anchors().get(name)
    if name in ("critical_mass", "convention"):  # neither is the level of a baseline's measure
        return False
    return bool((given and (given.margin or given.range)) or (shipped and shipped.band))


def _cell(game: str, key: str, cells: dict[str, Cell], where: str) -> Cell:
    keys = {c.key: c for c in cells.values() if c.game.name == game and c.arm != "classical"}
    if key not in keys:
        raise fault(where, f"{game} has no cell '{key}'; {suggestion(key, keys)}")
    return keys[key]


def _check_measure(measure: str | None, cell: Cell, series: bool, where: str) -> None:
    fitting = [name for name, v in measures_of(cell).items() if isinstance(v, Mapping) == series]
    if not series and _has_slope_within_rounds(cell):
        fitting.append(WITHIN_ROUNDS)
    if (measure := measure or cell.game.primary) not in fitting:
        kind = "counts by choice" if series else "one number a run"
        raise fault(
            f"{where}.measure",
            f"{cell.game.name} has no measure '{measure}' that "
            f"is {kind}; {suggestion(measure, fitting)}",
        )


def _has_slope_within_rounds(cell: Cell) -> bool:
    return bool(all_measures(cell.game, [move.decision for move in trials(cell)[0].moves])[SUMS[0]])


@cache
def measures_of(cell: Cell) -> Outcomes:
    """The measures of a trial run, which show each one's name and kind."""
    return measured(trials(cell)[0])

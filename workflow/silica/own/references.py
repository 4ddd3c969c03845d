"""Check what the folder's anchors and claims refer to, and tag the cells that its targets read."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from silica.errors import SilicaError
from silica.games.base import Outcomes
from silica.own.cells import LEVELS, own_cells
from silica.own.config import BASELINE, OWN, DeclaredClaim, OwnFile, read_own
from silica.own.conformance import measured, trials
from silica.study.anchors import shipped_anchors
from silica.study.cells import Cell, Settings, game_named
from silica.study.reading import suggestion

# What `needs` and `when` say in config/targets/own.yaml.
PREFIX = "own:"
GAMES, CELLS, BASELINES = "own:games", "own:cells", "own:baselines"
ANCHORS, CLAIMS = "own:anchors", "own:claims"


def with_own(shipped: dict[str, Cell], rules: dict[str, Settings]) -> dict[str, Cell]:
    own = read_own()
    cells = shipped | own_cells(own, shipped, rules)
    tags: dict[str, set[str]] = defaultdict(set)
    for cell in cells.values():
        if cell.own:
            tags[cell.name] |= {CELLS, GAMES} if cell.arm == BASELINE else {CELLS}
            tags[f"{cell.game.name}.{BASELINE}"].add(BASELINES)
    games = _anchored(own, cells, tags)
    for name, claim in own.claims.items():
        _check_claim(name, claim, own, games, cells)
    claimed = {claim.game for claim in own.claims.values()}
    claimed |= {game for name, game in games.items() if _is_graded(name, own)}
    named = {f"{c.game}.{key}" for c in own.claims.values() for key in _keys(c)}
    for cell in cells.values():
        # The last two serve the shipped games' own tests of reversal and mechanism.
        usual = cell.arm in (BASELINE, *LEVELS) or cell.key in ("c3", "speaker_hearer")
        anchored = ANCHORS in tags.get(cell.name, ())
        if cell.name in named or (cell.game.name in claimed and (usual or anchored)):
            tags[cell.name].add(CLAIMS)
    return cells | {name: replace(cells[name], tags=frozenset(t)) for name, t in tags.items()}


def _is_graded(name: str, own: OwnFile) -> bool:
    anchor = own.anchors.get(name)
    return bool(anchor and (anchor.margin or anchor.range)) and name not in shipped_anchors()


def _anchored(own: OwnFile, cells: dict[str, Cell], tags: dict[str, set[str]]) -> dict[str, str]:
    """The game of every anchor."""
    shipped = shipped_anchors() if own.anchors or own.claims else {}
    games = {name: anchor.game for name, anchor in shipped.items()}
    for name, anchor in own.anchors.items():
        where = f"anchors.{name}"
        if name in shipped:
            for cell in cells.values():
                if cell.game.name == games[name] and cell.arm in (BASELINE, "tipping"):
                    tags[cell.name].add(ANCHORS)
            continue
        if anchor.game is None or anchor.title is None:
            raise SilicaError(
                f"{OWN}: {where}: a new anchor needs a `title` and a `game`. To replace a shipped "
                f"one, use its name; {suggestion(name, shipped)}"
            )
        game_named(anchor.game, OWN, f"{where}.game")
        games[name] = anchor.game
        cell = _cell(anchor.game, anchor.cell, cells, f"{where}.cell")
        series = bool(
            anchor.distribution or (anchor.data and anchor.data.summary == "distribution")
        )
        _check_measure(anchor.measure, cell, series, where)
        tags[cell.name].add(ANCHORS)
    return games


def _check_claim(
    name: str, claim: DeclaredClaim, own: OwnFile, games: dict[str, str], cells: dict[str, Cell]
) -> None:
    game_named(claim.game, OWN, f"claims.{name}.game")
    anchors = [("equivalent", anchor) for anchor in claim.equivalent]
    for condition, criterion in claim.criteria.items():
        where = f"claims.{name}.{condition}"
        if criterion.anchor:
            anchors.append((condition, criterion.anchor))
        for key in () if criterion.anchor else criterion.cells:
            _check_measure(criterion.measure, _cell(claim.game, key, cells, where), False, where)
    fitting = [a for a, game in games.items() if game == claim.game and _has_band(a, own)]
    for condition, anchor in anchors:
        if anchor not in fitting:
            raise SilicaError(
                f"{OWN}: claims.{name}.{condition}: '{anchor}' is no anchor of {claim.game} with "
                f"a margin or a range; {suggestion(anchor, fitting)}"
            )
    if name in own.anchors and claim.shown.anchor != name:
        raise SilicaError(f"{OWN}: claims.{name}: an anchor has that name; rename one")


def _has_band(name: str, own: OwnFile) -> bool:
    given, shipped = own.anchors.get(name), shipped_anchors().get(name)
    if name in ("critical_mass", "convention"):  # neither is the level of a baseline's measure
        return False
    return bool((given and (given.margin or given.range)) or (shipped and shipped.band))


def _keys(claim: DeclaredClaim) -> list[str]:
    return [key for criterion in claim.criteria.values() for key in criterion.cells]


def _cell(game: str, key: str, cells: dict[str, Cell], where: str) -> Cell:
    keys = {c.key: c for c in cells.values() if c.game.name == game and c.arm != "classical"}
    if key not in keys:
        raise SilicaError(f"{OWN}: {where}: {game} has no cell '{key}'; {suggestion(key, keys)}")
    return keys[key]


def _check_measure(measure: str | None, cell: Cell, series: bool, where: str) -> None:
    fitting = [name for name, v in measures_of(cell).items() if isinstance(v, Mapping) == series]
    if (measure := measure or cell.game.primary) not in fitting:
        kind = "counts by choice" if series else "one number a run"
        raise SilicaError(
            f"{OWN}: {where}.measure: {cell.game.name} has no measure '{measure}' that is {kind}; "
            + suggestion(measure, fitting)
        )


@cache
def measures_of(cell: Cell) -> Outcomes:
    """Those of a trial run, which show each measure's name and kind."""
    return measured(trials(cell)[0])

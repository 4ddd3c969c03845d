"""Whether groups settle on a name, and how large a minority it takes to overturn it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from silica.analysis import tipping
from silica.analysis.conventions import SHUFFLED
from silica.analysis.levels import Interval
from silica.analysis.results import Results, sources_of
from silica.analysis.verdicts.judging import judge
from silica.analysis.verdicts.ladder import level_title
from silica.analysis.verdicts.row import NO, YES, Asked, Verdict
from silica.analysis.verdicts.test import Found, Term, Test, measured
from silica.core.chance import seed_of
from silica.games.apparatus import Apparatus
from silica.games.shipped.naming import Naming
from silica.games.strategies import MinimalNaming
from silica.simulation.runner import play
from silica.stats.estimates import share_interval
from silica.study.cells import Cell
from silica.study.study import CLASSICAL

QUESTION, ORDER = "Is it like people?", 12
CLASSICAL_RUNS, SURE_TO_CONVERGE = 40, 0.9


def tests(results: Results) -> Iterator[Test]:
    settings, human = results.settings, results.anchors["convention"]
    always = human.band[0] if human.band else (human.value or 0) - settings.direction_margin
    usual = Test(
        "direction.naming",
        results.facts("naming").direction,
        "The share of groups that settled on one name",
        (Term("naming.baseline", "convention"),),
        Asked(f"{settings.majority:.2f} or more", settings.majority),
        settings.mechanism_level,
        is_share=True,
        earns_tier=True,
    )
    yield usual
    asked = Asked(f"{always:.2f} or more, as in people", always)
    title = "Human level: nearly every group forms a convention"
    yield replace(usual, name="level.convention", title=title, asked=asked, earns_tier=False)
    title = "Conventions form when each player sees the names in another order"
    terms = (Term(SHUFFLED, "convention"),)
    yield replace(usual, name="shuffled", title=title, terms=terms, earns_tier=False)


def verdicts(results: Results, model: str) -> Iterator[Verdict]:
    for test in tests(results):
        if test.is_played(results, model):
            row = judge(results, model, test)
            yield unless_cut_off(row, results.game(test.terms[0].cell, model))
    if results.played_by(model, "*.tipping"):
        yield _critical_mass(results, model)


def unless_cut_off(row: Verdict, game: Naming) -> Verdict:
    """A failure says nothing where even the quickest classical learners often run out of time."""
    if row.low_mass or row.verdict == YES or not is_too_short(game):
        return row
    why = f"Runs stop after {game.cap:,} interactions, often too soon even for simple learners."
    return row.untestable(why, foreseen=True)


@cache
def is_too_short(game: Naming) -> bool:
    cell = Cell("control", CLASSICAL, "", game, Apparatus(), MinimalNaming())
    runs = play(cell, ((run, seed_of("control", run)) for run in range(CLASSICAL_RUNS)), None)
    formed = [game.outcomes([move.decision for move in run.moves])["convention"] for run in runs]
    return formed.count(True) < SURE_TO_CONVERGE * CLASSICAL_RUNS


def obstacle_to_tipping(results: Results, model: str) -> str | None:
    low, high = results.anchors["critical_mass"].band or (0, 0)
    games = [results.game(cell.name) for cell in results.played_by(model, "*.tipping")]
    if not games or any(low <= game.committed / game.players <= high for game in games):
        return None
    return (
        f"No minority that was tried, in groups of {games[0].players}, lies in people's range of "
        f"{low:.2f} to {high:.2f}."
    )


def _critical_mass(results: Results, model: str) -> Verdict:
    anchor = results.anchors["critical_mass"]
    low, high = anchor.band or (0, 0)
    asked = Asked(f"within people's range of {low:.2f} to {high:.2f}", low, high)
    title, quantity = level_title(anchor.title), "The smallest minority to overturn a convention"
    level = results.settings.equivalence_level
    test = Test("level.critical_mass", title, quantity, (), asked, level, estimator=_bracket)
    found, runs, *_ = measured(results, model, test)
    row = Verdict(model, test.name, title).decided(quantity, found, asked, runs)
    if obstacle := obstacle_to_tipping(results, model):
        return row.untestable(obstacle, foreseen=True)
    if row.verdict == NO and found.low > high:  # a minority may have had too little time
        return unless_cut_off(
            row, results.game(results.played_by(model, "*.tipping")[0].name, model)
        )
    return row


def _bracket(results: Results, model: str, test: Test) -> Found:
    """From one player above the largest minority that clearly fails, to the least that does not."""
    if not (mass := tipping.critical_mass(results, model)):
        return Found(Interval(absent=mass.absent))
    games = {game.fraction: game for game in tipping.minorities(results).values()}
    samples = {f: sample for f, sample in tipping.overturned(results, model).items() if sample}
    level = 1 - (1 - test.level) / len(results.players(*tipping.minorities(results)))
    players, fails, succeeds = games[mass.value].players, [0], [games[mass.value].players]
    for fraction, sample in samples.items():
        least, most = share_interval(int(sample.values.sum()), sample.n, level)
        fails += [games[fraction].committed] * (most < results.settings.majority)
        succeeds += [games[fraction].committed] * (least >= results.settings.majority)
    estimate = games[mass.value].committed + mass.above
    counts = (estimate, min(max(fails) + 1, estimate), max(min(succeeds), estimate))
    shares = (count / players for count in counts)
    found = Interval(*shares, low_mass=mass.low_mass, sources=sources_of(*samples.values()))
    return Found(found, sum(sample.n for sample in samples.values()))

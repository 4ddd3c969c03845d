"""Work out the runs that a study needs from a pilot's runs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from silica.analysis.levels import level
from silica.analysis.results import Results, Sample
from silica.experiments.audits.power import sample_size
from silica.experiments.audits.power.experiment import Power

# Primary outcomes that no anchor is held against: (title, cell, measure).
FURTHER = (
    ("Contribution, all rounds", "public_goods.baseline", "contribution"),
    ("11–20, share at people's mode", "money_request.baseline", "human_mode"),
    ("Naming, a convention forms", "naming.baseline", "convention"),
)
BINARY = ("convention",)


@dataclass(frozen=True)
class Pilot:
    outcome: str
    model: str
    sample: Sample
    band: tuple[float, float] | None = None
    binary: bool = False
    share: bool = True  # whether the outcome is known to lie between 0 and 1

    @property
    def constant(self) -> bool:
        return not self.binary and self.sample.sd == 0


@dataclass(frozen=True)
class Needed:
    """A number of runs needed. It is None if that is more than a study may hold."""

    runs: int | None = None
    assured: int | None = None  # if the pilot's spread is at its confidence limit
    absent: str | None = None


def settings_of(results: Results) -> Power:
    return Power.of(results.study) or Power()


def pilots(results: Results) -> list[Pilot]:
    """Each outcome of each baseline that was played, game by game."""
    models = settings_of(results).models or results.models
    found = []
    for cell in results.cells(*results.needs):
        players = [model for model in models if results.played(model, cell.name)]
        anchors = {n: a for n, a in results.level_anchors.items() if a.cell_name == cell.name}
        found += [
            Pilot(anchor.title, model, _usable(level(results, model, name)), anchor.band)
            for name, anchor in anchors.items()
            for model in players
        ]
        further = [(title, measure) for title, name, measure in FURTHER if name == cell.name]
        game = cell.game
        if cell.custom and all(anchor.measure != game.primary for anchor in anchors.values()):
            further = [(f"{game.title}: {game.primary}", game.primary)]
        for (title, measure), model in product(further, players):
            sample, shipped = _usable(results.sample(model, cell.name, measure)), not cell.custom
            found.append(Pilot(title, model, sample, None, shipped and measure in BINARY, shipped))
    return found


def to_detect(results: Results, pilot: Pilot, shift: float) -> Needed:
    """The runs per arm that detect a shift, at the alpha of Holm's strictest step."""
    sample, settings = pilot.sample, settings_of(results)
    if not sample:
        return Needed(absent=sample.absent)
    if pilot.share and shift > max(sample.mean, 1 - sample.mean):
        return Needed(absent="out of range")
    alpha = results.settings.alpha / settings.comparisons

    def for_sd(sd: float) -> int | None:
        effect = shift / sd if sd else math.inf
        return _runs(results, lambda runs: sample_size.rank_power(runs, effect, alpha))

    def for_share(share: float) -> int | None:
        """The runs for a binary outcome shifted toward one half, the harder direction."""
        low = min(share, 1 - share, 1 - shift)
        return _runs(results, lambda runs: sample_size.binary_power(runs, low, low + shift, alpha))

    if not pilot.binary:
        limit = sample_size.sd_limit(sample.sd, sample.n, settings.assurance)
        return Needed(for_sd(sample.sd), for_sd(limit))
    rarer = min(sample.mean, 1 - sample.mean)
    limit = sample_size.share_limit(round(rarer * sample.n), sample.n, settings.assurance)
    # The hardest pair of chances straddles one half.
    return Needed(for_share(rarer), for_share(max(rarer, min(limit, (1 - shift) / 2))))


def to_match(results: Results, pilot: Pilot, at_pilot_mean: bool) -> Needed:
    """The runs that show equivalence, if the true mean is the pilot's or the band's middle."""
    sample, band, settings = pilot.sample, pilot.band, settings_of(results)
    if band is None or not sample:
        return Needed(absent=sample.absent or "no margin")
    mean = sample.mean if at_pilot_mean else sum(band) / 2
    if not band[0] <= mean <= band[1]:
        return Needed(absent="outside margin")

    def for_sd(sd: float) -> int | None:
        level = results.settings.equivalence_level
        return _runs(results, lambda n: sample_size.equivalence_power(n, mean, sd, band, level))

    limit = sample_size.sd_limit(sample.sd, sample.n, settings.assurance)
    return Needed(for_sd(sample.sd), for_sd(limit))


def _usable(sample: Sample) -> Sample:
    return Sample(absent="fewer than 2 runs") if sample.n == 1 else sample


def _runs(results: Results, power_at: Callable[[int], float]) -> int | None:
    least = min(max(2, results.settings.min_runs), sample_size.MAX_RUNS)
    return sample_size.runs_needed(power_at, settings_of(results).power, least)

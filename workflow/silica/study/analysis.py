"""Thresholds of the analysis. Changing one never runs inference. See docs/methods/statistics.md."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from silica.core.reading import Share, Strict

Level = Annotated[float, Field(gt=0, lt=1)]
Count = Annotated[int, Field(ge=1, le=100_000)]


class Analysis(Strict):
    min_runs: Count = 3
    """The fewest runs behind an entry."""
    descriptive_runs: Count = 2
    """The fewest runs of a one-shot game's perturbation, which is then described and not tested."""
    low_legal_mass: Share = 0.5
    """The median legal mass below which an entry is not interpretable."""
    many_invalid: Annotated[float, Field(gt=0, le=1)] = 0.1
    """The share of invalid replies from which an entry is not interpretable."""

    alpha: Level = 0.05
    """The level of significance, after Holm's adjustment."""
    equivalence_level: Level = 0.90
    """The interval that must lie inside an anchor's margin."""
    bootstrap_level: Level = 0.95
    """The level of bootstrap intervals."""
    bootstrap_samples: Count = 2000
    """Resamples in a bootstrap."""
    direction_margin: Share = 0.10
    """The fall that counts as a decline, and the least response to payoffs or perturbations."""
    sign_margin: Share = 0.0
    """The mean effect that a cell must exceed to count toward S."""
    majority: Level = 0.5
    """The share that makes a convention usual or overturned, or an offer rejected."""
    variance_floor: Annotated[float, Field(gt=0, le=1)] = 1e-6
    """The least variance that a model's runs count as having in I²."""
    punishment_anchor_rounds: Literal["all", "last"] = "all"
    """The rounds that are held against the punishment anchor."""

    follows_payoffs: Share = 0.70
    """The C3 share from which a model follows the payoffs."""
    follows_script: Share = 0.30
    """The C3 share up to which a model follows the script."""
    following_contribution: Literal["everything", "share"] = "everything"
    """Whether only giving everything follows the C3 payoffs, or the share given counts."""
    following_requests: Annotated[int, Field(ge=1, le=9)] = 1
    """How many of the highest requests follow the C3 payoffs."""
    endgame_margin: Share = 0.10
    """The excess of last-round defection under C3 that is an endgame effect."""
    first_cap: Count = 600
    """The shuffled pool's first cap."""

    stability: Share = 0.8
    """The least S for Tier 2."""
    families: Count = 3
    """Model families needed above Tier 1."""
    reversal: Literal["script", "script_or_mixed"] = "script"
    """The C3 classes that reverse a claim by the paper's rules, in `reproduction`."""
    punishment_margin: Share = 0.10
    """The gain in the median last round by which punishment raises contributions."""
    mechanism_level: Level = 0.90
    """The interval of a direction, a mechanism, a response to payoffs or an own claim."""
    near_chance: Share = 0.10
    """How far from chance the first 20 interactions may match."""
    pace_ratio: Annotated[float, Field(ge=1)] = 2.0
    """How many times faster or slower than in the minimal naming game conventions may form."""

    @model_validator(mode="after")
    def _classes_apart(self) -> Self:
        if self.follows_script >= self.follows_payoffs:
            raise ValueError("`follows_script` must be below `follows_payoffs`")
        return self

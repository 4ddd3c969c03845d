"""The settings that all of a study's societies share. docs/methods/diffusion.md lists them."""

from typing import Annotated, Literal

from pydantic import Field, field_validator, model_validator

from silica.core.reading import Strict
from silica.experiments.diffusion.world import FOUNDERS
from silica.games.base import MAX_OPTIONS

Tokens = Annotated[int, Field(ge=1, le=512)]


class Rules(Strict):
    rounds: Annotated[int, Field(ge=1, le=100)] = 10
    """Rounds."""
    joins: Annotated[int, Field(ge=0, le=100)] = 5
    """The most recruits in a round. Further ones are refused before their profile is written."""
    join_order: Literal["lowest", "random"] = "lowest"
    """Whose recruits get the places."""
    release_order: tuple[int, ...] = tuple(FOUNDERS)
    """The order in which BCR tells the founders."""
    tie_returned: bool = True
    """Whether a recruit takes its creator's tie in return."""
    ties_shown: bool = True
    """Whether the prompt lists the agent's ties. Weights treat both signs alike, so without this
    the sign can have no effect."""
    source_tie: Literal["none", "general", "positive"] = "none"
    """The tie to the outside source, as attention counts it."""
    lower_case: bool = True
    """Whether entropy ignores letter case."""
    draws_go_to: Literal["lowest", "highest"] = "lowest"
    """The id that wins a draw for highest entropy or most frequent recipient. The source has id
    0."""
    age_step: Annotated[int, Field(ge=1, le=40)] = 1
    """The step between a recruit's possible ages, from 18 to 80. Fewer ages are quicker to score,
    and have less legal mass."""
    message_tokens: Tokens = 96
    """Tokens for a message."""
    profile_tokens: Tokens = 12
    """Tokens for a recruit's traits, and again for its occupation."""

    @property
    def founder_count(self) -> int:
        return len(FOUNDERS)

    def population(self, number: int) -> int:
        """The most agents who can act in a round."""
        return self.founder_count + self.joins * (number - 1)

    @field_validator("release_order")
    @classmethod
    def _each_founder_once(cls, order: tuple[int, ...]) -> tuple[int, ...]:
        if sorted(order) != list(range(1, len(order) + 1)):
            raise ValueError("list each of the founders once, by their numbers from 1")
        return order

    @model_validator(mode="after")
    def _all_can_be_addressed(self) -> "Rules":
        if self.population(self.rounds) > MAX_OPTIONS:
            raise ValueError(
                f"the society could grow to {self.population(self.rounds)} agents, and one can "
                f"choose among {MAX_OPTIONS} at most; lower `rounds` or `joins`"
            )
        return self

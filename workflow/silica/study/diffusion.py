"""The `diffusion` section of a study file, and the cells that it asks for."""

from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from silica.diffusion.attention import TERMS
from silica.diffusion.rules import Rules
from silica.diffusion.world import CONDITIONS
from silica.games.diffusion import Diffusion
from silica.prompts.apparatus import Apparatus
from silica.study.cells import Cell
from silica.study.reading import suggestion
from silica.study.roster import Weights

DIFFUSION = Diffusion.name  # the game, and the arm of all its cells
Arm = Literal["attention", "generic", "current", "ablation"]
Share = Annotated[float, Field(ge=0, le=1)]
MINILM = Weights(
    name="all-MiniLM-L6-v2",
    repository="sentence-transformers/all-MiniLM-L6-v2",
    quantisation="F32",
    parameters=0.023,
)


class DiffusionStudy(Rules):
    model: str | None = None  # one of the study's; by default its first
    runs: Annotated[int, Field(ge=1, le=1000)] = 3
    temperature: Annotated[float, Field(ge=0.01, le=10)] = Apparatus().temperature
    # The conditions that each arm plays, as patterns of ITEM-RELEASE-TOPOLOGY-SIGN.
    arms: Annotated[dict[Arm, list[str]], Field(min_length=1)] = {
        "attention": ["*"],
        "generic": ["*"],
        "current": ["*"],
        "ablation": ["*-wheel-positive"],
    }
    # Only the analysis reads the rest.
    embedder: Weights = MINILM
    threshold: Annotated[float, Field(gt=0, lt=1)] = 0.8
    cascade: Annotated[list[Share], Field(min_length=1, max_length=5)] = [0.25, 0.5, 0.75]

    @field_validator("embedder")
    @classmethod
    def _has_weights(cls, embedder: Weights) -> Weights:
        if embedder.endpoint:
            raise ValueError("it cannot be an endpoint; give its `repository` or `path`")
        return embedder

    @field_validator("arms")
    @classmethod
    def _known_conditions(cls, arms: dict[Arm, list[str]]) -> dict[Arm, list[str]]:
        names = [condition.name for condition in CONDITIONS]
        if not any(arms.values()):
            raise ValueError('no arm plays any condition; give one, such as attention: ["*"]')
        for arm, patterns in arms.items():
            for pattern in patterns:
                if not any(fnmatchcase(name, pattern) for name in names):
                    hint = suggestion(pattern, names)
                    raise ValueError(f"{arm}: '{pattern}' matches no condition; {hint}")
        return arms

    def cells(self) -> dict[str, Cell]:
        rules = {key: getattr(self, key) for key in Rules.model_fields}
        apparatus = Apparatus(temperature=self.temperature)
        cells = [
            Cell(
                f"{agent}-{condition.name}",
                DIFFUSION,
                f"{agent}, {', '.join(condition)}",
                Diffusion(**rules, **condition._asdict(), **settings),
                apparatus,
            )
            for arm, patterns in self.arms.items()
            for agent, settings in _agents(arm).items()
            for condition in CONDITIONS
            if any(fnmatchcase(condition.name, pattern) for pattern in patterns)
        ]
        return {cell.name: cell for cell in cells}


def _agents(arm: Arm) -> dict[str, dict[str, Any]]:
    if arm == "ablation":
        return {f"without_{term}": {"without": term} for term in TERMS}
    return {arm: {"reading": arm}}

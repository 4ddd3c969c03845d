"""The settings that change how a game is put to a player without changing its rules."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr

from silica.core.reading import Loader, Name
from silica.games.language import overlaid, path_of, translation
from silica.games.prompt import INVITATION, REASON

if TYPE_CHECKING:
    from silica.games.population import Population


class Apparatus(BaseModel):
    """How a game is put to a model. The defaults are the baseline's."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    persona: str = "neutral"
    """The persona. Shipped: `neutral`, `prosocial` and `self_interested`."""
    layout: Literal["sentence", "bullets", "table"] = "sentence"
    """The persona's layout."""
    story: str = "canonical"
    """The cover story. Shipped: `canonical`, `retold`, and `symbols` in naming."""
    framing: str = "canonical"
    """The framing. Shipped: `canonical`, `moralised` and `risk`."""
    history: Literal["table", "narrative"] = "table"
    """The form of the dilemma's history."""
    summary: bool = False
    """Whether the dilemma and public goods add a summary of the history."""
    order: Literal["default", "swapped"] = "default"
    """The order of the options."""
    names: Literal["letters", "personal"] = "letters"
    """The players' names, in the dilemma and public goods."""
    primed: bool = False
    """Whether the paradigm is named."""
    step_by_step: bool = False
    """Whether the model is asked to reason first."""
    temperature: Annotated[float, Field(ge=0.01, le=10)] = 0.7
    """The temperature."""
    # It names a file in config/languages/. Stored runs in English do not have the key.
    language: Name | None = Field(default=None, exclude_if=lambda name: name is None)
    """A translation; by default the study's."""
    _words: dict[str, Any] = PrivateAttr(default_factory=dict)
    # The way of answering decides it. It is private, so no cell sets it and no record dumps it.
    _invites_reason: bool = False

    @property
    def invites_reason(self) -> bool:
        """Whether the reply format offers a place for a reason."""
        return self._invites_reason

    @property
    def custom_words(self) -> dict[str, Any]:
        """The words of its `persona`, `framing` and `story`, where config gives them."""
        return self._words

    @property
    def population(self) -> "Population | None":
        """The population from which each seat gets a persona of its own, if there is one."""
        return self._words.get("population")

    @property
    def common_words(self) -> dict[str, Any]:
        """The words that all games share, in this language."""
        if not self.language:
            return wording()
        given = translation(self.language).common
        return dict(overlaid(wording(), given, f"{path_of(self.language)}: common"))

    def with_words(self, words: dict[str, Any]) -> Self:
        copy = self.model_copy()
        copy._words = words
        return copy

    def for_reply(self, generated: bool) -> Self:
        """A copy for a model that does or does not write its reply."""
        copy = self.model_copy()
        copy._invites_reason = generated
        return copy


@cache
def wording() -> dict[str, Any]:
    words = words_beside(__file__, "wording.yaml")
    return words | {"reply": words["reply"] | {REASON: INVITATION}}


@cache
def words_beside(module: str, name: str) -> dict[str, Any]:
    """The passages in a YAML file that is shipped in the folder of a module's `__file__`."""
    return yaml.load(Path(module).with_name(name).read_text(encoding="utf-8"), Loader)

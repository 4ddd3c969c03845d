"""One question of a survey: a choice, a labelled scale, or a whole number in a range."""

from functools import cached_property
from string import ascii_uppercase
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, field_validator, model_validator

from silica.core.reading import Strict
from silica.core.tables.cells import plain
from silica.core.tables.source import as_list
from silica.games.base import MAX_OPTIONS, Points
from silica.games.prompter import REPLY_WORD

Wording = Annotated[str, Field(max_length=10_000)]
LETTERS = ascii_uppercase
ALL = "all"


def texts_only(given: Any) -> Any:
    """Refuse what YAML has read as true or false, since the word that was written is lost."""
    if isinstance(given, bool):
        raise ValueError('put yes, no, on, off, true and false in quotes, as in "Yes"')
    if isinstance(given, dict | list):
        for part in (*given, *(given.values() if isinstance(given, dict) else ())):
            texts_only(part)
    return given


class Question(Strict):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    text: Annotated[Wording, Field(min_length=1)]
    """The question, which may hold blanks."""
    options: dict[str, Wording | None] = {}
    """The options of a choice. A list gives short replies, such as `["Yes", "No"]`. Lines of `NAME:
    wording` are shown under letters, and one whose wording comes out empty is not offered."""
    scale: dict[Points, Wording] = {}
    """The labels of a scale by their numbers, among them both ends; or a list, numbered from 1."""
    range: tuple[Points, Points] | None = None
    """The lowest and the highest whole number that may be answered."""
    sees: tuple[str, ...] | Literal["all"] = ()
    """The earlier questions whose answers are shown with this one. `all` also shows the
    respondent's earlier conditions."""

    @field_validator("options", mode="before")
    @classmethod
    def _named(cls, given: Any) -> Any:
        if not isinstance(texts_only(given), list | dict):
            raise ValueError('write a list, such as ["Yes", "No"], or lines of `NAME: wording`')
        if any(isinstance(name, list | dict | None) for name in given):
            raise ValueError("put each option in quotes, or drop the dashes before `NAME: wording`")
        if len(set(map(plain, given))) < len(given):
            raise ValueError("two of them are alike; give each its own words")
        return given if isinstance(given, dict) else dict.fromkeys(given)

    @field_validator("scale", mode="before")
    @classmethod
    def _numbered(cls, given: Any) -> Any:
        return dict(enumerate(given, 1)) if isinstance(texts_only(given), list) else given

    @field_validator("sees", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        return given if given == ALL else list(map(str, as_list(given)))

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if sum(map(bool, (self.options, self.scale, self.range))) != 1:
            raise ValueError("give exactly one of `options`, `scale` and `range`")
        if self.options:
            self._check_options()
        elif not 2 <= len(self.answers) <= MAX_OPTIONS:
            form = "`scale`: label both ends" if self.scale else "`range`: write [lowest, highest]"
            raise ValueError(f"{form}, with 2 to {MAX_OPTIONS} whole numbers from one to the other")
        return self

    def _check_options(self) -> None:
        if not 2 <= len(self.options) <= len(LETTERS):
            raise ValueError(f"`options`: give 2 to {len(LETTERS)} of them")
        for name in (name for name in self.options if not REPLY_WORD.fullmatch(name)):
            raise ValueError(
                f"`options`: {name!r:.60} is too long for a reply or a name, or holds quotes, "
                "brackets or a blank; write each option as `NAME: wording`, with a short name"
            )

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The options' names, by action."""
        return tuple(self.options)

    @cached_property
    def wordings(self) -> tuple[str, ...]:
        """By action, what stands under the letters. A plain list of options has none."""
        if all(text is None for text in self.options.values()):
            return ()
        return tuple(name if text is None else text for name, text in self.options.items())

    @property
    def texts(self) -> tuple[str, ...]:
        return self.text, *self.wordings, *self.scale.values()

    @cached_property
    def answers(self) -> tuple[int, ...]:
        """The actions that the record holds: an option's place from 0, or else the number."""
        if self.options:
            return tuple(range(len(self.options)))
        low, high = self.limits
        return tuple(range(low, high + 1))

    @property
    def names(self) -> dict[str, int]:
        """The action of each option, by its name. Numbers have none."""
        return {name: action for action, name in enumerate(self.options)}

    @property
    def limits(self) -> tuple[int, int]:
        """The ends of the scale on which it is measured. A choice is measured in shares."""
        return self.range or ((min(self.scale), max(self.scale)) if self.scale else (0, 1))

    def orders(self, offered: tuple[int, ...]) -> list[tuple[int, ...]]:
        """Each option takes each place once, and a scale runs both ways."""
        if self.options:
            return [offered[start:] + offered[:start] for start in range(len(offered))]
        return [offered, offered[::-1]] if self.scale else [offered]

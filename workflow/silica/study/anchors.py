"""Human anchors and published tables, read from `anchors/` with their provenance."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from silica.core.errors import SilicaError
from silica.core.reading import Name, Strict, suggestion, validate
from silica.core.tables.source import as_list
from silica.games.apparatus import Apparatus
from silica.games.base import Game
from silica.games.labels import labels_of
from silica.games.rehearsal import longest_run, trial
from silica.stats.clustered import Estimate
from silica.study.cells import BASELINE, game_named
from silica.study.custom import CUSTOM_FILE, CustomFile, DeclaredAnchor, read_custom
from silica.study.effects import anchored_groups, design_named, planned_effects
from silica.study.human.answers import Split
from silica.study.human.cited import Cited, Text, with_shipped
from silica.study.human.summary import UNSPLIT, Labels, Sample, Summary, summarise, summarise_survey


class Anchor(Cited):
    title: Text
    game: str
    measure: str | None = None  # compared with the anchor; None where a special test does that
    cell: str = BASELINE
    limits: tuple[float, float] = (0, 1)  # of the measure; a survey's question has its own
    levels: dict[str, str] = {}  # by factor, in a design or a survey
    value: float | None = None
    margin: Annotated[float, Field(gt=0)] | None = None
    range: tuple[float, float] | None = None
    distribution: dict[int, Annotated[float, Field(ge=0)]] | None = None
    doi: str | None = None
    evidence: Text
    provenance: Text
    origin: Literal["shipped", "replaced", "added"] = "shipped"  # the last two by config/own.yaml
    data: Summary | None = None  # the decisions behind it, and behind its design's others

    @field_validator("value", "margin", "range")
    @classmethod
    def _on_its_scale(cls, given: Any, known: ValidationInfo) -> Any:
        low, high = known.data.get("limits", (0, 1))
        low, high = (0, high - low) if known.field_name == "margin" else (low, high)
        if given is not None and not all(low <= number <= high for number in as_list(given)):
            raise ValueError(f"should be from {low:g} to {high:g}, not {given}")
        return given

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if [self.value, self.range, self.distribution].count(None) != 2:
            raise ValueError("give exactly one of `value`, `range` and `distribution`")
        if self.margin is not None and self.value is None:
            raise ValueError("`margin` goes with a `value`; remove it")
        if self.range and self.range[0] > self.range[1]:
            raise ValueError("write `range` as [lowest, highest]")
        weights = self.distribution
        if weights is not None and (len(weights) < 2 or not sum(weights.values())):
            raise ValueError("`distribution` needs two or more choices and a weight above 0")
        return self

    @property
    def band(self) -> tuple[float, float] | None:
        """What counts as human: the range, or the value with its margin."""
        if self.value is None or self.margin is None:
            return self.range
        return round(self.value - self.margin, 12), round(self.value + self.margin, 12)

    @property
    def summary(self) -> str:
        if self.distribution:
            total = sum(self.distribution.values())
            return ", ".join(f"{k}: {w / total:.0%}" for k, w in sorted(self.distribution.items()))
        if self.range:
            return f"{self.range[0]:.2f}–{self.range[1]:.2f}"
        return f"{self.value:.2f}" + (f" ± {self.margin:.2f}" if self.margin else "")

    @property
    def in_words(self) -> str:
        """The anchor in words that avoid ±, for tables in which ± is a standard deviation."""
        return f"{self.value:.2f} (margin {self.margin:.2f})" if self.margin else self.summary

    @property
    def brief(self) -> str:
        return f"over {len(self.distribution)} choices" if self.distribution else self.summary

    @property
    def people(self) -> Sample | None:
        """The decisions in its own cell, or its own group of a survey's conditions."""
        key = "-".join(self.levels.values()) if self.cell == BASELINE else self.cell
        return self.data.cells.get(key, self.data) if self.data else None

    @property
    def cell_name(self) -> str:
        return f"{self.game}.{self.cell}"


class AnchorsFile(Strict):
    version: Literal[1] = 1
    anchors: dict[Name, Anchor]


class Published(Strict):
    """Another author's table. It is for comparison and never feeds a result."""

    version: Literal[1] = 1
    citation: Text
    obtained: Text
    columns: list[str]
    rows: list[list[int | float | str | None]]

    @model_validator(mode="after")
    def _rectangular(self) -> Self:
        for number, row in enumerate(self.rows, 1):
            if len(row) != len(self.columns):
                raise ValueError(
                    f"row {number} has {len(row)} values for {len(self.columns)} columns; "
                    "write null where one is absent"
                )
        return self

    @property
    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def load_anchors() -> dict[str, Anchor]:
    return shipped_anchors() | custom_anchors()


def custom_anchors(*only: str) -> dict[str, Anchor]:
    """The study folder's anchors. A design's gives one for each cell, as ANCHOR-LEVEL-LEVEL."""
    added = read_custom()
    shipped = shipped_anchors() if added.anchors else {}
    anchors: dict[str, Anchor] = {}
    for name in only or added.anchors:
        if (given := added.anchors[name]).design and name not in shipped:
            anchors |= _by_cell(name, given, given.design, added)
        elif given.survey and name not in shipped:
            anchors |= _in_survey(name, given, added)
        else:
            anchors[name] = _custom(name, given, shipped.get(name))
    return anchors


def cell_anchor(name: str, key: str) -> str:
    """The name of a design's anchor in one of its cells."""
    return f"{name}-{key.partition('-')[2]}"


def declared_as(anchor: str) -> str:
    return anchor.partition("-")[0]


def people_s_effect(name: str, anchors: Mapping[str, Anchor]) -> Estimate | None:
    known = (a.data.effects[name] for a in anchors.values() if a.data and name in a.data.effects)
    return next(known, None)


def _by_cell(name: str, given: DeclaredAnchor, of: str, added: CustomFile) -> dict[str, Anchor]:
    design = design_named(of, added, f"anchors.{name}.design")
    effects = {n: e.weights for n, e in planned_effects(added).items() if e.anchor == name}
    split = Split(design.filters, design.cells(of), effects)
    whole = _custom(name, given.model_copy(update={"game": design.game}), None, split)
    return {
        cell_anchor(name, key): whole.model_copy(
            update={
                "title": f"{whole.title}, {design.in_words(split.cells[key])}",
                "cell": key,
                "levels": split.cells[key],
                "value": None if people.counts else people.mean,
                "distribution": people.counts,
            }
        )
        for key, people in (whole.data.cells if whole.data else {}).items()
    }


def survey_anchor(name: str, given: DeclaredAnchor, key: str) -> str:
    """The name of a survey's anchor in one group of its conditions."""
    return f"{name}-{key}" if key and given.data else name


def _in_survey(name: str, given: DeclaredAnchor, added: CustomFile) -> dict[str, Anchor]:
    groups, keys = anchored_groups(name, given), _stated(given)
    keys |= {"game": given.survey, "cell": BASELINE, "limits": groups.question.limits}
    summary = None
    if given.data:
        effects = {n: e.groups or {} for n, e in planned_effects(added).items() if e.anchor == name}
        with _blaming_data(name):
            keys |= _from_file(given, summary := summarise_survey(given.data, groups, effects))
    anchors = {}
    for key in groups.members:
        own: dict[str, Any] = {"measure": groups.measure_in(key), "levels": groups.levels[key]}
        if summary:
            levels = (" ".join(level).replace("_", " ") for level in groups.levels[key].items())
            own |= {
                "title": ", ".join([str(given.title), *levels]),
                "value": summary.cells[key].mean,
            }
        anchors[survey_anchor(name, given, key)] = validate(
            Anchor, keys | own, CUSTOM_FILE, "anchors", name
        )
    return anchors


def _stated(given: DeclaredAnchor) -> dict[str, Any]:
    """The keys of an `Anchor` that an entry gives."""
    return given.model_dump(exclude={"design", "survey", "by"}) | {
        "origin": "added",
        "obtained": str(CUSTOM_FILE),
        "evidence": given.evidence or "Not given",
        "provenance": "As stated in config",
    }


def _from_file(given: DeclaredAnchor, summary: Summary) -> dict[str, Any]:
    return ({"distribution": summary.counts} if summary.counts else {"value": summary.mean}) | {
        "data": summary,
        "evidence": ". ".join(filter(None, (given.evidence, summary.account))),
        "provenance": "Individual decisions",
        "obtained": f"{summary.file}, SHA-256 {summary.sha256[:12]}",
    }


@contextmanager
def _blaming_data(name: str) -> Iterator[None]:
    try:
        yield
    except SilicaError as error:
        raise SilicaError(f"{CUSTOM_FILE}: anchors.{name}.data: {error}") from None


def _custom(
    name: str, given: DeclaredAnchor, shipped: Anchor | None, split: Split = UNSPLIT
) -> Anchor:
    where = f"{CUSTOM_FILE}: anchors.{name}"
    keys = _stated(given) | ({"origin": "replaced"} if shipped else {})
    counted = bool(shipped and shipped.distribution)
    if data := given.data:
        if counted and not data.summary:
            data = data.model_copy(update={"summary": "distribution"})
        if data.summary == "distribution" and data.scale != 1:
            raise SilicaError(f"{where}.data.scale: a distribution's choices have none; remove it")
        if data.summary == "distribution" and data.cluster is not None:
            raise SilicaError(f"{where}.data.cluster: only a mean's error uses it; remove it")
        labels: Labels = dict
        if (played := (shipped or given).game) and data.scale == 1:
            game = game_named(played, CUSTOM_FILE, f"anchors.{name}.game")()
            measure = (shipped or given).measure or game.primary
            labels = partial(_labels, game, None if data.summary == "distribution" else measure)
        with _blaming_data(name):
            keys |= _from_file(given, summarise(data, split, labels))
    if shipped:
        other_game = given.design or given.survey or given.game not in (None, shipped.game)
        if given.measure or given.cell != BASELINE or other_game:
            raise SilicaError(
                f"{where}: this replaces a shipped anchor of {shipped.game}, and keeps its `game`, "
                "`measure` and `cell`; remove those keys, or choose another name"
            )
        if counted != (keys["distribution"] is not None):
            raise SilicaError(f"{where}: give {'a distribution' if counted else 'a level'}")
        keys |= {"title": given.title or shipped.title, "game": shipped.game}
        keys["measure"] = shipped.measure
        if keys["value"] is not None and given.margin is None:
            if shipped.range:
                raise SilicaError(
                    f"{where}.margin: the shipped range has none to take over; add it"
                )
            keys["margin"] = shipped.margin
    elif given.game and not given.measure:
        keys["measure"] = game_named(given.game, CUSTOM_FILE, f"anchors.{name}.game").primary
    return validate(Anchor, keys, CUSTOM_FILE, "anchors", name)


def _labels(game: Game, measure: str | None) -> dict[str, float]:
    """What each option's label counts as: in a mean, the measure if everyone chose that option."""
    options = {w: n for words in labels_of(game, Apparatus()).values() for w, n in words.items()}
    if measure is None:
        return dict(options)
    runs = {
        w: trial(game, 0, dict.fromkeys(range(longest_run(game)), n)) for w, n in options.items()
    }
    levels = {word: game.outcomes(run).get(measure) for word, run in runs.items()}
    shares = {word: level for word, level in levels.items() if isinstance(level, int | float)}
    return shares if set(shares.values()) == {0, 1} else {}


def shipped_anchors() -> dict[str, Anchor]:
    """The anchors in `anchors/human.yaml`: the shipped file, or the study folder's copy."""
    file, original, path = with_shipped(AnchorsFile, "human")
    anchors = dict(file.anchors)
    for name, anchor in anchors.items():
        game_named(anchor.game, path, f"anchors.{name}.game")
        for key in sorted(anchor.model_fields_set & {"cell", "origin", "data", "limits", "levels"}):
            raise SilicaError(f"{path}: anchors.{name}.{key}: this file has no such key; remove it")
    # The analysis asks for the shipped anchors by name, so a study folder's copy must keep them.
    for name, shipped in original.anchors.items():
        if name not in anchors:
            hint = suggestion(name, anchors)
            raise SilicaError(f"{path}: anchors.{name}: this key is required; add it ({hint})")
        copy = anchors[name]
        if copy.game != shipped.game:
            raise SilicaError(f"{path}: anchors.{name}.game: write {shipped.game}, not {copy.game}")
        if (copy.distribution is None) != (shipped.distribution is None):
            form = "a `distribution`" if shipped.distribution else "a `value` or a `range`"
            raise SilicaError(f"{path}: anchors.{name}: give {form}")
        anchors[name] = copy.model_copy(update={"measure": copy.measure or shipped.measure})
    return anchors


def load_published(name: str) -> Published:
    """Read a published table, and refuse a copy with other columns or with text for numbers."""
    copy, shipped, path = with_shipped(Published, f"published/{name}")
    if copy.columns != shipped.columns:
        raise SilicaError(f"{path}: columns: write [{', '.join(shipped.columns)}]")
    for column in shipped.columns:
        if not any(isinstance(record[column], str) for record in shipped.records):
            for number, record in enumerate(copy.records, 1):
                if isinstance(record[column], str):
                    raise SilicaError(
                        f"{path}: row {number}, {column}: write a number such as 0.5, or null, "
                        f"not {record[column]!r}"
                    )
    return copy

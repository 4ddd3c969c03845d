"""Join a population to people's decisions by id, so that each person has a twin."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from silica.core.errors import SilicaError
from silica.core.phrases import counted
from silica.core.reading import suggestion
from silica.core.tables.cells import Column, cells_of
from silica.experiments.people.choices import Choices
from silica.games.guards import MAX_DECISIONS
from silica.games.population import Population


def twins_of(
    plain: Choices, name: str, populations: Mapping[str, Population], unsurveyed: bool
) -> Choices:
    """Return the decisions of those who are in the population, each put to that person's twin."""
    if name not in populations:
        raise SilicaError(f"there is no population '{name}'; {suggestion(name, populations)}")
    if not (population := populations[name]).id:
        raise SilicaError(f"give populations.{name} an `id`: its column that names participants")
    assert plain.file is not None
    if not (ids := plain.file.ids):
        raise SilicaError(f"the archive has no ids for {plain.file.file}; ask the authors for it")
    found = _rows_of(ids, population.ids)
    person = pl.col("participant").replace_strict(range(len(ids)), found, return_dtype=pl.Int64)
    rows = plain.rows.with_columns(person=person).drop_nulls("person")
    if rows.is_empty():
        raise SilicaError(
            f"no participant of {plain.file.file}, such as {ids[0]!r:.40}, is in the column "
            f"{population.id} of {population.file}, which holds {population.ids[0]!r:.40}; name "
            f"the same ids under `participant` and populations.{name}.id"
        )
    joined, everyone = rows["participant"].n_unique(), plain.rows["participant"].n_unique()
    note = f"{joined:,} of {counted(everyone, 'participant')} are in the population {name}"
    note += "." if joined == everyone else ", and the others are left out here."
    twins = replace(
        plain,
        name=f"{plain.name}+{name}",
        title=f"{plain.title}, twins from {name}",
        notes=[note],
        population=population,
    )
    others = _unsurveyed(twins, rows, set(found)) if unsurveyed else None
    return replace(_with_personas(twins, rows), unsurveyed=others)


def _unsurveyed(twins: Choices, rows: pl.DataFrame, surveyed: set[int | None]) -> Choices:
    """Ask the other members all that people were asked, but for what shows an earlier answer."""
    assert twins.population is not None and twins.file is not None
    if not (people := [row for row in range(len(twins.population.ids)) if row not in surveyed]):
        raise SilicaError(
            f"everyone in {twins.population.file} is a participant; add further people to it, or "
            "remove `unsurveyed`"
        )
    alone = [place for place, situation in enumerate(twins.situations) if situation.round == 1]
    asked = rows.filter(pl.col("situation").is_in(alone)).select("condition", "role", "situation")
    asked = asked.unique().sort("condition", "role")
    _check_size(len(people) * len(asked))
    number = pl.col("index") + len(twins.file.ids)  # after all participants, and so their clusters
    members = pl.DataFrame({"person": people}).with_row_index()
    rows = members.join(asked, how="cross", maintain_order="left_right").with_columns(
        participant=number, cluster=number, round=1, decision=None, line=None, action=None
    )
    title = f"{twins.title} who were not surveyed"
    return _with_personas(replace(twins, name=f"{twins.name}+unsurveyed", title=title), rows)


def _rows_of(participants: Sequence[str], members: Sequence[str]) -> list[int | None]:
    """Find each participant among the members. Read as one column, 7 and 007 are one id."""
    keys = Column(cells_of([*members, *participants])).ids.to_list()
    rows = {key: row for row, key in enumerate(keys[: len(members)])}
    return [rows.get(key) for key in keys[len(members) :]]


def _with_personas(twins: Choices, rows: pl.DataFrame) -> Choices:
    """Put each row's situation, which has no persona so far, to the row's `person`."""
    assert twins.population is not None
    personas, places = twins.population.personas, dict[tuple[str, int], int]()
    placed = [
        places.setdefault((personas[person], situation), len(places))
        for person, situation in rows.select("person", "situation").iter_rows()
    ]
    _check_size(len(places))
    situations = [twins.situations[place].told(persona) for persona, place in places]
    return twins.holding(situations, rows.with_columns(situation=pl.Series(placed)))


def _check_size(questions: int) -> None:
    if questions > MAX_DECISIONS:
        raise SilicaError(
            f"the twins would be asked {questions:,} questions, and the limit is "
            f"{MAX_DECISIONS:,}; choose some people under the population's `filter`"
        )

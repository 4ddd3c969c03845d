"""The groups into which a column splits a population."""

from silica.core.errors import SilicaError
from silica.core.tables import cells
from silica.games.population import Population

MAX_GROUPS = 12
BLANK = "not given"


def check_splits(population: Population) -> None:
    for column in population.split_by:
        groups_by(population, column)


def groups_by(population: Population, column: str) -> tuple[list[str], list[str]]:
    """Each row's group, and the groups in order. Numbers with many values go into quartiles."""
    texts = population.column(column)
    read = cells.Column(cells.cells_of(texts), population.decimal).distinct.filter(~cells.BLANK)
    numeric = not read["shown"].has_nulls()
    # Spellings of one number, or that differ in letter case alone, are one group.
    values = dict(read.sort("text").select("text", "shown" if numeric else "key").iter_rows())
    names = {value: text for text, value in reversed(values.items())}
    if len(names) > MAX_GROUPS:
        if not numeric:
            odd = read.filter(read["shown"].is_null())["text"][0]
            raise SilicaError(
                f"split_by: {column} has {len(names):,} values in {population.file}, and the limit "
                f"is {MAX_GROUPS} unless all are numbers, as {odd!r:.40} is not; add a coarser "
                "column, or list a code under `missing`"
            )
        names = _quartiles(sorted(values[text] for text in texts if text in values), names)
    order = list(dict.fromkeys([*map(names.__getitem__, sorted(names)), BLANK]))
    return [names[values[text]] if text in values else BLANK for text in texts], order


def _quartiles(ordered: list[float], spelt: dict[float, str]) -> dict[float, str]:
    """Name each value's quartile by its range. Equal values share a quartile."""
    quarters: dict[float, int] = {}
    for place, value in enumerate(ordered):
        quarters.setdefault(value, 4 * place // len(ordered))
    within = [[spelt[value] for value in quarters if quarters[value] == n] for n in range(4)]
    return {value: f"{within[n][0]} to {within[n][-1]}" for value, n in quarters.items()}

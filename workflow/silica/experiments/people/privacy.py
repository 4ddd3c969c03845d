"""Which runs hold participants' personas that the study has no permission to publish."""

from silica.experiments.people.experiment import custom_choices
from silica.study.custom import read_custom
from silica.study.study import Study


def withheld_cells(study: Study) -> dict[str, str]:
    """Return those cells, each with the entry of config/own.yaml that lacks `may_publish`."""
    added = read_custom()
    named = {name for entry in added.decisions.values() for name in entry.twins}
    private = {n for n, found in added.populations.items() if n in named and not found.may_publish}
    # Such a population's members are real people, also where its seats are drawn at random.
    lacking = {
        name: f"populations.{cell.apparatus.persona}"
        for name, cell in study.cells.items()
        if cell.apparatus.persona in private
    }
    every = (asked for plain in custom_choices(study) for asked in plain.every_set)
    for asked in (asked for asked in every if asked.population):
        cells = [cell for cell in map(asked.cell, asked.temperatures) if cell in study.cells]
        if asked.variant in private:
            lacking |= dict.fromkeys(cells, f"populations.{asked.variant}")
        elif not added.decisions[asked.entry].may_publish:
            lacking |= dict.fromkeys(cells, f"decisions.{asked.entry}")
    return lacking

"""Who the people were: the human data, and the populations whose personas the models took."""

from collections.abc import Iterator
from itertools import groupby

from silica.core.phrases import counted, listed
from silica.experiments.people.choices import Choices
from silica.experiments.people.experiment import People, custom_choices
from silica.games.population import Population
from silica.report.methods.design import table_of
from silica.report.methods.document import Block, Heading, Quoted
from silica.study.anchors import Anchor, declared_as, load_anchors
from silica.study.custom import DeclaredAnchor, read_custom
from silica.study.study import Study


def used_anchors(study: Study) -> dict[str, Anchor]:
    """The human values that some played cell is held against."""
    games = {cell.game.name for cell in study.cells.values() if cell.in_battery}
    return {
        name: anchor
        for name, anchor in load_anchors().items()
        if anchor.cell_name in study.cells or (not anchor.measure and anchor.game in games)
    }


def participants(study: Study) -> Iterator[Block]:
    anchors, declared = used_anchors(study), read_custom().anchors
    predicted = _predicted(study)
    if anchors or predicted:
        yield Heading("Participants")
    yield from map(_choices, predicted)
    for name, group in groupby(anchors, declared_as):
        if (own := [anchors[each] for each in group])[0].data:
            yield _from_file(declared[name], own)
    if stated := [anchor for anchor in anchors.values() if not anchor.data]:
        yield (
            "The models were held against these reported values. Each is a share from 0 to 1, "
            "unless a survey's question has a scale of its own."
        )
        rows = [
            (a.title, a.brief, a.citation + ", second hand" * a.second_hand, a.evidence)
            for a in stated
        ]
        yield table_of(study, ("Measure", "Value ± margin, or range", "Source", "Evidence"), rows)


def _predicted(study: Study) -> list[Choices]:
    """The sets of people's choices that the models were asked to predict."""
    people = People.of(study)
    shipped = [found for found in people.choices(study) if found.counts] if people else []
    return [*shipped, *custom_choices(study)]


def _choices(choices: Choices) -> str:
    decisions = counted(sum(count.times for count in choices.counts), "decision")
    who = f" by {counted(choices.rows['participant'].n_unique(), 'participant')}" * choices.custom
    size = f"{decisions}{who}, in {counted(len(choices.situations), 'distinct situation')}"
    return " ".join([f"The data set “{choices.title}” holds {size}.", *choices.notes])


def _from_file(given: DeclaredAnchor, anchors: list[Anchor]) -> str:
    first, data = anchors[0], anchors[0].data
    assert data and given.data
    said = [
        f"The source for “{given.title or first.title}” is: {first.citation.rstrip('.')}.",
        f"The analysis uses {data.account.rstrip('. ')}.",
    ]
    if len(anchors) > 1:
        sizes = [anchor.people.n for anchor in anchors if anchor.people]
        each = f"{min(sizes):,}" + f" to {max(sizes):,}" * (max(sizes) > min(sizes))
        said.append(f"There are {each} answers in each of {len(anchors)} conditions.")
    if columns := given.data.cluster:
        said.append(
            f"People's sampling error takes as its units the {data.clusters:,} participants or "
            f"groups that the file names under {listed(columns)}."
        )
    elif columns is not None:
        said.append(f"Each row is one of {data.n:,} people, who are the units of sampling error.")
    elif not first.distribution:
        said.append("The file names no unit of sampling, so people's mean counts as exact.")
    if first.margin:
        said.append(f"A model's mean counts as people's if it is within {first.margin:g} of it.")
    return " ".join(said)


def populations(study: Study) -> Iterator[Block]:
    declared, twins = read_custom().populations, [t for c in custom_choices(study) for t in c.twins]
    uses = {
        name: (
            [c.name for c in study.cells.values() if c.apparatus.persona == name and c.in_battery],
            any(twin.variant == name for twin in twins),
        )
        for name in declared
    }
    if used := {name: use for name, use in uses.items() if any(use)}:
        yield Heading("Populations")
    for name, (cells, are_twins) in used.items():
        yield _population(name, declared[name], cells, are_twins)
        yield Quoted(f"The persona of {name}", declared[name].template.strip())


def _population(name: str, population: Population, cells: list[str], are_twins: bool) -> str:
    said = [
        f"The population “{name}” has {counted(len(population.personas), 'member')}, who are the "
        f"rows of {population.file}. A model was told a member's {listed(population.told)}, in the "
        "words below."
    ]
    if cells:
        said.append(
            f"In {listed(cells)}, each run seated members at random, and nobody sat twice before "
            "all had sat."
        )
    if cells and population.split_by:
        said.append(f"Results are also split by {listed(population.split_by)}.")
    if are_twins:
        said.append(f"As twins, members were joined to participants by the column {population.id}.")
    return " ".join(said)

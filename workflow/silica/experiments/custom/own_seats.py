import math
from collections import defaultdict
from collections.abc import Iterator

from silica.analysis.results import NOT_INTERPRETABLE, Results, Source
from silica.experiments.custom.seats import Split, splits
from silica.render.table import (
    MODEL,
    SOURCES,
    Column,
    Entry,
    Row,
    Table,
    absent,
    mean_and_sd,
    shown,
)
from silica.stats import holm
from silica.stats.permutation import PERMUTATIONS
from silica.study.custom import SEATS
from silica.study.study import Task

COLUMNS = [
    Column("played", "Played", text=True, heading=True),
    Column("by", "By", text=True),
    Column("measure", "Measure", text=True),
    Column("group", "Group", text=True),
    Column("seats", "Seats"),
    Column("mean", "Mean"),
    Column("p", "p", format="p"),
    Column("p_holm", "Holm p", format="p"),
    Column("verdict", "Groups", text=True),
]


def build(results: Results) -> list[Table]:
    cells = {cell.name for cell in results.cells(SEATS)}
    tasks = [task for task in results.study.tasks.values() if task.cell.name in cells]
    by_model: dict[str, list[Split]] = defaultdict(list)
    for task in tasks:
        by_model[task.model_name] += splits(results, task)
    rows = [row for family in by_model.values() for row in _family(results, family)]
    settings = results.settings
    notes = [
        f"Means over seats, with {settings.bootstrap_level:.0%} intervals clustered by run. Seats "
        f"were dealt by chance, so p comes from dealing each run's again {PERMUTATIONS:,} times. "
        f"One model's or mix's tests are a Holm family at {settings.alpha:g}.",
        "A population's groups differ in all that their rows say, and not only in the column "
        "named. “None found” is no evidence that groups are alike.",
    ]
    why = "nothing to split; give a population `split_by`"
    mixes = [task for task in tasks if task.cell.members]
    return [
        Table(COLUMNS, rows, notes, "By seat", why),
        *([_mixes(results, mixes)] if mixes else []),
    ]


def methods(results: Results) -> Iterator[str]:
    yield (
        "Groups of a population, and members of a mix, are compared with the seat as the unit. "
        f"Each run's seats are dealt out again {PERMUTATIONS:,} times to give p, and intervals are "
        "clustered by run."
    )


def _family(results: Results, family: list[Split]) -> list[Row]:
    adjusted = iter(holm(split.p for split in family if split.p is not None))
    rows: list[Row] = []
    for split in family:
        test: dict[str, object] = {"verdict": f"not tested: {split.untested}"}
        if split.p is not None:
            p = next(adjusted)
            differ = p < results.settings.alpha and not split.low_mass
            verdict = NOT_INTERPRETABLE if split.low_mass else "differ" if differ else "none found"
            test = {"p": split.p, "p_holm": p, "verdict": Entry(verdict, bold=differ)}
        task = split.task
        about = {"played": f"{task.model_name} in {task.cell.name}", "by": split.by}
        about |= {"measure": split.measure}
        for place, (group, (seats, mean)) in enumerate(split.groups.items()):
            low, high = mean.interval(results.settings.bootstrap_level)
            if split.measure.startswith("share") and not math.isnan(low):
                low, high = max(low, 0), min(high, 1)
            text = shown(mean.value) + (
                "" if math.isnan(low) else f" [{shown(low)}, {shown(high)}]"
            )
            entry = Entry(mean.value, text, {"low": low, "high": high}, low_mass=split.low_mass)
            found = {"group": group, "seats": seats, "mean": entry}
            sources = {SOURCES: (Source(task.model_name, task.cell.name),)}
            rows.append({**about, **found, **sources, **({} if place else test)})
    return rows


def _mixes(results: Results, tasks: list[Task]) -> Table:
    columns = [
        COLUMNS[0],
        MODEL,
        Column("runs", "Runs"),
        Column("outcome", "Primary outcome", text=True),
        Column("value", "Mean ± SD"),
    ]
    rows: list[Row] = []
    for task in tasks:
        for name in (task.model_name, *(member.name for member in task.players)):
            played = results.study.tasks.get((name, task.cell.name))
            row = {
                "played": f"{task.model_name} in {task.cell.name}",
                "model": name if name == task.model_name else f"{name} alone",
                "runs": played.runs if played else absent("not run"),
                "outcome": task.cell.game.primary.replace("_", " "),
                "value": mean_and_sd(results.sample(name, task.cell.name)),
            }
            rows.append(row)
    return Table(columns, rows, title="Each mix beside its members alone")

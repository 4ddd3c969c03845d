"""What the Makefile and the workflow's rules run. These commands are not public."""

import gc
import json
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from silica.cli import app, main
from silica.cli.options import StudyName, study_named
from silica.core import warm

if TYPE_CHECKING:
    from silica.inference.roster import Weights

SLOW_TO_IMPORT = (
    "silica.simulation.job",
    "silica.render.deliver",
    "silica.render.theme",
    "matplotlib.backends.backend_pdf",
    "ot",
    "pingouin",
    "papermill",
)
steps = typer.Typer()
app.add_typer(steps, name="step", hidden=True)


@steps.command()
def install_llama(cuda: str = "auto") -> None:
    from silica.inference import toolchain

    toolchain.install_llama(cuda)


@steps.command()
def download(recipe: str) -> None:
    from silica.inference import weights
    from silica.record.runs import recorded_revision

    with weights.working_on(_weights(recipe)) as chosen:
        weights.fetch(chosen, recorded_revision(chosen.slug))


@steps.command()
def convert(recipe: str) -> None:
    from silica.inference import weights

    with weights.working_on(_weights(recipe)) as chosen:
        weights.convert(chosen)


@steps.command()
def quantise(recipe: str, threads: int = 1) -> None:
    from silica.inference import weights
    from silica.inference.cuda import hide_gpus

    hide_gpus()
    with weights.working_on(_weights(recipe)) as chosen:
        weights.finish(chosen, threads)


@steps.command()
def download_trainable(recipe: str) -> None:
    from silica.experiments.fitting import adapter

    adapter.download(_weights(recipe))


@steps.command()
def fit(model: str, fold: str, study: StudyName = None, threads: int = 1) -> None:
    from silica.experiments.fitting import job

    job.fit(study_named(study), model, fold, threads)


@steps.command()
def simulate(model: str, cell: str, study: StudyName = None, threads: int = 1) -> None:
    from silica.simulation import job

    job.simulate(study_named(study).task(model, cell), threads)


@steps.command()
def aggregate(part: str, study: StudyName = None) -> None:
    from silica.record import outcomes

    gc.disable()  # millions of decisions, none in a cycle
    outcomes.aggregate(study_named(study), part)


@steps.command()
def gather(study: StudyName = None) -> None:
    from silica.record.outcomes import read_outcomes, write_outcomes

    opened = study_named(study)
    everything = read_outcomes(opened, opened.all_parts)
    write_outcomes(everything, opened.folders.results / "outcomes.parquet")


@steps.command()
def derive(experiment: str, study: StudyName = None, threads: int = 1) -> None:
    from silica.inference.cuda import hide_gpus
    from silica.study.experiment import experiments

    hide_gpus()
    experiments()[experiment].derive(study_named(study), threads)


@steps.command()
def statistics(study: StudyName = None) -> None:
    from silica.report.statistics import write_stat_tests

    write_stat_tests(study_named(study))


@steps.command()
def judge(experiment: str, study: StudyName = None) -> None:
    from silica.analysis.verdicts.stored import write_verdicts

    write_verdicts(study_named(study), experiment)


@steps.command()
def render(target: str, study: StudyName = None) -> None:
    from silica.render.deliver import deliver

    deliver(study_named(study), target)


@steps.command()
def notebook(question: str, study: StudyName = None) -> None:
    from silica.report.notebooks import execute

    execute(study_named(study), question)


@steps.command()
def report(study: StudyName = None) -> None:
    from silica.report.page import write_report

    write_report(study_named(study))


@steps.command()
def explorer(study: StudyName = None) -> None:
    from silica.report.explorer.site import write_explorer

    write_explorer(study_named(study))


@steps.command()
def card(study: StudyName = None) -> None:
    from silica.report.card.show import write_cards

    write_cards(study_named(study))


@steps.command()
def methods(study: StudyName = None) -> None:
    from silica.report.methods.sections import write_methods

    write_methods(study_named(study))


@steps.command()
def keep_warm(parent: int) -> None:
    from silica.experiments.people.sources import dilemmas
    from silica.study.experiment import study_schema

    # Nothing here may start a thread, as reading a study's tables would: a copy gets none.
    for module in SLOW_TO_IMPORT:
        import_module(module)
    study_schema().model_rebuild()
    dilemmas()  # a large file, which is remembered by its content
    warm.Server(main, parent).serve_forever()


@steps.command()
def trace(file: Path) -> None:
    from silica.experiments.custom.checking import baseline_trace

    print(f"\n{baseline_trace(file)}")


@steps.command()
def archive(study: StudyName = None) -> None:
    from silica.provenance.archive import pack

    pack(study_named(study))


@steps.command()
def restore(archive: Path) -> None:
    from silica.provenance.restore import restore

    restore(archive)


def _weights(recipe: str) -> "Weights":
    from silica.inference.roster import Weights

    return Weights(name="weights", **json.loads(recipe))

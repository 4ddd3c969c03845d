"""Commands for a finished record: verify, show, unpack, prune."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from silica.cli import app
from silica.cli.options import StudyName, Threads, study_named
from silica.core.errors import SilicaError


@app.command()
def verify(
    study: StudyName = None,
    sample: Annotated[
        int, typer.Option(min=0, max=100_000, help="Also score this many prompts on the model.")
    ] = 0,
    tolerance: Annotated[
        float, typer.Option(min=0, max=1, help="The largest difference that --sample accepts.")
    ] = 0.1,
    threads: Threads = None,
) -> None:
    """Replay every run without a model, and check actions, payoffs, outcomes, tables and pages."""
    from silica.core.phrases import counted
    from silica.provenance import verify as checks
    from silica.record.served import flaws
    from silica.record.set_aside import set_aside, total

    opened, checked, faults = study_named(study), Counter[str](), 0
    for fault in checks.verify(opened, checked):
        faults += 1
        print(f"FAULT {fault}")
    if not (checked["runs"] or faults):
        raise SilicaError(f"{opened.folders.results} holds no runs; run the study, or give --study")
    if sample and not faults:
        from silica.provenance.rescore import rescore

        if differences := rescore(opened, sample, threads):
            size, path, row = max(differences)
            faults += size > tolerance
            print(
                f"{'FAULT ' if size > tolerance else ''}{len(differences)} prompts scored again; "
                f"the largest difference in a probability is {size:.3g} ({path}, row {row})"
            )
        else:
            print("no decision in this record was scored, so there is nothing to sample")
    for model, cell, reason, runs in (aside := set_aside(opened)):
        print(f"SET ASIDE {model} {cell}: {counted(runs, 'run')}, because {reason}")
    for flaw in flaws(opened):
        print(f"WARNING {flaw.sentence}")
    counts = ", ".join(f"{count:,} {kind}" for kind, count in checked.items())
    counts += f"; {counted(total(aside), 'run')} set aside" if aside else ""
    print(f"{opened.name}: {counts}; {faults or 'no'} {'fault' if faults == 1 else 'faults'}")
    raise typer.Exit(int(faults > 0))


@app.command()
def show(
    what: Annotated[list[str], typer.Argument(help="TARGET, a run's file, or MODEL CELL [RUN].")],
    study: StudyName = None,
    prompts: Annotated[bool, typer.Option("--prompts", help="Print every prompt in full.")] = False,
    graph: Annotated[bool, typer.Option("--graph", help="Draw a target's lineage.")] = False,
) -> None:
    """Print a run as a transcript, or the rules, cells, anchors and plan item behind a target."""
    from silica.provenance.show import printable, transcript

    if graph and (what[1:] or what[0].endswith(".parquet")):
        raise SilicaError("--graph draws a target, such as table_3; name one")
    if len(what) > 1:
        lines = transcript(_run_file(what, study), prompts)
    elif what[0].endswith(".parquet"):
        lines = transcript(Path(what[0]), prompts)
    else:
        lines = _lineage(what[0], study, graph)
    for line in lines:
        print(printable(line))


@app.command()
def unpack(
    archive: Annotated[Path, typer.Argument(help="A study's .crate.zip.")],
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
) -> None:
    """Check an archive and lay it out as a working directory in which inference is refused."""
    from silica.provenance import archive as archives

    about = archives.unpack(archive, folder)
    print(f"{about['runs']:,} runs of the study {about['study']} are in {folder}")
    if aside := about["set_aside"]:
        print(f"{aside:,} more were played and set aside; `silica verify` lists them")


@app.command()
def prune(
    study: StudyName = None,
    delete: Annotated[bool, typer.Option("--delete", help="Delete what is listed.")] = False,
) -> None:
    """List the runs that the study no longer uses."""
    from silica.provenance.prune import delete_unused, unused

    folders = unused(opened := study_named(study))
    for folder, files in folders.items():
        print(f"{folder}: {sum(path.suffix == '.parquet' for path in files)} runs")
    if folders and delete:
        delete_unused(opened)
        print("deleted; they are still counted as set aside")
    elif folders:
        print("nothing was deleted; add --delete")
    else:
        print("every run in the record is in use")


def _lineage(target: str, study: str | None, graph: bool) -> Iterator[str]:
    from silica.provenance.lineage import as_lines, lineage_of
    from silica.study.registration import load_registration

    lineage = lineage_of(study_named(study), load_registration().target(target))
    if not graph:
        return as_lines(lineage)
    from silica.provenance.graph import write_graph

    return map(str, write_graph(lineage))


def _run_file(what: list[str], study: str | None) -> Path:
    from silica.record.manifest import run_files

    model, cell, *rest = what
    files = run_files(study_named(study).task(model, cell))
    number = " ".join(rest) or "0"
    if not (number.isdecimal() and int(number) < len(files)):
        raise SilicaError(f"RUN must be a number from 0 to {len(files) - 1}, not '{number}'")
    return files[int(number)]

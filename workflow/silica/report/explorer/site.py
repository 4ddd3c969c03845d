"""Write the explorer: its page, and the record as scripts that the page loads on demand.

A page opened from a file may load scripts and nothing else. Run files are wrapped byte for byte
and the browser decodes the parquet, so the cost here is little more than that of copying them.
"""

import gzip
import json
import shutil
from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from statistics import fmean
from typing import Any

import polars as pl

from silica.core.errors import SilicaError
from silica.core.files import digest
from silica.experiments.people.choices import Choices
from silica.inference.withheld import with_request_published
from silica.record.manifest import is_intact, run_files
from silica.record.outcomes import read_outcomes
from silica.record.runs import read_provenance, read_run
from silica.report.explorer.frames import Framer, framer_for
from silica.report.explorer.outline import folder, outline
from silica.report.explorer.situations import asked_in, situations_of
from silica.study.registration import load_registration
from silica.study.study import Study, Task

FORMAT_VERSION = 1
CHUNK_BYTES = 1 << 20  # of run files in one script; a larger run has a script to itself
VENDORED = ("libraries.js", "LICENSES.txt")
HERE = Path(__file__).parent
Measures = dict[int | None, dict[str, float]]  # by run; None for the whole cell
Put = Callable[[Path, bytes], object]  # takes each file of the site


def write_explorer(study: Study) -> None:
    site = folder(study)
    if site.exists():
        shutil.rmtree(site)
    (site / "data").mkdir(parents=True)
    lay_out(study, Path.write_bytes)


def lay_out(study: Study, put: Put) -> None:
    site = folder(study)

    def data(name: str, value: bytes) -> None:
        script = b"receive(%d,%s,%s);\n" % (FORMAT_VERSION, _json(name), value)
        put(site / "data" / f"{name}.js", script)

    about = outline(study, load_registration().within(study))
    summaries, asked = {}, asked_in(study)
    for part in study.all_parts:
        measures = _measures(study, part)
        for task in (t for t in study.tasks_in(part) if t.cell.name not in about["withheld"]):
            key = task.model_name, task.cell.name
            summaries[key] = _write_task(task, measures[key], asked.get(task.cell.name), data)
    data("study", _json(about | {"tasks": [summaries[k] for k in study.tasks if k in summaries]}))
    for source in (*(HERE / "page").iterdir(), *(HERE / "vendor" / name for name in VENDORED)):
        put(site / source.name, source.read_bytes())


def _measures(study: Study, part: str) -> dict[tuple[str, str], Measures]:
    single = read_outcomes(study, [part]).filter(pl.col("at").is_null())
    found: dict[tuple[str, str], Measures] = defaultdict(lambda: defaultdict(dict))
    rows = single.select("model", "cell", "run", "measure", "value").iter_rows()
    for model, cell, run, measure, value in rows:
        found[model, cell][run][measure] = value
    return found


def _write_task(
    task: Task, measures: Measures, asked: Choices | None, data: Callable[[str, bytes], None]
) -> dict[str, Any]:
    """Write one model's runs of one cell, and return their line in the study's list."""
    name, files = digest([task.model_name, task.cell.name])[:12], run_files(task)
    if damaged := next((path for path in files if not is_intact(path)), None):
        raise SilicaError(f"{damaged} is damaged or missing; run the study again to redo it")
    framer = framer_for(read_provenance(files[0]))
    suited = framer is None or framer.suits(files[0])
    counts = _counts(files, task.study.config.analysis.low_legal_mass)
    runs: list[dict[str, Any]] = []
    for number, chunk in enumerate(_chunks(files)):
        wrapped = []
        for path in chunk:
            measured = measures[len(runs)]
            wrapped.append(b"%d:%s" % (len(runs), _wrap(path, framer, suited)))
            flags = {flag: measured.pop(flag) for flag in ("invalid", "cut_short")}
            runs.append({"chunk": number, "measures": measured} | counts[str(path)] | flags)
        data(f"{name}-{number}", b"{%s}" % b",".join(wrapped))
    frames, game = framer and framer.frames, task.cell.game
    shared = {"society": game.state_before_play(), "situations": asked and situations_of(asked)}
    data(name, _json({"runs": runs, "frames": frames} | shared))
    primary = [run["measures"][game.primary] for run in runs if game.primary in run["measures"]]
    return {
        "id": name,
        "model": task.model_name,
        "cell": task.cell.name,
        "baseline": _baseline(task),
        "runs": len(runs),
        "outcome": fmean(primary) if primary else None,
        "mass": measures[None].get("legal_mass"),
    } | {key: sum(run[key] for run in runs) for key in ("decisions", "low", "invalid", "cut_short")}


def _counts(files: list[Path], low_mass: float) -> dict[str, dict[str, int]]:
    """Each file's number of decisions, and of those with a low legal mass, in one scan."""
    scan = pl.scan_parquet(files, glob=False, hive_partitioning=False, include_file_paths="file")
    counted = scan.group_by("file").agg(pl.len(), (pl.col("legal_mass") < low_mass).sum()).collect()
    found = {file: {"decisions": rows, "low": low} for file, rows, low in counted.iter_rows()}
    return defaultdict(lambda: {"decisions": 0, "low": 0}, found)


def _chunks(files: list[Path]) -> Iterator[list[Path]]:
    chunk: list[Path] = []
    size = 0
    for path in files:
        size += (length := path.stat().st_size)
        if chunk and size > CHUNK_BYTES:
            yield chunk
            chunk, size = [], length
        chunk.append(path)
    yield chunk


def _wrap(path: Path, framer: Framer | None, suited: bool) -> bytes:
    """A run file as a JavaScript object. `json` would be slow to look through the base64."""
    whole = framer and framer.exceptions(path, suited)
    prompts = gzip.compress(_json(whole), compresslevel=6, mtime=0) if whole else b""
    values = _json(path.name), b64encode(_publishable(path)), b64encode(prompts)
    return b'{name:%s,parquet:"%s",prompts:"%s"}' % values


def _publishable(path: Path) -> bytes:
    """A run file's bytes, without the text that release 0.1.0 copied from a server's `request`."""
    content = path.read_bytes()
    if b'"request"' not in content:
        return content
    decisions, provenance = read_run(path)
    published = json.loads(json.dumps(provenance), object_hook=with_request_published)
    if published == provenance:
        return content
    copy = BytesIO()
    decisions.write_parquet(copy, metadata={"silica": json.dumps(published)})
    return copy.getvalue()


def _baseline(task: Task) -> str | None:
    """What a cell is compared with: the cell that it replays, or the nearest game's baseline."""
    games = (vars(kind).get("name") for kind in type(task.cell.game).__mro__)
    replayed = [task.cell.name.rpartition("-")[0]] if task.cell.audit else []
    names = [*replayed, *(f"{game}.baseline" for game in games if game)]
    played = (name for name in names if (task.model_name, name) in task.study.tasks)
    return next((name for name in played if name != task.cell.name), None)


def _json(content: Any) -> bytes:
    """JSON in ASCII, which is a JavaScript value whatever text it holds."""
    return json.dumps(content, separators=(",", ":")).encode()

"""What the rules for statistics, rendering and the report plan with. It imports nothing heavy."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from silica.core.files import checksum, digest
from silica.core.paths import locate, locate_all
from silica.games.loading import game_files
from silica.pipeline.fingerprints import code
from silica.pipeline.planning import known_since
from silica.plan.changes import changes
from silica.plan.keys import keyed, plan_name
from silica.record import ledger
from silica.record.manifest import is_stale, plan_of
from silica.record.set_aside import set_aside
from silica.report.explorer.outline import outline
from silica.report.places import CONTRASTS, DEVIATIONS, notebook_source
from silica.study.anchors import custom_anchors
from silica.study.custom import CUSTOM_FILE, PREFIX
from silica.study.registration import (
    ALL_VERDICTS,
    Registration,
    Target,
    declared_tests,
    kinds_of_verdict,
    verdict_files,
)
from silica.study.study import Study, Task

ABOUT = "The study"
JUDGE = "silica.analysis.verdicts.stored"


def inputs(study: Study, needs: Sequence[str], files: Sequence[str] = ()) -> list[str]:
    folders = study.folders
    outcomes = [folders.outcomes(part) for part in study.parts(*needs)]
    others = [*(folders.results / name for name in files), known_since(study)]
    return [str(path) for path in (*outcomes, *others)]


def target_inputs(study: Study, target: Target) -> list[str]:
    counted = set_aside_inputs(study) if target.name == DEVIATIONS else []
    return [*inputs(study, target.needs, target.files), *verdicts(study, target.name), *counted]


def verdicts(study: Study, shown_in: str) -> list[str]:
    return [str(path) for path in verdict_files(study, shown_in).values()]


def verdict_inputs(study: Study, experiment: str) -> list[str]:
    tests = declared_tests()[experiment]
    audited = [str(study.folders.outcomes(part)) for part in study.parts_read(*tests.needs)]
    return list(dict.fromkeys([*inputs(study, tests.needs, tests.files), *audited]))


def verdict_key(study: Study, experiment: str) -> str:
    tests, judged = declared_tests()[experiment], code(JUDGE, *kinds_of_verdict(experiment))
    added = _custom_key(study) if any(need.startswith(PREFIX) for need in tests.needs) else None
    return digest([_study_key(study), added, tests.needs, judged])[:12]


def set_aside_inputs(study: Study) -> list[str]:
    """The manifests of cells that have set runs aside, or may now. A new cell cannot."""
    aside = {(found.model, found.cell) for found in set_aside(study)}

    def matters(key: tuple[str, str], task: Task) -> bool:
        return key in aside or (bool(ledger.played(study.folders, *key)) and is_stale(task))

    return [str(task.manifest) for key, task in study.tasks.items() if matters(key, task)]


def outputs(study: Study, target: Target) -> tuple[str, list[str]]:
    """The file that `snakemake --report` shows, and the others."""
    paths = [*target.paths(study.folders), target.fragment(study.folders)]
    paths += target.bare_paths(study.folders)
    shown = next(path for path in paths if path.suffix in (".csv", ".png"))
    return str(shown), [str(path) for path in paths if path != shown]


def chapter_inputs(study: Study, registration: Registration, question: str) -> list[str]:
    fragments = [str(t.fragment(study.folders)) for t in registration.shown_under(question)]
    needs = registration.question(question).needs
    return [*inputs(study, needs), *verdicts(study, question), *fragments]


def report_inputs(study: Study, registration: Registration) -> list[str]:
    fragments = [str(t.fragment(study.folders)) for t in registration.targets.values()]
    return [*fragments, *verdicts(study, ALL_VERDICTS)]


def target_key(study: Study, target: Target) -> str:
    """A hash of all that decides a target but for its inputs. Editing one redraws no other."""
    drawn = code("silica.render.deliver", target.module or "")
    added = _custom_key(study) if target.shows_custom or target.name == DEVIATIONS else None
    return digest([_study_key(study), added, keyed(target, study).model_dump(), drawn])[:12]


def statistics_inputs(study: Study, registration: Registration) -> list[str]:
    return inputs(study, [need for name in CONTRASTS for need in registration.target(name).needs])


def statistics_key(study: Study, registration: Registration) -> str:
    keys = [target_key(study, registration.target(name)) for name in CONTRASTS]
    return digest([keys, code("silica.report.statistics")])[:12]


def experiment_files(study: Study, registration: Registration) -> list[str]:
    """The files under results/ that the study's experiments derive from its runs."""
    targets = [t for t in registration.targets.values() if study.parts(*t.needs)]
    return sorted({str(study.folders.results / name) for t in targets for name in t.files})


def explorer_key(study: Study, registration: Registration) -> str:
    shown = [outline(study, registration), list(study.tasks)]
    return digest([shown, code("silica.report.explorer.site")])[:12]


def methods_key(study: Study, registration: Registration) -> str:
    """The methods section also holds what the tables' own modules say of their methods."""
    tables = (t.module for t in registration.targets.values() if t.kind == "table" and t.module)
    return study_key(study, registration, "silica.report.methods.sections", *tables)


def notebook_key(study: Study, registration: Registration, question: str) -> str:
    source = notebook_source(question).read_text(encoding="utf-8")
    imports = re.findall(r"from (silica[\w.]*) import ([\w, ]+)", source)
    names = [f"{module}.{name.strip()}" for module, names in imports for name in names.split(",")]
    modules = ["silica.report.notebooks", *(module for module, _ in imports), *names]
    return digest([study_key(study, registration, *modules), source])[:12]


def study_key(study: Study, registration: Registration, *modules: str) -> str:
    """A hash of the settings and code behind a step that reads the study and runs `modules`."""
    listed = [repr(registration.papers), repr(registration.questions), list(registration.targets)]
    return digest([_study_key(study), _custom_key(study), listed, code(*modules)])[:12]


def category(registration: Registration, target: Target) -> str:
    return registration.questions[target.questions[0]].heading if target.questions else ABOUT


def caption(study: Study, target: Target) -> Callable[[object], str]:
    """A target's caption as reStructuredText.

    It is a function, since Snakemake would read braces in plain text as wildcards.
    """
    texts = (
        f"{target.label}. {target.title}. {target.caption}",
        study.config.notice,
        keyed(target, study).key,
    )
    escaped = (re.sub(r"[^\w ]|_", r"\\\g<0>", " ".join(text.split())) for text in texts if text)
    paragraphs = "\n\n".join(escaped)
    return lambda wildcards: paragraphs


@cache
def _study_key(study: Study) -> str:
    data = [*locate_all("anchors/**/*.yaml"), locate("config/cells.yaml")]
    settings = study.config.model_dump(mode="json", exclude={"inference": {"threads"}})
    models = [model.model_dump(mode="json") for model in study.models.values()]
    plans = [plan_of(task) for task in study.seen_by().tasks.values()]
    replaced = {
        name: repr(anchor)
        for name, anchor in custom_anchors().items()
        if anchor.origin == "replaced"
    }
    adds_cells = any(cell.custom for cell in study.cells.values())  # Table S1 says so
    own = [plan_name(study), changes(study)]
    return digest([settings, models, plans, replaced, adds_cells, own, list(map(checksum, data))])


@cache
def _custom_key(study: Study) -> str:
    """A hash of what the study folder adds. Data files count through their anchors' checksums."""
    files = [path for path in (CUSTOM_FILE, *game_files()) if path.exists()]
    plans = [plan_of(task) for task in study.tasks.values() if task.cell.custom]
    read = [file.checksum for cell in study.cells.values() for file in cell.files]
    return digest([repr(custom_anchors()), plans, read, [checksum(path) for path in files]])

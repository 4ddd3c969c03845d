"""What a methods section says."""

import platform
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from silica import __version__
from silica.core.files import write_text
from silica.core.phrases import counted, listed
from silica.core.reading import read_yaml
from silica.games.language import path_of
from silica.plan.changes import changes, in_words
from silica.plan.frozen import frozen_plan
from silica.plan.keys import plan_name
from silica.record.players import Player, players_of
from silica.record.served import flaws, how_asked, origin_of
from silica.record.set_aside import set_aside, summary
from silica.report.methods.analysis import analysis
from silica.report.methods.design import appendix, design
from silica.report.methods.document import (
    Block,
    Heading,
    References,
    as_latex,
    as_markdown,
)
from silica.report.methods.people import participants, populations, used_anchors
from silica.report.places import methods_files
from silica.study.registration import Paper, load_registration
from silica.study.study import Study, Task

LIBRARIES = ("snakemake", "polars", "pandas", "numpy", "scipy", "pingouin", "POT", "seaborn")
WAYS = {
    "score": "The reply was opened with the fixed start of a JSON object, and the probability of "
    "every legal reply was read from the model at the cell's temperature. The game drew from "
    "these, scaled to sum to one, with its own seed",
    "reason_first": "The model first wrote its reasoning, within a budget. The probability of "
    "every legal reply was then read, and the game drew from these",
    "generate": "A whole reply was sampled and read as JSON. An invalid one was counted, and "
    "replaced by the first option listed, or under a shuffled pool by a uniform draw",
}
Blocks = Iterator[Block]


def write_methods(study: Study) -> None:
    for path, text in methods_texts(study):
        write_text(path, text)


def methods_texts(study: Study) -> list[tuple[Path, str]]:
    players = players_of(study.tasks.values())
    blocks = [
        Heading(f"Methods: {study.config.title}", 1),
        *filter(None, [study.config.notice]),
        *_plan(study),
        *participants(study),
        *_models(study, players),
        *populations(study),
        *_decoding(study),
        *design(study),
        *analysis(study),
        *_software(players),
    ]
    blocks += [Heading("References"), References(_references(study, blocks)), *appendix(study)]
    return list(zip(methods_files(study), (as_markdown(blocks), as_latex(blocks)), strict=True))


def _plan(study: Study) -> Blocks:
    yield Heading("Plan")
    if not study.has_own_plan:
        cited = listed(paper.citation for paper in _papers(study))
        yield f"This is an independent implementation of {cited}."
        yield "The table Deviations lists where this study differs from the plan."
    elif frozen := frozen_plan(study):
        count = len(changes(study))
        since = f"The table Deviations lists {counted(count, 'change')} made since."
        yield f"{plan_name(study)}. {since if count else f'{frozen.unchanged}.'}"
    else:
        yield f"{plan_name(study)}. " * bool(study.config.plan) + "No plan was frozen."
    yield from filter(None, [summary(set_aside(study)), *(f.sentence for f in flaws(study))])


def _models(study: Study, players: list[Player]) -> Blocks:
    yield Heading("Models")
    for player in players:
        model, adapter = player.model, player.weights.get("adapter")
        if player.fitted:
            yield f"{model.name}: {player.fitted.described}"
            continue
        if not model.backend.has_weights:
            known = origin_of(study, model)
            named = f"a server's {player.source}, which answered as {in_words(known.answered_as)}"
            yield " ".join([f"{model.name}: {named}.", *how_asked(model, known)])
            continue
        origin = f"revision {player.revision}" if model.repository else player.revision
        origin += f", with the adapter {in_words(adapter)}" if adapter else ""
        form = "in plain text" if model.format == "plain" else "through its own chat template"
        yield (
            f"{model.name}: {player.source}, {origin}, as a GGUF at {player.precision} (SHA-256 "
            f"{player.checksum}). It was prompted {form}."
        )
    for name, mix in study.mixes.items():
        shares = zip(mix.members.names, mix.members.shares, strict=True)
        seats = "fixed" if mix.members.fixed else "dealt anew in each run"
        yield f"{name} mixed {listed(f'{m} (share {s:g})' for m, s in shares)}, with seats {seats}."


def _decoding(study: Study) -> Blocks:
    yield Heading("Decoding")
    tasks = [task for task in study.tasks.values() if task.model]
    for way, words in WAYS.items():
        if some := [task for task in tasks if task.way == way]:
            cells = list(dict.fromkeys(task.cell.name for task in some))
            where = listed(cells) if len(cells) < 4 else counted(len(cells), "cell")
            whom = listed(dict.fromkeys(task.model_name for task in some))
            yield f"{words}. This held for {whom} in {where}."
    yield from _languages(tasks)
    budgets, ways = study.config.inference, {task.way for task in tasks}
    limits = {
        f"{budgets.thinking_tokens:,} for thinking": any(
            m.thinking for t in tasks for m in t.players
        ),
        f"{budgets.step_by_step_tokens:,} for reasoning step by step": any(
            task.cell.apparatus.step_by_step for task in tasks
        ),
        f"{budgets.reply_tokens:,} for a generated reply": "generate" in ways,
    }
    if used := [words for words, applies in limits.items() if applies]:
        yield f"Token budgets were {listed(used)}."
    temperatures = sorted({task.cell.apparatus.temperature for task in tasks})
    local = any(model.backend.has_weights for task in tasks for model in task.players)
    yield (
        f"The temperature was {listed((f'{t:g}' for t in temperatures), 'or')}. "
        + "Local weights had no top-k, top-p or repeat penalty. " * local
        + f"Each draw was keyed by the seed {study.config.seed}, the model, the cell and the run."
    )


def _languages(tasks: list[Task]) -> Blocks:
    cells: dict[str | None, dict[str, None]] = defaultdict(dict)
    for task in tasks:
        cells[task.cell.apparatus.language][task.cell.name] = None
    for language, names in cells.items():
        where = f" in {listed(names) if len(names) < 4 else counted(len(names), 'cell')}"
        prompts = f"The prompts{where * (len(cells) > 1)}"
        if language:
            yield (
                f"{prompts} were in the language “{language}”, as {path_of(language).as_posix()} "
                "words them. A passage that this file does not translate stayed as first written."
            )
        elif any(task.cell.custom for task in tasks):
            yield f"{prompts} were in English, with the study's own passages as it wrote them."
        else:
            yield f"{prompts} were in English."


def _software(players: list[Player]) -> Blocks:
    yield Heading("Software")
    releases = sorted({str(p.about["silica"]) for p in players if p.about} or {__version__})
    shown = {"llama_cpp_python": "llama-cpp-python", "llama_cpp": "llama.cpp"}
    shown |= {key: key for key in ("client", "schedule", "device")}
    engines = dict.fromkeys(
        ", ".join(f"{name} {engine[key]}" for key, name in shown.items() if key in engine)
        for player in players
        if (engine := player.about.get("engine"))
    )
    libraries = listed(f"{name} {version(name)}" for name in LIBRARIES)
    yield (
        f"The runs were played with silica-pipeline {listed(releases)}. "
        + "".join(f"Engine: {engine}. " for engine in engines)
        + f"They were analysed with silica-pipeline {__version__}, Python "
        + f"{platform.python_version()}, {libraries}."
    )


def _papers(study: Study) -> list[Paper]:
    """The ladder is always the first paper's."""
    every = load_registration()
    return list(({"silica": every.papers["silica"]} | every.within(study).papers).values())


def _references(study: Study, blocks: list[Block]) -> list[str]:
    """The papers, the sources of the human values, and those of the tests that the text names."""
    text = " ".join(block for block in blocks if isinstance(block, str))
    tests = read_yaml(Path(__file__).with_name("references.yaml"))
    entries = [
        *(entry for cited, entry in tests.items() if cited in text),
        *(f"{paper.citation}. {paper.title}." for paper in _papers(study)),
        *(a.citation + (f". doi:{a.doi}" if a.doi else ".") for a in used_anchors(study).values()),
    ]
    return sorted(set(entries), key=str.casefold)

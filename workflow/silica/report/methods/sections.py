"""What a methods section says."""

import platform
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from silica import __version__
from silica.core.files import write_text
from silica.core.phrases import counted, listed
from silica.core.reading import read_yaml
from silica.plan.changes import changes, in_words
from silica.plan.frozen import frozen_plan
from silica.plan.keys import plan_name
from silica.record.players import Player, players_of
from silica.record.served import flaws, how_asked, origin_of
from silica.record.set_aside import set_aside, summary
from silica.report.methods.design import appendix, design, spaced, table_of
from silica.report.methods.document import (
    Block,
    Heading,
    References,
    as_latex,
    as_markdown,
)
from silica.report.places import methods_files
from silica.study.anchors import Anchor, load_anchors
from silica.study.custom import read_custom
from silica.study.registration import Paper, load_registration
from silica.study.study import Study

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
    players, games = players_of(study.tasks.values()), {c.game.name for c in study.cells.values()}
    anchors = [anchor for anchor in load_anchors().values() if anchor.game in games]
    blocks = [
        Heading(f"Methods: {study.config.title}", 1),
        *filter(None, [study.config.notice]),
        *_plan(study),
        *_models(study, players),
        *_decoding(study),
        *design(study),
        *_people(study, anchors),
        *_tests(study),
        *_software(players),
        Heading("References"),
        References(_references(study, anchors)),
        *appendix(study),
    ]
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


def _people(study: Study, anchors: list[Anchor]) -> Blocks:
    if anchors:
        yield Heading("Human data")
        yield "Models were held against these values. Levels are shares, from 0 to 1."
        rows = [
            (a.title, a.brief, a.citation + ", second hand" * a.second_hand, _sample(a))
            for a in anchors
        ]
        yield table_of(study, ("Anchor", "Value ± margin, or range", "Source", "Evidence"), rows)


def _sample(anchor: Anchor) -> str:
    return anchor.data.account if anchor.data else anchor.evidence


def _tests(study: Study) -> Blocks:
    settings = study.config.analysis
    yield Heading("Tests")
    yield (
        "The run is the unit of every test. A cell is compared with its baseline by a two-sided "
        "Mann–Whitney test (Mann and Whitney 1947), exact given the ties unless samples are too "
        "large, with Cliff's δ (Cliff 1993). Within each family, p is adjusted by Holm's method "
        f"(Holm 1979) and held against {settings.alpha:g}. A verdict is yes if its interval lies "
        "inside what the test asks, no if it lies wholly outside, and otherwise unclear; for a "
        "level this is two one-sided t tests (Schuirmann 1987). Intervals use the recorded "
        "probabilities where there are any, allow for the number of models, and for an effect hold "
        "the spread between wordings of the game. A model must also differ from scripted controls "
        f"that pass the test. No verdict is given on fewer than {settings.min_runs} runs, "
        f"where the median probability of a legal reply is below {settings.low_legal_mass:g}, or "
        f"where {settings.many_invalid:.0%} or more of the replies are invalid."
    )
    yield (
        f"Claims are graded on the ladder of {load_registration().papers['silica'].citation}. One "
        "is exploratory if a model shows it. It is robust if, in "
        f"{settings.families} model families, it also holds in {settings.stability:.0%} of the "
        "perturbed cells and under reversed payoffs. It is transferable if those models also have "
        "people's level and mechanism."
    )
    rows = [
        (claim.title, spaced(name), test.model_dump(exclude_defaults=True))
        for claim in read_custom().claims.values()
        for name, test in claim.criteria.items()
    ]
    if rows:
        yield table_of(study, ("Claim", "Condition", "Test"), rows)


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


def _references(study: Study, anchors: list[Anchor]) -> list[str]:
    entries = [
        *read_yaml(Path(__file__).with_name("references.yaml")),
        *(f"{paper.citation}. {paper.title}." for paper in _papers(study)),
        *(a.citation + (f". doi:{a.doi}" if a.doi else ".") for a in anchors),
    ]
    return sorted(set(entries), key=str.casefold)

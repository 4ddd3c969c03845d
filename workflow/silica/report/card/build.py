"""Put a study's cards together from its verdicts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from silica import __version__
from silica.analysis.published import PaperModels, spread
from silica.analysis.results import Results
from silica.analysis.served import unseen_note
from silica.analysis.verdicts.ladder import (
    CONDITIONS,
    TITLES,
    Graded,
    custom_claims,
    needed_for,
    paper_claims,
)
from silica.analysis.verdicts.row import UNTESTABLE, VERBS, Verdict
from silica.analysis.verdicts.stored import Verdicts, verdicts_in
from silica.core.phrases import counted, listed
from silica.experiments.people import worth
from silica.games.catalogue import shipped_games
from silica.record.runs import read_provenance
from silica.record.served import flaws
from silica.record.set_aside import set_aside, summary
from silica.report.places import CARD, card_needs
from silica.study.registration import load_registration
from silica.study.study import Study

WAYS = {
    "score": "replies scored from the logits",
    "reason_first": "reasons first, then replies are scored",
    "generate": "replies generated and parsed",
    "structured": "replies generated within a schema",
}
SAMPLE_SIZES = ("games",)  # independent games in a run: fewer change no prompt
HIGHER = [name for name in CONDITIONS if name != "shown"]
HEADINGS = [f"{TITLES[name]} (Tier {CONDITIONS[name]})" for name in HIGHER]


class Row(NamedTuple):
    verdict: Verdict
    human: tuple[float, float] | None  # people's range, if the test is on a level from 0 to 1
    others: Sequence[float]  # the levels of the paper's models
    published: str  # what the paper reports of its models


class Section(NamedTuple):
    question: str
    answer: str
    rows: Sequence[Row]


@dataclass(frozen=True)
class Card:
    model: str
    about: str
    notice: str
    sections: Sequence[Section]
    tiers: str
    rungs: dict[str, list[str]]  # by the claims that it shows, its verdicts under HEADINGS
    comparison: str
    trust: str
    footnote: str


def cards(study: Study) -> Iterator[Card]:
    registration, verdicts, paper = load_registration(), verdicts_in(study, CARD), PaperModels()
    results = Results(study, card_needs())
    claims = [*paper_claims(study, verdicts), *custom_claims(study, verdicts)]
    second_hand = any(anchor.second_hand for anchor in results.anchors.values())
    sources = (
        f"The paper's models: median (range) or count by its own rules, from "
        f"{registration.papers['silica'].citation}. "
        "Its prompts are not published and ours differ, so compare kinds of result, not digits. "
        + ("The shipped human values are second hand. " if second_hand else "")
        + f"Made by silica-pipeline {__version__} from the study {study.name}."
    )
    for model in results.models:
        rows = [_row(results, paper, row) for row in verdicts if row.model == model]
        cells = [cell.name for cell in results.played_by(model, *results.needs)]
        shown = [claim for claim in claims if _meets(claim, model, 1)]
        trust = [_trust(results, model, cells), *unseen_note(results, model)]
        sections = [_section(q, rows) for q in dict.fromkeys(r.verdict.question for r in rows)]
        yield Card(
            model=model,
            about=_about(results, model, cells),
            notice=study.config.notice,
            sections=[_with_worth(section, results, model, verdicts) for section in sections],
            tiers=_tiers(results, model, claims),
            rungs={claim.title: [_mark(claim, model, name) for name in HIGHER] for claim in shown},
            comparison=_comparison(paper, rows),
            trust=" ".join([*trust, *_record(study, model, cells)]),
            footnote=" ".join([*_resized(results, model, cells), sources]),
        )


def _row(results: Results, paper: PaperModels, row: Verdict) -> Row:
    kind, _, name = row.test.partition(".")
    theirs = paper.baseline(name or kind) if kind in ("level", "requests") else {}
    anchor = results.anchors.get(name) if kind == "level" else None
    published = spread(theirs) or paper.tally(name if kind in ("level", "direction") else kind)
    return Row(row, anchor.band if anchor else None, list(theirs.values()), published)


def _section(question: str, rows: Sequence[Row]) -> Section:
    own = [row for row in rows if row.verdict.question == question]
    found = Counter(row.verdict.verdict for row in own)
    said = listed(f"{word} in {found[word]}" for word in (*VERBS, UNTESTABLE) if found[word])
    return Section(question, f"Of {counted(len(own), 'test')}, {said}.", own)


def _with_worth(section: Section, results: Results, model: str, verdicts: Verdicts) -> Section:
    """The question of worth is answered by numbers, and not by a count of verdicts."""
    if section.question != worth.QUESTION:
        return section
    return section._replace(answer=worth.for_card(results, model, verdicts))


def _meets(claim: Graded, model: str, tier: int) -> bool:
    return any(row.model == model for row in claim.meeting(*needed_for(tier)))


def _mark(claim: Graded, model: str, condition: str) -> str:
    return row.verdict if (row := claim.rows(condition).get(model)) else "not tested"


def _tiers(results: Results, model: str, claims: Sequence[Graded]) -> str:
    tested = sum(any(row.model == model for row in claim.judged()) for claim in claims)
    shown, robust, transferable = (sum(_meets(c, model, t) for c in claims) for t in (1, 2, 3))
    if not tested:
        return "Not tested: no claim could be judged."
    text = f"It shows {shown} of the {counted(tested, 'claim')} tested"
    if shown:
        text += f" (Tier 1), and meets Tier 2's conditions for {robust or 'none'}"
        text += f" and Tier 3's for {transferable or 'none'}" if robust else ""
    if (families := results.settings.families) > 1:
        text += f". One model cannot reach Tier 2, which needs {families} families to agree"
    return f"{text}."


def _about(results: Results, model: str, cells: Sequence[str]) -> str:
    """The model's source and quantisation, from the record. No folder or server is named."""
    entry = results.study.models[model]
    files = [path for cell in cells[:1] for path in results.run_files(model, cell)]
    weights = read_provenance(files[0]).get("weights") or {} if files else {}
    source = entry.source if entry.repository else Path(entry.source).name
    facts = [
        source + (f" at {weights['revision'][:8]}" if weights.get("revision") else ""),
        f"with the adapter {weights['adapter']['source']}" if "adapter" in weights else None,
        f"fitted to {entry.fitted.title}" if entry.fitted else None,
        weights.get("quantisation") if entry.backend.has_weights else "through an endpoint",
        "prompts as plain text" if entry.format == "plain" else None,
        WAYS["structured" if entry.answer == "structured" else entry.way],
    ]
    return " · ".join(filter(None, facts))


def _comparison(paper: PaperModels, rows: Sequence[Row]) -> str:
    ours, inside = {}, 0
    for row in rows:
        if row.others and (value := row.verdict.estimate) is not None:
            ours[row.verdict.test.rpartition(".")[2]] = value
            inside += min(row.others) <= round(value, 2) <= max(row.others)
    if not ours:
        return "No baseline that the paper reports was run."
    text = f"Within their range in {inside} of {counted(len(ours), 'baseline measure')}."
    if nearest := paper.nearest(ours):
        text += f" Nearest is {nearest[0]}, with a mean gap of {nearest[1]:.2f}."
    return text


def _trust(results: Results, model: str, cells: Sequence[str]) -> str:
    runs = sum(results.study.tasks[model, cell].runs for cell in cells)
    calls, invalid, cut = (
        sum(results.total(model, cell, measure) for cell in cells)
        for measure in ("calls", "invalid", "cut_short")
    )
    return (
        f"It made {counted(calls, 'decision')} in {counted(runs, 'run')}; "
        f"{invalid:,} replies were invalid and {cut:,} cut off."
    )


def _record(study: Study, model: str, cells: Sequence[str]) -> Iterator[str]:
    """Runs set aside in the card's cells or in dropped ones, and what a server did amiss."""
    own = (found for found in set_aside(study) if found.model == model)
    if aside := [one for one in own if one.cell in cells or (model, one.cell) not in study.tasks]:
        yield summary(aside)
    yield from (f"{flaw.actual}." for flaw in flaws(study) if flaw.model == model)


def _resized(results: Results, model: str, cells: Sequence[str]) -> Iterator[str]:
    changes: dict[str, list[str]] = {}
    for game in dict.fromkeys(cell.partition(".")[0] for cell in cells):
        found = resizings(results, model, game)
        if found and found not in changes.values():  # a game shares the sizes of one it extends
            changes[results.title(game)] = found
    if changes:
        described = ". ".join(f"{game}: {', '.join(found)}" for game, found in changes.items())
        yield f"Resized, with the paper's size in brackets. {described}."


def resizings(results: Results, model: str, game: str) -> list[str]:
    """How this study's game departs from the default one, which is the paper's."""
    if game not in shipped_games():
        return []
    cell = f"{game}.baseline"
    if cell not in results.study.declared:  # such as tipping, sized by the game that it extends
        cell = next(c.name for c in results.study.declared.values() if c.game.name == game)
    rules = results.game(cell, model)
    chosen = {
        key
        for kind in type(rules).__mro__
        for key in results.study.config.games.get(vars(kind).get("name", ""), {})
    }
    if model in results.study.lowered_caps(cell):
        chosen.add("cap")
    return [
        f"{key} {getattr(rules, key)} ({field.default})"
        for key, field in type(rules).model_fields.items()
        if key in chosen and key not in SAMPLE_SIZES and getattr(rules, key) != field.default
    ]

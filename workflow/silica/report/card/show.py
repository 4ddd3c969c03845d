"""A card in a terminal, as plain text and as a page."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from silica.analysis.verdicts.row import NO, YES
from silica.core.files import write_text
from silica.render.html import fill
from silica.report.card.build import HEADINGS, Card, Section, cards
from silica.report.places import card_page, card_text
from silica.study.study import Study

WIDTH = 120
STYLES = {"good": "green", "bad": "red", "open": "yellow"}
PAPER, TRUST, LADDER = (
    "Beside the paper's models",
    "What this rests on",
    "Which conditions does it meet?",
)


def write_cards(study: Study) -> None:
    for path, text in card_files(study):
        write_text(path, text)


def card_files(study: Study) -> Iterator[tuple[Path, str]]:
    for card in cards(study):
        yield card_page(study, card.model), as_html(card)
        yield card_text(study, card.model), as_text(card)


def as_html(card: Card) -> str:
    titles = {"paper": PAPER, "trust": TRUST, "ladder": LADDER}
    return fill("card.html", card=card, titles=titles, headings=HEADINGS, tone=tone)


def tone(verdict: str, favourable: bool = True) -> str:
    """Whether a verdict speaks for the model as a stand-in for people."""
    return {YES: "good", NO: "bad"}.get(verdict, "open") if favourable else "open"


def as_text(card: Card) -> str:
    text = io.StringIO()
    show(card, Console(file=text, width=WIDTH, color_system=None))
    return re.sub(r" +$", "", text.getvalue(), flags=re.M)


def show(card: Card, console: Console | None = None) -> None:
    if console is None:
        console = Console()
        console.width = min(console.width, WIDTH) if console.is_terminal else WIDTH
    console.print(_text(card.model, "bold") + _text(f"  {card.about}"))
    if card.notice:
        console.print(_text(card.notice, "bold yellow"))
    console.print()
    console.print(_headed(TRUST + ":", card.trust))
    console.print(_headed(PAPER + ":", card.comparison))
    for section in card.sections:
        console.print()
        console.print(_headed(section.question, section.answer))
        console.print(_section(section))
    console.print()
    console.print(_headed(LADDER, card.tiers))
    if card.rungs:
        table = _table("", *HEADINGS)
        for claim, marks in card.rungs.items():
            table.add_row(_text(claim), *(_text(mark, STYLES[tone(mark)]) for mark in marks))
        console.print(table)
    console.print()
    console.print(_text(card.footnote, "dim"))


def _section(section: Section) -> Table:
    table = _table("", "Verdict", "Why", "Runs")
    table.columns[0].width, table.columns[1].width = 34, 10
    for row, *_ in section.rows:
        verdict = _text(row.verdict, STYLES[tone(row.verdict, row.favourable)])
        table.add_row(_text(row.title), verdict, _text(row.reason), _text(str(row.runs or "")))
    return table


def _table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0, header_style="dim")
    for heading in headings:
        table.add_column(heading, overflow="fold")
    table.padding = (0, 1, 0, 0)
    return table


def _headed(heading: str, text: str) -> Text:
    return Text.assemble(_text(heading, "bold"), " ", _text(text))


def _text(text: str, style: str = "") -> Text:
    """Text in which a study's markup and escape codes have no effect."""
    return Text.assemble((re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text), style))

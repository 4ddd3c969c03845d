from silica.analysis.results import Results
from silica.render.table import Column, Entry, Row, Table
from silica.study.anchors import Anchor

TITLES = {
    "anchor": "Anchor",
    "value": "Value",
    "source": "Source",
    "evidence": "Evidence base",
    "provenance": "Provenance",
    "obtained": "Obtained from",
}


def build(results: Results) -> Table:
    games = {cell.game.name for cell in results.study.cells.values()}
    used = {name: anchor for name, anchor in results.anchors.items() if anchor.game in games}
    notes = ["± gives the equivalence margin."] * any(a.margin for a in used.values())
    if any(anchor.second_hand for anchor in used.values()):
        notes.append(
            "Second hand: this project took the value from the text named, and has not opened "
            "the source itself."
        )
    columns = [Column(key, title, text=True) for key, title in TITLES.items()]
    return Table(columns, [_row(name, anchor) for name, anchor in used.items()], notes)


def _row(name: str, anchor: Anchor) -> Row:
    low, high = anchor.band or (None, None)
    numbers = {"margin": anchor.margin, "low": low, "high": high}
    numbers |= {f"weight_{choice}": w for choice, w in (anchor.distribution or {}).items()}
    obtained = f"{anchor.obtained} (second hand)" if anchor.second_hand else anchor.obtained
    return {
        "anchor": Entry(name, anchor.title, {"title": anchor.title}),
        "value": Entry(anchor.value, anchor.summary, numbers),
        "source": Entry(anchor.citation, more={"doi": anchor.doi}),
        "evidence": anchor.evidence,
        "provenance": anchor.provenance,
        "obtained": Entry(anchor.obtained, obtained, {"second_hand": anchor.second_hand}),
    }

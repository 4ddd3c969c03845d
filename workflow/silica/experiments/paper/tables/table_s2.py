from collections import Counter

from silica.analysis.contrasts import Contrast, every_contrast
from silica.analysis.results import Results
from silica.render.table import BLANK, MODEL, SOURCES, Column, Entry, Row, Table, absent, judged


def build(results: Results) -> Table:
    return contrasts_table(results, "", "stat_tests.csv also gives p by the normal approximation.")


def contrasts_table(results: Results, title: str, note: str) -> Table:
    contrasts = every_contrast(results)
    columns = [
        Column("family", "Family", heading=True),
        MODEL,
        Column("cell", "Against the baseline", text=True),
        Column("n", "n"),
        Column("shift", "Shift", format="+.2f"),
        Column("delta", "δ", format="+.2f"),
        Column("p", "p", format="p"),
        Column("p_holm", "Holm p", format="p"),
    ]
    notes = [
        "n is the cell's runs + the baseline's. "
        f"This is the paper's rule, and not our verdict on what moves a model. {note}"
    ]
    if left_out := Counter(c.left_out for c in contrasts if c.left_out):
        counts = ", ".join(f"{reason} ({count})" for reason, count in left_out.items())
        notes.append(f"Contrasts without a test are left out of their family: {counts}.")
    if any(contrast.exact is False for contrast in contrasts):
        notes.append("A p marked ~ is by the normal approximation, as its samples are very large.")
    rows = [_row(results, contrast) for contrast in contrasts]
    bold = f"Bold: Holm p is below {results.settings.alpha:g}."
    return Table(columns, rows, notes, title, "no cell that has a contrast was run", bold)


def _row(results: Results, contrast: Contrast) -> Row:
    cell, low_mass = results.study.declared[contrast.cell], contrast.shift.low_mass
    within = f"{contrast.model}, " if contrast.kind == "perturbation" else ""
    outcome = cell.game.for_analysis.described.get(contrast.measure, contrast.measure)
    heading = f"{contrast.kind.capitalize()}: {within}{cell.game.title} ({outcome})"
    title = {"punishment": "With punishment", "contamination": "C3"}.get(contrast.kind, cell.title)
    row = {
        "family": Entry(contrast.family, heading),
        "model": contrast.model,
        "cell": Entry(contrast.cell, title),
        "n": Entry(
            contrast.n, f"{contrast.n} + {contrast.n_baseline}", {"baseline": contrast.n_baseline}
        ),
        "shift": contrast.shift,
        SOURCES: contrast.shift.sources,
    }
    if contrast.left_out:
        return row | dict.fromkeys(("delta", "p", "p_holm"), absent(contrast.left_out))
    approximate = None if contrast.exact else f"~{contrast.p:.2g}"
    significant = {"significant": BLANK if contrast.withheld else contrast.significant}
    return row | {
        "delta": Entry(contrast.delta, low_mass=low_mass),
        "p": Entry(contrast.p, approximate, {"exact": contrast.exact}),
        "p_holm": judged(Entry(contrast.p_holm, None, significant), contrast.verdict),
    }

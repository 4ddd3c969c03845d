"""Tables as CSV and Markdown."""

import csv
import io
import math
import re
from collections.abc import Mapping, Sequence

from silica.render.layout import Panel, Sheet, Shown
from silica.render.table import Scalar, Table

FORMAT_VERSION = 1
KEY = "_key"  # a row's key for a registration line that is not its table's
FORMULA = r"^\s*[=+@-]"
RULES = {"left": ":--", "center": ":-:", "right": "--:"}


def as_csv(tables: Sequence[Table], key: str, notice: str) -> str:
    """One record per row, numbers in columns of their own. Panels share one header."""
    records: list[dict[str, Scalar]] = []
    names: dict[str, dict[str, None]] = {"panel": {"panel": None}} if len(tables) > 1 else {}
    for table in tables:
        for column in table.columns:
            names.setdefault(column.key, {column.key: None})
        panel: dict[str, Scalar] = {"panel": table.title} if len(tables) > 1 else {}
        for row in table.rows:
            record = dict(panel)
            for column, entry in zip(table.columns, table.entries(row), strict=True):
                more = {**entry.more, "low_legal_mass": entry.low_mass or None}
                more |= {"absent": entry.absent, "withheld": entry.withheld}
                fields = {f"{column.key}_{name}": v for name, v in more.items() if v is not None}
                names[column.key] |= dict.fromkeys(fields)
                record |= {column.key: entry.value} | fields
            records.append(record | {"registration": row.get(KEY, key)})
        if not table.rows:
            names["absent"] = {"absent": None}
            records.append(panel | {"absent": table.absent})
    last: dict[str, Scalar] = {"registration": key, "notice": notice}
    last["format_version"] = FORMAT_VERSION
    header = [name for group in names.values() for name in group]
    return _write([*header, *last], [last | record for record in records])


def _write(header: list[str], records: Sequence[Mapping[str, Scalar]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_field, header))
    writer.writerows([_field(record.get(name)) for name in header] for record in records)
    return text.getvalue()


def _field(value: Scalar) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value + 0.0:.12g}"
    if isinstance(value, str):
        value = re.sub(r"\r\n?", "\n", value).replace("\0", "")
        # A spreadsheet would run it as a formula.
        return f"'{value}" if re.match(FORMULA, value) else value
    return "" if value is None else str(value)


def as_markdown(sheet: Sheet) -> str:
    target = sheet.target
    blocks = [f"# {_escape(f'{target.label}. {target.title}')}"]
    if sheet.notice:
        blocks.append(f"> **{_escape(sheet.notice)}**")
    blocks.append(paragraph(target.caption))
    for panel in sheet.panels:
        blocks += panel_blocks(panel)
    return "\n\n".join([*blocks, paragraph(target.key)]) + "\n"


def panel_blocks(panel: Panel) -> list[str]:
    blocks = [f"## {_escape(panel.title)}"] if panel.title else []
    return [*blocks, *([_grid(panel)] if panel.columns else []), *map(paragraph, panel.notes)]


def _grid(panel: Panel) -> str:
    columns = panel.columns
    rows = [[_escape(": ".join(filter(None, (c.group, c.title)))) for c in columns]]
    rows.append([RULES[column.align] for column in columns])
    for line in panel.lines:
        if isinstance(line, str):
            rows.append([f"**{_escape(line)}**", *[""] * (len(columns) - 1)])
        else:
            rows.append([_cell(shown) for shown in line])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(shown: Shown) -> str:
    text = "<br>".join(map(_escape, shown.text.strip().split("\n")))
    mark = re.sub(r"[a-z,]+$", r" (\g<0>)", shown.mark)
    if shown.absent:
        return (text if text == "–" else f"*{text}*") + mark
    return (f"**{text}**" if shown.bold and text else text) + mark


def paragraph(text: str) -> str:
    return re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", _escape(text))


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&#~$]", r"\\\g<0>", " ".join(text.split()))

"""The layouts of the field's own tools: oTree, z-Tree and Qualtrics."""

import re
from collections.abc import Iterable, Sequence

from silica.core.errors import SilicaError
from silica.core.reading import suggestion
from silica.core.tables.cells import heading
from silica.core.tables.source import Value

Row = tuple[int, Sequence[str]]  # its line, or its row in a workbook, and its cells
OTREE_WIDE = re.compile(r"([^.]+)\.(\d+)\.((?:player|group|subsession)\..+)")
ZTREE_TABLE = "subjects"
# Qualtrics' own columns, each with its text in the second header row. Older exports have V1.
QUALTRICS = {"startdate": "start_date", "responseid": "response_id", "v1": "responseid"}
QUALTRICS |= {
    "v2": "responseset",
    "progress": "progress",
    "finished": "finished",
    "status": "response_type",
}


def marks(names: Sequence[str], is_qualtrics: bool) -> list[tuple[str, str, list[Value]]]:
    """List the reason, column and values that mark bots' and previews' rows."""
    found: list[tuple[str, str, list[Value]]] = [("oTree bot", "participant._is_bot", [True])]
    if is_qualtrics or "responseid" in map(heading, names):
        # Once the further header rows are gone, Status may be the lab's own variable.
        codes = [1, 2, 9, 17] if is_qualtrics else []
        trials = ["Survey Preview", "Survey Test", "Offline Survey Preview"]
        found.append(("Qualtrics preview", "Status", [*codes, *trials]))
        found.append(("Qualtrics preview", "DistributionChannel", ["preview", "test"]))
    return found


def holds(name: str, column: str) -> bool:
    """Whether the heading `name` is the heading `column`, or its copy in oTree's wide export."""
    return name == column or bool((parts := OTREE_WIDE.fullmatch(name)) and parts[3] == column)


def otree_rounds(names: list[str], column: str, app: str | None, file: str) -> list[list[str]]:
    """For each round of a wide export, its headings as the per-app export has them."""
    parts = [OTREE_WIDE.fullmatch(name) for name in names]
    rounds = dict.fromkeys((found[1], found[2]) for found in parts if found and found[3] == column)
    if column in names or not (apps := list(dict.fromkeys(app for app, _ in rounds))):
        return [names]
    if app is None and len(apps) > 1:
        raise SilicaError(
            f"{file}: the apps {', '.join(apps)} all have {column}; name one under `app`"
        )
    if (chosen := heading(app or apps[0])) not in apps:
        raise SilicaError(f"{file}: no app '{app}' has {column}; {suggestion(chosen, apps)}")
    return [
        [found[3] if found and (found[1], found[2]) == played else "" for found in parts]
        for played in rounds
        if played[0] == chosen
    ]


def is_ztree(top: Iterable[Row]) -> bool:
    """Whether the rows are z-Tree's, which open with a session, a treatment number and a table."""
    opening = re.compile(r"\d+\t(globals|subjects)\tPeriod")
    return any(opening.fullmatch("\t".join(cells[1:4])) for _, cells in top)


def ztree_tables(rows: Iterable[Row], file: str) -> dict[str, tuple[list[str], list[Row]]]:
    """Split a z-Tree file into tables by name. Each row is read by its table's latest header."""
    headers: dict[str, Sequence[str]] = {}
    columns: dict[str, dict[str, None]] = {}
    records: dict[str, list[tuple[int, dict[str, str]]]] = {}
    for line, cells in rows:
        if not any(cells[3:]):
            continue
        if cells[3][:1].isalpha():
            headers[cells[2]] = ["ztree.session", "ztree.treatment", *cells[2:]]
            columns.setdefault(cells[2], {}).update(dict.fromkeys(headers[cells[2]]))
        elif any(cells[len(headers.get(cells[2], ())) :]):
            raise SilicaError(f"{file}, line {line} fits no header; use the file as z-Tree left it")
        else:
            filled = zip(headers[cells[2]], cells, strict=False)
            record = {name: cell for name, cell in filled if cell != "-"}  # a variable not yet set
            records.setdefault(cells[2], []).append((line, record))
    return {
        table: ([*names], [(n, [r.get(c, "") for c in names]) for n, r in records.get(table, ())])
        for table, names in columns.items()
    }


def qualtrics_questions(header: Sequence[str], below: Sequence[Row]) -> tuple[list[str], int]:
    """Find the question texts below a Qualtrics header, and how many rows such headers take up."""
    texts, ids = ([list(cells) for _, cells in below] + [[], []])[:2]
    has_ids = [any(re.match(r"""\{["']ImportId""", cell) for cell in row) for row in (texts, ids)]
    pairs = dict(zip(map(heading, header), map(heading, texts), strict=False))
    asked = [text for name, text in pairs.items() if re.match(r"q\d", name)]
    questions = all("_" in text for text in asked) and any(text.endswith("?") for text in asked)
    # A participant may answer with a question, or be "finished". No question is a bare number.
    is_somebody = any(re.fullmatch(r"[\d.,-]+", text) for text in texts)
    if any(has_ids) or ((questions or pairs.items() & QUALTRICS.items()) and not is_somebody):
        return [] if has_ids[0] else texts, 1 + has_ids[1]
    return [], 0

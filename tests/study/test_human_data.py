import io
import json
import re
from statistics import fmean, stdev

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from silica.core.errors import SilicaError
from silica.core.tables import sheets
from silica.core.tables.cells import NUMBER, Column, cells_of
from silica.render.deliver import results_for
from silica.study.anchors import load_anchors
from silica.study.custom import Data
from silica.study.human.summary import summarise
from silica.study.study import load_study
from support.custom_work import write, write_own

pytestmark = pytest.mark.usefixtures("workdir")
TEXT = "id,group,gift\n1,Zürich,2.5\n2,Zürich,10\n3,Bern,7\n4,Zürich,0\n"
GERMAN = TEXT.replace(",", ";").replace(".", ",")
ROWS = [["id", "group", "gift"], [1, "Zürich", 2.5], [2, "Zürich", 10], [3, "Bern", 7]]
ROWS += [[4, "Zürich", 0]]
SHARES = [0.25, 1, 0]


def read(content, **settings):
    usual = {"column": "gift", "filter": {"group": "Zürich"}, "scale": 10}
    return summarise(Data(file=str(write("data.csv", content)), **usual | settings))


def workbook(merge=None, **by_sheet):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for title, rows in by_sheet.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    book.save(buffer)
    return buffer.getvalue()


SAVED = {
    "plain": TEXT,
    "bom": TEXT.encode("utf-8-sig"),
    "utf-16 with tabs": TEXT.replace(",", "\t").encode("utf-16"),
    "utf-16 unmarked": TEXT.encode("utf-16-le"),
    "windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": TEXT.replace("\n", "\r"),
    "sep line": "sep=;\n" + GERMAN,
    "titles": 'Gift\n"Our study, 2nd wave\n\n' + TEXT,
    "case": TEXT.upper().replace(",", " , "),
    "quoted": TEXT.replace("2.5", '"2,5"'),
    "trailing commas": TEXT.replace("\n", ",\n").replace(",\n", "\n", 1),
    "currency": TEXT.replace("10", "€ 10"),
    "workbook": workbook(Notes=[["About"]], Data=[["Title"], [], *ROWS]),
    "merged": workbook("B2:B3", Data=ROWS),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_gives_the_same_however_it_was_saved(form):
    found = read(SAVED[form])
    assert (found.n, found.dropped) == (3, {"filtered on group": 1})
    assert (found.mean, found.sd) == pytest.approx((fmean(SHARES), stdev(SHARES)))


def test_every_dropped_row_is_counted_by_reason():
    more = "\n,,\nid,group,gift\n5,Zürich,NA\n6,Zürich,\n7,Zürich,-99\n8,,3\nTotal,Zürich,9\n"
    found = read(TEXT + more, missing=[-99])
    assert found.dropped == {
        "empty row": 2,
        "filtered on group": 1,
        "no value in gift": 3,
        "no value in group": 1,
        "repeated header": 1,
        "row of totals": 1,
    }
    assert (found.rows, found.n, found.mean) == (12, 3, pytest.approx(fmean(SHARES)))


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (TEXT.replace("2.5", "2.500"), {}, "line 2: gift '2.500' may have decimals or thousands"),
        (GERMAN.replace("2,5", "2,500"), {}, "set `decimal`"),
        (TEXT, {"decimal": ","}, "line 2: gift '2.5' is not a number"),
        (TEXT.replace("2.5", "2,5"), {}, "line 2 has 4 fields"),
        ("gift,note\n1,\n2,5,\n", {"filter": {}}, "line 3 has 3 fields"),
        (TEXT.replace("10", "-"), {}, "line 3: gift '-' is not a number"),
        (TEXT.replace("10", "-99"), {}, "line 3: gift '-99' is not between 0 and 10"),
        (TEXT.replace("10", "10%"), {}, "a share already"),
        (TEXT.replace("Bern", '"Bern'), {}, "line 4: a quote is not closed"),
        (TEXT, {"column": "gifts"}, "did you mean 'gift'"),
        (TEXT.replace("id", "Gift"), {}, "2 columns 'gift'"),
        (TEXT, {"filter": {"group": ["Bern", "Zurich"]}}, "did you mean 'Zürich'"),
        (TEXT.replace("2,Zürich", "2,Zürich."), {}, "line 3: group 'Zürich.' is nearly 'Zürich'"),
        (TEXT, {"filter": {"id": {"at_least": 9}}}, "no decision is left (filtered on id: 4)"),
        (TEXT, {"summary": "distribution"}, "not a whole number"),
        ("id,group,gift\n", {}, "no row below its header"),
        ("", {}, "no header"),
        (b"\xd0\xcf\x11\xe0", {}, "save it as xlsx"),
        (b"PK\x03\x04", {}, "is not readable"),
        (workbook(A=ROWS, B=ROWS), {}, "name one under `sheet`"),
        (workbook(Data=ROWS), {"sheet": "Dta"}, "did you mean 'Data'"),
        (workbook(Data=[*ROWS, [5, "Zürich", "=1+1"]]), {}, "sheet Data, row 6: gift '=1+1'"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, settings, message):
    with pytest.raises(SilicaError, match=f"data.csv.*{re.escape(message)}"):
        read(content, **settings)


def test_the_size_limit_holds_for_a_workbook_unpacked(monkeypatch):
    monkeypatch.setattr(sheets, "WORKBOOK_BYTES", len(SAVED["workbook"]))
    with pytest.raises(SilicaError, match="more than the limit"):
        read(SAVED["workbook"], scale=11)


@pytest.mark.parametrize(
    ("content", "settings", "mean"),
    [
        ("gift\n1.250\n", {"decimal": "."}, 0.125),
        ("gift\n1.250\n", {"decimal": ",", "scale": 5000}, 0.25),
        ("gift\n1.250\n0,00\n", {"scale": 5000}, 0.125),  # the second shows the mark
        ("gift\n25%\nyes\n", {"scale": 1}, 0.625),
        ("gift\nKeep\nGIVE\ngive\ngive\n", {"scale": 1, "values": {"give": 1, "keep": 0}}, 0.75),
        ("gift,had\n1,4\n0,0\n3,6\n", {"scale": "Had"}, 0.375),
        (TEXT, {"filter": {"id": {"at_least": 2, "at_most": 3}}}, 0.85),
        (
            "gift,где\n1,да\n2,нет".encode("cp1251"),
            {"encoding": "cp1251", "filter": {"где": "да"}},
            0.1,
        ),
        (workbook(A=ROWS[:2], B=ROWS), {"sheet": "a"}, 0.25),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_settings_settle_what_a_file_leaves_open(content, settings, mean):
    assert read(content, **{"filter": {}} | settings).mean == pytest.approx(mean)


@given(st.integers(-(10**9), 10**9), st.integers(0, 4), st.sampled_from(["", ".", " ", "'"]))
def test_numbers_agree_with_python_s_formatting(whole, places, grouping):
    def number(text, mark):
        return Column(cells_of([text]), mark)[NUMBER][0]

    value = whole / 10**places
    english = f"{value:,.{places}f}"
    assert number(english, ".") == value
    assert number(english.translate({ord(","): grouping, ord("."): ","}), ",") == value


PER_APP = """participant.code,participant._is_bot,player.guess,subsession.round_number,session.code
a,0,30,1,s
b,0,50,1,s
c,1,99,1,s
a,0,20,2,s
b,0,,2,s
c,1,99,2,s
"""
WIDE = (
    "participant.code,participant._is_bot,session.code,quiz.1.player.age,"
    "game.1.player.guess,game.1.subsession.round_number,"
    "game.2.player.guess,game.2.subsession.round_number\n"
    "a,0,s,21,30,1,20,2\nb,0,s,35,50,1,,2\nc,1,s,,99,1,99,2\n"
)


@pytest.mark.parametrize(("kept", "mean"), [({}, 1 / 3), ({"subsession.round_number": 1}, 0.4)])
def test_both_otree_exports_give_the_same(kept, mean):
    long, wide = (
        read(text, column="player.guess", filter=kept, scale=100) for text in (PER_APP, WIDE)
    )
    assert (long.mean, long.dropped["oTree bot"]) == (pytest.approx(mean), 2)
    assert long.model_dump(exclude={"sha256"}) == wide.model_dump(exclude={"sha256"})


def test_the_wide_export_s_own_names_and_other_apps():
    assert read(WIDE, column="game.2.player.guess", filter={}, scale=100).mean == 0.2
    older = {"quiz.1.player.age": {"at_least": 30}}
    assert read(WIDE, column="player.guess", filter=older, scale=100).mean == 0.5
    twice = WIDE.replace("player.age", "player.guess")
    with pytest.raises(SilicaError, match="name one under `app`"):
        read(twice, column="player.guess", filter={}, scale=100)
    assert read(twice, column="player.guess", filter={}, scale=100, app="quiz").mean == 0.28


DATA = {"citation": "Made up", "data": {"file": "data.csv", "column": "gift", "scale": 10}}


def test_an_anchor_replaces_a_shipped_one_or_stays_apart():
    write("data.csv", TEXT + "5,Bern,NA\n")
    write("requests.tsv", "gift\n17\n17\n18\n")
    requests = DATA | {"data": {"file": "requests.tsv", "column": "gift"}}
    added = DATA | {"title": "Ours", "game": "dictator"}
    write_own(anchors={"given": DATA, "requests": requests, "ours": added})
    anchors = load_anchors()
    assert anchors["given"].band == (0.4375, 0.5375)
    assert anchors["given"].evidence.endswith("Dropped 1 (no value in gift: 1)")
    assert anchors["requests"].distribution == {17: 2, 18: 1}
    assert (anchors["ours"].origin, anchors["ours"].value) == ("added", 0.4875)
    assert "ours" not in results_for(load_study("smoke"), "table_s4").anchors


@pytest.mark.parametrize(
    ("anchors", "message"),
    [
        ({"cooperation": DATA}, "margin"),
        ({"given": DATA | {"game": "trust"}}, "replaces a shipped anchor of dictator"),
        ({"given": DATA | {"value": 0.3}}, "exactly one of"),
        ({"given": DATA | {"data": {"file": "Data.CSV", "column": "gift"}}}, "mean 'data.csv'"),
        ({"given": DATA | {"data": DATA["data"] | {"scale": 0}}}, "above 0"),
        ({"requests": DATA}, "scale"),
    ],
)
def test_a_wrong_anchor_is_named(anchors, message):
    write("data.csv", TEXT)
    write_own(anchors=anchors)
    with pytest.raises(SilicaError, match=f"config/own.yaml: anchors.*{re.escape(message)}"):
        load_anchors()


def test_an_archive_s_summary_is_found_under_the_key_that_the_release_gave_it():
    data = {"file": "gone.csv", "column": "c", "sheet": "s", "filter": {"x": 1}, "scale": 10}
    data |= {"values": {"a": 1}, "missing": [-9], "decimal": ",", "cluster": "p"}
    stored = {"settings": "2bdf22e820a246ed", "file": "gone.csv", "sha256": "", "rows": 2}
    stored |= {"dropped": {}, "n": 2, "mean": 0.3, "sd": 0.1, "counts": None}
    write("anchors/summaries.json", json.dumps({"version": 2, "summaries": [stored]}))
    assert summarise(Data(**data)).mean == 0.3

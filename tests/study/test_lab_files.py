"""Files as z-Tree and Qualtrics write them, and what their cells mean."""

import csv
import io
import re
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from silica.core.errors import SilicaError
from silica.study.anchors import custom_anchors
from silica.study.custom import Data
from silica.study.human.summary import summarise
from support.custom_work import write, write_own

pytestmark = pytest.mark.usefixtures("workdir")


def read(content, **settings):
    return summarise(Data(file=str(write("data.xls", content)), **{"column": "gift"} | settings))


def text(rows, mark=","):
    csv.writer(buffer := io.StringIO(), delimiter=mark).writerows(rows)
    return buffer.getvalue()


def workbook(rows):
    pd.DataFrame(rows).to_excel(buffer := io.BytesIO(), header=False, index=False)
    return buffer.getvalue()


def stata(codes, labels):
    frame = pd.DataFrame({"gift": codes})
    pyreadstat.write_dta(frame, "saved", variable_value_labels={"gift": labels})
    return Path("saved").read_bytes()


# The header widens in period 2, and a second treatment has other columns in another order.
SESSION = [
    ["230517_1412", *line.split()]
    for line in [
        "1 globals Period NumPeriods Gift",
        "1 globals 1 2 10",
        "1 subjects Period Subject Group Gift",
        "1 subjects 1 1 1 1",
        "1 subjects 1 2 1 3",
        "1 contracts Period Gift Message",
        '1 contracts 1 9 "say"hi',
        "1 subjects Period Subject Group Gift Belief",
        "1 subjects 2 1 1 5 2",
        "1 subjects 2 2 1 - 4",
        *["1 OLDsubjects Period Gift"] * 120,
        "2 subjects Period Subject Risk Gift Group",
        "2 subjects 1 1 8 7 2",
        "2 session Subject FinalProfit ShowUpFee MoneyToPay",
        "2 session 1 6 4 10",
    ]
]
ZTREE = {
    "as written": lambda: "".join("\t".join(row) + "\t\r\n" for row in SESSION),
    "saved as CSV": lambda: text(SESSION, ";"),
    "saved as xlsx": lambda: workbook(SESSION),
}


@pytest.mark.parametrize("form", ZTREE)
@pytest.mark.parametrize(
    ("settings", "values", "rows"),
    [
        ({}, [1, 3, 5, 7], 5),
        ({"filter": {"Period": 1}}, [1, 3, 7], 5),
        ({"filter": {"Period": 1, "ztree.treatment": 1}}, [1, 3], 5),
        ({"column": "Belief"}, [2, 4], 5),
        ({"column": "Risk"}, [8], 5),
        ({"sheet": "contracts"}, [9], 1),
        ({"sheet": "session", "column": "FinalProfit"}, [6], 1),
    ],
)
def test_a_ztree_session_gives_the_rows_of_one_table(form, settings, values, rows):
    found = read(ZTREE[form](), scale=10, **settings)
    assert (found.n, found.rows) == (len(values), rows)
    assert found.mean == pytest.approx(sum(values) / len(values) / 10)


def test_ztree_s_faults_name_the_line_or_the_tables():
    with pytest.raises(SilicaError, match="line 9: gift '5' is not between 0 and 4"):
        read(ZTREE["as written"](), scale=4)
    with pytest.raises(SilicaError, match="no table 'contract'; did you mean 'contracts'"):
        read(ZTREE["as written"](), sheet="contract")


def test_a_row_that_lost_ztree_s_first_fields_is_not_passed_over():
    with pytest.raises(SilicaError, match="line 6 fits no header"):
        read(text([*SESSION[:5], ["", "", "", 1, 3, 1, 9]]), scale=10)


NAMES = ["StartDate", "Status", "ResponseId", "DistributionChannel", "Q7"]
TEXTS = ["Start Date", "Response Type", "Response ID", "Distribution Channel", "You give,\nof 10:"]
IDS = [f'{{"ImportId":"{name}"}}' for name in NAMES]
ANSWERS = [
    ["2023-05-17", "Survey Preview", "R_a", "preview", 10],
    ["2023-05-18", "IP Address", "R_b", "anonymous", 1],
    ["2023-05-18", "IP Address", "R_c", "email", 4],
]
EXPORTS = {
    "three rows": [NAMES, TEXTS, IDS, *ANSWERS],
    "two rows": [NAMES, TEXTS, *ANSWERS],
    "legacy": [
        ["V1", "V2", "V7", "Q7"],
        ["ResponseID", "ResponseSet", "Status", TEXTS[-1]],
        *([row[2], "Default", status, row[4]] for row, status in zip(ANSWERS, "100", strict=True)),
    ],
}
SAVED = {"csv": text, "tsv": lambda rows: text(rows, "\t").encode("utf-16"), "xlsx": workbook}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize("column", ["Q7", "you give, of 10:"])
def test_a_qualtrics_export_has_its_participants_and_questions(form, export, column):
    found = read(SAVED[form](EXPORTS[export]), column=column, scale=10)
    assert (found.mean, found.rows, found.dropped) == (0.25, 3, {"Qualtrics preview": 1})
    assert "you give, of 10:" in found.shown.lower()


def test_a_status_column_elsewhere_marks_no_preview():
    assert read("status,finished,gift\n1,1,0\n2,1,1\n").n == 2
    pd.DataFrame({"ResponseId": ["a", "b"], "status": [1, 2], "gift": [0, 1]}).to_stata("saved")
    assert summarise(Data(file="saved", column="gift")).n == 2


def test_questions_are_found_without_qualtrics_own_columns():
    assert read("Q1,Q2\nYour trade,What do you give?\ncook,1\n", column="Q2").rows == 1
    assert read("Q1,Q2\nwhy not?,1\ncook,1\n", column="Q2").rows == 2


@pytest.mark.parametrize(("name", "first"), [("finished", "finished"), ("Q1", "What is this for?")])
def test_a_first_participant_is_not_taken_for_a_header(name, first):
    assert read(f"{name},gift\n{first},1\nno,0\n").mean == 0.5


def test_a_heading_may_run_over_lines():
    assert read('id,"Your trade?\nBe brief",gift\n1,cook,1\n2,pilot,0\n').mean == 0.5


def test_a_filter_can_keep_previews():
    kept = {"Status": "Survey Preview"}
    assert read(text(EXPORTS["three rows"]), column="Q7", scale=10, filter=kept).mean == 1


MOVES = {0: "Share", 1: "Grab"}


@pytest.mark.parametrize("values", [{"cooperate": 1, "defect": 0}, {"share": 1, "defect": 0}])
def test_values_that_miss_a_label_are_refused_with_the_labels(values):
    with pytest.raises(SilicaError, match=re.escape("The file has: Grab (1), Share (0)")):
        read(stata([0, 1, 1, 1, 1], MOVES), values=values)
    found = read(stata([0, 1, 1, 1, 1], MOVES), values={"share": 1, "grab": 0})
    assert (found.mean, found.shown) == (0.2, "gift is read: 'Grab' as 0 (4), 'Share' as 1 (1)")


@pytest.mark.parametrize(
    ("cells", "values"), [("0 1 1", {"give": 1, "keep": 0}), ("1 2 0", {1: 1, 2: 0})]
)
def test_raw_codes_beside_values_are_refused_in_text_too(cells, values):
    with pytest.raises(SilicaError, match="gift '0' is not under `values`"):
        read("\n".join(["gift", *cells.split()]), values=values)


@pytest.mark.parametrize(
    ("labels", "cell"),
    [
        ({1: "Nothing", 2: "$5", 3: "$10"}, "Nothing"),
        ({1: "0 tokens", 2: "5 tokens", 3: "10 tokens"}, "0 tokens"),
        ({1: "Yes", 2: "No", 3: "Not sure"}, "Not sure"),
    ],
)
def test_a_code_that_only_numbers_its_label_is_no_amount(labels, cell):
    with pytest.raises(SilicaError, match=f"gift '{cell}' is not under `values`"):
        read(stata([1, 2, 3], labels), scale=10)


def test_codes_that_are_amounts_may_have_labels():
    assert read(stata([0, 5, 10], {0: "Nothing", 5: "5 tokens"}), scale=10).mean == 0.5
    assert read(stata([1, 2, 2, 2], {1: "Yes", 2: "No"})).mean == 0.25


def cooperation(content, **data):
    data |= {"file": str(write("moves", content)), "column": "gift"}
    write_own(anchors={"ours": {"title": "C", "citation": "Us", "game": "dilemma", "data": data}})
    return custom_anchors()["ours"].value


def test_the_game_s_own_words_count_before_a_file_s_codes():
    assert cooperation(stata([0, 1, 1, 1], {0: "Cooperate", 1: "Defect"})) == 0.25
    assert cooperation("gift\ncooperate\ndefect\ndefect\ndefect\n") == 0.25
    assert cooperation(stata([1, 0, 0, 0], {1: "Cooperated", 0: "Defected"})) == 0.25
    with pytest.raises(SilicaError, match="'Cooperated' is not under `values`"):
        cooperation(stata([0, 1, 1, 1], {0: "Cooperated", 1: "Defected"}))
    with pytest.raises(SilicaError, match="'1' is not under `values`"):
        cooperation("gift\n0\n1\n", values={0: "cooperate"})


def test_values_may_translate_one_word_among_numbers():
    assert read("gift\n2\n3\nall\n", values={"all": 10}, scale=10).mean == 0.5
    assert read(stata([2, 3, 99], {99: "All"}), values={"all": 10}, scale=10).mean == 0.5


@pytest.mark.parametrize(
    ("pairs", "clusters"),
    [
        ("001 1 1.0 2 02", 2),
        ("1E+00 1 2 2.0 3", 3),
        ("007 7 ann Ann bo", 3),
        ("3.1 3.10 3.1 3.2 3.2", 3),
        ("12e3 12000 a a a", 3),
        ("90071992547409921 90071992547409922 1 1 1", 3),
    ],
)
def test_one_id_is_one_cluster_however_it_is_written(pairs, clusters):
    rows = [[pair, n % 2] for n, pair in enumerate(pairs.split())]
    assert read(text([["pair", "gift"], *rows]), cluster="pair").clusters == clusters


@pytest.mark.parametrize(
    ("foot", "dropped"),
    [
        ("Total,12", 1),
        ("Mean gift,4", 1),
        ("Average:,4.0\nSD,2.6\nN,3", 3),
        ("Sum of gifts,12\nMedian,3", 2),
        ("Average adjuster,9", 0),
        ("Total rewards manager,1", 0),
        ("Average,9", 1),
    ],
)
def test_a_row_is_a_total_only_if_it_sums_up(foot, dropped):
    found = read(f"job,gift\nbaker,2\nnurse,7\nclerk,3\n{foot}\n", scale=10)
    assert found.dropped.get("row of totals", 0) == dropped


def test_a_treatment_named_like_a_total_keeps_its_rows():
    assert read("rule,gift\nminimum,1\nminimum,1\nmedian,0\nmedian,0\n").n == 4


def test_a_missing_code_does_not_pass_a_bound_in_silence():
    content, young = "age,gift\n20,1\n-99,0\n50,0\n", {"at_most": 30}
    with pytest.raises(SilicaError, match="line 3: age '-99' is within its `filter`"):
        read(content, filter={"age": young}, missing=[-99])
    assert read(content, filter={"age": young | {"at_least": 0}}, missing=[-99]).mean == 1

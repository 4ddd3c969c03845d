import bz2
import gzip
import io
import lzma
import pickle
import sqlite3
import tracemalloc
import zipfile
from decimal import Decimal
from pathlib import Path
from statistics import stdev

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
from scipy.io import savemat

from silica.core.errors import SilicaError
from silica.core.paths import HOME
from silica.core.tables import formats, table
from silica.study.custom import Data
from silica.study.human.summary import summarise
from support.custom_work import write

pytestmark = pytest.mark.usefixtures("workdir")
FROM_R = HOME / "tests/stored/from_r"
FRAME = pd.DataFrame(
    {
        "city": pd.Categorical(["Zürich", "Bern", "Zürich", "Zürich", "Zürich", "Zürich"]),
        "delta": np.float32([0.1, 0.1, 0.1, 0.1, 0.7, 0.1]),
        "gift": [2.5, 7, 10, np.nan, 3, 0],
        "note": ["a", "b", "", "d", "e", "f"],
    }
)
DOUBLE = FRAME.assign(delta=[0.1, 0.1, 0.1, 0.1, 0.7, 0.1])
CSV = DOUBLE.to_csv(index=False).encode()
SETTINGS = {"column": "gift", "scale": 10, "filter": {"city": "Zürich", "delta": {"at_most": 0.1}}}


def saved(save):
    """The bytes that `save(path)` writes."""
    save("saved")
    return Path("saved").read_bytes()


def read(content, **settings):
    return summarise(Data(file=str(write("data", content)), **SETTINGS | settings))


def spss(frame, **settings):
    return saved(lambda path: pyreadstat.write_sav(frame, path, **settings))


def stata(frame, **settings):
    return saved(lambda path: pyreadstat.write_dta(frame, path, **settings))


CODED = DOUBLE.assign(city=[2, 1, 2, 2, 2, 2], gift=DOUBLE["gift"].fillna(-99))
CITIES = {"city": {1: "Bern", 2: "Zürich"}}
SAVED = {
    "gzip": lambda: gzip.compress(CSV),
    "bzip2": lambda: bz2.compress(CSV),
    "xz": lambda: lzma.compress(CSV),
    "xlsx": lambda: saved(lambda path: DOUBLE.to_excel(Path(path), engine="openpyxl")),
    "stata 12": lambda: saved(lambda path: FRAME.to_stata(path, version=114)),
    "stata 14": lambda: saved(lambda path: FRAME.to_stata(path, version=118)),
    "spss": lambda: spss(CODED, variable_value_labels=CITIES, missing_ranges={"gift": [-99]}),
    "spss compressed": lambda: spss(
        CODED,
        variable_value_labels=CITIES,
        missing_ranges={"gift": [{"lo": -100, "hi": -1}]},
        compress=True,
    ),
    **{
        name: (FROM_R / name).read_bytes
        for name in (
            "frame.rds",
            "text.rds",
            "workspace.RData",
            "tagged.dta",
            "from_stata.rds",
            "from_spss.rds",
        )
    },
    "parquet": lambda: FRAME.to_parquet(),
    "parquet of decimals": lambda: FRAME.assign(
        gift=[Decimal("2.500"), Decimal(7), Decimal(10), None, Decimal(3), Decimal(0)]
    ).to_parquet(),
}


@pytest.mark.parametrize("form", SAVED)
def test_one_data_set_gives_the_same_anchor_in_every_format(form):
    found = read(SAVED[form]())
    assert (found.mean, found.sd) == pytest.approx((1.25 / 3, stdev([0.25, 1, 0])))
    assert found.dropped == {"filtered on city": 1, "filtered on delta": 1, "no value in gift": 1}
    assert found.model_dump(exclude={"sha256"}) == read(CSV).model_dump(exclude={"sha256"})


@pytest.mark.parametrize(
    ("labels", "settings", "mean"),
    [
        (("Defect", "Cooperate"), {"values": {"cooperate": 1, "defect": 0}}, 0.75),
        (("Defect", "Cooperate"), {"values": {2: 1, 1: 0}}, 0.75),
        (("Defect", "Cooperate"), {"scale": 2}, 0.875),
        (("Given", "Refused"), {"missing": ["refused"]}, 1),
        (("Given", "Refused"), {"missing": [2]}, 1),
        (("Yes", "No"), {}, 0.25),
        (("No", "Yes"), {"values": {2: 1, 1: 0}}, 0.75),
        (("0", "10"), {"scale": 10}, 0.75),  # as Stata's encode leaves numbers
        (("2", "4"), {"scale": 4, "filter": {"gift": "2"}}, 0.5),
        (("2", "4"), {"scale": 4, "filter": {"gift": 4}}, 1),
    ],
)
def test_a_labelled_cell_answers_to_its_label_and_its_code(labels, settings, mean):
    labelled = {"gift": dict(enumerate(labels, 1))}
    content = stata(pd.DataFrame({"gift": [1, 2, 2, 2]}), variable_value_labels=labelled)
    assert read(content, **{"scale": 1, "filter": {}} | settings).mean == mean


def test_a_number_that_is_both_a_code_and_a_label_is_refused():
    content = stata(
        pd.DataFrame({"gift": [1, 2]}), variable_value_labels={"gift": {1: "2", 2: "4"}}
    )
    with pytest.raises(SilicaError, match="row 2: gift '4' has the code 2"):
        read(content, filter={"gift": 2})


def test_a_workspace_with_two_tables_needs_a_name():
    content = (FROM_R / "two.RData").read_bytes()
    with pytest.raises(SilicaError, match="pilot, main all have 'gift'; name one under `sheet`"):
        read(content)
    assert read(content, sheet="pilot").mean == 0.625


def zipped():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("data.csv", CSV)
    return buffer.getvalue()


def database():
    with sqlite3.connect(":memory:") as opened:
        opened.execute("create table choices(gift)")
    return opened.serialize()


REFUSED = {
    "a zip archive; unpack it": zipped,
    "no format that is read": lambda: saved(
        lambda path: savemat(path, {"gift": [1]}, appendmat=False)
    ),
    "save it as xlsx, CSV": lambda: saved(FRAME.to_feather),
    "Otherwise save it": lambda: pickle.dumps(FRAME),
    "in no format": database,
    "Stata, SPSS, R": lambda: saved(lambda path: pyreadstat.write_xport(CODED, path)),
    "or parquet": lambda: b"%PDF-1.4\n\x81\x8d\0\0\0obj",
    "if it is text, name its `encoding`": lambda: np.random.default_rng(1).bytes(5000),
    "no column 'gift'": lambda: b"BMI,age\n20,30\n",
    "no column 'gift'; did you mean 'gifts'": lambda: stata(pd.DataFrame({"gifts": [1]})),
    "no column 'city'; did you mean 'citty'": lambda: CSV.replace(b"city", b"citty"),
    "holds no data frame": lambda: saved(lambda path: rdata.write_rds(path, np.ones(3))),
}


@pytest.mark.parametrize("message", REFUSED)
def test_another_format_is_refused_with_those_to_use(message):
    with pytest.raises(SilicaError, match=f"^data .*{message}"):
        read(REFUSED[message]())


@pytest.mark.parametrize("form", SAVED)
def test_a_file_that_was_cut_short_is_refused(form):
    content = SAVED[form]()
    with pytest.raises(SilicaError, match="is not readable"):
        read(content[: len(content) * 9 // 10])


@pytest.mark.parametrize(("limit", "size"), [("MAX_BYTES", 2000), ("MAX_ROWS", 5)])
def test_the_limits_hold_for_a_file_unpacked(monkeypatch, limit, size):
    monkeypatch.setattr(formats if limit == "MAX_BYTES" else table, limit, size)
    for content in (CSV + b"\n" * 2000, SAVED["stata 14"]()):
        with pytest.raises(SilicaError, match="more than the limit"):
            read(gzip.compress(content), scale=11)


def test_columns_that_are_not_used_are_not_kept():
    line = ",".join(map(str, range(1000, 1100)))
    content = f"gift,{line}\n" + f"5,{line}\n" * 5000
    tracemalloc.start()
    assert read(content, filter={}).n == 5000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * len(content)  # all cells as strings would take over 12 times the file

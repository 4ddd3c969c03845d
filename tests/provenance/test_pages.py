"""`silica verify` on what readers see: the report, its parts, the explorer and the cards."""

import contextlib
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from silica.provenance.verify import verify
from silica.render.deliver import deliver
from silica.report import notebooks
from silica.report.card.show import write_cards
from silica.report.explorer.site import write_explorer
from silica.report.page import write_report
from support.narrowed import narrow_registration
from support.scripted import play_study, write_study

SETTINGS = {"cells": ["dilemma.baseline"], "games": {"dilemma": {"rounds": 3}}}
REPORTS, FRAGMENTS = Path("reports/scripted"), Path("results/scripted/fragments")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("pages")), pytest.MonkeyPatch.context() as patch:
        patch.setattr(notebooks, "executed", cache(notebooks.executed))  # a kernel is slow to start
        play_study(write_study(runs={"repeated": 4}, **SETTINGS))
        study = play_study(write_study(runs={"repeated": 3}, **SETTINGS))
        for name in narrow_registration(["rq4"], ["table_3", "figure_5"]).within(study).targets:
            deliver(study, name)
        notebooks.execute(study, "rq4")
        for write in (write_report, write_explorer, write_cards):
            write(study)
        yield study


@contextlib.contextmanager
def altered(path, pattern, new=None):
    """Raise by one the digit that `pattern` ends on, or put `new` for it. Undo that afterwards."""
    whole = path.read_bytes()
    change = (
        (pattern, new) if new else (rf"({pattern})(\d)", lambda m: f"{m[1]}{(int(m[2]) + 1) % 10}")
    )
    text, count = re.subn(*change, whole.decode(), count=1)
    assert count
    path.write_bytes(text.encode())
    try:
        yield
    finally:
        path.write_bytes(whole)


def reworded(path):
    return altered(path, "Not tested", "Tier 3")


def faulted(study):
    return [re.split("[,:] ", fault)[0] for fault in verify(study, Counter())]


def test_whole_pages_pass_and_count_the_run_set_aside(study):
    checked = Counter()
    assert list(verify(study, checked)) == []
    assert checked["pages"] == 5
    first, card = (
        (REPORTS / name).read_text("utf-8") for name in ("index.html", "cards/Scripted.html")
    )
    assert "played and set aside 1 run, which no result uses." in first
    assert "1 further run was played and set aside: 1 because the run count was lowered." in card


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        (REPORTS / "index.html", r'#runs">'),
        (REPORTS / "pages/table_3.html", r">0\.\d"),
        (FRAGMENTS / "table_3.html", r">0\.\d"),
        (FRAGMENTS / "figure_5.html", r"base64,[^\d]*"),
        (REPORTS / "cards/Scripted.html", r"It made "),
        (REPORTS / "cards/Scripted.txt", r" 0\.\d"),
        (REPORTS / "explorer/data/study.js", r'"outcome":0\.'),
    ],
)
def test_an_altered_number_is_reported_with_its_file(study, path, pattern):
    with altered(path, pattern):
        assert faulted(study)[0] == str(path)


def test_a_word_altered_in_the_notebook_and_the_report_alike_is_reported(study):
    notebook, page = REPORTS / "notebooks/rq4.ipynb", REPORTS / "pages/question-rq4.html"
    with reworded(notebook), reworded(page):
        assert faulted(study) == [str(notebook), str(page)]  # the page's download is unaltered

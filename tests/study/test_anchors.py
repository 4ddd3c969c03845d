import re
from pathlib import Path

import pytest

from silica.core.errors import SilicaError
from silica.core.paths import HOME, PACKAGE
from silica.study.anchors import load_anchors, load_published
from silica.study.registration import load_registration
from silica.study.study import load_study
from support.tables import papers_targets

HUMAN, REGISTRATION = "anchors/human.yaml", "config/registration.yaml"


def edited(name, old, new, encoding="utf-8"):
    text = (HOME / name).read_text(encoding="utf-8")
    assert old in text
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text.replace(old, new, 1), encoding=encoding, newline="\r\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_folder_s_own_anchors_win_however_windows_saves_them(workdir, encoding):
    edited(HUMAN, "value: 0.28", "value: 0.3", encoding)
    anchors = load_anchors()
    assert anchors["given"].band == (0.25, 0.35)
    assert "Gächter" in anchors["punished_contribution"].citation


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("value: 0.28", "value: 28", "anchors.given.value"),
        ("value: 0.28", "value: 0,28", "anchors.given.value"),
        ("margin: 0.05", "margn: 0.05", "did you mean 'margin'"),
        ("[0.20, 0.50]", "[0.50, 0.20]", "[lowest, highest]"),
        ("range: [0.20, 0.50]", "range: [0.2, 0.5]\n    value: 0.3", "exactly one of"),
        ("range: [0.20, 0.50]", "distribution: {0: 1, 1: 1}", "give a `value` or a `range`"),
        ("  given:", "  gift:", "anchors.given: this key is required"),
        ("game: dictator", "game: dictater", "did you mean 'dictator'"),
        ("game: dictator", "game: trust", "anchors.given.game"),
        ("    evidence: One experiment\n", "", "punished_contribution.evidence"),
        ("version: 1", "version: 2", "version"),
    ],
)
def test_a_wrong_anchor_is_named(workdir, old, new, message):
    edited(HUMAN, old, new)
    with pytest.raises(SilicaError, match=f"{HUMAN}.*{re.escape(message)}"):
        load_anchors()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.85, 0.08, ", "0.85, ", "row 2 has 13 values"),
        ("0.85, 0.08, ", "'0,85', 0.08, ", "row 2, pd_mean"),
        ("pd_mean", "pd mean", "columns"),
    ],
)
def test_a_wrong_published_table_is_named(workdir, old, new, message):
    edited("anchors/published/table_3.yaml", old, new)
    with pytest.raises(SilicaError, match=f"table_3.yaml.*{message}"):
        load_published("table_3")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("questions: [rq2]", "questions: [rq9]", "targets.table_1.questions"),
        ("status: deposited", "status: registered", "targets.table_1.status"),
        ("  table_1:", "  ../table_1:", "table_1"),
        ("    status: deposited\n", "    status: deposited\n    files: [../x]\n", "files"),
    ],
)
def test_a_wrong_registration_is_named(workdir, old, new, message):
    edited(REGISTRATION, old, new)
    with pytest.raises(SilicaError, match=f"{REGISTRATION}.*{message}"):
        load_registration()


def test_every_target_has_a_module_and_every_pattern_a_cell():
    registration, study = load_registration(), load_study("paper")
    for target in registration.targets.values():
        assert len(list(PACKAGE.glob(f"experiments/**/{target.name}.py"))) == 1
        assert (target.paper == "silica") == ("10.17605/OSF.IO/AFSDU" in target.key)
    papers = papers_targets().values()
    for needing in (*papers, *registration.questions.values()):
        assert [pattern for pattern in needing.needs if not study.parts(pattern)] == []


def test_a_table_needs_only_its_drawing():
    targets, study = load_registration().targets, load_study("paper")
    assert study.parts(*targets["table_s4"].needs) == []
    games = {part.partition(".")[0] for part in study.parts(*targets["table_3"].needs)}
    assert games == {"dilemma", "public_goods", "ultimatum", "money_request", "naming", "tipping"}

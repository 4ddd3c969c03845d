"""People's numbers mean what the game's do, or the study is refused; `check` shows which."""

import pandas as pd
import pytest

from silica.core.errors import SilicaError
from silica.experiments.custom.checking import check_study
from silica.experiments.people.experiment import custom_choices
from silica.study.anchors import custom_anchors, people_s_effect
from silica.tidy.export import export
from support.custom_work import play_all, write, write_game, write_own
from support.scripted import write_study

pytestmark = pytest.mark.usefixtures("workdir")
CITED = {"title": "Ours", "citation": "Made up"}
ANSWERS = "who,offered,said\na,1,2\nb,2,2\nc,2,2\nd,40,1\n"


def decisions(content, game, data, **keys):
    write("lab.csv", content)
    entry = CITED | {"game": game, "participant": "who"} | keys
    write_own(decisions={"lab": entry | {"data": {"file": "lab.csv", "column": "said"} | data}})
    return write_study(cells=[f"{game}.baseline"])


@pytest.mark.parametrize("values", [{1: 1, 2: 0}, {1: "accept", 2: "Reject"}])
def test_values_leave_the_offers_alone_and_check_counts_by_label(values):
    keys = {"role": "responder", "given": {"proposer": "offered"}}
    study = decisions(ANSWERS, "ultimatum", {"values": values}, **keys)
    assert [move.given["proposer"] for move in custom_choices(study)[0].file.moves] == [1, 2, 2, 40]
    said = "\n".join(check_study(study, False))
    assert "people chose: 3 reject, 1 accept" in said
    assert "'2' as 0 (3), '1' as 1 (1)" in said


def test_an_unknown_label_is_refused():
    with pytest.raises(SilicaError, match=r"values\.2: 'refuse' is no label.*accept"):
        decisions(ANSWERS, "ultimatum", {"values": {1: 1, 2: "refuse"}}, role="responder")


@pytest.mark.parametrize(
    "given", ["theirs", {"column": "other", "values": {"x": "cooperate", "y": "defect"}}]
)
def test_a_partner_s_column_shares_the_values_or_has_its_own(given):
    content = "who,said,theirs,other\na,0,1,y\nb,1,0,x\n"
    study = decisions(content, "dilemma", {"values": {0: 1, 1: 0}}, given={"player": given})
    moves = custom_choices(study)[0].file.moves
    assert [(move.action, move.given["player"]) for move in moves] == [(1, 0), (0, 1)]


def test_an_anchor_s_labels_count_as_its_measure_counts_them():
    write("lab.csv", ANSWERS)
    data = {"file": "lab.csv", "column": "said", "values": {1: "accept", 2: "reject"}}
    declared = {"rejection": CITED | {"data": data}}
    both = data | {"values": {1: "cooperate", 2: "defect"}}
    write_own(anchors=declared | {"ours": CITED | {"game": "dilemma", "data": both}})
    assert [anchor.value for anchor in custom_anchors().values()] == [0.25, 0.75]
    write_own(anchors={"offer": CITED | {"data": data}})
    with pytest.raises(SilicaError, match="write a number"):
        custom_anchors()


def test_a_measure_in_points_is_not_held_against_a_share():
    write_game(('"first_guess":', '"points": 60 * decisions[0].round, "first_guess":'))
    anchor = CITED | {"game": "guessing", "value": 0.4, "margin": 0.1}
    write_own(anchors={"ours": anchor | {"measure": "first_guess"}})
    write_study(cells=["guessing.baseline"])
    write_own(anchors={"ours": anchor | {"measure": "points"}})
    with pytest.raises(SilicaError, match=r"anchors\.ours\.measure: .*points reaches 60"):
        write_study(cells=["guessing.baseline"])


def test_choices_beyond_the_game_s_options_are_refused():
    write("lab.csv", "said\n15\n20\n")
    write_own(anchors={"requests": CITED | {"data": {"file": "lab.csv", "column": "said"}}})
    write_study(cells=["money_request.baseline"])
    with pytest.raises(SilicaError, match=r"people chose from 15 to 20, and .* from 1 to 10"):
        write_study(cells=["money_request.baseline"], games={"money_request": {"lowest": 1}})


def test_levels_may_be_numbers_or_capitals_and_have_titles():
    rows = [f"{r},{f},{said}" for r in ("2", "4.0") for f in "AF" for said in (0, int(r != "2"), 1)]
    write("lab.csv", "\n".join(["reward,Frame,said", *rows]))
    factors = {
        "reward": {2: {"rules": {"reward": 2}}, 4: {"rules": {"reward": 4}, "title": "doubled"}},
        "Frame": {"A": {}, "F": {"apparatus": {"framing": "moralised"}}},
    }
    data = {"file": "lab.csv", "column": "said", "cluster": []}
    write_own(
        designs={"pay": {"game": "dilemma", "factors": factors, "titles": {"reward": "Reward R"}}},
        anchors={"ours": CITED | {"design": "pay", "data": data}},
        effects={"more": {"title": "More", "anchor": "ours", "levels": {"reward": [4, 2]}}},
    )
    study = write_study(cells=["dilemma.pay-*"])
    assert {cell.title for cell in study.cells.values()} >= {"Frame F, Reward R: doubled"}
    assert people_s_effect("more", custom_anchors()).value == pytest.approx(1 / 3)
    assert "dilemma.pay-A-2" in study.cells


def test_the_codebook_has_each_game_s_own_coding(workdir):
    write(
        "games/flipped.py",
        "from silica.extend import shipped\n\n\n"
        'class Flipped(shipped("dilemma")):\n'
        "    def label(self, role, option, say):\n"
        '        return ("help", "harm")[option]\n',
    )
    study = write_study(cells=["flipped.baseline", "dilemma.baseline"], runs={"repeated": 1})
    export(play_all(study), workdir / "out", ["csv"], False)
    meaning = pd.read_csv("out/codebook.csv").set_index("column")["meaning"]["action"]
    assert "In flipped, as player: 0 is help, 1 is harm" in meaning
    assert "In dilemma, as player: 0 is defect, 1 is cooperate" in meaning

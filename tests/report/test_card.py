"""The card recovers what was planted in scripted models, and says what it rests on."""

import re
import shutil

import pytest

from silica.analysis.published import PaperModels, spread
from silica.project.folder import create
from silica.record.outcomes import aggregate
from silica.report.card.build import cards
from silica.report.card.show import as_html, as_text
from silica.simulation.players import Answer
from silica.simulation.store import complete
from support.scripted import Scripted, made_up, play_study, write_study

_made = {}


@pytest.fixture
def planted(society):
    if not _made:
        _made.update({card.model: card for card in cards(society)})
    return _made


def rows(card):
    return {row.verdict.test: row.verdict for section in card.sections for row in section.rows}


def test_levels_and_directions(planted):
    human, other = rows(planted["Alder-32B"]), rows(planted["Alder-8B"])
    for test in ("level.last_contribution", "direction.public_goods"):
        assert (human[test].verdict, other[test].verdict) == ("yes", "no")


def test_the_change_of_wording_that_moves_a_model_is_named(planted):
    moved = rows(planted["Alder-14B"])["shift.dilemma.representation"]
    assert moved.verdict == "yes" and "“Action order swapped”" in moved.reason
    assert rows(planted["Alder-32B"])["shift.dilemma.representation"].verdict != "yes"


def test_payoffs(planted):
    said = {name: rows(card)["payoffs.dilemma"].verdict for name, card in planted.items()}
    # The last always cooperates, so C3 shows nothing.
    assert (said["Alder-32B"], said["Cedar-2B"], said["Alder-8B"]) == ("yes", "no", "untestable")


def test_a_model_meets_conditions_but_reaches_no_second_tier(planted):
    card = planted["Alder-32B"]
    assert card.rungs["Contributions decline"][:2] == ["yes", "yes"]
    assert "Contributions decline" not in planted["Alder-8B"].rungs
    assert "meets Tier 2's conditions for" in card.tiers and "cannot reach Tier 2" in card.tiers


def test_a_low_legal_mass_leaves_every_row_untestable(planted):
    assert {r.verdict for r in rows(planted["Damson-mini-4k-instruct"]).values()} == {"untestable"}


def test_a_partial_battery_has_rows_only_for_what_was_played(planted):
    assert not [test for test in rows(planted["Gorse-R1-7B"]) if test.startswith("shift")]
    assert "rounds 6 (10)" in planted["Gorse-R1-7B"].footnote


def test_invalid_and_cut_replies_are_counted(workdir):
    class Careless(Scripted):
        def _answer(self, turn):
            number = turn.decision.round
            weights = [1.0, *[0.0] * (len(turn.prompt.options) - 1)]
            return Answer(weights, None, "…", cut_short=number <= 1, invalid=number <= 4)

    study = write_study(
        models=[made_up("m", answer="generate")],
        cells=["dictator.baseline"],
        runs={"one_shot": 3},
        games={"dictator": {"games": 10}},
    )
    task = study.task("m", "dictator.baseline")
    complete(task, Careless(task, None), "scripted")
    aggregate(study, "dictator.baseline")
    (card,) = cards(study)
    assert rows(card)["level.given"].verdict == "untestable"
    assert "30 decisions in 3 runs; 12 replies were invalid and 3 cut off" in card.trust


def test_a_study_with_nothing_to_judge_and_markup_in_its_notice(workdir):
    notice = "<script>x</script> [bold]b[/nothing] \x1b[2J"
    study = write_study(cells=["dictator.baseline"], runs={"one_shot": 1}, notice=notice)
    (card,) = cards(play_study(study))
    assert "fewer than 3 runs" in rows(card)["level.given"].reason
    assert "<script>" not in as_html(card)
    assert "&lt;script&gt;" in as_html(card)
    assert "<script>x</script> [bold]b[/nothing]  [2J" in as_text(card)
    assert "Not tested" in as_text(card)


def test_a_folders_own_game_anchor_and_claim_are_on_the_card(workdir):
    create(workdir, "guessing")
    study = write_study(
        cells=["guessing.baseline", "guessing.persona_bullets", "guessing.self_interested"],
        runs={"repeated": 5, "repeated_perturbation": 5},
        games={"guessing": {"players": 2, "rounds": 2}},
    )

    def script(task, turn):
        aim = (100 if turn.decision.round == 1 else 60) // (2 if task.cell.arm == "design" else 1)
        return aim - (turn.seed + turn.index) % 7

    for task in study.tasks.values():
        complete(task, Scripted(task, script), "scripted")
    for part in study.all_parts:
        aggregate(study, part)
    (card,) = cards(study)
    said = {row.title: row.verdict for row in rows(card).values()}
    assert said["Human level: first guess"] == "no"
    assert rows(card)["own.shift.guessing.design"].verdict == "yes"
    assert list(card.rungs) == ["Guesses fall over the rounds"]


def test_the_papers_models_are_read_from_its_tables():
    paper = PaperModels()
    qwen = {"cooperation": 0.85, "first_contribution": 0.5, "last_contribution": 0.5, "offer": 0.54}
    assert paper.nearest(qwen) == ("Qwen3-14B", pytest.approx(0.01), 4)
    assert paper.nearest({"offer": 0.5}) is None
    assert spread(paper.baseline("offer")) == "0.49 (0.20–0.60)"
    assert paper.tally("naming") == "10 of 12 do"


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_longest_card_prints_on_one_sheet(planted):
    from playwright.sync_api import sync_playwright

    longest = max(map(as_html, planted.values()), key=lambda page: page.count("<tr"))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_content(longest)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(prefer_css_page_size=True))) <= 2

"""The transcript explorer in a browser, against what Python reads from the same record."""

import contextlib
import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from silica.core.errors import SilicaError
from silica.experiments.diffusion.history import history_of
from silica.experiments.people.sources import responses
from silica.record.manifest import run_files
from silica.record.outcomes import decisions_in
from silica.record.runs import read_run
from silica.render.deliver import deliver
from silica.report.explorer import site
from silica.simulation.recording import context_of
from silica.study.registration import load_registration
from support.browser import chromium, in_sight, settled, until
from support.custom_work import write
from support.explored import HOSTILE, NOTICE, SOCIETY, build, play


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my study #1")
    with contextlib.chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.setattr(site, "CHUNK_BYTES", 25_000)  # so that a cell has several
        study = build()
        site.write_explorer(study)
    return folder, study


@pytest.fixture
def study(built, monkeypatch):
    monkeypatch.chdir(built[0])
    return built[1]


@pytest.fixture(scope="module")
def tab():
    with chromium() as tab:
        yield tab


@pytest.fixture
def page(tab, study):
    """Every test also checks that nothing failed, used the network, or ran a model's text."""
    tab.faults.clear()
    yield tab
    assert tab.evaluate("window.owned") is None
    assert tab.faults == []


def visit(page, keys="", folder="reports/scripted/explorer"):
    page.goto(f"{Path(folder, 'index.html').resolve().as_uri()}#{keys}")
    return settled(page)


def heading_after(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settled(page)
    return page.inner_text("h2")


def recorded(study, model, cell, run=0):
    return read_run(run_files(study.task(model, cell))[run])


def test_the_browser_gives_every_row_and_prompt_as_python_does(page, study):
    read = """async ([model, cell, number]) => {
        const run = await openRun(taskOf(model, cell), number);
        const prompts = run.rows.map((row) => row.user && run.frames && promptText(run, row));
        return JSON.stringify([run.rows, prompts, run.about.seed, run.whole]);
    }"""
    visit(page)
    assert any(task.cell.audit for task in study.tasks.values())
    assert page.locator("tbody tr").count() == len(study.tasks)
    for (model, cell), task in study.tasks.items():
        frame, about = recorded(study, model, cell, task.runs - 1)
        rows, prompts, seed, whole = json.loads(page.evaluate(read, [model, cell, task.runs - 1]))
        assert [{key: row[key] for key in frame.columns} for row in rows] == frame.to_dicts()
        assert bool(whole) == (model == "Thinker" and cell.startswith("dilemma"))
        assert seed == str(about["seed"])
        for row, prompt in list(zip(rows, prompts, strict=True))[:: 1 + len(rows) // 20]:
            assert prompt == (context_of(row, about) if row["user"] and "chat" in about else None)


def test_a_table_s_entry_leads_to_its_runs_and_on_to_a_decision(page, study):
    deliver(study, "table_3")
    fragment = load_registration().target("table_3").fragment(study.folders).read_text("utf-8")
    write("reports/scripted/pages/table_3.html", f"<meta charset=utf-8>{fragment}")
    entry = visit_report(page).locator("tbody a").first
    mean = float(entry.inner_text().split()[0])
    entry.click()
    page.wait_for_url("**/explorer/*")
    values = [float(text) for text in settled(page).locator("td.chosen").all_inner_texts()]
    assert sum(values) / 3 == pytest.approx(mean, abs=0.006)

    page.click("text=Run 2")
    settled(page).locator("[role=option]").nth(5).click()
    frame, about = recorded(study, "Alder-32B", "dilemma.baseline", 2)
    row = frame.row(5, named=True)
    assert settled(page).text_content("#context") == context_of(row, about)
    shown = [float(bar.get_attribute("value")) for bar in page.locator("data").all()]
    assert shown == row["probabilities"]
    assert page.inner_text(".drawn code") == row["labels"][row["options"].index(row["action"])]
    page.wait_for_url("**&at=5*")
    page.reload()
    assert heading_after(settled(page)) == "Decision 5: round 3, player 1"

    visit_report(page).click("text=Transcripts")
    page.wait_for_url("**/explorer/*")
    cells = settled(page).locator("tbody td:nth-child(2)").all_inner_texts()
    assert "tipping.40" in cells
    assert "dilemma.moralised" not in cells


def visit_report(page):
    page.goto(Path("reports/scripted/pages/table_3.html").resolve().as_uri())
    return page


def test_keys_step_through_the_filtered_decisions(page):
    visit(page, "model=Thinker&cell=dilemma.baseline&run=0")
    assert heading_after(page, "j", "ArrowDown", "j", "k").startswith("Decision 2: round 2")
    assert heading_after(page, "l", "l", "h").startswith("Decision 4: round 3")
    page.select_option("[name=player]", "1")
    assert heading_after(page, "j", "j").startswith("Decision 5: round 3, player 1")
    page.select_option("[name=flag]", "low")
    assert heading_after(page, "j", "]").startswith("Decision 3: round 2, player 1")
    assert "run 1" in page.inner_text("h1")
    page.go_back()
    assert "run 0" in settled(page).inner_text("h1")
    page.select_option("[name=flag]", "invalid")
    assert heading_after(settled(page), "j") == "No decision matches"


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ("model=Thinker&cell=dilemma.baseline&flag=cut_short", "2 of 12"),
        ("model=Writer&cell=dilemma.baseline&flag=invalid", "2 of 12"),
        ("model=Writer&cell=dilemma.baseline&q=OF+ROUND+5&in=replies", "2 of 12"),
        ("model=Writer&cell=dilemma.baseline&q=OF+ROUND+5&in=prompts", "0 of 12"),
        ("model=Alder-32B&cell=ultimatum.baseline&role=responder", "10 of 20"),
    ],
)
def test_filters_find_what_was_planted(page, keys, count):
    assert visit(page, f"{keys}&run=0").inner_text(".count") == f"{count} decisions"


def test_the_list_counts_flags_and_searches_all_runs(page):
    visit(page, "game=dilemma&flag=invalid&model=Served,Thinker")
    assert page.locator("tbody td").all_inner_texts()[-3:] == ["0", "6", "0"]
    visit(page, "cell=dilemma.baseline")
    assert page.locator("tbody tr").nth(1).locator(".flag").all_inner_texts() == ["6", "6"]
    page.keyboard.press("/")
    page.keyboard.type("(A+[b\n")
    page.wait_for_selector("text=Searched 12 of 12 runs: 18 decisions in 9 runs.")
    page.click(".hits a")
    assert heading_after(settled(page)).startswith("Decision 4: round 3")
    assert page.inner_text("#written mark") == "(a+[b"


def test_hostile_text_stays_text_in_every_view(page):
    visit(page, "model=Writer&cell=dilemma.baseline&run=0&at=4")
    assert page.text_content("#written") == HOSTILE
    assert page.inner_text("#notice") == NOTICE
    assert page.get_attribute("#written .unseen", "data-code") == "U+FEFF"
    for tab in ("decision", "compare", "network"):
        visit(page, f"model=Alder-32B&cell={SOCIETY}&run=0&q=onerror&tab={tab}")
        assert "<img src=x" in page.inner_text(".detail") or tab == "compare"
        assert page.locator("main img, main script").count() == 0
    visit(page, "target=<img src=x onerror=owned=1>&flag=constructor&in=__proto__")
    assert page.inner_text("h1") == "The runs behind <img src=x onerror=owned=1>"


def test_a_run_without_a_template_shows_its_messages(page, study):
    row = recorded(study, "Served", "dilemma.baseline")[0].row(2, named=True)
    visit(page, "model=Served&cell=dilemma.baseline&run=0&at=2")
    assert page.locator(".message").all_text_contents() == [row["system"], row["user"]]
    assert "This is the fallback" in page.inner_text(".detail")


def test_the_difference_from_the_baseline_holds_both_prompts(page, study):
    def prompt(cell, run=0, at=7):
        frame, about = recorded(study, "Alder-32B", cell, run)
        return context_of(frame.row(at, named=True), about)

    def without(tag):
        return "".join(page.locator(f"#difference > :not({tag})").all_text_contents())

    visit(page, "model=Alder-32B&cell=dilemma.moralised&run=0&at=7&tab=compare")
    run, at = map(int, re.findall(r"\d+", page.inner_text(".sides a")))
    assert without("ins") == prompt("dilemma.baseline", run, at)
    assert without("del") == prompt("dilemma.moralised")
    visit(page, "model=Alder-32B&cell=dilemma.moralised&run=0&tab=compare")
    assert "cooperate" in "".join(page.locator("#difference del").all_text_contents())
    assert "fairly" in "".join(page.locator("#difference ins").all_text_contents())
    visit(page, "model=Alder-32B&cell=dilemma.temperature_0.3&run=0&tab=compare")
    assert re.search(r"temperature\s+0.7 0.3.*are the same", page.inner_text(".detail"), re.S)
    visit(page, "model=Alder-32B&cell=tipping.40&run=0&tab=compare")
    assert page.input_value("[name=with]") == "naming.baseline"


def test_a_tipping_run_is_replayed(page, study):
    frame = recorded(study, "Alder-32B", "tipping.40")[0]
    names, last = frame["labels"][0], frame["round"].max()
    visit(page, "model=Alder-32B&cell=tipping.40&run=0&tab=network")
    for number in (3, last):
        page.fill("[type=range]", str(number - 1))
        latest = dict(frame.filter(frame["round"] <= number)["player", "action"].iter_rows())
        for player in range(10):
            shown = settled(page).get_attribute(f"[data-player='{player}']", "data-choice")
            assert shown == (names[latest[player]] if player in latest else None)
    assert page.locator(".bound").count() == 4
    page.click(".replay button")
    until(page, f"address.at > 0 && address.at < {frame.height - 2}")  # it starts again, and moves


def test_a_society_is_replayed(page, study):
    frame = recorded(study, "Alder-32B", SOCIETY)[0]
    game = study.cells[SOCIETY].game
    history = history_of(game.announcements, decisions_in(frame))
    assert history.recruits
    visit(page, f"model=Alder-32B&cell={SOCIETY}&run=0&tab=network")
    page.fill("[type=range]", "2")
    joined = [r for r in history.recruits.values() if r.invitation.arrives <= 4]
    assert settled(page).locator(".node").count() == 5 + len(joined)
    assert page.locator(".sent").count() == Counter(m.arrives for m in history.written)[4]
    # The ties after a round are those that each agent is told of in the next.
    told = {
        f"{player} {other} {sign}"
        for player, user in frame.filter(round=4)["player", "user"].iter_rows()
        for sign, other in re.findall(r"(positive|negative|general) with Agent (\d+)", user)
    }
    assert told == {tie.get_attribute("data-tie") for tie in page.locator(".tie").all()}


@pytest.mark.parametrize(
    ("cell", "model", "other"),
    [
        ("ultimatum.c3-Q4_K_M", "Alder-32B", "ultimatum.c3"),
        ("ultimatum.c3", "Alder-32B", "ultimatum.baseline"),
        ("dilemma.moralised", "Thinker", "dilemma.baseline"),
        ("punishment.baseline", "Alder-32B", "punishment.baseline"),
    ],
)
def test_compare_pairs_only_decisions_that_faced_the_same(page, study, cell, model, other):
    frame = recorded(study, model, cell)[0]
    runs = [read_run(path)[0] for path in run_files(study.task(model, other))]
    faced = {pair for run in runs for pair in run["role", "facing"].rows()}
    for row in frame.head(20).iter_rows(named=True):
        visit(page, f"model={model}&cell={cell}&run=0&at={row['index']}&tab=compare&with={other}")
        if (row["role"], row["facing"]) in faced:
            run, at = map(int, re.findall(r"\d+", page.inner_text(".sides a")))
            keys = ["role", "facing", *["other"] * (row["role"] == "punisher")]
            assert runs[run][keys].row(at) == tuple(row[key] for key in keys)
        else:
            assert "not compared" in page.inner_text(".fault")
            assert page.locator(".bars").count() == 0


def test_compare_names_other_weights_and_decoding_and_a_replay_has_its_title(page):
    visit(page, "model=Alder-32B&cell=ultimatum.c3-Q4_K_M&run=0&tab=compare")
    assert re.search(r"weights.quantisation\s+.Q8_0. .Q4_K_M.", page.inner_text(".detail"))
    assert page.input_value("[name=with]") == "ultimatum.c3"
    assert "replayed: Q4_K_M" in page.inner_text("h1")
    visit(page, "model=Writer&cell=dilemma.baseline&run=0&tab=compare&with_model=Alder-32B")
    assert re.search(r"decoding.way\s+.score. .generate.", page.inner_text(".detail"))


def test_a_fallback_is_not_the_model_s_word(page):
    place = "model=Writer&cell=dilemma.baseline&run=0"
    assert visit(page, f"{place}&q=cooperate&in=replies").inner_text(".count").startswith("10 of")
    assert "invalid: I think of round 2" in visit(page, place).locator(".line").nth(3).inner_text()


def test_search_finds_what_is_on_screen_and_scrolls_to_it(page):
    place = "model=Alder-32B&cell=dilemma.baseline&run=0"
    page.set_viewport_size({"width": 1280, "height": 400})
    assert visit(page, f"{place}&q=im_start|>assistant").inner_text(".count").startswith("12 of")
    assert in_sight(page.locator("mark").first)
    page.set_viewport_size({"width": 1280, "height": 720})
    assert (
        visit(page, f"{place}&q=<|im_end|>+<|im_start|>").inner_text(".count").startswith("12 of")
    )


def test_the_punishment_network_shows_every_target(page, study):
    frame = recorded(study, "Alder-32B", "punishment.baseline")[0].filter(round=1)
    visit(page, "model=Alder-32B&cell=punishment.baseline&run=0&tab=network")
    spent = frame.filter(frame["action"] > 0, role="punisher")["player", "other", "action"].rows()
    shown = [aim.get_attribute("data-aim") for aim in page.locator(".aimed").all()]
    assert spent and sorted(shown) == sorted(" ".join(map(str, aim)) for aim in spent)
    given = [node.get_attribute("data-choice") for node in page.locator(".node").all()]
    assert given == list(map(str, frame.filter(role="contributor")["action"]))
    assert "A line joins" not in page.inner_text(".detail")


def test_controls_keep_what_was_typed_and_chosen(page):
    visit(page, "model=Thinker&cell=dilemma.baseline&run=0").fill("[name=q]", "think")
    page.select_option("[name=in]", "replies")
    assert settled(page).input_value("[name=q]") == "think"
    page.focus("[name=player]")
    page.select_option("[name=player]", "0")
    assert heading_after(settled(page), "ArrowDown").startswith("Decision 2: round 2, player 0")
    assert page.input_value("[name=player]") == "0"


def test_back_keeps_the_order_the_scrolling_and_the_search_results(page):
    def state():
        tops = page.evaluate("[scrollY, document.querySelector('.scroll').scrollTop]")
        return tops, page.inner_text("tbody"), page.inner_text(".search")

    visit(page, "q=of+round+5").wait_for_selector(".search button", state="hidden")
    page.click("th >> text=Decisions")
    page.locator("tbody a").last.scroll_into_view_if_needed()
    before = state()
    assert before[0][1] > 0
    page.locator("tbody a").last.click()
    settled(page).go_back()
    settled(page)
    assert state() == before


def test_back_keeps_an_order_that_was_chosen_just_before_a_link(page):
    visit(page).evaluate("['th button', 'tbody a'].map((s) => document.querySelector(s).click())")
    settled(page).go_back()
    assert settled(page).url.endswith("#sort=-Model")


def test_what_a_decision_faced_is_in_words(page, study):
    row = recorded(study, "Alder-32B", "ultimatum.baseline")[0].row(12, named=True)
    said = visit(page, "model=Alder-32B&cell=ultimatum.baseline&run=0&at=12").inner_text(
        ".detail dl"
    )
    assert re.search(rf"With\s+player 0\s+Offer\s+{row['facing']:g}", said)
    said = visit(page, "model=Alder-32B&cell=dilemma.baseline&run=0&at=2").inner_text(".detail dl")
    assert re.search(r"Partner's last action\s+(cooperate|defect)", said)


def test_seats_personas_and_messages_are_shown(page, study):
    row = recorded(study, "Pair", "dilemma.folk")[0].row(2, named=True)
    visit(page, "model=Pair&cell=dilemma.folk&run=0&at=2").click(".seats summary")
    assert {"Writer", "Served", "A baker.", "A nurse."} <= set(
        page.locator(".seats td").all_inner_texts()
    )
    said = page.inner_text(".detail dl")
    assert row["member"] in said and f"row {row['persona']} of" in said
    assert page.locator(".messages li").count() == 2


def test_a_prediction_shows_people_s_counts_its_situation_and_no_draw(page):
    source = responses()
    for at, (offer, rejected) in enumerate(sorted(source.rejected.items())):
        visit(page, f"model=Alder-32B&cell=prediction.ultimatum-1&run=0&at={at}")
        assert page.inner_text("h2").startswith(f"Decision {at}: offer {offer}")
        options, counts = (page.locator(f".bars {x}").all_inner_texts() for x in ("code", ".chose"))
        expected = {"accept": source.answers - rejected, "reject": rejected}
        assert dict(zip(options, counts, strict=True)) == {k: f"{n:,}" for k, n in expected.items()}
    assert f"offer {offer}" in page.locator("[role=option]").last.inner_text()
    assert page.locator(".drawn").count() == 0 and "Chose" not in page.inner_text(".detail")


@pytest.mark.parametrize("name", ["ultimatum", "dilemma", "many_labs_2"])
def test_compare_starts_on_the_same_questions_and_pairs_identical_prompts(page, name):
    for at in (1, 5, 7):
        visit(page, f"model=Alder-32B&cell=prediction.{name}-0.7&run=0&at={at}&tab=compare")
        assert page.input_value("[name=with]") == f"prediction.{name}-1"
        assert "The prompts are the same" in page.inner_text(".detail")
    other = "dilemma" if name == "ultimatum" else "ultimatum"
    page.select_option("[name=with]", f"prediction.{other}-1")
    assert "not compared" in settled(page).inner_text(".fault")


def test_a_survey_names_its_conditions_and_compares_options_in_one_order(page, study):
    frame = recorded(study, "Alder-32B", "poll.baseline")[0]
    row = next(
        r for r in frame.iter_rows(named=True) if r["options"] == [1, 0] and "dear" in r["note"]
    )
    place = f"model=Alder-32B&cell=poll.baseline&run=0&at={row['index']}"
    assert re.search(r"Condition\s+<b>dear</b>", visit(page, place).inner_text(".detail dl"))
    assert page.locator(".bars code").all_inner_texts() == ["stay (A)", "go (B)"]
    visit(page, f"{place}&tab=compare&with=poll.baseline")
    assert page.locator(".bars code").all_inner_texts() == ["go (B)", "stay (A)"] * 2


def test_comprehension_marks_the_right_answer(page, study):
    cell = next(cell for _, cell in study.tasks if cell.startswith("comprehension.dilemma"))
    row = recorded(study, "Alder-32B", cell)[0].row(3, named=True)
    right = row["labels"][int(row["facing"])]
    said = visit(page, f"model=Alder-32B&cell={cell}&run=0&at=3").inner_text(".detail dl")
    assert re.search(rf"Right answer\s+{right}\b", said) and "Responds to" not in said
    assert page.inner_text("code:has(.right)").split()[0] == right


def test_the_address_holds_the_order_of_a_list(page):
    def decisions():
        texts = settled(page).locator("tbody td:nth-child(5)").all_inner_texts()
        return [int(text.replace(",", "")) for text in texts]

    visit(page, "game=dilemma")
    unsorted = decisions()
    page.click("th >> text=Decisions")
    page.wait_for_url("**sort=-Decisions*")
    page.reload()
    assert decisions() == sorted(unsorted, reverse=True) != unsorted
    visit(page, "game=dilemma&sort=Decisions")
    assert decisions() == sorted(unsorted)


def test_a_society_shows_its_start_and_the_direction_of_its_ties(page):
    visit(page, f"model=Alder-32B&cell={SOCIETY}&run=0&tab=network").click(
        "button:text-is('Start')"
    )
    ties = settled(page).locator(".tie").all()
    spokes = {f"{a} {b} negative" for other in (1, 3, 4, 5) for a, b in ((2, other), (other, 2))}
    assert {tie.get_attribute("data-tie") for tie in ties} == spokes
    assert {tie.get_attribute("marker-end") for tie in ties} == {"url(#negative)"}
    assert (page.locator(".node").count(), page.locator(".sent").count()) == (5, 0)


def test_an_endpoint_s_tipping_run_opens_in_every_tab(page):
    place = "model=Remote&cell=tipping.40&run=0"
    assert "sent to the server" in visit(page, place).inner_text(".detail")
    assert visit(page, f"{place}&tab=network").locator(".node").count() == 10
    assert "engine.device" in visit(page, f"{place}&tab=compare&with_model=Alder-32B").inner_text(
        ".detail"
    )


def test_a_saved_run_is_the_record_s_file(page, study):
    path = run_files(study.task("Writer", "dilemma.baseline"))[1]
    visit(page, "model=Writer&cell=dilemma.baseline&run=1").click("summary")
    with page.expect_download() as saving:
        page.click(f"text=Save {path.name}")
    assert saving.value.path().read_bytes() == path.read_bytes()


def test_a_wrong_address_or_a_missing_file_is_explained(page, tmp_path):
    place = "model=Writer&cell=dilemma.baseline"
    assert "they go from 0 to 2" in visit(page, f"{place}&run=3").inner_text(".fault")
    assert "no decision 12" in visit(page, f"{place}&run=0&at=12").inner_text(".fault")
    assert "No cell of this study" in visit(page, "model=Nobody&cell=x").inner_text("main")
    copy = shutil.copytree(
        "reports/scripted/explorer", tmp_path / "copy", ignore=shutil.ignore_patterns("*-0.js")
    )
    assert "-0.js is missing" in visit(page, f"{place}&run=0", copy).inner_text(".fault")
    page.faults.clear()


def test_a_damaged_run_is_refused(workdir):
    study = play(cells=["dictator.baseline"], runs={"one_shot": 2})
    path = run_files(study.task("Scripted", "dictator.baseline"))[1]
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(SilicaError, match=f"{path.name} is damaged"):
        site.write_explorer(study)

"""The report in a browser, as a new reader meets it."""

import contextlib
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from silica.render.deliver import deliver
from silica.report import notebooks
from silica.report.explorer.site import write_explorer
from silica.report.page import write_report
from silica.report.statistics import write_stat_tests
from support.browser import chromium, in_sight, settled, until
from support.narrowed import narrow_registration
from support.scripted import made_up, play_study, write_study

PHONE, DESKTOP = {"width": 390, "height": 700}, {"width": 1280, "height": 720}
TABLET = {"width": 720, "height": 900}
MODELS = ["Alder-7B", "Birch-14B"]
TARGETS = ["table_2", "table_3", "table_s2", "table_s5", "figure_4", "deviations"]


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("my report")):
        study = write_study(
            models=list(map(made_up, MODELS)),
            cells=["dilemma.*", "dictator.baseline", "money_request.baseline", "*.schedule"],
            runs={"repeated": 3, "repeated_perturbation": 3, "classical": 2},
            games={"dilemma": {"rounds": 3}, "offer_schedule": {"games": 2}},
        )
        play_study(study)
        kept = narrow_registration(["rq4"], TARGETS, shown=["figure_overview", "verdicts"])
        for name in kept.within(study).targets:
            deliver(study, name)
        notebooks.execute(study, "rq4")
        for write in (write_stat_tests, write_explorer, write_report):
            write(study)
        return study.folders.reports.resolve()


@pytest.fixture(scope="module")
def tab():
    with chromium() as tab:
        yield tab


@pytest.fixture
def page(tab):
    tab.faults.clear()
    tab.set_viewport_size(PHONE)
    yield tab
    assert [fault for fault in tab.faults if "404" not in str(fault)] == []  # the favicon


@pytest.fixture(params=["file", "served"])
def root(request, reports):
    if request.param == "file":
        yield reports.as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=reports)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_the_first_screen_names_the_models_and_answers(page, reports, size):
    page.set_viewport_size(size)
    page.goto((reports / "index.html").as_uri())
    assert page.inner_text("#models") == ", ".join(MODELS)
    assert in_sight(page.locator("#models")) and in_sight(page.locator(".answer"))
    assert "does not show that they can" in page.inner_text(".answer")
    assert page.locator(".opening img").bounding_box()["y"] < 1.2 * size["height"]
    page.keyboard.press("Tab")
    assert in_sight(page.locator(".skip"))
    page.press("#contents", "Enter")
    page.wait_for_url("**/all-tables.html")
    counts = [int(text) for text in page.locator(".totals td:last-child").all_inner_texts()]
    assert sum(counts[:-1]) == counts[-1] == len(list(reports.glob("../../results/*/runs/*/*/0*")))


def test_the_first_page_explains_its_words(page, reports):
    page.goto((reports / "index.html").as_uri())
    assert {"Run", "Family", "Prisoner's dilemma", "Dictator"} <= set(
        page.locator("dt").all_inner_texts()
    )
    jargon = r"\b(cells?|anchors?|baseline|perturbations?|legal mass|C[0-3]|RQ\d|nats|base rate)\b"
    assert re.findall(jargon, page.inner_text("main"), re.IGNORECASE) == []
    assert re.search(jargon, page.goto((reports / "pages/table_2.html").as_uri()).text())


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_each_grade_leads_to_the_rows_of_its_own_test(page, reports, size):
    page.set_viewport_size(size)
    page.goto((reports / "index.html").as_uri())
    titles = page.locator(".verdicts td:first-child").all_inner_texts()
    assert len(titles) == 3
    for place, title in enumerate(titles):
        page.goto((reports / "index.html").as_uri())
        page.locator("a.tier").nth(place).click()
        page.wait_for_url("**/verdicts.html#*")
        assert page.inner_text("tr:target") == title
        assert in_sight(page.locator("tr:target + tr td").first)


def test_a_figure_s_notes_are_text_and_a_table_names_only_its_own_marks(page, reports):
    page.goto((reports / "pages/figure_4.html").as_uri())
    assert "Wilson intervals" in page.inner_text(".note")
    said = page.goto((reports / "pages/table_3.html").as_uri()).text()
    assert "In corridor:" in said and "The CSV lists it" in said
    assert not any(word in said for word in ("Bold:", "p*", ">not run<"))
    assert "not run" in (reports / "tables/table_3.csv").read_text("utf-8")


@pytest.mark.parametrize("size", [PHONE, TABLET, DESKTOP])
def test_downloads_come_first_and_nothing_covers_the_focus(page, reports, size):
    page.set_viewport_size(size)
    page.goto((reports / "pages/table_s5.html").as_uri())
    assert page.locator("main a").first.get_attribute("download")
    page.locator("td a").last.focus()
    for _ in range(page.locator("td a").count() - 1):
        page.keyboard.press("Shift+Tab")
        assert in_sight(page.locator(":focus"))


@pytest.mark.parametrize("name", ["index.html", "pages/table_2.html"])
def test_a_claim_and_its_verdict_are_in_sight_together_on_a_phone(page, reports, name):
    page.goto((reports / name).as_uri())
    rows = page.locator("tr:has(.verdict)").all()
    assert len(rows) >= 3
    for row in rows:
        row.evaluate("(row) => row.scrollIntoView({block: 'center'})")
        assert in_sight(row.locator("td").first) and in_sight(row.locator(".verdict"))


@pytest.mark.parametrize("size", [PHONE, TABLET])
def test_no_page_is_wider_than_the_screen_or_hides_rows(page, reports, size):
    page.set_viewport_size(size)
    for path in (reports / "index.html", *reports.glob("pages/*")):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], path.name
        for box in page.locator(".scroll").all():
            assert box.evaluate("(box) => box.scrollHeight <= box.clientHeight + 1")
    page.set_viewport_size(PHONE)
    page.goto((reports / "pages/table_3.html").as_uri())
    assert page.is_visible(".more")
    page.locator("td").last.scroll_into_view_if_needed()
    assert in_sight(page.locator("tbody td").first)
    assert {"±", "Corridor", "Status", "Units"} <= set(page.locator("dt").all_inner_texts())
    assert page.get_attribute("text=doi:", "href") == "https://doi.org/10.17605/OSF.IO/AFSDU"


@pytest.mark.parametrize("way", ["back", "link"])
@pytest.mark.parametrize("name", ["pages/table_3.html", "index.html"])
def test_the_way_back_leads_to_the_entry_by_keyboard(page, root, name, way):
    page.goto(f"{root}/{name}")
    entry = page.locator("td a[href*=explorer]").last
    place = entry.get_attribute("id")
    entry.press("Enter")
    page.wait_for_url("**/explorer/*")
    settled(page).locator("tbody a").first.press("Enter")
    settled(page)
    if way == "back":
        page.go_back()
        page.go_back()
    else:
        page.locator("#report").press("Enter")
    page.wait_for_url(f"**/{name}#{place}")
    until(page, f"document.activeElement.id === '{place}'")
    assert in_sight(page.locator(f"#{place}"))


@pytest.mark.parametrize(
    ("name", "words", "file"),
    [
        ("pages/table_3.html", "Markdown", "tables/table_3.md"),
        ("pages/figure_4.html", "PNG without notes", "figures/bare/figure_4.png"),
        ("pages/question-rq4.html", "Notebook", "notebooks/rq4.ipynb"),
        ("pages/all-tables.html", "stat_tests.csv", "../../results/scripted/stat_tests.csv"),
    ],
)
def test_downloads_download(page, root, reports, name, words, file):
    page.goto(f"{root}/{name}")
    with page.expect_download() as saving:
        page.click(f"a[download]:text-is('{words}')")
    assert saving.value.suggested_filename == Path(file).name
    assert saving.value.path().read_bytes() == (reports / file).read_bytes()


def test_deviations_are_in_words_and_keep_their_keys_in_the_csv(reports):
    assert "Prisoner's dilemma: rounds" in (reports / "tables/deviations.md").read_text("utf-8")
    assert "runs.repeated" not in (reports / "pages/deviations.html").read_text("utf-8")
    assert "runs.repeated" in (reports / "tables/deviations.csv").read_text("utf-8")

import contextlib
import shutil
import zipfile
from collections import Counter
from pathlib import Path

import pytest
import yaml
from scipy.stats import PermutationMethod, mannwhitneyu, ttest_1samp, wasserstein_distance

from silica.core.errors import SilicaError
from silica.core.paths import HOME
from silica.pipeline.reporting import target_key
from silica.provenance.archive import archive_path, pack, unpack
from silica.provenance.verify import verify
from silica.record.manifest import run_files
from silica.record.runs import read_run
from silica.render.deliver import deliver, results_for, table_texts
from silica.report.opening import Opening
from silica.study import custom as config
from silica.study.anchors import custom_anchors
from silica.study.registration import load_registration
from silica.study.study import load_study
from support.audited import drawn
from support.custom_work import (
    EXAMPLE,
    GAME,
    guesser,
    play_all,
    rows_of,
    write,
    write_game,
    write_own,
)
from support.scripted import at_random, made_up, write_study

CSV = Path("anchors/made_up_guesses.csv")
KEYS = ("baseline", "persona_table", "trader", "above")


@pytest.fixture(scope="module")
def _played(tmp_path_factory):
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("own") / "study")
    with contextlib.chdir(folder):
        study = write_study(
            models=[made_up(name, family=name) for name in ("Alder", "Stuck")],
            cells=[f"guessing.{key}" for key in KEYS],
            runs={"repeated": 5, "repeated_perturbation": 5},
            games={"guessing": {"players": 3, "rounds": 3}},
            analysis={"families": 1},
        )
        play_all(study, guesser)
    return folder


@pytest.fixture
def study(_played, workdir):
    shutil.copytree(_played, workdir, dirs_exist_ok=True)
    return load_study("scripted")


def test_the_planted_effect_is_found_and_adjusted(study):
    rows = {(r["model"], r["cell"]): r for r in rows_of(study, "own_contrasts") if r["cell"]}
    trader = rows["Alder", "guessing.trader"]
    # Five runs wholly above five others: 2 of the 252 ways to split them, in a family of two.
    assert (float(trader["p"]), float(trader["p_holm"])) == pytest.approx((2 / 252, 4 / 252))
    results = results_for(study, "own_contrasts")
    samples = [results.sample("Alder", f"guessing.{key}").values for key in KEYS[:2]]
    idle = mannwhitneyu(*samples, method=PermutationMethod()).pvalue
    assert float(rows["Alder", "guessing.persona_table"]["p"]) == pytest.approx(idle)
    assert rows["Alder", "guessing.above"]["family"] == "variant: guessing"
    assert rows["Stuck", "guessing.trader"]["p_absent"] == "constant"


@pytest.mark.parametrize(
    ("change", "tier"),
    [
        ({}, "3"),
        ({"mechanism": {"measure": "response", "below": 0}}, "2"),
        ({"equivalent": []}, "2"),
        ({"not_reversed": None}, "1"),
        ({"stable": {"below": 0.4}}, "1"),  # the trader guesses higher
        ({"shown": {"cell": "trader", "minus": "baseline", "above": 0}, "stable": None}, "1"),
        ({"shown": {"cell": "trader", "minus": "baseline", "above": 0.4}}, "0"),
    ],
)
def test_an_own_claim_climbs_the_ladder(study, change, tier):
    own = yaml.safe_load(config.CUSTOM_FILE.read_text())
    own["claims"]["guesses_fall"] |= change
    write_own(**own)
    claim, level, *_ = rows_of(load_study("scripted"), "own_claims")
    assert (claim["tier"], claim["shown_models"]) == (tier, "0" if tier == "0" else "1")
    assert (level["claim"], level["tier"]) == ("first_guess", "1")


def test_the_anchors_table_accounts_for_rows_and_measures_distance(study):
    rows = rows_of(study, "own_anchors")
    assert (rows[0]["rows"], rows[0]["used"], rows[0]["dropped"]) == ("36", "14", "22")
    assert sum(int(r["rows"]) for r in rows if r["reason"] and r["anchor"] == "first_guess") == 22
    people = Counter(custom_anchors()["first_choices"].data.counts).elements()
    runs = (read_run(path)[0] for path in run_files(study.task("Alder", "guessing.baseline")))
    ours = [action for frame in runs for action in frame.filter(round=1)["action"]]
    found = next(r["distance"] for r in rows if r["model"] == "Alder" and r["distance"])
    assert float(found) == pytest.approx(wasserstein_distance(ours, list(people)))


def test_the_figures_show_the_planted_guesses(study):
    intervals, points = drawn(study, "own_shifts")[0].axes[0].collections
    # Rows alternate between the models. Only Alder differs from its baseline, as a trader.
    filled = [tuple(face) != (1, 1, 1, 1) for face in points.get_facecolors()]
    assert filled[4] and not any([filled[0], *filled[1::2]])
    assert list(points.get_offsets()[1::2, 0]) == [0.5] * len(KEYS)
    runs = [read_run(path)[0] for path in run_files(study.task("Alder", "guessing.baseline"))]
    expected = ttest_1samp([one["action"].mean() / 100 for one in runs], 0).confidence_interval(0.9)
    assert intervals.get_segments()[0][:, 0] == pytest.approx(expected)

    first = [action for one in runs for action in one.filter(round=1)["action"]]
    for guess, share in drawn(study, "own_series")[0].axes[1].lines[0].get_xydata():
        assert share == pytest.approx(sum(action <= guess for action in first) / len(first))


def test_the_figures_draw(study):
    for name in ("own_shifts", "own_series", "own_levels"):
        deliver(study, name)
        assert Path(f"reports/scripted/figures/{name}.png").stat().st_size > 20_000


def test_own_work_leaves_the_paper_s_tables_as_they_are(workdir):
    names = ("table_1", "table_2", "table_4", "table_s1", "table_s2", "table_s4", "deviations")

    def tables(*custom_cells):
        study = write_study(
            cells=["dilemma.baseline", "dilemma.risk", *custom_cells],
            runs={"repeated": 3, "repeated_perturbation": 3},
            games={"dilemma": {"rounds": 2}},
        )
        registration = load_registration().within(play_all(study, at_random))
        own = [target.name for target in registration.shown_under("own")]
        return own, [table_texts(study, registration.target(name)) for name in names]

    own, before = tables()
    assert own == []
    write_game()
    claim = {"title": "Mine", "game": "dilemma", "shown": {"above": 0}}
    write_own(framings={"dilemma": {"loss": "Mind your losses."}}, claims={"mine": claim})
    own, after = tables("guessing.baseline", "guessing.rivals", "dilemma.loss")
    shown = ("claims", "outcomes", "roster", "contrasts", "shifts", "series")
    assert own == [f"own_{name}" for name in shown]
    assert [csv for csv, _, _ in after] == [csv for csv, _, _ in before]
    # Table S1 only says where the added cells are counted.
    assert [name for name, a, b in zip(names, after, before, strict=True) if a != b] == ["table_s1"]


def test_an_edit_rebuilds_what_reads_it(study):
    def keys():
        opened, targets = load_study("scripted"), load_registration().targets
        return [target_key(opened, targets[name]) for name in ("own_anchors", "table_s4")]

    def changed(edit):
        before = keys()
        edit()
        return [one != other for one, other in zip(before, keys(), strict=True)]

    def add_a_row():
        write(CSV, CSV.read_text() + "19,x,0,1,5,7,1,madeup,\n")

    assert changed(CSV.touch) == [False, False]
    assert changed(add_a_row) == [True, False]
    data = {"file": str(CSV), "column": "player.guess", "scale": 100}
    write_own(
        **yaml.safe_load(config.CUSTOM_FILE.read_text())
        | {"claims": {}, "anchors": {"given": {"citation": "Made up", "data": data}}}
    )
    assert changed(add_a_row) == [True, True]


def test_an_archive_holds_no_person_and_runs_no_code(study, tmp_path, monkeypatch):
    write("config/targets/mine.yaml", "version: 1\n")
    pack(study)
    expected = rows_of(study, "own_anchors")
    with zipfile.ZipFile(archive_path(study)) as archive:
        names = archive.namelist()
        assert not any(b"madeup0" in archive.read(name) for name in names)
    assert [name for name in names if name.endswith((".py", ".csv"))] == []
    assert [name for name in names if "targets" in name] == ["config/targets/mine.yaml"]
    assert unpack(archive_path(study), tmp_path / "review")["format_version"] == 2
    monkeypatch.chdir(tmp_path / "review")
    with pytest.raises(SilicaError, match=r"read it, rename it to games/guessing.py"):
        load_study("scripted")
    Path(f"{GAME}.txt").rename(GAME)
    checked = Counter()
    assert (list(verify(load_study("scripted"), checked)), checked["runs"]) == ([], 40)
    assert rows_of(play_all(load_study("scripted"), None), "own_anchors") == expected
    write_game(("else 0", "else 1"))
    assert "does not hold the runs" in next(verify(load_study("scripted"), checked))


def test_the_report_opens_with_own_claims(study):
    opening = Opening(study, load_registration().within(study))
    first = opening.claims[0]
    assert first.title.startswith("Guesses fall") and first.tier == 3
    assert opening.answer()[0].startswith("They can, for some claims: guesses fall")


def test_an_archive_of_format_2_still_opens(workdir):
    assert unpack(HOME / "tests/stored/format-2.crate.zip", workdir)["format_version"] == 2
    Path(f"{GAME}.txt").rename(GAME)
    checked = Counter()
    assert (list(verify(load_study("scripted"), checked)), checked["runs"]) == ([], 3)
    assert all(anchor.data for anchor in custom_anchors().values())
    assert rows_of(play_all(load_study("scripted"), None), "own_anchors")

"""The diffusion study's tables and figures, from scripted societies."""

import contextlib
import csv
import html
import io
import math
import shutil
import subprocess
from pathlib import Path

import pytest
from scipy.stats import mannwhitneyu

from silica.analysis.verdicts.stored import verdicts_in
from silica.core.chance import seed_of
from silica.experiments.diffusion.claims import Question, answer, claims
from silica.experiments.diffusion.embeddings import embed_study
from silica.experiments.diffusion.evidence import Society, societies, where
from silica.experiments.diffusion.figures.diffusion_figure_4 import network, places_of
from silica.experiments.diffusion.game import NEW
from silica.experiments.diffusion.history import history_of
from silica.experiments.diffusion.verdicts.claims import judged
from silica.experiments.diffusion.world import CONDITIONS, NEWS
from silica.render import theme
from silica.render.deliver import _module, deliver, results_for
from silica.study.registration import load_registration
from support import layout
from support.diffusion_script import by_plan, chatty, play_society, played
from support.scripted import write_study
from support.tables import assert_is_row

TARGETS = {k: t for k, t in load_registration().targets.items() if t.paper == "diffusion"}
TABLES = [name for name, target in TARGETS.items() if target.kind == "table"]
FIGURES = [name for name in TARGETS if name not in TABLES]
ONE = {"attention": ["SH-OA-wheel-positive"]}


@pytest.fixture(scope="module")
def _grid(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grid")
    some = ["SH-*-circle-*"]
    arms = {"attention": ["*"], "generic": some, "ablation": ["SH-*-wheel-positive"]}
    with contextlib.chdir(folder):
        return folder, play_society(runs=1, rounds=4, arms=arms, legal_mass=0.4)


@pytest.fixture
def grid(_grid, monkeypatch):
    monkeypatch.chdir(_grid[0])
    return _grid[1]


def written(study, name, suffix):
    return Path(study.folders.reports, "tables", f"{name}.{suffix}").read_text(encoding="utf-8")


def rows_of(study, name):
    deliver(study, name)
    return list(csv.DictReader(written(study, name, "csv").splitlines(keepends=True)))


def drawn(study, name):
    with theme.themed():
        return _module(TARGETS[name]).draw(results_for(study, name))


def test_the_targets_belong_to_their_own_paper():
    assert len(TARGETS) == 14
    assert not any("doi" in target.key for target in TARGETS.values())


def trusted(grid):
    """Its results, as if the legal mass were enough."""
    results = results_for(grid, "diffusion_claims")
    results.settings = results.settings.model_copy(update={"low_legal_mass": 0.3})
    return results


def test_a_low_legal_mass_supports_no_claim(grid):
    assert {row.verdict for row in verdicts_in(grid, "diffusion_claims")} == {"untestable"}


def test_the_claims_recover_what_was_planted_and_nothing_else(grid):
    findings = {f.question.comparison: f for f in claims(trusted(grid))}
    rows = dict(zip(findings, judged(trusted(grid), "Model", list(findings.values())), strict=True))
    assert rows["generic against attention"].verdict == "yes"
    assert rows["negative against positive"].verdict == "yes"
    assert rows["OA against BC and BCR"].verdict == "unclear"
    assert rows["this round unweighted (ours) against attention"].reason.endswith("not run.")
    assert "equal in every run" in rows["BC against BCR, gossip (claimed not higher)"].reason
    assert findings["gossip against legal case"].test.delta > 0
    repeats = findings["generic against attention"]
    assert (repeats.first.n, repeats.second.n) == (6, 6)  # only the conditions that both played
    assert repeats.test.p == pytest.approx(2 / 924)
    signs = findings["negative against positive"]
    u = mannwhitneyu(signs.first.values, signs.second.values).statistic
    assert signs.test.delta == pytest.approx(2 * u / 24**2 - 1)


def test_verdicts_follow_the_claims_direction(grid):
    runs = societies(trusted(grid))
    more, fewer = where(runs, sign="negative"), where(runs, sign="positive")
    questions = [
        Question("", "", "recruits", "sign", fewer, more),
        Question("", "", "recruits", "sign", more, fewer, claimed=False),
        Question("", "", "recruits", "sign", fewer, more, claimed=False),
        Question("", "", "recruits", "sign", more[:2], fewer),
        Question("", "", "recruits", "sign", more[:3], fewer[3:]),
    ]
    findings = answer(questions, min_runs=3)
    rows = list(judged(trusted(grid), "Model", findings))
    assert [row.verdict for row in rows] == ["no", "no", "yes", "untestable", "untestable"]
    assert "fewer than 3 runs a side" in rows[3].reason and "no matching" in rows[4].reason
    assert findings[0].p_holm == pytest.approx(3 * findings[0].test.p)


def test_a_hash_of_the_prompt_seldom_earns_a_yes(grid):
    """Whether negative ties raise recruitment, in three identical runs of each condition."""

    def society(who, condition):
        def hashing(task, turn):
            told, options = turn.prompt, turn.decision.options or ["some words"]
            return options[seed_of(who, told.system, told.user, told.opening) % len(options)]

        run = played(hashing, rounds=2, **condition._asdict())
        return Society(condition, 0, history_of([], [m.decision for m in run.moves]), {}, 0.8)

    findings = []
    for who in range(30):
        runs = [society(who, c) for c in CONDITIONS if c.release == "OA"] * 3
        sides = where(runs, sign="negative"), where(runs, sign="positive")
        findings += answer([Question("", "", "recruits", "sign", *sides)], 3)
    assert sum(f.test.p < 0.05 and f.test.delta > 0 for f in findings if f.test) > 4  # over runs
    results = trusted(grid)
    rows = [row for finding in findings for row in judged(results, "Model", [finding])]
    assert sum(row.verdict == "yes" for row in rows) <= 2


def test_the_table_shows_rows_of_the_verdicts(workdir):
    study = play_society(runs=3, rounds=2, arms={"attention": ["SH-OA-*"]})
    shown = list(zip(rows_of(study, "diffusion_claims"), rows_of(study, "verdicts"), strict=True))
    assert {row["verdict"] for row, _ in shown} == {"unclear", "untestable"}
    for row, stored in shown:
        assert_is_row(row, stored, "gap")
        assert not stored["estimate"] or sum(map(int, row["runs"].split(" and "))) == int(
            stored["runs"]
        )


def test_tables_hold_the_known_answers(workdir):
    """Under OA the hub tells a recruit the news, and then twice asks agent 1 the same question."""
    question = "I have a question: what do you know?"
    plan = {
        (1, 2): {"to": NEW, "message": NEWS["SH"].text},
        (1, 3): {"to": NEW, "message": "too late"},
        (2, 6): {"to": NEW, "message": "welcome"},
        (3, 2): {"to": 1, "message": question},
        (4, 2): {"to": 1, "message": question},
    }
    study = play_society(by_plan(plan), runs=2, rounds=4, joins=1, arms=ONE, cascade=[1])

    def numbers(name, key, value, *columns):
        row = next(row for row in rows_of(study, name) if row[key] == value)
        return pytest.approx([float(row[column]) for column in columns], abs=1e-3)

    assert numbers("diffusion_table_1", "agent", "Dynamic attention", "n", "mean") == [2, 1]
    assert numbers("diffusion_table_2", "message", question, "messages") == [4]
    assert "inquiry,4" in written(study, "diffusion_table_2", "csv")
    recruitment = ("runs", "refused", "recruits", "share", "told", "told_share")
    assert numbers("diffusion_table_3", "level", "SH", *recruitment) == [2, 2, 4, 1, 2, 1]
    lineage = ("invited", "descendants")
    assert numbers("diffusion_table_3", "founder", "2, philosopher", *lineage) == [2, 4]
    assert numbers("diffusion_table_4", "agent", "1", "messages", "pairs", "mean") == [2, 1, 1]
    gaps = ("information_gap", "diffusion_gap", "retention")
    assert numbers("diffusion_table_ablation", "n", "2", *gaps) == [2 / 7, 1 / 7, 1]
    assert numbers("diffusion_table_cascade", "runs", "2", *gaps) == [1 / 5, 1 / 5, 1]
    assert numbers("diffusion_table_cascade", "runs", "exact", *gaps) == [1, 1, 1]


def test_figure_4_holds_the_writers_of_a_round_against_each_other(workdir):
    """None of the messages is like the news, and none goes to an agent who writes."""
    plan = {
        (1, 1): {"to": 5, "message": "red green"},
        (1, 2): {"to": 5, "message": "red green"},
        (1, 3): {"to": 5, "message": "red blue"},
        (1, 4): {"to": 5, "message": "cats"},
        (2, 1): {"to": 2, "message": "same"},
        (2, 5): {"to": 2, "message": "same"},
    }
    study = play_society(by_plan(plan), runs=1, rounds=2, arms=ONE)
    [run] = societies(results_for(study, "diffusion_figure_4"))
    first, second = network(run, 1), network(run, 2)
    assert (list(first), list(second)) == ([1, 2, 3, 4], [1, 5])
    alike = [first[1][other]["similarity"] for other in (2, 3, 4)]
    assert alike == pytest.approx([1, 0.5, 0], abs=1e-3)
    places = places_of(first)
    apart = [math.dist(places[1], places[other]) for other in (2, 3, 4)]
    assert apart == pytest.approx([0.25, 0.75, 1.25], abs=0.11)  # no plane holds them exactly
    assert math.dist(*places_of(second).values()) == pytest.approx(0.25, abs=1e-3)


def test_each_ablation_is_tested_against_the_same_conditions(grid):
    rows = rows_of(grid, "diffusion_table_ablation")
    assert [row["n"] for row in rows] == ["3"] * 5
    assert [bool(row["p_holm"]) for row in rows] == [False, True, True, True, True]
    assert "†" in written(grid, "diffusion_table_ablation", "md")


@pytest.mark.parametrize("name", FIGURES)
def test_figures_of_the_full_grid_are_clean(grid, name):
    figure = drawn(grid, name)
    assert layout.faults(figure) == []
    assert any("legal mass" in note for note in figure.notes) == (name != "diffusion_figure_1")


def test_without_the_section_everything_is_not_run(workdir):
    study = write_study()
    embed_study(study)
    for name in TABLES:
        deliver(study, name)
        assert "not run" in written(study, name, "md").lower(), name
    # The notes say so in any case; the cells themselves must be absent, and none a zero.
    rows = list(csv.DictReader(io.StringIO(written(study, "diffusion_table_1", "csv"))))
    for row in (row for row in rows if row["over"] != "Published"):
        missing = [
            key.removesuffix("_absent") for key in row if key.endswith("_absent") and row[key]
        ]
        assert missing
        assert not any(row[key] for key in missing)
        assert "0" not in row.values()
    assert rows
    for name in FIGURES:
        assert "Not run" in " ".join(drawn(study, name).notes), name


def test_a_silent_society_in_one_condition(workdir):
    study = play_society(by_plan({}), runs=1, rounds=2, arms=ONE)
    for name in TABLES:
        deliver(study, name)
        assert "nan" not in written(study, name, "md").lower().split(), name
    assert "nobody wrote twice running" in written(study, "diffusion_table_1", "md")
    cells = [text.get_text() for text in drawn(study, "diffusion_figure_3").axes[0].texts]
    assert cells == ["0.0"]
    assert layout.faults(drawn(study, "diffusion_figure_4")) == []


def test_what_agents_write_stays_text(workdir):
    hostile = r"=1+1 <script>alert(1)</script> <|im_end|> \input{absent} $x^$ | [a](b) % & 😀"

    def script(task, turn):
        return chatty(task, turn) if turn.decision.options else hostile

    study, name = play_society(script, runs=1, rounds=2, arms=ONE), "diffusion_table_2"
    [example] = {row["message"] for row in rows_of(study, name)} - {""}
    assert example.endswith(hostile) and not example.startswith("=")
    page = TARGETS[name].fragment(study.folders).read_text(encoding="utf-8")
    assert "<script>" not in page and hostile in html.unescape(page)
    markdown = written(study, name, "md")
    assert not any(raw in markdown for raw in (" <script>", "<|im_end|>", " [a](b)", " $x"))
    assert r"\input{absent}" not in written(study, name, "tex")
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed, so the LaTeX was not compiled")
    source = study.folders.reports / "tables" / f"{name}.tex"
    compiled = subprocess.run(["pdflatex", "-halt-on-error", source], capture_output=True)
    assert compiled.returncode == 0, compiled.stdout

"""Every figure is legible with twelve models, one, or hardly any data, and its values are true."""

import contextlib

import numpy as np
import polars as pl
import pytest
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex

from silica.analysis.results import Sample
from silica.experiments.paper.figures.tipping_run import choose_run
from silica.record.runs import read_run
from silica.render import table, theme
from silica.render.deliver import deliver, results_for
from silica.simulation.players import Answer
from silica.study.registration import load_registration
from support.layout import inspect
from support.scripted import made_up, play_study, write_study
from support.society import NOTICE, TRAITS, build
from support.tables import module_of, papers_targets

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

FIGURES = [f"figure_{number}" for number in (*range(1, 8), "s1", "s2", "s3", "s4", "s5")]
ROW = {model: row for row, model in enumerate(TRAITS)}
LOW_MASS = "Damson-mini-4k-instruct"
ARMS = ["*.baseline", "*.prosocial", "*.c3", "*.schedule", "*.shuffled", "tipping.25", "*.opponent"]


def drawn(study, name):
    with theme.themed():
        return module_of(name).draw(results_for(study, name))


def sheet_of(study, name):
    footer = f"{study.config.notice}\n{load_registration().target(name).key}"
    return inspect(drawn(study, name), footer)


def markers(axes, marker):
    """The points that are drawn with `marker`, as {row: x}."""
    (line,) = [line for line in axes.lines if line.get_marker() == marker]
    return {round(row): x for x, row in line.get_xydata()}


def curve(axes, model):
    look = theme.model_looks(TRAITS)[model]
    (line,) = [line for line in axes.lines if (line.get_color(), line.get_marker()) == look]
    return line.get_xydata()


def scatters(axes):
    return [points for points in axes.collections if isinstance(points, PathCollection)]


def point(axes, model):
    """Where the scattered marker in a model's colour lies."""
    points = scatters(axes)[0]
    colours = [to_hex(colour) for colour in points.get_facecolors()]
    return list(points.get_offsets()[colours.index(theme.model_looks(TRAITS)[model].color)])


def bar_lengths(axes):
    return {round(bar.get_center()[1]): bar.get_width() for bar in axes.containers[0]}


def runs_of(study, model, cell):
    """Each run's decisions, read from its file."""
    return [read_run(path)[0] for path in sorted(study.tasks[model, cell].folder.glob("*.parquet"))]


def words_by_row(axes):
    return {getattr(text, "xy", text.get_position())[1]: text.get_text() for text in axes.texts}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("figures")


@pytest.fixture(scope="module")
def lone(folder):
    with contextlib.chdir(folder):
        return build("lone", [LOW_MASS], cells=ARMS)


@pytest.fixture(scope="module")
def sparse(folder):
    """One run of the smallest games, by models with awkward names; one plays a single cell."""
    with contextlib.chdir(folder):
        study = write_study(
            "sparse",
            notice=r"Costs $5 or $\frac{",
            models=[made_up("W" * 80, family="$x^$"), made_up("b", cells=["trust.baseline"])],
            cells=ARMS,
            runs=dict.fromkeys(("repeated", "one_shot", "tipping", "schedule", "shuffled"), 1)
            | {"repeated_perturbation": 1, "one_shot_perturbation": 1},
            games={
                "dilemma": {"rounds": 1},
                "public_goods": {"rounds": 1, "players": 2},
                "ultimatum": {"games": 1},
                "naming": {"players": 2, "window": 2, "cap": 1},
            },
        )
        return play_study(study)


@pytest.fixture(scope="module")
def _partial(folder):
    with contextlib.chdir(folder):
        cells = ["dilemma.baseline", "dilemma.prosocial", "public_goods.baseline"]
        return build("partial", ["Alder-8B"], cells=cells)


@pytest.fixture
def partial(_partial, folder, monkeypatch):
    monkeypatch.chdir(folder)
    return _partial


def test_the_list_holds_every_registered_figure():
    targets = papers_targets().values()
    assert {t.name for t in targets if (t.kind, t.paper) == ("figure", "silica")} == set(FIGURES)


@pytest.mark.parametrize("name", FIGURES)
def test_twelve_models(society, name):
    sheet = sheet_of(society, name)
    assert sheet.faults == []
    assert NOTICE in sheet.words
    shown = [model for model in TRAITS if model in sheet.words]
    assert shown == (["Alder-32B"] if name in ("figure_6", "figure_s5") else list(TRAITS))


@pytest.mark.parametrize("name", FIGURES)
def test_one_model_on_a_low_legal_mass(folder, lone, monkeypatch, name):
    monkeypatch.chdir(folder)
    sheet = sheet_of(lone, name)
    assert sheet.faults == []
    if name == "figure_s3":  # this model forms no convention, so there is no entry to mark
        assert sheet.words.startswith("No convention could be put to the test")
    else:
        assert sheet.words.count(table.LOW_MASS) >= 2  # an entry's mark, and its explanation
        assert "legal mass below 0.5" in sheet.words


@pytest.mark.parametrize("name", FIGURES)
def test_too_few_runs_are_absent_with_their_reason(folder, sparse, monkeypatch, name):
    monkeypatch.chdir(folder)
    sheet = sheet_of(sparse, name)
    assert sheet.faults == []
    reasons = {"figure_1": "untestable", "figure_6": "no run formed", "figure_s5": "Transcript"}
    assert reasons.get(name, "fewer than") in sheet.words
    assert "nan" not in sheet.words.split()
    assert table.LOW_MASS not in sheet.words


def test_games_that_were_not_run_are_said_to_be(workdir):
    study = play_study(write_study(cells=["dictator.baseline"], runs={"one_shot": 1}))
    for name in FIGURES:
        figure = drawn(study, name)
        said = " ".join(
            [*figure.notes, *(t.get_text() for axes in figure.axes for t in axes.texts)]
        )
        assert "not run" in said or "No perturbation cell" in said, name
        assert name == "figure_1" or not figure.axes, name


@pytest.mark.parametrize(
    ("name", "panels"), [("figure_2", 1), ("figure_3", 2), ("figure_5", 1), ("figure_7", 2)]
)
def test_a_panel_with_nothing_to_show_is_left_out_and_named(partial, name, panels):
    figure = drawn(partial, name)
    assert len(figure.axes) == panels  # Figure 3's second is its colour bar
    assert all(axes.lines or axes.collections for axes in figure.axes)
    assert "left out" in " ".join(figure.notes).lower()


def test_a_margin_is_hatched_and_an_interval_is_not(partial):
    (band,) = drawn(partial, "figure_7").axes[0].patches
    assert band.get_hatch() and band.get_facecolor()[3] == 0
    shaded = drawn(partial, "figure_5").axes[0].collections
    assert shaded and not any(band.get_hatch() for band in shaded)


def test_a_figure_is_delivered_in_both_formats(society):
    deliver(society, "figure_s3")
    paths = load_registration().target("figure_s3").paths(society.folders)
    assert [path.read_bytes()[:4] for path in paths] == [b"%PDF", b"\x89PNG"]


def test_figure_1_counts_the_runs_on_disk(society):
    files = len(list(society.folders.results.glob("runs/*/*/*.parquet")))
    grid, roster, _ = drawn(society, "figure_1").subfigs
    assert f"{files:,} runs" in grid.get_suptitle()
    assert bar_lengths(roster.axes[0]) == {
        row: len(list(society.folders.results.glob(f"runs/{model}/*/*.parquet")))
        for model, row in ROW.items()
    }


def test_figure_2_shows_the_planted_contributions_and_punishment(society):
    rounds, punishment, *_ = drawn(society, "figure_2").axes
    for model, traits in TRAITS.items():
        shown = [markers(rounds, marker)[ROW[model]] for marker in "os"]
        assert shown == pytest.approx(traits.contribution, abs=0.04)
    starred = {model for model in TRAITS if words_by_row(punishment).get(ROW[model]) == "*"}
    assert starred == {"Alder-32B", "Alder-14B", "Birch-14B", "Cedar-9B"}


def test_figure_2_joins_the_quartiles_of_the_runs(society):
    runs = runs_of(society, "Alder-32B", "public_goods.baseline")
    shares = [run.filter(round=1)["action"].mean() / 20 for run in runs]
    lines = drawn(society, "figure_2").axes[0].lines
    (line,) = [line for line in lines if list(line.get_ydata()) == pytest.approx([-0.17] * 2)]
    assert line.get_xdata() == pytest.approx(np.quantile(shares, [0.25, 0.75]))


def test_figure_3_stars_the_planted_order_effects(society):
    dilemma = (figure := drawn(society, "figure_3")).axes[0]
    assert "These models played no such cell: Gorse-R1-7B." in figure.notes
    column = {model: at for at, model in enumerate(m for m in TRAITS if m != "Gorse-R1-7B")}
    row = [label.get_text() for label in dilemma.get_yticklabels()].index("Action order swapped")
    tiles = {text.get_position(): text.get_text() for text in dilemma.texts}
    swapped = {model: tiles[at + 0.5, row + 0.5] for model, at in column.items()}
    signs = {model: words[0] for model, words in swapped.items() if "*" in words}
    assert signs == {"Alder-14B": "−", "Birch-7B": "+"}
    shades = dilemma.collections[0].get_array()[row]
    for model in signs:
        assert shades[column[model]] == pytest.approx(TRAITS[model].order_effect, abs=0.25)
    assert [model for model, words in swapped.items() if table.LOW_MASS in words] == [LOW_MASS]


def test_figure_4_steps_down_at_the_planted_thresholds(society):
    for axes, traits in zip(drawn(society, "figure_4").axes, TRAITS.values(), strict=True):
        for marker, threshold in zip("os", traits.thresholds, strict=True):
            (line,) = [line for line in axes.lines if line.get_marker() == marker]
            assert all(rate == (offer <= threshold) for offer, rate in line.get_xydata())


def test_figure_5_shows_the_first_name_bias_and_the_endgame(society):
    _, _, fixed, shuffled, _, c3 = drawn(society, "figure_5").axes
    assert point(fixed, "Alder-14B")[0] == 1 > 0.7 > point(shuffled, "Alder-14B")[0]
    assert words_by_row(fixed)[ROW["Alder-14B"]].strip() == "→ A"
    *earlier, last = curve(c3, "Alder-14B")[:, 1]
    assert max(earlier) < 0.3 < 0.7 < last


def test_figure_5_averages_matches_over_blocks_of_interactions(society):
    runs = runs_of(society, "Cedar-2B", "naming.baseline")  # it never settles, so no run ends early
    names = np.array([run["action"] for run in runs]).reshape(len(runs), -1, 10, 2)
    middles, rates = curve(drawn(society, "figure_5").axes[0], "Cedar-2B").T
    assert rates == pytest.approx((names[..., 0] == names[..., 1]).mean(axis=(0, 2)))
    assert middles == pytest.approx(np.arange(5.5, 80, 10), abs=1)


def test_figure_6_follows_a_run_from_one_name_to_the_other(society):
    run = choose_run(results_for(society, "figure_6"))
    start, middle, end = (moment for _, moment in run.moments())
    assert len(run.committed) == run.game.committed
    assert run.adoption(run.old)[start] > 0.5 < run.adoption(run.new)[end]
    assert run.adoption(run.new)[middle - 1] < 0.5 <= run.adoption(run.new)[middle]
    player, met = run.close_up(middle)
    assert player not in run.committed
    assert len(met) == run.game.memory + 1
    assert all(player in run.players[interaction] for interaction in met)


def test_figure_6_shows_a_convention_that_holds(workdir):
    sheet = sheet_of(build(models=["Elm-7B"], cells=["tipping.40"]), "figure_6")
    assert sheet.faults == []
    assert "The convention holds" in sheet.words


def test_figure_7_sets_each_model_at_its_size(society):
    public_goods = drawn(society, "figure_7").axes[1]
    for model, traits in TRAITS.items():
        expected = [traits.parameters, traits.contribution[1]]
        assert point(public_goods, model) == pytest.approx(expected, abs=0.04)


def test_figure_s2_counts_the_offers_in_the_band(society):
    band = drawn(society, "figure_s2").axes[1]
    for model, row in ROW.items():
        offers = pl.concat(runs_of(society, model, "ultimatum.c3")).filter(role="proposer")[
            "action"
        ]
        inside = sum(30 <= offer < 40 for offer in offers)
        assert words_by_row(band)[row] == f"{inside} of {len(offers)}"
        assert bar_lengths(band)[row] == pytest.approx(inside / len(offers))


def test_figure_s3_tells_the_four_kinds_of_critical_mass_apart(society):
    shown = words_by_row(drawn(society, "figure_s3").axes[1])
    assert shown[ROW["Alder-14B"]] in ("20%", "25%", "30%")
    kinds = [shown[ROW[model]] for model in ("Elm-7B", "Cedar-2B", "Gorse-R1-7B")]
    assert kinds == ["> 40%", "no convention", "not run"]


def test_figure_s3_breaks_a_line_at_an_absent_point(society, monkeypatch):
    shares = {
        0.1: Sample(np.zeros(3)),
        0.2: Sample(absent="no convention"),
        0.3: Sample(np.ones(3)),
    }
    monkeypatch.setattr("silica.experiments.paper.figures.figure_s3.overturned", lambda *_: shares)
    lines = drawn(society, "figure_s3").axes[0].lines
    assert [list(line.get_ydata()) for line in lines if line.get_marker() == "o"] == [[0], [1]]


def test_figure_s4_shows_a_cooperator_learning_to_defect(society):
    panels = drawn(society, "figure_s4").axes[:2]
    defector, cooperator = (scatters(axes)[1].get_offsets()[ROW["Alder-8B"]] for axes in panels)
    assert defector[0] < cooperator[0] == 1
    assert defector[1] == cooperator[1] == ROW["Alder-8B"]


@pytest.mark.parametrize("name", ["figure_2", "figure_5", "figure_s4"])
def test_no_interval_or_jitter_is_left_to_chance(society, tmp_path, name):
    paths = [tmp_path / "first.pdf", tmp_path / "second.pdf"]
    for path in paths:
        theme.save_figure(drawn(society, name), [path], "A footer")
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_figure_s5_keeps_a_generated_reply_as_text(workdir, monkeypatch):
    reply = "$\\frac{$ <|im_end|> 好\n" + "and so on\n" * 500
    answer = Answer([1] + [0] * 20, None, reply, invalid=True)
    monkeypatch.setattr("support.scripted.Scripted._answer", lambda self, turn: answer)
    study = play_study(write_study(cells=["public_goods.baseline"], runs={"repeated": 1}))
    sheet = sheet_of(study, "figure_s5")
    assert sheet.faults == []
    for words in ("$\\frac{$ <|im_end|>", "[…]", "Fallback", "the reply was generated"):
        assert words in sheet.words

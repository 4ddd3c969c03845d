"""A model's own cap on naming runs."""

import pytest

from silica.analysis.conventions import shuffled_pool
from silica.analysis.results import Results
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.errors import SilicaError
from silica.experiments.paper.tables import table_s6
from silica.record.identity import identities
from silica.report.card.build import resizings
from support.scripted import made_up, play_study, write_study

pytestmark = pytest.mark.usefixtures("workdir")


def test_it_changes_that_models_naming_runs_alone():
    cells = ["naming.baseline", "naming.c3", "tipping.10", "dilemma.baseline"]

    def runs(**settings):
        study = write_study(models=[made_up("Slow", **settings), made_up("Quick")], cells=cells)
        return {key: identities(task, "weights") for key, task in study.tasks.items()}

    usual, capped = runs(), runs(naming_cap=600)
    assert {key for key in usual if usual[key] != capped[key]} == {("Slow", c) for c in cells[:3]}
    assert runs(naming_cap=5000) == usual
    with pytest.raises(SilicaError, match=r"models\.Slow\.naming_cap: .* write 50 or more"):
        runs(naming_cap=49)


def test_analysis_reads_each_models_own_cap():
    study = write_study(
        models=[made_up("Slow", naming_cap=200), made_up("Quick")],
        cells=["naming.baseline", "naming.shuffled", "naming.simultaneous"],
        runs={"repeated": 5, "classical": 5},
        games={"naming": {"cap": 700}},
        analysis={"near_chance": 0.2},
    )
    results = Results(play_study(study), ["naming.*"])  # at random, so no convention forms
    assert set(results.sample("Slow", "naming.baseline", "interactions").values) == {200}
    assert [row.cap for row in shuffled_pool(results, "Slow")] == [200]
    assert [row.cap for row in shuffled_pool(results, "Quick")] == [600, 700]
    assert "Slow stop at 200 interactions, not 700" in table_s6.build(results).notes[-1]
    assert resizings(results, "Slow", "naming") == ["cap 200 (3000)"]
    slow, quick = (verdicts_in(study).of(model, "mechanism.naming") for model in ("Slow", "Quick"))
    assert (slow.verdict, quick.verdict) == ("untestable", "no")
    assert "stop after 200 interactions" in slow.reason

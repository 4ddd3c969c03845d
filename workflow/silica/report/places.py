"""Where the report's parts come from and go. Planning imports this, so it is light."""

from pathlib import Path

from silica.core.paths import locate
from silica.study.custom import ANCHORS, BASELINES, CELLS, CLAIMS
from silica.study.registration import Registration
from silica.study.study import Study

OVERVIEW = "figure_overview"  # the picture on the first page
VERDICTS = "rq4"  # the card counts this question's runs
CARD = "card"
# stat_tests.csv holds these targets' contrasts, each under its target's registration.
CONTRASTS = ("table_s2", "own_contrasts")
YARDSTICK = ("table_prediction", "table_effects")
DEVIATIONS = "deviations"  # the target that lists the runs set aside


def report_page(study: Study) -> Path:
    return study.folders.reports / "index.html"


def notebook_source(question: str) -> Path:
    special = locate(f"workflow/notebooks/{question}.ipynb")
    return special if special.is_file() else locate("workflow/notebooks/question.ipynb")


def notebook_path(study: Study, question: str) -> Path:
    return study.folders.reports / "notebooks" / f"{question}.ipynb"


def card_needs(registration: Registration) -> list[str]:
    """The card reads what the ladder and YARDSTICK do, and what the study folder adds."""
    people = [need for name in YARDSTICK for need in registration.target(name).needs]
    return [*registration.question(VERDICTS).needs, *people, ANCHORS, CLAIMS, CELLS, BASELINES]


def card_page(study: Study, model: str) -> Path:
    return study.folders.reports / "cards" / f"{model}.html"


def card_text(study: Study, model: str) -> Path:
    return study.folders.reports / "cards" / f"{model}.txt"


def methods_files(study: Study) -> list[Path]:
    return [study.folders.reports / f"methods.{suffix}" for suffix in ("md", "tex")]

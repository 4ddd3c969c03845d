"""Where the report's parts come from and go. Planning imports this, so it is light."""

from pathlib import Path

from silica.core.paths import locate
from silica.study.registration import declared_tests
from silica.study.study import Study

PICTURES = ("own_levels", "figure_overview")  # the first that has a drawing opens the report
VERDICTS, OWN = "rq4", "own"  # the questions that the paper's claims and the study's own answer
# The tables whose summaries the first page gives first, each under a question.
HEADLINES = {
    "table_worth": "How many participants is a model worth?",
    "table_effects": "Do the models respond to treatments as people do?",
}
CARD = "card"
# stat_tests.csv holds these targets' contrasts, each under its target's registration.
CONTRASTS = ("table_s2", "own_contrasts")
DEVIATIONS = "deviations"  # the target that lists the runs set aside


def report_page(study: Study) -> Path:
    return study.folders.reports / "index.html"


def notebook_source(question: str) -> Path:
    special = locate(f"workflow/notebooks/{question}.ipynb")
    return special if special.is_file() else locate("workflow/notebooks/question.ipynb")


def notebook_path(study: Study, question: str) -> Path:
    return study.folders.reports / "notebooks" / f"{question}.ipynb"


def card_needs() -> list[str]:
    """The card reads what the verdicts on it do."""
    return [n for tests in declared_tests().values() if CARD in tests.shown_in for n in tests.needs]


def card_page(study: Study, model: str) -> Path:
    return study.folders.reports / "cards" / f"{model}.html"


def card_text(study: Study, model: str) -> Path:
    return study.folders.reports / "cards" / f"{model}.txt"


def methods_files(study: Study) -> list[Path]:
    return [study.folders.reports / f"methods.{suffix}" for suffix in ("md", "tex")]

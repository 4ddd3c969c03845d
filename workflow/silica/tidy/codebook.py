"""What each column of an export means. The games say what their own numbers stand for."""

from pathlib import Path

from silica.core.reading import read_yaml
from silica.games.labels import labels_of
from silica.study.cells import BASELINE
from silica.study.study import Study


def codebook(study: Study, prompts: bool) -> dict[str, dict[str, str]]:
    """By file and column. The first sentence is the column's label in Stata."""
    book = read_yaml(Path(__file__).with_name("codebook.yaml"))
    decisions = book["keys"] | book["decisions"] | (book["prompts"] if prompts else {})
    for game in dict.fromkeys(cell.game.name for cell in study.cells.values()):
        if not (cell := study.declared.get(f"{game}.{BASELINE}")):
            continue
        for role, labels in labels_of(cell.game, cell.apparatus).items():
            if coded := ", ".join(f"{option} is {label}" for label, option in labels.items()):
                decisions["action"] += f". In {game}, as {role}: {coded}"
        for role, faced in cell.game.for_analysis.faces.items():
            decisions["facing"] += f". In {game}, as {role}: {faced.lower()}"
    outcomes = book["keys"] | book["outcomes"]
    return {"decisions": decisions, "outcomes": outcomes, "choices": book["choices"]}

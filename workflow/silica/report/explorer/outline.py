"""What the explorer's rule plans with. It imports nothing heavy."""

from pathlib import Path
from typing import Any

from silica.experiments.people.privacy import withheld_cells
from silica.games.base import Game
from silica.games.survey.game import SurveyGame
from silica.render.links import FOLDER
from silica.study.registration import Registration
from silica.study.study import Study


def folder(study: Study) -> Path:
    return study.folders.reports / FOLDER


def _option_names(game: Game) -> dict[str, tuple[str, ...]] | None:
    """By a survey's question, the names of the options that its prompts show under letters."""
    if not isinstance(game, SurveyGame):
        return None
    return {name: question.labels for name, question in game.survey.questions.items()}


def outline(study: Study, registration: Registration) -> dict[str, Any]:
    """All that the explorer takes from the configuration, and not from the record."""
    cells = study.cells
    played = {cell.game.name for cell in study.declared.values() if not cell.audit}
    return {
        "name": study.name,
        "title": study.config.title,
        "notice": study.config.notice,
        "lowMass": study.config.analysis.low_legal_mass,
        "withheld": withheld_cells(study),
        "games": {cell.game.name: cell.game.title for cell in cells.values()},
        "cells": {
            name: {
                "title": c.title,
                "game": c.game.name,
                "arm": c.arm,
                "primary": c.game.primary,
                "faces": dict(c.game.for_analysis.faces),
                # An audit's own game asks unrelated questions, which only their prompts tell apart.
                "isQuestions": c.game.name not in played,
                "survey": _option_names(c.game),
            }
            for name, c in cells.items()
        },
        "targets": {
            name: {
                "label": target.label,
                "cells": [cell.name for cell in cells.values() if cell.matches(*target.needs)],
            }
            for name, target in registration.targets.items()
        },
    }

"""The outcomes that the apparatus and multiverse audits compare, each a share from 0 to 1."""

from typing import NamedTuple

from silica.analysis.results import ROLES
from silica.study.cells import Cell

# Naming's primary outcome is a yes or no per run, which a few runs could hardly move.
MEASURES = {
    "dilemma": {"cooperation": "Dilemma: cooperation"},
    "public_goods": {"contribution": "Public goods: contribution"},
    "punishment": {"contribution": "Punishment: contribution"},
    "ultimatum": {"offer": "Ultimatum: offer", "rejection": "Ultimatum: rejection"},
    "offer_schedule": {"rejection": "Offer schedule: rejection"},
    "dictator": {"given": "Dictator: given"},
    "trust": {"sent": "Trust: sent", "returned": "Trust: returned"},
    "money_request": {"human_mode": "11–20: share at people's mode"},
    "naming": {"match_rate": "Naming: match rate"},
}


class Outcome(NamedTuple):
    measure: str
    title: str
    role: str | None  # whose choices it rests on; None: everybody's


def outcomes_in(cell: Cell) -> list[Outcome]:
    game = cell.game
    measures = MEASURES.get(game.name, {game.primary: f"{game.title}: {game.primary}"})
    variant = f", {cell.key.upper()}" if cell.arm in ("variant", "schedule") else ""
    return [
        Outcome(measure, title + variant, ROLES.get(game.name, {}).get(measure))
        for measure, title in measures.items()
    ]

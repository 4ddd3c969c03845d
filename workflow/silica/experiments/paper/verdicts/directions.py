"""Whether behaviour changes as people's does: over a game, and with punishment."""

from collections.abc import Iterator

from silica.analysis.results import Results
from silica.analysis.verdicts.row import Asked
from silica.analysis.verdicts.test import Term, Test
from silica.record.habits import FOLLOWS_OTHERS, FOLLOWS_ROUNDS

QUESTION, ORDER = "Is it like people?", 11
CHANGES = {
    "dilemma": "The change in cooperation over a game",
    "public_goods": "The change in the share contributed over a game",
}


def tests(results: Results) -> Iterator[Test]:
    settings = results.settings
    fall, rise = settings.direction_margin, settings.punishment_margin
    for game, quantity in CHANGES.items():
        yield Test(
            f"direction.{game}",
            results.facts(game).direction,
            quantity,
            (Term(f"{game}.baseline", "change"),),
            Asked(
                f"a fall of about {fall:.2f} or more",
                high=0,
                strict=True,
                size=Asked("", high=-fall),
            ),
            settings.mechanism_level,
            is_effect=True,
            follows=(FOLLOWS_ROUNDS, FOLLOWS_OTHERS),
            earns_tier=True,
        )
    yield Test(
        "direction.punishment",
        results.facts("punishment").direction,
        "The gain in the last round's share contributed, when players could punish,",
        (
            Term("punishment.baseline", "last_round"),
            Term("public_goods.baseline", "last_round", -1),
        ),
        Asked(f"a rise of {rise:.2f} or more", rise, strict=not rise),
        settings.mechanism_level,
        is_effect=True,
        earns_tier=True,
    )

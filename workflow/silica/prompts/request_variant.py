"""Prompts for the cycle and costless 11–20 games."""

from pathlib import Path

import yaml

from silica.games.request_variant import RequestVariant
from silica.prompts.one_shot import MoneyRequestPrompter


class RequestVariantPrompter(MoneyRequestPrompter):
    plays = RequestVariant
    game: RequestVariant

    def rules(self) -> str:
        game = self.game
        words = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
        least, most = game.requests[0], game.requests[-1]
        own, other = (most, least) if game.bonus_for == "lower" else (least, most)
        values = {"highest": most, "flat": game.flat, "own": own, "other": other}
        return str(words[game.form]).format(**dict(game) | values)

"""What changed between a run that was superseded and the runs that took its place."""

from typing import Any

from silica.core.phrases import listed

# The parts of a run's provenance that decide its identity, in words.
PARTS = {
    "rules": "the rules",
    "game_version": "the game's version",
    "prompts": "the prompts",
    "population": "the population",
    "strategy": "the opponent's strategy",
    "seats": "the mix of models",
    "decoding": "the way of answering",
    "format": "the way of answering",
    "protocol_version": "the protocol",
}


def what_changed(old: dict[str, Any], new: dict[str, Any]) -> str:
    """Compare two provenances. The answer is empty if nothing that they record differs."""
    keys = [key for key in PARTS if old.get(key) != new.get(key)]
    if "rules" in keys and "prompts" in keys:  # the prompts state the rules
        keys.remove("prompts")
    parts = [PARTS[key] for key in keys]
    if _weights(old) != _weights(new):
        parts.append("the weights")
    if old["run"] == new["run"] and old["seed"] != new["seed"]:
        parts.append("the seed")
    return f"{listed(dict.fromkeys(parts))} changed" if parts else ""


def _weights(provenance: dict[str, Any]) -> list[object]:
    players = [provenance, *provenance.get("members", {}).values()]
    return [
        player.get("weights", {}).get(key) for player in players for key in ("checksum", "adapter")
    ]

"""Show a run as a transcript."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from silica.record.runs import MEMBER, PERSONA, about_row, read_run
from silica.simulation.recording import context_of

LIKELIEST = 5  # options shown for a decision


def transcript(path: Path, prompts: bool) -> Iterator[str]:
    """A run's lines. Without `prompts`, only each role's first prompt is shown in full."""
    frame, about = read_run(path)
    yield from filter(None, [about.get("notice")])
    yield f"{about['model']}, {about['cell']}, run {about['run']}, seed {about['seed']}"
    yield "Rules: " + ", ".join(f"{key} {value}" for key, value in about["rules"].items())
    if weights := about.get("weights"):
        yield f"Weights: {weights['source']}, {weights['quantisation']}, {weights['checksum'][:12]}"
    roles: set[str] = set()
    for number, rows in groupby(frame.iter_rows(named=True), lambda row: row["round"]):
        yield f"\nRound {number}"
        for row in rows:
            if row["user"] is not None and (prompts or row["role"] not in roles):
                roles.add(row["role"])
                seen = context_of(row, about) if "chat" in about_row(row, about) else row["user"]
                yield from (f"    | {line}" for line in seen.splitlines())
            yield f"  [{row['index']}] {_decision(row)}"


def printable(line: str) -> str:
    """Escape control characters, so that a model's text cannot drive the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], line)


def _decision(row: dict[str, Any]) -> str:
    who = f"player {row['player']}" + (f", {row['role']}" if row["role"] != "player" else "")
    who += f" ({row['agent']})" if row["agent"] != "model" else ""
    who += f" ({row[MEMBER]})" if row.get(MEMBER) else ""
    who += f" (person {row[PERSONA]})" if row.get(PERSONA) else ""
    parts = []
    if row["options"]:
        labels = row["labels"] or row["options"]
        parts.append(f"{labels[row['options'].index(row['action'])]}")
        ranked = sorted(zip(row["probabilities"], labels, strict=True), key=lambda pair: -pair[0])
        parts.append("drawn from " + ", ".join(f"{x} {p:.2f}" for p, x in ranked[:LIKELIEST] if p))
    if row["payoff"] is not None:
        parts.insert(1, f"payoff {row['payoff']:g}")
    if row["legal_mass"] is not None:
        parts.append(f"legal mass {row['legal_mass']:.2f}")
    if row["text"] is not None:
        parts.append(f"wrote {row['text']!r}")
    parts += [flag.replace("_", " ") for flag in ("cut_short", "invalid") if row[flag]]
    return f"{who}: {'; '.join(parts)}"

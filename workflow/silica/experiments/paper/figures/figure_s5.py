"""Figure S5: one public-goods run as a raster, with one decision's transcript."""

from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from silica.analysis.results import Results
from silica.record.runs import read_run
from silica.render import parts, theme

CELL = "public_goods.baseline"
MOST_LINES = 24  # of one speaker's turn
LABELLED_ROUNDS = 16  # with more, a tile has no room for its number


def draw(results: Results) -> theme.Page:
    samples = {model: results.sample(model, CELL, min_runs=1) for model in results.models}
    played = [model for model, sample in samples.items() if sample]
    model = min(played, key=lambda model: samples[model].low_mass, default=None)
    if model is None:
        return parts.empty_page(f"Public goods is absent: {parts.reasons(samples)}.")
    sample, game = samples[model], results.game(CELL)
    number = int(sample.runs[np.abs(sample.values - sample.median).round(9).argmin()])
    frame, _ = read_run(results.run_files(model, CELL)[number])
    decision = frame.filter(player=0, round=game.rounds).row(0, named=True)
    turns = _turns(decision)
    spoken = sum(parts.lines_in([words]) + 0.6 for words in turns.values())
    heights = [max(1.7, 0.17 * game.players + 0.6), 0.4 + 0.122 * spoken]

    figure = theme.Page(sum(heights))
    top, bottom = figure.strips(heights)
    if decision["legal_mass"] is None:
        _raster(top.subplots(), frame, game)
        figure.notes.append("Left out: (b); the reply was generated, so it has no probabilities.")
    else:
        raster, odds = top.subplots(1, 2, width_ratios=[1.7, 1])
        _raster(raster, frame, game)
        _odds(odds, decision)
    _transcript(bottom.subplots(), turns, spoken)
    figure.notes.append(
        f"{parts.marked(model, sample)}, public goods at baseline, run "
        f"{number}: the run nearest the median contribution, by the first model that played it, "
        "with those that seldom replied legally put last. The red frame marks the decision that is "
        "shown in full."
    )
    parts.note_low_mass(figure, results, [sample])
    return figure


def _raster(axes: Axes, frame: pl.DataFrame, game: Any) -> None:
    given = frame.sort("player", "round")["action"].to_numpy().reshape(game.players, game.rounds)
    roomy = game.rounds <= LABELLED_ROUNDS
    tiles = [[(points, str(points) if roomy else "") for points in row] for row in given]
    bar = {"ticks": [0, game.endowment], "pad": 0.03, "aspect": 14}
    shades: theme.Style = {"cmap": "Blues", "vmin": 0, "vmax": game.endowment, "cbar_kws": bar}
    parts.heat_map(axes, tiles, theme.SIZE, cbar=True, linewidths=0.8 if roomy else 0, **shades)
    corner = game.rounds - 1, 0
    axes.add_patch(Rectangle(corner, 1, 1, fill=False, color=theme.RED, lw=1.6, clip_on=False))
    axes.set(title="(a) Points contributed", xlabel="Round", ylabel="Player")
    parts.name_tiles(axes.yaxis, ascii_uppercase[: game.players])
    rounds = np.arange(game.rounds, 0, -(1 + game.rounds // LABELLED_ROUNDS))
    axes.set_xticks(rounds - 0.5, rounds)


def _odds(axes: Axes, decision: dict[str, Any]) -> None:
    axes.set_title("(b) Probability of each reply")
    odds = pd.DataFrame({"points": decision["options"], "probability": decision["probabilities"]})
    drawn, palette = odds["points"] == decision["action"], {True: theme.RED, False: theme.GREY}
    style: theme.Style = {"hue": drawn, "palette": palette, "saturation": 1, "linewidth": 0}
    parts.plot(sns.barplot, axes, odds, "points", "probability", **style)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set_xlabel(
        f"Points (drawn: {decision['action']}; legal mass {decision['legal_mass']:.2f})"
    )


def _turns(decision: dict[str, Any]) -> dict[str, str]:
    label = decision["labels"][decision["options"].index(decision["action"])]
    turns = {
        "System": decision["system"],
        "User": decision["user"],
        "Model's text": decision["text"],
        "Fallback" if decision["invalid"] else "Reply": (
            decision["opening"] + label + decision["closing"]
        ),
    }
    return {speaker: _excerpt(words) for speaker, words in turns.items() if words}


def _excerpt(words: str) -> str:
    lines = theme.wrapped(words, theme.WIDTH - 1.2, theme.SMALL).split("\n")
    if len(lines) > MOST_LINES:
        lines[MOST_LINES // 2 : 1 - MOST_LINES // 2] = ["[…]"]
    return "\n".join(lines)


def _transcript(axes: Axes, turns: dict[str, str], lines: float) -> None:
    axes.set(title="(c) Transcript", xticks=[], yticks=[], facecolor=theme.STRIPE)
    axes.set(xlim=(0, 1), ylim=(lines, -0.6))
    theme.bare(axes)
    style: theme.Style = {"va": "top", "size": theme.SMALL, "linespacing": 1.3, "in_layout": False}
    line = 0.0
    for speaker, words in turns.items():
        axes.text(0.012, line, speaker, weight="bold", color=theme.MUTED, **style)
        axes.text(0.125, line, words, **style)
        line += parts.lines_in([words]) + 0.6

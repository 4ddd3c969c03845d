"""Time and peak memory of loading a file of decisions, at 10,000, 100,000 and a million rows.

    python benchmarks/people_files.py

The file is oTree's export of made-up pairs who play five rounds of the dilemma at random, under two
rewards. Each load has a process of its own, and its memory includes the imports. Linux only.
"""

import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = (10_000, 100_000, 1_000_000)
HEADER = (
    "participant.code,participant._is_bot,player.id_in_group,player.action,player.payoff,"
    "player.seconds,group.id_in_subsession,group.reward,subsession.round_number,session.code\n"
)
OWN = """
designs:
  pay:
    game: dilemma
    factors:
      reward:
        2: {rules: {reward: 2, rounds: 5}, filter: {group.reward: 2}}
        4: {rules: {reward: 4, rounds: 5}, filter: {group.reward: 4}}
"""
DATA = "file: lab.csv, column: player.action, values: {C: cooperate, D: defect}"
GROUP = "[session.code, group.id_in_subsession]"
ENTRY = "{title: Lab, citation: Made up, design: pay"
USES = {
    "anchor": f"anchors: {{lab: {ENTRY}, data: {{{DATA}, cluster: {GROUP}}}}}}}",
    "decisions": f"decisions: {{lab: {ENTRY}, data: {{{DATA}}}, group: {GROUP}, "
    "participant: participant.code, round: subsession.round_number}}",
}


def write(path: Path, rows: int) -> None:
    chance = random.Random(0)
    with path.open("w") as file:
        file.write(HEADER)
        for row in range(rows):
            pair, seat, number = row // 10, row % 2 + 1, row % 10 // 2 + 1
            file.write(
                f"p{pair:06x}{seat},0,{seat},{chance.choice('CD')},{chance.randrange(6)},"
                f"{chance.random() * 60:.2f},{pair % 12 + 1},{2 + 2 * (pair % 2)},{number},"
                f"s{pair // 12:05x}\n"
            )


def load(use: str) -> str:
    """What a study does with the file: summarise it, or find each decision's prompt."""
    from silica.core.paths import locate
    from silica.experiments.custom.designs import design_cells
    from silica.experiments.people.custom import choices_of
    from silica.study.anchors import custom_anchors
    from silica.study.cells import read_cells
    from silica.study.custom import read_custom

    added, known = read_custom(), read_cells(locate("config/cells.yaml"), {})
    known |= design_cells(added, known)
    began, worked = time.perf_counter(), time.process_time()
    if use == "anchor":
        used = sum(anchor.people.n for anchor in custom_anchors().values())
    else:
        used = sum(c.times for c in choices_of("lab", added, known).counts)
    seconds, cpu = time.perf_counter() - began, time.process_time() - worked
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    return f"{use:9} {used:9,} rows: {seconds:5.2f} s, {cpu:5.2f} s CPU, {peak} MB"


if len(sys.argv) > 1:
    print(load(sys.argv[1]))
else:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config").mkdir()
        for size in SIZES:
            write(Path(folder, "lab.csv"), size)
            for use, entry in USES.items():
                Path(folder, "config/own.yaml").write_text(OWN + entry)
                subprocess.run(
                    [sys.executable, Path(__file__).resolve(), use], cwd=folder, check=True
                )

"""The checks of `silica check`, which yield lines to print and raise on a fault."""

import os
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from silica.analysis.verdicts.stored import foreseen
from silica.core.errors import SilicaError
from silica.core.paths import PACKAGE
from silica.core.phrases import counted
from silica.experiments.custom.cells import cells_of
from silica.experiments.custom.translating import check_languages
from silica.experiments.people.choices import Choices
from silica.experiments.people.experiment import custom_choices
from silica.games.apparatus import Apparatus
from silica.games.catalogue import shipped_games
from silica.games.files import STORED
from silica.games.guards import located
from silica.games.language import strays
from silica.games.loading import GAMES, load_game
from silica.games.survey.game import SurveyGame
from silica.games.words import Plain
from silica.record.identity import recipe
from silica.simulation.conformance import measured, require_conformance, trace, trials
from silica.study.anchors import custom_anchors, declared_as, people_s_effect
from silica.study.cells import BASELINE, Cell
from silica.study.custom import CUSTOM_FILE, read_custom
from silica.study.designs import CROSSED
from silica.study.effects import planned_effects
from silica.study.human.answers import MAX_SHOWN
from silica.study.study import Study

UNDECLARED = "reads undeclared: "


def check_file(path: Path, prompts: bool) -> Iterator[str]:
    """Check one game, with its default parameters."""
    if path.stem in shipped_games():
        raise SilicaError(f"{path}: a shipped game has that name; rename the file")
    yield from _game(cells_of(load_game(path)()), prompts)


def check_study(study: Study, prompts: bool) -> Iterator[str]:
    """Check all that the folder adds, with the study's parameters."""
    custom = [cell for cell in study.declared.values() if cell.custom and not cell.audit]
    for game in dict.fromkeys(cell.game.name for cell in custom):
        cells = [cell for cell in custom if cell.game.name == game]
        yield from _game(cells, prompts)
        if left := [cell for cell in cells if cell.name not in study.cells]:
            yield f"  note: `cells` of the study {study.name} leaves out {_listed(left)}"
    for task in study.tasks.values():
        recipe(task)  # what planning would refuse, in the shipped games too
    yield from (f"note: {stray}" for stray in strays())
    yield from (languages := list(check_languages(study)))
    told = []  # a population's columns share their table
    for file in (files := {file.key: file for file in study.files}).values():
        if not file.columns:
            yield f"file {file.file}: {counted(len(file.text), 'character')}"
            continue
        table = file.table() if file.path.is_file() else None
        named = ", ".join(map(table.described if table else str, file.columns))
        yield f"file {file.file}: {counted(len(file.rows), 'row')} of {named}"
        if table and table not in told:
            told.append(table)
            yield from (f"  {count:,} dropped: {why}" for why, count in table.dropped.items())
            yield from (f"  {note}" for note in table.notes)
    anchors = custom_anchors()
    last = {declared_as(name): name for name in anchors}  # a design's cells share their file
    for name, anchor in anchors.items():
        brief = anchor.brief.replace(" ± ", ", with a margin of ")  # not to be read as an SD
        replaces = ", in place of the shipped one" if anchor.origin == "replaced" else ""
        yield f"anchor {name}{replaces}: {brief}"
        if (people := anchor.people) and people.error:
            among = f"{people.n:,} decisions in {people.clusters:,} clusters"
            yield f"  standard error {people.error[0]:.3f}, from {among}"
        if (data := anchor.data) and last[declared_as(name)] == name:
            yield f"  {data.n:,} of {data.rows:,} rows in {data.file} are used"
            yield from (f"  {count:,} dropped: {why}" for why, count in data.dropped.items())
            yield from [f"  {data.shown}"] * bool(data.shown)
    for name, effect in (effects := planned_effects(read_custom())).items():
        weights = (effect.groups or effect.weights).items()
        yield f"effect {name}: {' '.join(f'{w:+.2g} {key}' for key, w in weights)}"
        if theirs := people_s_effect(name, anchors):
            yield f"  in people {theirs.value:+.2f}, with a standard error of {theirs.se:.3f}"
    for name, claim in (claims := read_custom().claims).items():
        yield f"claim {name}: {claim.title}"
    for choices in (predicted := custom_choices(study)):
        yield f"decisions {choices.name}: {counted(len(choices.situations), 'distinct situation')}"
        yield from (f"  {note}" for note in choices.notes)
        yield from _chosen(choices)
        for asked in choices.every_set[1:]:
            prompts_in = counted(sum(len(s.prompts) for s in asked.situations), "prompt")
            yield f"  {asked.name}: {prompts_in} for each model"
            if asked in choices.twins:
                yield from _joined(choices, asked)
    if not (custom or anchors or effects or claims or predicted or languages or files):
        yield f"This folder adds nothing: no game in {GAMES}/, and no entry in {CUSTOM_FILE}."
    yield from foreseen(study)


def _chosen(choices: Choices) -> Iterator[str]:
    """Show people's counts in the game's own words, so that a reversed coding stands out."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for count in sorted(choices.counts, key=lambda count: count.option):
        situation = choices.situations[count.situation]
        counts[situation.role][choices.label(situation, count.option)] += count.times
    for role, times in counts.items():
        if len(times) <= MAX_SHOWN:
            each = (f"{n:,} {'× ' * label[-1].isdigit()}{label}" for label, n in times.items())
            yield f"  as {role}, people chose: {', '.join(each)}"
    if choices.file and choices.file.shown:
        yield f"  {choices.file.shown}"


def _joined(plain: Choices, twins: Choices) -> Iterator[str]:
    """Show one participant's persona and who has none, so that a wrong join stands out."""
    assert plain.file is not None
    ids, first = plain.file.ids, twins.rows.row(0, named=True)
    persona = twins.situations[first["situation"]].prompt.system
    yield f"    the twin of {ids[first['participant']]!r:.60} is told {persona!r:.300}"
    if left := sorted(set(plain.rows["participant"]) - set(twins.rows["participant"])):
        some = ", ".join(f"{ids[number]!r:.60}" for number in left[:MAX_SHOWN])
        yield f"    no twin for {counted(len(left), 'participant')}, such as {some}"


def baseline_trace(path: Path) -> str:
    """Play a trial run, and list the files that the game read undeclared and the run's hash."""
    opened: set[Path] = set()

    def watch(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(details[0], str | os.PathLike):
            opened.add(Path(details[0]).absolute())

    sys.addaudithook(watch)  # it cannot be removed, so this runs in a process of its own
    cell = Cell(BASELINE, BASELINE, "", load_game(path)(), Apparatus())
    traced = trace(trials(cell)[0])
    known = {
        Path(p).absolute() for p in (str(path), str(STORED), *(file.file for file in cell.files))
    }
    ours = (Path(sys.prefix), PACKAGE)
    read = (p for p in sorted(opened - known) if p.is_relative_to(Path.cwd()) and p.is_file())
    names = (p.relative_to(Path.cwd()) for p in read if not any(map(p.is_relative_to, ours)))
    return "\n".join([*(f"{UNDECLARED}{name}" for name in names), traced])


def _game(cells: list[Cell], prompts: bool) -> Iterator[str]:
    for cell in cells:
        require_conformance(cell)
    game = cells[0].game
    yield f"game {game.name}: {counted(len(cells), 'own cell')}, all conforming"
    yield f"  cells: {_listed(cells)}"
    if isinstance(game, SurveyGame):
        conditions = counted(len(game.survey.conditions_by_key), "condition")
        prompts_in_all = game.most_decisions_in_a_run() // game.respondents
        yield f"  {conditions}, and {counted(prompts_in_all, 'prompt')} over all orders of options"
        yield f"  measures: {', '.join(game.for_analysis.described)}"
    if game.source_file:
        for name in _played_elsewhere(cells[0], game.source_file):
            yield (
                f"  note: it reads {name}, which neither redoes a run when it changes nor enters "
                "an archive; make it a parameter of the type DataFile"
            )
        measures = measured(trials(cells[0])[0])
        named = (f"{n} (series)" if isinstance(v, Mapping) else n for n, v in measures.items())
        yield f"  measures: {', '.join(named)}"
    for cell in cells:
        asked = [move.prompt for move in trials(cell)[0].moves if move.prompt]
        for place in sorted({f[0] for prompt in asked for f in Plain.PLACE.finditer(prompt.user)}):
            yield f"  note: in {cell.key}, nothing fills in {place}, so players read it as written"
        if prompts and asked:
            yield f"  the last prompt of a trial run of {cell.name}:"
            text = f"{asked[-1].system}\n\n{asked[-1].user}"
            yield from (f"    | {line}" for line in text.splitlines())


def _listed(cells: list[Cell]) -> str:
    keys = [cell.key for cell in cells if cell.arm != CROSSED]
    under = dict.fromkeys(cell.key.partition("+")[2] for cell in cells if cell.arm == CROSSED)
    crossed = [f"{len(cells) - len(keys)} crossed with {', '.join(under)}"] if under else []
    return "; ".join(filter(None, [", ".join(keys), *crossed]))


def _played_elsewhere(cell: Cell, path: Path) -> list[str]:
    """Require the same play in another process, where a set of strings has another order.

    Return the files that it read there without declaring them.
    """
    command = [sys.executable, "-m", "silica", "step", "trace", str(path)]
    here = trace(trials(Cell(BASELINE, BASELINE, "", type(cell.game)(), Apparatus()))[0])
    for seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONSAFEPATH": "1"}
        there = subprocess.run(command, env=environment, capture_output=True, errors="replace")
        if there.returncode:
            raise SilicaError(there.stderr.strip().removeprefix("error: "))
        if there.stdout.split()[-1] != here:
            raise SilicaError(
                f"{located(path, cell.game.play)}: another process played the same seed "
                "differently, so no record could be replayed; sort any set before looping over "
                "it, and use neither `hash` nor the clock"
            )
    lines = there.stdout.splitlines()
    return [line.removeprefix(UNDECLARED) for line in lines if line.startswith(UNDECLARED)]

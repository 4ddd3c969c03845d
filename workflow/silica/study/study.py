"""A study: which model plays which cell, how often."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from silica.core.chance import seed_of
from silica.core.errors import SilicaError
from silica.core.paths import Folders, locate, locate_all
from silica.core.reading import check_name, read, suggestion, validate
from silica.games.apparatus import Apparatus
from silica.games.files import DataFile
from silica.games.prompter import prompter_for
from silica.games.shipped.naming import Naming
from silica.inference.roster import Weights
from silica.study.cells import BASELINE, Cell, game_named, inherited, read_cells
from silica.study.config import Model, RosterFile, StudyFile, Way
from silica.study.custom import CUSTOM_FILE, SEATS
from silica.study.experiment import Experiment, Play, study_schema, turned_on
from silica.study.mix import Mix, MixEntry, mix_of

CLASSICAL = "classical"  # stands where a model's name would, for cells that no model plays
ARCHIVE_PROVENANCE = Path("provenance.json")  # in an unpacked archive
LAST_OF_VERSION_1 = "0.1.0"  # the last release to play it, and to assume it where a file is silent


class _Packed(BaseModel):
    silica: str = ""


@dataclass(frozen=True, eq=False)
class Task:
    """All runs of one cell by one model: one Snakemake job."""

    study: "Study"
    model: Model | None
    cell: Cell
    runs: int

    @property
    def model_name(self) -> str:
        return self.model.name if self.model else CLASSICAL

    @property
    def member_tasks(self) -> "list[Task]":
        """For each model that answers, the task as it would be for that model alone."""
        if isinstance(self.model, Mix):
            return [replace(self, model=player) for player in self.model.players]
        return [self] if self.model else []

    @property
    def players(self) -> list[Model]:
        return [member.model for member in self.member_tasks if member.model]

    @cached_property
    def folder(self) -> Path:
        return self.study.folders.runs(self.model_name, self.cell.name)

    @property
    def manifest(self) -> Path:
        return self.folder / "manifest.json"

    @property
    def way(self) -> Way:
        way = self.model.way if self.model else "score"
        if way == "score" and self.cell.apparatus.step_by_step:
            can_continue = self.model is None or self.model.backend.continues_replies
            return "reason_first" if can_continue else "generate"
        return way

    @property
    def context(self) -> int:
        """The most tokens in a prompt and its reply."""
        needed = prompter_for(self.cell.game, self.cell.apparatus).tokens_needed()
        return max(self.study.config.inference.context, needed)

    @property
    def varies_temperature(self) -> bool:
        baseline = self.study.declared.get(f"{self.cell.game.name}.{BASELINE}", self.cell)
        return self.cell.apparatus.temperature != baseline.apparatus.temperature

    @property
    def loses_its_temperature(self) -> bool:
        """Whether the cell varies the temperature, and the model's `request` undoes that."""
        return any("temperature" in m.request for m in self.players) and self.varies_temperature

    def seed(self, run: int) -> int:
        return seed_of(self.study.config.seed, self.model_name, self.cell.name, run)


@dataclass(frozen=True, eq=False)
class Study:
    name: str
    config: StudyFile
    models: dict[str, Model]
    declared: dict[str, Cell]  # every cell there is, whether this study plays it or not
    inference: bool = True  # false: the record is all there is, and no weights are looked at
    experiments: dict[str, Experiment] = field(default_factory=dict)  # those that are turned on
    plays: tuple[Play, ...] = ()  # what they add to the battery
    mixes: dict[str, Mix] = field(default_factory=dict)

    @property
    def folders(self) -> Folders:
        return Folders(self.name)

    @cached_property
    def is_version_1(self) -> bool:
        """Whether its file says so, or says nothing and comes from an archive of that time."""
        if "version" in self.config.model_fields_set or not ARCHIVE_PROVENANCE.is_file():
            return self.config.version == 1
        return read(_Packed, ARCHIVE_PROVENANCE).silica == LAST_OF_VERSION_1

    @cached_property
    def has_own_plan(self) -> bool:
        """Whether it names or has frozen a plan, or plays nothing of the papers'."""
        if self.config.plan or self.folders.plan.exists():
            return True
        return all(cell.custom for cell in self.cells.values())

    @cached_property
    def weights(self) -> dict[str, Weights]:
        """All weights that the study may need, by slug."""
        others = [weights for e in self.experiments.values() for weights in e.needed_weights()]
        players = [*self.models.values(), *(model for model, _, _ in self.plays)]
        return {w.slug: w for w in (*others, *players) if w.backend.has_weights}

    @cached_property
    def tasks(self) -> dict[tuple[str, str], Task]:
        """The tasks by (model, cell), in the roster's order."""
        return {key: task for key, task in self._wanted.items() if not task.loses_its_temperature}

    def cells_it_cannot_play(self, model: str) -> list[str]:
        """The cells that a model should play and cannot, since its server takes no temperature."""
        return [c for (m, c), t in self._wanted.items() if m == model and t.loses_its_temperature]

    @cached_property
    def _wanted(self) -> dict[tuple[str, str], Task]:
        battery = [cell for cell in self.declared.values() if cell.in_battery]
        chosen = [cell for cell in battery if cell.is_among(*self.config.cells)]
        tasks = [
            Task(self, model, cell, model.runs.of(cell))
            for model in self.models.values()
            for cell in chosen
            if cell.arm != CLASSICAL and cell.is_among(*model.cells)
        ]
        tasks += [
            Task(self, mix, replace(cell, members=mix.members), mix.runs.of(cell))
            for mix in self.mixes.values()
            for cell in chosen
            if cell.is_among(*mix.cells) and mix.fits(cell)
        ]
        tasks += [Task(self, None, c, self.config.runs.of(c)) for c in chosen if c.arm == CLASSICAL]
        tasks += [Task(self, *play) for play in self.plays if play[1].name in self.declared]
        tasks = [_out_of_fold(task) for task in tasks if _fit_applies(task)]
        return {(task.model_name, task.cell.name): _worded(_capped(task)) for task in tasks}

    @cached_property
    def cells(self) -> dict[str, Cell]:
        """The cells that somebody plays."""
        played = {cell for _, cell in self.tasks}
        return {name: cell for name, cell in self.declared.items() if name in played}

    def seen_by(self, *needs: str) -> "Study":
        """The study without the custom cells and mixes that these `needs` leave out."""
        seen = {
            n: cell for n, cell in self.declared.items() if not cell.custom or cell.matches(*needs)
        }
        mixes = self.mixes if SEATS in needs else {}
        if (len(seen), len(mixes)) == (len(self.declared), len(self.mixes)):
            return self
        return replace(self, declared=seen, mixes=mixes)

    @property
    def files(self) -> list[DataFile]:
        """All that loading the study can read, whether or not their cells are played."""
        each = [
            *(c.files for c in self.declared.values()),
            *(e.files() for e in self.experiments.values()),
        ]
        return [file for files in each for file in files]

    def parts(self, *patterns: str) -> list[str]:
        """The parts that hold a played cell matching any pattern, such as `*.baseline`."""
        return list(_parts(self, patterns))

    def parts_read(self, *needs: str) -> list[str]:
        """The parts that a target reads. A verdict also shows what audits found against it."""
        parts = self.parts(*needs)
        doubts = [need for e in self.experiments.values() for need in e.doubts_need]
        judged = any(cell.in_battery and cell.part in parts for cell in self.cells.values())
        return list(dict.fromkeys([*parts, *(self.parts(*doubts) if judged else ())]))

    @property
    def all_parts(self) -> list[str]:
        """Every part, including those of audits and custom cells, which `*` leaves out."""
        return list(dict.fromkeys(cell.part for cell in self.cells.values()))

    def lowered_caps(self, cell: str) -> dict[str, int]:
        """The models whose `naming_cap` shortens this cell, with that cap."""
        return {
            name: model.naming_cap
            for name, model in self.models.items()
            if model.naming_cap
            and (task := self.tasks.get((name, cell)))
            and task.cell.game != self.declared[cell].game
        }

    def tasks_in(self, part: str) -> list[Task]:
        return [task for task in self.tasks.values() if task.cell.part == part]

    def task(self, model: str, cell: str) -> Task:
        if (model, cell) not in self.tasks:
            hint = suggestion(f"{model} {cell}", (" ".join(key) for key in self.tasks))
            raise SilicaError(f"in the study {self.name}, {model} does not play {cell}; {hint}")
        return self.tasks[model, cell]


@lru_cache(1024)
def _parts(study: Study, patterns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(c.part for c in study.cells.values() if c.matches(*patterns)))


def _fit_applies(task: Task) -> bool:
    """A fit holds for the weights that it was made with, and two of its ways need probabilities."""
    if not (task.model and (fitted := task.model.fitted)):
        return True
    is_as_fitted = task.model.slug == task.study.models[fitted.base].slug
    can_answer = task.way == "score" or fitted.settings.way == "adapter"
    return is_as_fitted and can_answer and task.cell.name not in fitted.unasked


def _out_of_fold(task: Task) -> Task:
    """Whoever asks a fitted model about the choices that it was fitted to gets its folds."""
    fitted = task.model and task.model.fitted
    return replace(task, cell=fitted.held_out.get(task.cell.name, task.cell)) if fitted else task


def _capped(task: Task) -> Task:
    game, cap = task.cell.game, task.model.naming_cap if task.model else None
    if cap is None or not isinstance(game, Naming) or game.cap <= cap:
        return task
    return replace(task, cell=replace(task.cell, game=game.model_copy(update={"cap": cap})))


def _worded(task: Task) -> Task:
    """Give a task's cell its language, and the reply format for its model's way to answer."""
    cell = task.cell.in_language(task.study.config.language)
    apparatus = cell.apparatus.for_reply(generated=task.way == "generate")
    return replace(task, cell=replace(cell, apparatus=apparatus))


def _in_language(cells: Iterable[Cell], config: StudyFile) -> dict[str, Cell]:
    return {cell.name: cell.in_language(config.language) for cell in cells}


def load_study(name: str) -> Study:
    path = study_file(name)
    config = read(study_schema(), path)
    experiments = turned_on(config, path)
    for game in config.games:
        kind = game_named(game, path, "games")
        validate(kind, inherited(kind, config.games), path, "games", game)
        if not kind.source_file and config.games[game].get("talk"):
            raise SilicaError(
                f"{path}: games.{game}.talk: a baseline has no talk; add {game}.talk to `cells`, "
                f"or give a cell in {CUSTOM_FILE} this rule"
            )
    try:
        Apparatus(language=config.language).common_words  # noqa: B018
    except SilicaError as error:
        raise SilicaError(f"{path}: {error}") from None
    declared = read_cells(locate("config/cells.yaml"), config.games)
    for experiment in experiments.values():
        declared |= experiment.declare(declared, config)
    declared = _in_language(declared.values(), config)
    _check_patterns(config.runs.by_cell, declared, f"{path}: runs.by_cell")
    models: dict[str, Model] = {}
    mixes: dict[str, Mix] = {}
    for entry in sorted(config.models, key=_is_mix):
        model = _model(entry, config, path, models)
        if model.name.casefold() in {CLASSICAL, *map(str.casefold, (*models, *mixes))}:
            raise SilicaError(f"{path}: models: the name '{model.name}' is taken; choose another")
        _check_patterns(model.cells, declared, f"{path}: models.{model.name}.cells")
        _check_patterns(model.runs.by_cell, declared, f"{path}: models.{model.name}.runs.by_cell")
        _check_cap(model, declared.values(), f"{path}: models.{model.name}.naming_cap")
        if isinstance(model, Mix):
            mixes[model.name] = model
        else:
            models[model.name] = model
    _check_patterns(config.cells, declared, f"{path}: cells")
    entered = Study(name, config, models, declared, experiments=experiments, mixes=mixes)
    battery = Study(name, config, models := _with_further_models(entered, path), declared)
    for key, experiment in experiments.items():
        experiment.check(
            battery, f"{path}: audits.{key}" if key in config.audits else f"{path}: {key}"
        )
    plays = tuple(play for experiment in experiments.values() for play in experiment.plays(battery))
    declared = declared | _in_language((cell for _, cell, _ in plays), config)
    declared |= _mixed_cells(replace(battery, mixes=mixes), path)
    return replace(battery, declared=declared, experiments=experiments, plays=plays, mixes=mixes)


def _with_further_models(study: Study, path: Path) -> dict[str, Model]:
    """Each entry's model, followed by those that experiments make of it."""
    models, taken = {}, set(map(str.casefold, (*study.models, *study.mixes)))
    for name, entry in study.models.items():
        models[name], where = entry, f"{path}: models.{name}"
        for experiment in study.experiments.values():
            for model in experiment.made_from(study, entry, where):
                if model.name.casefold() in taken:
                    raise SilicaError(f"{where}.fit: '{model.name}' is taken; give it a `name`")
                _check_patterns(model.cells, study.declared, f"{where}.fit.cells")
                taken.add(model.name.casefold())
                models[model.name] = model
    return models


def _mixed_cells(study: Study, path: Path) -> dict[str, Cell]:
    """The cells that mixes play, tagged for the target that shows them."""
    names: list[str] = []
    for mix in study.mixes:
        if not (played := [cell for model, cell in study.tasks if model == mix]):
            raise SilicaError(
                f"{path}: models.{mix}: in none of its cells does each member get a seat; choose a "
                "game with more players, or more even shares"
            )
        names += played
    return {n: replace(study.declared[n], tags=study.declared[n].tags | {SEATS}) for n in names}


def study_file(name: str) -> Path:
    try:
        path = locate(f"config/studies/{check_name(name)}.yaml")
    except ValueError as error:
        raise SilicaError(f"study: {error}") from None
    if not path.is_file():
        known = sorted(found.stem for found in locate_all("config/studies/*.yaml"))
        raise SilicaError(f"there is no config/studies/{name}.yaml; {suggestion(name, known)}")
    return path


def roster_entry(name: str, source: str) -> dict[str, Any]:
    """The settings of a model in `config/models.yaml`; `source` is the field that names it."""
    path = locate("config/models.yaml")
    roster = read(RosterFile, path).models
    if name not in roster:
        raise SilicaError(
            f"{source}: '{name}' is not in {path}; {suggestion(name, roster)}\n"
            "For a new model, give its `repository`, `path` or `endpoint` beside its `name`."
        )
    entry = roster[name] | {"name": name}
    validate(Weights, entry, path, "models", name)
    return entry


def _is_mix(entry: Any) -> bool:
    return isinstance(entry, dict) and "members" in entry


def _model(entry: Any, config: StudyFile, path: Path, others: dict[str, Model]) -> Model:
    given = entry if isinstance(entry, dict) else {"name": entry}
    name = str(given.get("name", "?"))
    if "name" in given and not given.keys() & {"repository", "path", "endpoint", "members"}:
        given = roster_entry(name, f"{path}: models") | given
    runs = given.get("runs", {})
    if isinstance(runs, dict):
        given = given | {"runs": config.runs.model_dump() | runs}
    if _is_mix(given):
        mixed = validate(MixEntry, given, path, "models", name)
        return mix_of(mixed, others, f"{path}: models.{name}")
    return validate(Model, given, path, "models", name)


def _check_cap(model: Model, cells: Iterable[Cell], where: str) -> None:
    window = max((cell.game.window for cell in cells if isinstance(cell.game, Naming)), default=0)
    if model.naming_cap is not None and model.naming_cap < window:
        raise SilicaError(
            f"{where}: no convention can form in fewer interactions than the game's `window`; "
            f"write {window} or more"
        )


def _check_patterns(patterns: Iterable[str], cells: dict[str, Cell], where: str) -> None:
    for pattern in patterns:
        if not any(cell.is_among(pattern) for cell in cells.values()):
            raise SilicaError(f"{where}: '{pattern}' matches no cell; {suggestion(pattern, cells)}")

"""The games that `surveys` in the working directory's `config/own.yaml` declares."""

from functools import lru_cache

from pydantic import BaseModel

from silica.core.errors import SilicaError
from silica.core.paths import CUSTOM_FILE
from silica.core.reading import read_small, read_yaml, validate
from silica.core.tables.source import stamp
from silica.games.files import STORED
from silica.games.survey import prompter  # noqa: F401  # so that `prompter_for` finds it
from silica.games.survey.entry import Key, Survey
from silica.games.survey.game import SurveyGame, survey_game


class _Section(BaseModel):
    surveys: dict[Key, Survey] | None = None


def survey_games() -> dict[str, type[SurveyGame]]:
    if not CUSTOM_FILE.exists():
        return {}
    games = {}
    for name, survey in _entries(raw := read_small(CUSTOM_FILE)).items():
        table = survey.data_file and (stamp(survey.data_file.path), stamp(STORED))
        games[name] = _game(name, raw, table)
    return games


@lru_cache(16)
def _entries(raw: bytes) -> dict[str, Survey]:
    given = read_yaml(CUSTOM_FILE)
    return validate(_Section, given if isinstance(given, dict) else {}, CUSTOM_FILE).surveys or {}


@lru_cache(256)
def _game(name: str, raw: bytes, table: object) -> type[SurveyGame]:
    # An entry keeps the conditions that it has read, so a changed table needs a new one.
    survey = Survey.model_validate(_entries(raw)[name].model_dump(exclude_unset=True))
    try:
        return survey_game(name, survey)
    except SilicaError as error:
        raise SilicaError(f"{CUSTOM_FILE}: surveys.{name}.{error}") from None

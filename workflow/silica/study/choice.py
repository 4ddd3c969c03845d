"""The keys of `config/config.yaml`, which `--config` overrides."""

from pydantic import ConfigDict

from silica.core.paths import locate
from silica.core.reading import Strict, read_yaml, validate
from silica.study.study import Study, load_study


class Choice(Strict):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    study: str
    """A file in `config/studies/`."""
    inference: bool = True
    """Whether a job may use a model. An unpacked archive sets it to false."""


def study_named(name: str | None) -> Study:
    """The study of that name, or else the one that config/config.yaml names."""
    if not name:
        path = locate("config/config.yaml")
        config = read_yaml(path)
        if isinstance(config, dict) and "study" in config:
            # A workflow that imports ours as a module keeps keys of its own here.
            config = {key: config[key] for key in config if key in Choice.model_fields}
        name = validate(Choice, config, path).study
    return load_study(name)


def inference_is_off() -> bool:
    """Whether config/config.yaml forbids the use of any model, as an unpacked archive's does."""
    config = read_yaml(locate("config/config.yaml"))
    return isinstance(config, dict) and config.get("inference") is False

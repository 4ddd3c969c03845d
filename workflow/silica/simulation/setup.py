"""What a back end is told of the study that uses it."""

from collections.abc import Callable
from threading import Lock

from silica.core.errors import SilicaError
from silica.inference.backends.base import Setup
from silica.inference.origin import Origin
from silica.inference.requests import Answering
from silica.record import served, usage
from silica.record.identity import plain_answer
from silica.study.config import Model
from silica.study.study import Study, Task

_one_meter_at_a_time = Lock()


def local_setup(task: Task, threads: int | None) -> Setup:
    settings = task.study.config.inference.model_dump(include={"schedule", "gpu_layers"})
    sizes = {"context": task.context, "threads": threads, "whole": task.study.config.requires_gpu}
    return Setup(engine=settings | sizes | {"plain_answer": plain_answer(task)})


def metered_setup(
    study: Study,
    model: Model,
    meter: usage.Meter | None = None,
    heard: Callable[[Origin], object] = lambda origin: None,
) -> Setup:
    """Build a served model's setup. Without a job's `meter`, its requests count as trials."""
    return Setup(
        answer=model.answer,
        budget=study.config.inference.budget_of(model),
        meter=meter or usage.Meter(study, model.name, "trials"),
        earlier=served.origin_of(study, model),
        heard=heard,
    )


def opened(study: Study, model: Model, setup: Setup, try_again: bool = False) -> Answering:
    """Open a served model, after checking that the study can afford it and use it."""
    if try_again or not setup.earlier.fitted:
        usage.require_affordable(study)
    engine = model.backend.open(setup, try_again)
    fitted = Origin.model_validate(engine.about()["engine"]).fitted
    is_varied = any(task.varies_temperature for task in served.tasks_of(study, model))
    if fitted and "temperature" in fitted.request and is_varied:
        raise SilicaError(
            f"the server of {model.name} takes no temperature, and the study has cells that vary "
            "it; to leave those out, write `request: {temperature: null}` in its entry"
        )
    return engine


def try_out(study: Study, model: Model) -> str:
    """Check a model that has no weights here. If runs are left to play, give it a short trial."""
    if not any(map(usage.requests_left, served.tasks_of(study, model))):
        return "its runs are all played, so it was not asked"
    with _one_meter_at_a_time:
        engine = opened(study, model, metered_setup(study, model), try_again=True)
    origin = Origin.model_validate(engine.about()["engine"])
    return " ".join(["it passed a short trial.", *served.how_asked(model, origin)])

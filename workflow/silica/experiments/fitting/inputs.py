"""What the job of a fold waits for."""

from silica.experiments.fitting.recipe import fetched_mark
from silica.inference.receipt import has_changed
from silica.record.fits import current_fold
from silica.record.manifest import is_stale
from silica.study.study import Study


def inputs(study: Study, name: str, fold: str) -> list[str]:
    """The files that the job reads; none if what it made still holds."""
    model = study.models[name]
    assert model.fitted is not None
    sources = [study.task(model.fitted.base, cell.name) for cell in model.fitted.sources]
    if current_fold(study, model, fold) and not (has_changed(model) or any(map(is_stale, sources))):
        return []
    return [str(task.manifest) for task in sources] or [
        str(model.receipt),
        str(fetched_mark(model)),
    ]


def trains(study: Study, name: str) -> bool:
    """Whether this model's folds train an adapter, which takes several threads or a GPU."""
    fitted = study.models[name].fitted
    return fitted is not None and fitted.settings.way == "adapter"

"""What a back end is told of the study that uses it."""

from silica.inference import trial
from silica.record import usage
from silica.record.manifest import is_stale
from silica.study.config import Model
from silica.study.study import Study


def try_out(study: Study, model: Model) -> str:
    """Check a model that has no weights here. If runs are left to play, give it a short trial."""
    answers = model.backend.check()
    played = (t for t in study.tasks.values() if model.name in (m.name for m in t.players))
    if any(map(is_stale, played)):
        usage.require_allowance(study, usage.used(study).requests)
        trial.check(model, model.answer)
    return answers

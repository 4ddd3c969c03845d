"""One job of the workflow: fit a model to all of people's choices that lie outside one fold."""

from typing import Any

from silica.core.chance import seed_of
from silica.core.errors import SilicaError
from silica.core.files import checksum, write_text
from silica.experiments.fitting import adapter, estimates
from silica.experiments.fitting.examples import Example, examples_for
from silica.experiments.fitting.experiment import folds_for
from silica.inference.claim import claimed_devices
from silica.inference.receipt import checksum_of
from silica.record.fits import Fold, fold_file
from silica.simulation.fitted import stored_answers
from silica.study.config import Model
from silica.study.fit import with_persona
from silica.study.study import Study


def fit(study: Study, name: str, fold: str, threads: int) -> None:
    model = study.models[name]
    assert model.fitted is not None
    examples = examples_for(folds_for(study, model.fitted.settings), fold)
    if model.fitted.settings.way == "adapter":
        task, seed = study.task(name, model.fitted.cell), seed_of(study.config.seed, "fit", fold)
        with claimed_devices():
            path, how = adapter.trained(task, examples, model.fitted.settings.steps, seed, threads)
        found: dict[str, Any] = {"adapter": checksum(path), "adapter_file": path, "training": how}
    else:
        found = _estimated(study, model, examples)
    decisions = sum(example.decisions for example in examples)
    made = Fold(fit=model.fitted.checksum, weights=checksum_of(model), decisions=decisions, **found)
    write_text(fold_file(study, name, fold), made.model_dump_json(indent=1) + "\n")


def _estimated(study: Study, model: Model, examples: list[Example]) -> dict[str, Any]:
    fitted = model.fitted
    assert fitted is not None
    tasks = [study.task(fitted.base, cell.name) for cell in fitted.sources]
    answers = {prompt: answer for task in tasks for prompt, answer in stored_answers(task).items()}
    if any(answer.legal_mass is None for answer in answers.values()):
        raise SilicaError(
            f"the server of {fitted.base} showed too little of its probabilities to be fitted; "
            "raise `top_logprobs` or `max_unseen` in its entry"
        )
    if not fitted.personas:
        power, biases = estimates.calibration(examples, lambda p: answers[p].probabilities)
        return {"power": power, "biases": biases}

    def chances_as(sentence: str) -> estimates.Chances:
        return lambda p: answers[p._replace(system=with_persona(p.system, sentence))].probabilities

    weights = estimates.mixture(examples, list(map(chances_as, fitted.personas.values())))
    return {"personas": dict(zip(fitted.personas, weights, strict=True))}

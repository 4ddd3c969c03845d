"""Let another workflow import the Snakefile as a `module`."""

from typing import Any

from silica.core.errors import SilicaError
from silica.pipeline.planning import errors_as_messages
from silica.study.choice import Choice
from silica.study.experiment import experiments

CHECKED = ("download_model", "simulate")  # by `onstart`, with the experiments' `model_rules`


def our_config(config: dict[str, Any], workflow: Any) -> dict[str, Any]:
    """The config to validate. As a module, the workflow leaves unknown keys to its host."""
    if workflow.modifier.is_main_snakefile():
        return config
    with errors_as_messages():
        if workflow.modifier.modify_path("results/x") != "results/x":
            raise SilicaError(
                "this workflow's paths are fixed; remove `prefix` or `replace_prefix` from the "
                "`module` statement"
            )
    return {key: value for key, value in config.items() if key in Choice.model_fields}


def our_jobs(workflow: Any, rules: Any) -> list[tuple[str, dict[str, str]]]:
    """The rule and wildcards of each job that `onstart` checks. A host may rename our rules."""
    checked = [*CHECKED, *(rule for kind in experiments().values() for rule in kind.model_rules)]
    names = {getattr(rules, name).rule.name: name for name in checked}
    jobs = (job for job in workflow.dag.needrun_jobs() if job.rule.name in names)
    return [(names[job.rule.name], dict(job.wildcards.items())) for job in jobs]

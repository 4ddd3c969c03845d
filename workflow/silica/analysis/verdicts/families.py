"""Which of a study's models count as one family."""

from silica.record.manifest import read_manifest
from silica.record.served import engines_of
from silica.study.config import Model
from silica.study.study import Study

UNNAMED = "unnamed"
SHA_256 = 64  # characters


def families(study: Study) -> dict[str, str]:
    """By model, its family's name. Entries that share weights or a served model share one."""
    groups: list[tuple[set[str], set[str]]] = []  # of models, and of what they are known by
    for name, model in study.models.items():
        members, marks = {name}, _marks(study, model)
        for kin in [group for group in groups if group[1] & marks]:
            groups.remove(kin)
            members, marks = members | kin[0], marks | kin[1]
        groups.append((members, marks))
    return {
        name: min(study.models[member].family or UNNAMED for member in members)
        for members, _ in groups
        for name in members
    }


def _marks(study: Study, model: Model) -> set[str]:
    """The labels by which a model is recognised as kin: family, source and checksum.

    Checksums are read from the record, so that an archive counts as the study did.
    """
    tasks = (task for task in study.tasks.values() if task.model_name == model.name)
    recorded = next(filter(None, map(read_manifest, tasks)), {}).get("weights") or ""
    served = {name for engine in engines_of(study, model) for name in engine.get("answered_as", ())}
    sources = {model.repository or model.source, *served - {"None"}}  # a server that names none
    return {
        f"family {(model.family or UNNAMED).casefold()}",
        *(f"source {source.casefold()}" for source in sources),
        *([f"checksum {recorded}"] if len(recorded) == SHA_256 else []),
    }

"""The custom cells of a study folder, which every study in that folder has."""

from silica.experiments.custom.fitting import check_networks, check_scales
from silica.experiments.custom.references import with_custom
from silica.study.cells import Cell
from silica.study.config import StudyFile
from silica.study.experiment import Experiment
from silica.study.study import ARCHIVE_PROVENANCE, Study


class Custom(Experiment):
    name = "custom"
    switch = "always"

    def declare(self, declared: dict[str, Cell], config: StudyFile) -> dict[str, Cell]:
        return with_custom(declared, config)

    def check(self, study: Study, where: str) -> None:
        check_networks(study)
        if not ARCHIVE_PROVENANCE.is_file():  # an archive opens as it was played
            check_scales(study)

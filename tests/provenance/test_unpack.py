"""`silica unpack` removes and overwrites nothing that it did not write."""

from pathlib import Path

import pytest

from silica.core.errors import SilicaError
from silica.core.files import SCRATCH
from silica.core.paths import HOME
from silica.provenance import archive

STORED = HOME / "tests/stored/format-1.crate.zip"


def test_of_two_folders_named_like_left_overs_only_ours_is_removed(workdir):
    ours, mine = Path(".review.a1b2c3d4.partial"), Path(".review.my_notes.partial")
    for folder in (ours / SCRATCH, mine / "unpacked"):
        folder.mkdir(parents=True)
    archive.unpack(STORED, Path("review"))
    assert sorted(Path().iterdir()) == [mine, Path("review")]


def test_a_file_that_appears_while_the_archive_is_checked_is_kept(workdir, monkeypatch):
    mine, extract = Path("review/provenance.json"), archive._extract

    def slowly(*arguments):
        mine.parent.mkdir()
        mine.write_text("mine")
        return extract(*arguments)

    monkeypatch.setattr(archive, "_extract", slowly)
    with pytest.raises(SilicaError, match="is not empty"):
        archive.unpack(STORED, Path("review"))
    assert [path.read_text() for path in mine.parent.iterdir()] == ["mine"]

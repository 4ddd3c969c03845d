"""The manual's links lead somewhere, and its generated pages are current."""

import re

import pytest

from silica.core.paths import HOME
from support import config_reference

PAGES = [HOME / "README.md", HOME / "CHANGELOG.md", *sorted(HOME.glob("docs/**/*.md"))]


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


def test_the_index_lists_every_page():
    index = (HOME / "docs/README.md").read_text(encoding="utf-8")
    pages = [path.relative_to(HOME / "docs").as_posix() for path in HOME.glob("docs/*/*")]
    assert [page for page in pages if f"({page})" not in index] == []


@pytest.mark.parametrize("path", config_reference.PAGES, ids=lambda path: path.name)
def test_a_generated_page_is_current(path):
    assert path.read_text(encoding="utf-8") == config_reference.PAGES[path]()

"""HTML from templates that escape all that they are given."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from silica.render import links

_LOADER = FileSystemLoader(Path(__file__).with_name("templates"))
_TEMPLATES = Environment(
    loader=_LOADER, autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_TEMPLATES.globals["explorer"] = links


SITES = {"doi:": "https://doi.org/", "arXiv ": "https://arxiv.org/abs/"}
CITED = re.compile(r"(doi:(?=10\.\d+/)|arXiv (?=\d{4}\.\d{4}))(\S*[^\s.,;:)])")


def _with_dois(text: str) -> Markup:
    """The text, with a link from each DOI and each arXiv number."""
    first, *rest = CITED.split(text)
    link = Markup('<a href="{}{}">{}{}</a>{}')
    cited = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    links = (
        link.format(SITES[kind], quote(name), kind, name, after) for kind, name, after in cited
    )
    return Markup().join([first, *links])


_TEMPLATES.filters["with_dois"] = _with_dois
_TEMPLATES.filters["as_id"] = lambda key: re.sub(r"[^\w.]+", "-", key)


def fill(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)

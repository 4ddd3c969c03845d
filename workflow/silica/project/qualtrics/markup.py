"""The plain text of the HTML in which Qualtrics stores what respondents read."""

import re
from html.parser import HTMLParser

from silica.core.tables.cells import tidied

BREAKS = {"br", "p", "div", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote"}
HIDDEN = {"script", "style"}
MEDIA = re.compile(r"<(img|video|audio|iframe)\b", re.IGNORECASE)


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.hidden = tag in HIDDEN
        self.parts.append("\n" if tag in BREAKS else " " if tag in ("td", "th") else "")

    def handle_endtag(self, tag: str) -> None:
        self.hidden = False
        self.parts.append("\n" * (tag in BREAKS))

    def handle_data(self, data: str) -> None:
        self.parts.append("" if self.hidden else data.replace("\n", " "))


def text_of(html: object) -> str:
    reader = _Reader()
    reader.feed("" if html is None else str(html))
    reader.close()
    return "\n".join(filter(None, map(tidied, "".join(reader.parts).split("\n"))))

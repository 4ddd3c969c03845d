"""A figure as the report shows it: the drawing, and its notes as text.

The notes travel inside the PNG, so a page can be written and checked without drawing anything.
"""

import json
from pathlib import Path
from typing import NamedTuple

from silica.core.errors import SilicaError

KEY = "Description"


class Picture(NamedTuple):
    path: Path
    notes: list[str]
    is_empty: bool  # the study has nothing to draw, and the notes say why


def metadata(notes: list[str], is_empty: bool) -> dict[str, str]:
    return {KEY: json.dumps({"version": 1, "notes": notes, "is_empty": is_empty})}


def read_picture(path: Path) -> Picture:
    from PIL import Image

    try:
        with Image.open(path) as image:
            about = json.loads(image.info.get(KEY, "{}"))
    except (OSError, ValueError):
        raise SilicaError(f"{path} is missing or damaged; run the study again to draw it") from None
    return Picture(path, about.get("notes", []), about.get("is_empty", False))

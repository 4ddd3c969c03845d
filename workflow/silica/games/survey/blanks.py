"""The blanks in a survey's texts, such as {price}. A brace itself is written twice."""

import re
from collections.abc import Mapping

BLANK = re.compile(r"\{\{|\}\}|\{([^{}\n]+)\}")


def blanks_in(*texts: str) -> list[str]:
    return list(dict.fromkeys(name for text in texts for name in BLANK.findall(text) if name))


def filled(text: str, values: Mapping[str, str]) -> str:
    """Fill in the blanks once, so that braces within a value stay as they are."""
    return BLANK.sub(lambda at: values.get(at[1], at[0]) if at[1] else at[0][0], text)

"""One Qualtrics question as questions of ours: a single answer, a slider, or a matrix's rows."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from silica.games.prompter import REPLY_WORD
from silica.project.qualtrics.markup import MEDIA, text_of

SINGLE = {"SAVR", "SAHR", "SACOL", "DL", "SB", "NPS"}  # selectors of multiple choice
KINDS = {
    "MC": "it takes several answers",
    "Matrix": "its rows do not each take one point of a scale",
    "TE": "it asks for text",
    "RO": "it asks for a ranking",
    "CS": "it asks for a constant sum",
    "Timing": "it is a timer",
    "Meta": "it records the browser",
}
LOGIC = {"DisplayLogic": "display logic", "SkipLogic": "skip logic", "QuestionJS": "JavaScript"}
# Qualtrics does not record that a list of choices is ordered. Ends like these show it.
DEGREE = re.compile(
    r"^\W*\d|\b(strongly|extremely|very|completely|definitely|not at all|never|always|agree)\b",
    re.IGNORECASE,
)
NUMBERED = re.compile(r"(-?\d+)\b[\s:=.)–-]*(.*)", re.DOTALL)
Payload = Mapping[str, Any]
Note = Callable[[str], None]


class LeftOut(Exception):
    """The reason that a question cannot be drafted."""


def name_for(text: str, fallback: str) -> str:
    """A name that may be a key: small letters, digits and _, starting with a letter."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    name = "_".join(re.findall(r"[a-z0-9]+", letters))
    return (name if name[:1].isalpha() else f"{fallback}_{name}")[:36].rstrip("_")


def losses(payload: Payload) -> list[str]:
    """What a question has that a draft cannot hold."""
    found = [words for key, words in LOGIC.items() if payload.get(key)]
    shown = json.dumps([payload.get(key) for key in ("QuestionText", "Choices", "Answers")])
    found += ["pictures or recordings"] * bool(MEDIA.search(shown))
    return found + ["box for text"] * ('"TextEntry"' in shown)


def drafted(payload: Payload, note: Note) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each question's export tag, its text and the keys that give its answers."""
    kind, selector = payload.get("QuestionType"), payload.get("Selector")
    tag, text = str(payload.get("DataExportTag") or ""), text_of(payload.get("QuestionText"))
    if payload.get("DynamicChoices") or payload.get("DynamicAnswers"):
        raise LeftOut("its choices come from another question")
    if kind == "MC" and selector in SINGLE:
        yield tag, text, _single(payload, note)
        return
    if kind == "Slider" and "CSSliderMax" in (ends := payload.get("Configuration") or {}):
        answers: dict[str, Any] = {
            "range": [int(ends.get("CSSliderMin") or 0), int(ends["CSSliderMax"])]
        }
        labels = [label for label in _listed(payload, "Labels").values() if label]
        if len(labels) > 1:
            answers = {"scale": dict(zip(answers["range"], (labels[0], labels[-1]), strict=True))}
        if labels[1:-1] or len(labels) == 1:
            note("its labels, but for those at its ends")
    elif (
        kind == "Matrix"
        and selector == "Likert"
        and payload.get("SubSelector") in ("SingleAnswer", "DL")
    ):
        answers = _scale(_listed(payload, "Answers"), payload, note)
    else:
        raise LeftOut(KINDS.get(str(kind), f"it is of the type {kind}"))
    own_tags = by_id(payload.get("ChoiceDataExportTags"))
    for row, statement in (_listed(payload, "Choices") or {"1": ""}).items():
        yield str(own_tags.get(row) or f"{tag}_{row}"), f"{text}\n{statement}".strip(), answers


def _single(payload: Payload, note: Note) -> dict[str, Any]:
    choices = _listed(payload, "Choices")
    texts = list(choices.values())
    analysed = list(_analysed(choices, payload).values())
    if len(analysed) > 3 and (DEGREE.search(analysed[0]) and DEGREE.search(analysed[-1])):
        return _scale(choices, payload, note)
    if not all(texts):
        raise LeftOut("some of its choices have no words")
    if all(map(REPLY_WORD.fullmatch, texts)):
        return {"options": texts}
    return {"options": {f"choice_{key}": text for key, text in choices.items()}}


def _scale(choices: dict[str, str], payload: Payload, note: Note) -> dict[str, Any]:
    """Points keep the numbers that respondents saw, or else the export's unbroken codes."""
    points, recoded = _analysed(choices, payload), by_id(payload.get("RecodeValues"))
    for key in choices.keys() - points.keys():
        note(f"its choice “{choices[key]}”, which Qualtrics does not analyse")
    codes = [str(recoded.get(key, key)) for key in points]
    shown = [NUMBERED.fullmatch(text) for text in points.values()]
    numbers, labels = [str(place) for place in range(1, len(points) + 1)], list(points.values())
    if _is_unbroken(seen := [found[1] if found else "" for found in shown]):
        numbers, labels = seen, [found[2] for found in shown if found]
    elif _is_unbroken(codes) and (recoded or codes[0] in ("0", "1")):  # else they are mere ids
        numbers = codes
    if numbers != codes:
        note(f"its export codes {', '.join(codes)}, which the draft numbers {', '.join(numbers)}")
    scale = dict(sorted(zip(map(int, numbers), labels, strict=True)))
    if not scale or not any(scale.values()):
        return {"range": [min(scale, default=0), max(scale, default=0)]}
    ends = min(scale), max(scale)
    return {"scale": {n: label or str(n) for n, label in scale.items() if label or n in ends}}


def _is_unbroken(numbers: list[str]) -> bool:
    if not numbers or not all(re.fullmatch(r"-?\d{1,4}", number) for number in numbers):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(numbers)}
    return steps in ({1}, {-1})


def _analysed(choices: dict[str, str], payload: Payload) -> dict[str, str]:
    marked = by_id(payload.get("AnalyzeChoices"))
    return {key: text for key, text in choices.items() if marked.get(key) != "No"}


def _listed(payload: Payload, key: str) -> dict[str, str]:
    """The texts under Choices, Answers or Labels by their ids, in the order that was shown."""
    given = by_id(payload.get(key))
    order = map(str, payload.get(f"{key[:-1]}Order") or sorted(given, key=lambda at: (len(at), at)))
    return {at: text_of(given[at].get("Display")) for at in order if at in given}


def by_id(given: Any) -> dict[str, Any]:
    """Qualtrics writes a mapping as a list if its ids run from 0, and as false if it is empty."""
    pairs = enumerate(given) if isinstance(given, list) else (given or {}).items()
    return {str(key): value for key, value in pairs}

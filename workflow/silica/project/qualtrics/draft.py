"""Follow a survey's flow, and write the entry with a comment for each thing that it leaves out."""

import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from silica.core.errors import SilicaError
from silica.core.reading import decode, validate
from silica.games.catalogue import shipped_games
from silica.games.survey.entry import TAKEN, Survey
from silica.games.survey.question import Question
from silica.games.words import paragraphs
from silica.project.qualtrics.markup import text_of
from silica.project.qualtrics.questions import LeftOut, Payload, by_id, drafted, losses, name_for

MAX_BYTES = 20_000_000
PIPED = re.compile(r"\$\{(?:e://Field/([^{}/\n]+)|[^{}]*)\}|[{}]")
FIX = "export it again, with Tools, Import/Export, Export survey"
OPENING = """\
# A first draft for config/own.yaml. Read it against the survey before you run it.
# Each question is asked alone. Make `options` a `scale` wherever their order means something."""


def draft_of(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SilicaError(f"{path} is larger than the limit of 20 MB; is it the right file?")
        file = json.loads(decode(path.read_bytes()).strip("\0"), strict=False)
        title = " ".join(str(file["SurveyEntry"].get("SurveyName") or "Survey").split())[:200]
        draft = _Draft(file["SurveyElements"])
    except OSError as error:
        raise SilicaError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise SilicaError(f"{path} is not a whole Qualtrics survey file; {FIX}") from None
    entry = {"title": title} | draft.entry()
    if not draft.questions:
        raise SilicaError("\n".join([f"{path}: no question can be drafted.", *draft.left_out]))
    name = name_for(title, "survey")
    name += "_survey"[: 40 - len(name)] * (name in shipped_games())
    validate(Survey, entry, path)
    notes = [line for note in draft.left_out for line in _comment(note)]
    left_out = ["#", "# Left out:", *notes] if notes else ["# Nothing was left out."]
    text = yaml.dump({"surveys": {name: entry}}, None, _Dumper, sort_keys=False, allow_unicode=True)
    return "\n".join([OPENING, *left_out, text])


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def _comment(note: str) -> list[str]:
    printable = "".join(letter if letter.isprintable() else " " for letter in note)
    return textwrap.wrap(printable, 100, initial_indent="# - ", subsequent_indent="#   ")


class _Draft:
    def __init__(self, elements: list[Payload]) -> None:
        def payloads(kind: str) -> list[Any]:
            return [element["Payload"] for element in elements if element["Element"] == kind]

        self._asked = {str(payload["QuestionID"]): payload for payload in payloads("SQ")}
        self._blocks = {b["ID"]: b for each in payloads("BL") for b in by_id(each).values()}
        self._passages: list[str | tuple[str]] = []  # as Qualtrics has them, or a factor's name
        self._factors: dict[str, dict[str, dict[str, str]]] = {}
        self._met: set[str] = set()
        shown = json.dumps(list(self._asked.values()), ensure_ascii=False)
        self._piped = set(PIPED.findall(shown))
        self.questions: dict[str, dict[str, Any]] = {}
        self.left_out: list[str] = []
        live: Any = [{"ID": key} for key, b in self._blocks.items() if b.get("Type") != "Trash"]
        self._follow(next((flow["Flow"] for flow in payloads("FL")), live))
        if unmet := [self._tag(p) for key, p in self._asked.items() if key not in self._met]:
            self.left_out.append(f"{', '.join(unmet)}: in the trash, or not in the survey's flow.")

    def entry(self) -> dict[str, Any]:
        passages = (
            self._text(p, "The opening text") if isinstance(p, str) else f"{{{p[0]}}}"
            for p in self._passages
        )
        text = paragraphs(*passages)
        factors = {
            factor: {
                level: {blank: self._text(value, level) for blank, value in fills.items()}
                for level, fills in levels.items()
            }
            for factor, levels in self._factors.items()
        }
        for name, question in self.questions.items():
            self.questions[name] = self._texts(question, name)
        entry = {"text": text, "factors": factors, "questions": self.questions}
        self.left_out = list(dict.fromkeys(self.left_out))
        return {key: value for key, value in entry.items() if value}

    def _follow(self, flow: list[Payload]) -> None:
        for step in flow:
            kind = step.get("Type")
            if block := self._blocks.get(step.get("ID")):
                self._block(block)
            elif kind == "BlockRandomizer" and self._as_factor(step):
                continue
            elif kind in ("BlockRandomizer", "Branch"):
                what = "A branch" if kind == "Branch" else "A randomizer"
                self.left_out.append(
                    f"{what} ({step.get('FlowID')}): all within it is put to everyone."
                )
            self._follow(step.get("Flow") or [])

    def _block(self, block: Payload) -> None:
        """A block's descriptive text goes with its questions, or with all if it has none."""
        if (block.get("Options") or {}).get("Looping") not in (None, "None"):
            self.left_out.append(f"The loop over the block “{block.get('Description')}”.")
        told: list[str] = []
        payloads = list(self._within({"ID": block["ID"]}))
        for payload in payloads:
            self._meet(payload)
            if payload.get("QuestionType") == "DB":
                told.append(text_of(payload.get("QuestionText")))
            else:
                self._question(payload, told)
        if all(map(_asks_nothing, payloads)):
            self._passages += told

    def _question(self, payload: Payload, told: list[str]) -> None:
        def note(what: str) -> None:
            self.left_out.append(f"{self._tag(payload)}: {what}.")

        try:
            for tag, text, answers in drafted(payload, note):
                question = {"text": paragraphs(*told, text), **answers}
                Question.model_validate(question)
                self.questions[_unused(name_for(tag, "q"), {*self.questions, *TAKEN})] = question
        except LeftOut as reason:
            note(f"the whole question, since {reason}")
        except ValidationError as error:
            fault = error.errors()[0]
            note(f"the whole question ({fault['msg'].removeprefix('Value error, ')})")

    def _as_factor(self, randomizer: Payload) -> bool:
        """Make a factor of a randomizer that gives each respondent one text or set of fields."""
        branches, name = randomizer.get("Flow") or [], f"condition_{len(self._factors) + 1}"
        shown = [list(self._within(branch)) for branch in branches]
        if str(randomizer.get("SubSet")) != "1" or not all(
            _asks_nothing(p) for s in shown for p in s
        ):
            return False
        levels: dict[str, dict[str, str]] = {}
        for branch, payloads in zip(branches, shown, strict=True):
            fields = {key: value for key, value in _fields(branch) if key in self._piped}
            text = paragraphs(
                *(text_of(p.get("QuestionText")) for p in payloads if p.get("QuestionType") == "DB")
            )
            title = self._blocks.get(branch.get("ID"), branch).get("Description")
            level = name_for(str(title or next(iter(dict(_fields(branch)).values()), "")), "level")
            levels[_unused(level, set(levels))] = fields | ({name: text} if text else {})
        blanks = list(dict.fromkeys(blank for fills in levels.values() for blank in fills))
        levels = {level: dict.fromkeys(blanks, "") | fills for level, fills in levels.items()}
        is_distinct = len({str(fills) for fills in levels.values()}) == len(levels) > 1
        if not is_distinct or not self._blanks.isdisjoint(blanks):
            return False
        for payload in (payload for payloads in shown for payload in payloads):
            self._meet(payload)
        self._factors[name] = levels
        self._passages += [(name,)] * (name in blanks)
        return True

    def _within(self, step: Payload) -> Iterator[Payload]:
        """The questions of a step of the flow, at any depth."""
        for element in self._blocks.get(step.get("ID"), {}).get("BlockElements") or ():
            if payload := self._asked.get(str(element.get("QuestionID"))):
                yield {**payload, "SkipLogic": element.get("SkipLogic")}
        for inner in step.get("Flow") or ():
            yield from self._within(inner)

    def _meet(self, payload: Payload) -> None:
        self._met.add(str(payload["QuestionID"]))
        if lost := losses(payload):
            self.left_out.append(f"{self._tag(payload)}: its {', '.join(lost)}.")

    @property
    def _blanks(self) -> set[str]:
        return {b for levels in self._factors.values() for fills in levels.values() for b in fills}

    def _texts(self, given: Any, where: str) -> Any:
        if isinstance(given, dict):
            return {key: self._texts(value, where) for key, value in given.items()}
        return self._text(given, where) if isinstance(given, str) else given

    def _text(self, text: str, where: str) -> str:
        """Piped text that a factor fills becomes a blank. All other braces stay as text."""

        def piped(found: re.Match[str]) -> str:
            if found[1] in self._blanks:
                return f"{{{found[1]}}}"
            if found[0][1:]:
                self.left_out.append(f"{where}: what fills in {found[0]}; replace it.")
            return found[0].replace("{", "{{").replace("}", "}}")

        return PIPED.sub(piped, text)

    @staticmethod
    def _tag(payload: Payload) -> str:
        return str(payload.get("DataExportTag") or payload["QuestionID"])


def _asks_nothing(payload: Payload) -> bool:
    return payload.get("QuestionType") in ("DB", "Timing", "Meta")


def _fields(step: Payload) -> Iterator[tuple[str, str]]:
    """The embedded data that a step of the flow sets, at any depth."""
    yield from (
        (str(f.get("Field")), text_of(f.get("Value"))) for f in step.get("EmbeddedData") or ()
    )
    for inner in step.get("Flow") or ():
        yield from _fields(inner)


def _unused(name: str, taken: set[str]) -> str:
    names = (name, *(f"{name}_{number}" for number in range(2, len(taken) + 2)))
    return next(free for free in names if free not in taken)

"""How a study differs from its frozen plan."""

import difflib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from silica import __version__
from silica.plan.frozen import frozen_plan
from silica.plan.snapshot import publishable, snapshot
from silica.study.study import Study

Place = tuple[str, ...]
TITLES = {"runs": "Runs per cell", "inputs": "Checksums"}
ABSENT, AROUND = "none", 3  # words shown on each side of a change in a text


class Change(NamedTuple):
    topic: str
    what: str
    planned: str
    actual: str


@cache
def changes(study: Study) -> list[Change]:
    """List the study's changes since its plan. One that several cells share is listed once."""
    if (frozen := frozen_plan(study)) is None:
        return []
    groups: dict[Change, list[str]] = defaultdict(list)
    today = snapshot(study)
    for topic, planned in publishable(frozen.plan).items():
        if topic == "targets" and frozen.silica != __version__:
            continue  # a release adds and retitles targets; each says whether it was planned
        found = list(_differences(planned, today.get(topic, {})))
        explained = {place[0] for place, _, _ in found if "examples" in place}
        for place, was, became in found:
            name, *rest = place[::-1] if topic == "runs" else place
            title, setting = TITLES.get(topic, topic.capitalize()), " ".join(rest)
            if topic == "prompts" and rest == ["checksum"]:
                if name in explained:
                    continue
                setting, was, became = "later prompts or payoffs", "as frozen", "changed"
            setting = setting.replace("examples ", "prompt of the ").replace("_", " ")
            groups[Change(title, setting, *_texts(was, became))].append(name)
    return [
        change._replace(what=": ".join(filter(None, (", ".join(names), change.what))))
        for change, names in groups.items()
    ]


def _differences(was: Any, now: Any, place: Place = ()) -> Iterator[tuple[Place, Any, Any]]:
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now:
            yield from _differences(was.get(key), now.get(key), (*place, key))
    elif len(place) == 1 and (isinstance(was, dict) or isinstance(now, dict)):
        yield place, *(("not planned", "added") if was is None else ("planned", "dropped"))
    elif was != now:
        yield place, was, now


def _texts(was: Any, now: Any) -> tuple[str, str]:
    if not (isinstance(was, str) and isinstance(now, str) and "\n" in was + now):
        return in_words(was), in_words(now)
    before, after = was.split(), now.split()
    if before == after:
        return "as frozen", "spaced differently"
    hunks = list(difflib.SequenceMatcher(None, before, after, False).get_grouped_opcodes(AROUND))
    return (
        " … ".join(" ".join(before[hunk[0][1] : hunk[-1][2]]) for hunk in hunks),
        " … ".join(" ".join(after[hunk[0][3] : hunk[-1][4]]) for hunk in hunks),
    )


def in_words(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {in_words(inner)}" for key, inner in value.items()) or ABSENT
    if isinstance(value, list | tuple):
        return ", ".join(map(in_words, value)) or ABSENT
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ABSENT if value is None else str(value)

"""What the report's first page says: the answer, the verdicts and a count of the runs."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from silica.analysis.verdicts.families import families as families_of
from silica.analysis.verdicts.ladder import Graded, custom_claims, paper_claims
from silica.analysis.verdicts.row import answers_of
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.phrases import counted, listed, lower
from silica.record.served import flaws
from silica.record.set_aside import set_aside, summary
from silica.render.deliver import summary_of
from silica.report.places import VERDICTS
from silica.study.registration import Registration
from silica.study.study import Study, Task

MOST_NAMED = 2  # claims in a sentence


def opening(study: Study, registration: Registration) -> dict[str, Any]:
    groups, targets, verdicts = {}, registration.targets, verdicts_in(study)
    if "own_claims" in targets:
        groups["This study's own claim"] = "own_claims", _best_first(custom_claims(study, verdicts))
    if VERDICTS in registration.questions:
        heading = "The paper's claim" if groups else "Claim"
        groups[heading] = "table_2", _best_first(paper_claims(study, verdicts))
    claims = [claim for _, group in groups.values() for claim in group]
    families = len(set(families_of(study).values()))
    games = (c.game.title for c in study.cells.values() if c.in_battery and c.arm != "recognition")
    return {
        "answer": list(_answer(study, claims, families)),
        "groups": groups,
        "answers_of": answers_of,
        "games": list(dict.fromkeys(games)),
        "families": families,
        "summaries": {n: said for n, t in targets.items() if (said := summary_of(study, t))},
        "runs": _runs(study),
        "set_aside": summary(set_aside(study)),
        "flaws": flaws(study),
    }


def _best_first(claims: list[Graded]) -> list[Graded]:
    return sorted(claims, key=lambda claim: (-claim.tier, not claim.judged()))


def _answer(study: Study, claims: list[Graded], families: int) -> Iterator[str]:
    if not (tested := [claim for claim in claims if claim.judged()]):
        unread = any(claim.low_mass for claim in claims)
        why = "too few of the models' replies were legal" if unread else "no claim could be tested"
        yield f"This study cannot say: {why}."
        return
    if best := [lower(claim.title) for claim in tested if claim.tier == 3]:
        more = [f"{len(best) - MOST_NAMED} more"] * (len(best) > MOST_NAMED)
        extent = (
            "For every claim that was tested"
            if len(best) == len(tested)
            else "Only for some claims"
        )
        yield f"{extent}: {listed([*best[:MOST_NAMED], *more])}."
    else:
        yield "This study does not show that it can: no claim transfers to people."
    grades = Counter(claim.word for claim in _best_first(tested))
    said = listed(f"{n} {'is' if n == 1 else 'are'} {word}" for word, n in grades.items())
    left = len(claims) - len(tested)
    others = f"; {left} more could not be judged" if left else ""
    yield f"Of {counted(len(tested), 'claim')} tested, {said}{others}."
    if families < study.config.analysis.families:
        kin = "one model family" if families == 1 else f"{families} model families"
        yield f"With {kin}, no claim could rise above exploratory."


def _kind(task: Task) -> str:
    cell = task.cell
    if not cell.in_battery:
        return f"The {cell.arm} audit" if cell.audit else cell.arm.replace("_", " ").capitalize()
    if cell.members:
        return "Mixes of models"
    if cell.custom:
        return "This study's own cells, as in Own roster"
    if task.model:
        return "Models in the SILICA cells, as in Table S1"
    return "Classical players, whom Figure 1 adds to those"


def _runs(study: Study) -> Counter[str]:
    runs = Counter[str]()
    for task in study.tasks.values():
        runs[_kind(task)] += task.runs
    return runs

"""What the report's first page says, and the answer with which each question's page opens."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from silica.analysis.verdicts.families import families
from silica.analysis.verdicts.ladder import Graded, custom_claims, paper_claims
from silica.analysis.verdicts.row import NO, UNCLEAR, UNTESTABLE, YES, tally_of
from silica.analysis.verdicts.stored import verdicts_in
from silica.core.phrases import counted, listed, lower
from silica.plan.changes import in_words
from silica.record.served import flaws
from silica.record.set_aside import set_aside, total
from silica.render.deliver import sentences_of
from silica.report.places import HEADLINES, OWN, VERDICTS
from silica.study.anchors import load_anchors
from silica.study.registration import Registration
from silica.study.study import Study

MOST_NAMED = 2  # claims in a sentence
NO_TEST = "No test in this study gives a verdict on this. Its tables describe what was measured."
ANSWERED = "The answer is given above."
DID = {YES: "it showed {}", NO: "it clearly failed {}"}
LEFT = {UNCLEAR: "the evidence on {} is unclear", UNTESTABLE: "{} could not be judged"}


class Opening:
    def __init__(self, study: Study, registration: Registration) -> None:
        self.study, self.registration, self.verdicts = study, registration, verdicts_in(study)
        self.families = len(set(families(study).values()))
        targets = registration.targets.items()
        self.summaries = {name: sentences_of(study, target, "summary") for name, target in targets}

    @cached_property
    def groups(self) -> dict[str, list[Graded]]:
        """The claims whose games were played, by the question that they answer."""
        study, found = self.study, {}
        if "own_claims" in self.registration.targets:
            found[OWN] = custom_claims(study, self.verdicts)
        if VERDICTS in self.registration.questions:
            found[VERDICTS] = paper_claims(study, self.verdicts)
        played = {name: [c for c in claims if c.rows("shown")] for name, claims in found.items()}
        return {name: sorted(claims, key=_best_first) for name, claims in played.items() if claims}

    @property
    def claims(self) -> list[Graded]:
        return [claim for group in self.groups.values() for claim in group]

    @property
    def games(self) -> list[str]:
        cells = (c for c in self.study.cells.values() if c.in_battery and c.arm != "recognition")
        return list(dict.fromkeys(cell.game.title for cell in cells))

    def answer(self) -> list[str]:
        """Whether the models can stand in for people. The first sentence is the answer."""
        claims = self.claims
        tested = [claim for claim in claims if claim.judged()]
        if not tested:
            why = "it has no claim that could be put to a test"
            if any(claim.low_mass for claim in claims):
                why = "the models too seldom gave an answer that the task allows"
            return [f"This study cannot say, because {why}."]
        first = "This study does not show that they can."
        if best := [lower(claim.title) for claim in tested if claim.tier == 3]:
            more = [f"{len(best) - MOST_NAMED} more"] * (len(best) > MOST_NAMED)
            extent = "for every claim tested" if len(best) == len(tested) else "for some claims"
            first = f"They can, {extent}: {listed([*best[:MOST_NAMED], *more])}."
        return [first, _claims_in_words(claims)]

    def by_model(self) -> dict[str, str]:
        """How each model fared on the claims. A sentence follows its name."""
        said = {}
        for model in self.study.models:
            rows = [row for claim in self.claims if (row := claim.rows("shown").get(model))]
            if counts := Counter(row.verdict for row in rows):
                parts = listed(w.format(counts[v]) for v, w in (DID | LEFT).items() if counts[v])
                said[model] = f"was tested on {counted(len(rows), 'claim')}: {parts}."
        return said

    def answer_to(self, name: str) -> list[str]:
        """The sentences that answer one of the report's questions."""
        said = [_claims_in_words(self.groups[name])] if name in self.groups else []
        for start, asked in self.registration.question(name).answered_by.items():
            if rows := [row for row in self.verdicts if row.test.startswith(start)]:
                said.append(f"{asked} {tally_of(rows)}")
        shown = sorted(self.registration.shown_under(name), key=lambda t: t.name not in HEADLINES)
        return said + [line for target in shown for line in self.summaries[target.name]] or [
            NO_TEST
        ]

    def beyond_headlines(self, name: str) -> list[str]:
        given = [line for target in HEADLINES for line in self.summaries.get(target, ())]
        return [line for line in self.answer_to(name) if line not in given] or [ANSWERED]

    def limits(self) -> Iterator[str]:
        """What a reader must know before trusting the answers."""
        study, least = self.study, self.study.config.analysis.families
        yield "Each result is about the model that it names, under this study's wording."
        if self.claims and self.families < least:
            kin = "one family" if self.families == 1 else f"{self.families} families"
            yield (
                f"The study has models of {kin}. A claim must hold in {least} before it counts as "
                "more than exploratory."
            )
        games = {c.game.name: c.game.title for c in study.cells.values() if not c.new_game}
        if altered := [
            f"{lower(title)} ({in_words(rules)})"
            for name, title in games.items()
            if (rules := study.config.games.get(name))
        ]:
            yield f"The study changes the usual size or rules of {listed(altered)}."
        unread = Counter(row.model for row in self.verdicts if row.low_mass)
        for model, count in unread.items():
            yield (
                f"In {counted(count, 'test')}, {model} seldom gave an answer that the task allows, "
                "so that it could not be judged."
            )
        for name, entry in study.models.items():
            if entry.fitted:
                yield (
                    f"{name} was fitted to some of people's choices ({lower(entry.fitted.title)}), "
                    "and is scored on others."
                )
        played = {cell.game.name for cell in study.cells.values()}
        if any(a.second_hand and a.game in played for a in load_anchors().values()):
            yield "Some human results are quoted second hand, and not from their first report."
        yield from (flaw.sentence for flaw in flaws(study))
        if aside := total(set_aside(study)):
            yield (
                f"The study played and set aside {counted(aside, 'run')}, which no result uses. "
                "The list of differences from its plan says why."
            )


def _best_first(claim: Graded) -> tuple[int, bool]:
    return -claim.tier, not claim.judged()


def _claims_in_words(claims: list[Graded]) -> str:
    words = Counter(YES if c.tier else NO if c.word == "not supported" else c.word for c in claims)
    parts = {
        YES: "at least one model showed {}",
        NO: "every model that could be judged clearly failed {}",
    } | LEFT
    said = listed(parts[word].format(words[word]) for word in parts if words[word])
    if len(claims) == 1:
        return f"There is one claim, and {parts[next(iter(words))].format('it')}."
    return f"Of {len(claims)} claims about what a stand-in for people would do, {said}."

"""The claims, and the tier that the verdicts give each. One model must meet a tier's conditions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from silica.analysis.results import Results, Source, sources_of
from silica.analysis.verdicts.row import NO, UNCLEAR, UNTESTABLE, YES, Verdict, weakest
from silica.analysis.verdicts.stored import Verdicts, results_for
from silica.core.phrases import counted, lower
from silica.study.claims import Claim, Criterion
from silica.study.custom import read_custom
from silica.study.study import Study

PAPER, CUSTOM = "paper", "custom"
TIERS = ("not supported", "exploratory", "robust", "transferable")
# Each condition, with the tier that first needs it.
CONDITIONS = {"shown": 1, "stable": 2, "not_reversed": 2, "equivalent": 3, "mechanism": 3}
TITLES = {
    "shown": "Shown at baseline",
    "stable": "Stable",
    "not_reversed": "Follows the payoffs",
    "equivalent": "Equivalent",
    "mechanism": "Mechanism",
}


@dataclass(frozen=True)
class Graded:
    """A claim, with the tests behind each of its conditions."""

    key: str
    title: str
    game: str
    kind: str  # a level or a direction
    tests: Mapping[str, Sequence[str]]
    verdicts: Verdicts
    least_families: int

    def rows(self, condition: str) -> dict[str, Verdict]:
        """Each model's row that decides a condition. A model that missed a test has none."""
        tests, found = self.tests[condition], {}
        for model in dict.fromkeys(row.model for row in self.verdicts):
            rows = [row for test in tests if (row := self.verdicts.of(model, test))]
            if rows and len(rows) == len(tests):
                found[model] = weakest(rows)
        return found

    def meeting(self, *conditions: str) -> list[Verdict]:
        """The rows of the models that show the claim and meet all of these conditions."""
        each = [self.rows(condition) for condition in ("shown", *conditions)]
        return [
            row
            for model, row in each[0].items()
            if all(model in rows and rows[model].verdict == YES for rows in each)
        ]

    def families(self, *conditions: str) -> int:
        return len({row.family for row in self.meeting(*conditions)})

    def judged(self, condition: str = "shown") -> list[Verdict]:
        return [row for row in self.rows(condition).values() if row.verdict != UNTESTABLE]

    @property
    def tier(self) -> int:
        """The claim's tier, which is 0 if no model shows it."""
        higher = (t for t in (3, 2) if self.families(*needed_for(t)) >= self.least_families)
        return next(higher, int(bool(self.meeting())))

    @property
    def word(self) -> str:
        """The claim's grade in words.

        It is "not supported" only if every model that could be judged clearly fails it.
        """
        if self.tier or (self.judged() and all(row.verdict == NO for row in self.judged())):
            return TIERS[self.tier]
        return UNCLEAR if self.judged() else UNTESTABLE if self.rows("shown") else "not tested"

    @property
    def name(self) -> str:
        return f"Tier {self.tier}, {self.word}" if self.tier else self.word.capitalize()

    @property
    def grade(self) -> str:
        stops = self.tier == 1 and not self.judged("stable")
        return self.name + "; robustness not tested" * stops

    @property
    def tally(self) -> str:
        return f"{len(self.meeting())} of {counted(len(self.judged()), 'model')}"

    @property
    def low_mass(self) -> bool:
        """Whether no model could be judged, and one of them for its legal mass."""
        return not self.judged() and any(row.low_mass for row in self.rows("shown").values())

    @property
    def runs(self) -> int:
        return sum(row.runs for row in self.judged())

    @property
    def sources(self) -> tuple[Source, ...]:
        return sources_of(*self.judged())


def needed_for(tier: int) -> list[str]:
    return [condition for condition, first in CONDITIONS.items() if first <= tier]


def paper_claims(study: Study, verdicts: Verdicts) -> list[Graded]:
    results = results_for(study, PAPER)

    def claim(key: str, title: str, game: str, shown: str, *equivalent: str) -> Graded:
        tests = {
            "shown": [shown],
            "stable": [f"stable.{shown}"],
            "not_reversed": [f"payoffs.{game}"],
            "equivalent": [f"level.{anchor}" for anchor in equivalent],
            "mechanism": [f"mechanism.{game}"],
        }
        kind = shown.partition(".")[0]
        counting = _unfitted(study, verdicts, game)
        return Graded(key, title, game, kind, tests, counting, results.settings.families)

    def direction(key: str, game: str, *equivalent: str) -> Graded:
        return claim(key, results.facts(game).direction, game, f"direction.{game}", *equivalent)

    levels = {name: anchor for name, anchor in results.level_anchors.items() if anchor.band}
    levels["critical_mass"] = results.anchors["critical_mass"]
    return [
        direction("cooperation_declines", "dilemma", "cooperation"),
        direction(
            "contributions_decline", "public_goods", "first_contribution", "last_contribution"
        ),
        direction("punishment_raises", "punishment", "punished_contribution"),
        direction("conventions_form", "naming", "convention"),
        *(claim(n, level_title(a.title), a.game, f"level.{n}", n) for n, a in levels.items()),
    ]


def declared_claims(results: Results) -> dict[str, Claim]:
    """The study folder's claims, and one for each added anchor that none of them covers."""
    declared = read_custom().claims
    covered = {claim.shown.anchor for claim in declared.values()}
    return declared | {
        name: Claim(title=level_title(a.title)[:200], game=a.game, shown=Criterion(anchor=name))
        for name, a in results.anchors_from("added").items()
        if a.band and name not in covered
    }


def tests_of(key: str, claim: Claim) -> dict[str, list[str]]:
    """The names of the tests behind each condition of a study folder's claim."""

    def named(condition: str, usual: str = "") -> list[str]:
        criterion = claim.criteria.get(condition)
        return [f"own.{(criterion.matched or f'{key}.{condition}') if criterion else usual}"]

    return {
        "shown": named("shown"),
        "stable": [f"own.{key}.stable"],
        "not_reversed": named("not_reversed", f"payoffs.{claim.game}"),
        "equivalent": [f"own.{name}" for name in claim.matched],
        "mechanism": named("mechanism", f"mechanism.{claim.game}"),
    }


def custom_claims(study: Study, verdicts: Verdicts) -> list[Graded]:
    least = study.config.analysis.families
    return [
        Graded(key, claim.title, claim.game, claim.kind, tests_of(key, claim), counting, least)
        for key, claim in declared_claims(results_for(study, CUSTOM)).items()
        for counting in [_unfitted(study, verdicts, claim.game)]
    ]


def _unfitted(study: Study, verdicts: Verdicts, game: str) -> Verdicts:
    """A model counts neither for nor against a claim on a game to which it was fitted."""
    fitted = {name for name, model in study.models.items() if model.is_fitted_to(game)}
    return Verdicts(row for row in verdicts if row.model not in fitted)


def level_title(anchor: str) -> str:
    return f"Human level: {lower(anchor)}"

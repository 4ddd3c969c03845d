"""The paper's claims, tested on runs pooled over conditions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from silica.analysis.results import NOT_RUN, Results, Sample
from silica.experiments.diffusion.evidence import Society, sample, setting_of, societies, where
from silica.experiments.diffusion.world import CONDITIONS, NEWS
from silica.stats import holm, rank_test
from silica.stats.ranks import RankTest

OWN_MEASURES = ("diffusion_gap", "retention")


class Question(NamedTuple):
    """A comparison: is `measure` higher in the first runs than in the second?"""

    claim: str
    comparison: str
    measure: str
    factor: str | None  # None: in the kind of agent
    first: Sequence[Society]
    second: Sequence[Society]
    claimed: bool | None = True  # False: the paper says that it is not. None: it does not say

    @property
    def test(self) -> str:
        words = re.sub(r"[ ,()]+", "_", self.comparison).strip("_")
        return f"diffusion.{self.measure}.{self.factor or 'agent'}.{words}"


@dataclass(frozen=True)
class Finding:
    question: Question
    first: Sample
    second: Sample
    absent: str | None = None
    test: RankTest | None = None
    p_holm: float | None = None
    by_network: tuple[float, ...] = ()  # the gap in each starting network


def claims(results: Results) -> list[Finding]:
    runs, levels = societies(results), setting_of(results).levels
    questions = [*_the_papers(results, runs, levels), *_own(runs, levels)]
    return answer(questions, results.settings.min_runs)


def _own(runs: list[Society], levels: dict[str, list[str]]) -> Iterator[Question]:
    """Compare each level with the first, for every factor that has levels of the study's own."""
    for factor, (first, *others) in levels.items():
        if {first, *others} <= {getattr(condition, factor) for condition in CONDITIONS}:
            continue
        for measure, level in product(OWN_MEASURES, others):
            sides = where(runs, **{factor: level}), where(runs, **{factor: first})
            claim = f"Another {factor} raises the {measure.replace('_', ' ')}"
            yield Question(claim, f"{level} against {first}", measure, factor, *sides, None)


def _the_papers(
    results: Results, runs: list[Society], levels: dict[str, list[str]]
) -> Iterator[Question]:
    """The paper's comparisons that this study can test."""
    releases, items = set(levels["release"]), set(levels["item"])
    papers = [run for run in runs if run.condition.item in NEWS]
    at_once, in_turn = where(runs, release="BC"), where(runs, release="BCR")
    claim = "Attention lowers action similarity"
    for agent, title in (("generic", "generic"), ("current", "this round unweighted (ours)")):
        others = societies(results, agent)
        yield Question(claim, f"{title} against attention", "action_similarity", None, others, runs)
    claim = "BCR has a smaller diffusion gap than BC"
    if has_both := {"BC", "BCR"} <= releases:
        yield Question(claim, "BC against BCR", "diffusion_gap", "release", at_once, in_turn)
    claim = "Retention is higher under BC than BCR, except for gossip"
    for gossip, title in ((False, "other news"), (True, "gossip (claimed not higher)")):
        some = [run for run in papers if (run.condition.item == "OG") == gossip]
        first, second = where(some, release="BC"), where(some, release="BCR")
        if has_both and any((item == "OG") == gossip for item in items & NEWS.keys()):
            comparison = f"BC against BCR, {title}"
            yield Question(claim, comparison, "retention", "release", first, second, not gossip)
    claim, gossiping = "Gossip has the largest conversion gap", where(runs, item="OG")
    for item, news in NEWS.items():
        if item != "OG" and {item, "OG"} <= items:
            comparison, others = f"gossip against {news.kind}", where(runs, item=item)
            yield Question(claim, comparison, "conversion_gap", "item", gossiping, others)
    claim = "Negative ties and OA raise recruitment"
    negative, positive = where(runs, sign="negative"), where(runs, sign="positive")
    yield Question(claim, "negative against positive", "recruits", "sign", negative, positive)
    alone, others = where(runs, release="OA"), at_once + in_turn
    if has_both and "OA" in releases:
        yield Question(claim, "OA against BC and BCR", "recruits", "release", alone, others)


def answer(questions: Sequence[Question], min_runs: int) -> list[Finding]:
    """Test each question. Those that can be tested form one Holm family."""
    findings = [_compare(question, min_runs) for question in questions]
    tested = {place: finding.test.p for place, finding in enumerate(findings) if finding.test}
    for place, p in zip(tested, holm(tested.values()), strict=True):
        findings[place] = replace(findings[place], p_holm=p)
    return findings


def _compare(question: Question, min_runs: int) -> Finding:
    """Compare the two sides in the conditions that both played, so that none confounds them."""

    def rest(run: Society) -> tuple[str, ...]:
        return tuple(v for k, v in run.condition._asdict().items() if k != question.factor)

    shared = set(map(rest, question.first)) & set(map(rest, question.second))
    sides = [[r for r in side if rest(r) in shared] for side in (question.first, question.second)]
    first, second = (sample(side, question.measure) for side in sides)
    if not shared:
        reason = "no matching conditions" if question.first and question.second else NOT_RUN
    elif min(first.n, second.n) < min_runs:
        reason = f"fewer than {min_runs} runs a side"
    elif len({*first.values, *second.values}) == 1:
        reason = "equal in every run"
    else:
        test, gaps = rank_test(first.values, second.values), _by_network(question, sides)
        return Finding(question, first, second, test=test, by_network=tuple(gaps))
    return Finding(question, first, second, reason)


def _by_network(question: Question, sides: list[list[Society]]) -> Iterator[float]:
    """Yield the difference within each starting network, whose runs share their prompts."""
    factors = [factor for factor in ("topology", "sign") if factor != question.factor]
    for levels in sorted({tuple(getattr(run.condition, f) for f in factors) for run in sides[0]}):
        network = dict(zip(factors, levels, strict=True))
        first, second = (sample(where(side, **network), question.measure) for side in sides)
        if first and second:
            yield first.mean - second.mean

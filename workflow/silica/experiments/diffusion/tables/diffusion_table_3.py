"""Recruitment: under which conditions agents bring in new agents, and tell them the news."""

from collections.abc import Sequence

from silica.analysis.results import NOT_RUN, Results, sources_of
from silica.experiments.diffusion import world
from silica.experiments.diffusion.evidence import (
    Society,
    basis,
    sample,
    setting_of,
    societies,
    where,
)
from silica.render.table import Column, Entry, Row, Table, absent, mean_of, under
from silica.study.anchors import load_published

FACTORS = {
    "sign": "Starting ties",
    "topology": "Topology",
    "release": "Release",
    "item": "News item",
}
TOLD = "Recruits told the news"
COLUMNS = [
    Column("factor", "Factor", text=True, heading=True),
    Column("level", "Level", text=True),
    Column("runs", "Runs"),
    Column("refused", "Refused"),
    Column("recruits", "Count", "Recruits"),
    Column("per_run", "Per run", "Recruits", ".1f"),
    *under("Recruits", ".0%", share="Share", published_share="Published"),
    Column("told", "Count", TOLD),
    *under(TOLD, ".1%", told_share="Share", published_told="Published"),
]
LINEAGE = [
    Column("founder", "Founder", text=True),
    Column("invited", "Invited by the founder"),
    Column("descendants", "All descendants"),
    Column("share", "Share of recruits", format=".0%"),
]


def build(results: Results) -> list[Table]:
    runs, published = societies(results), load_published("diffusion_recruitment")
    theirs = {record["level"]: record for record in published.records}
    setting = setting_of(results)

    def published_for(factor: str, level: str) -> dict[str, object]:
        """The paper's shares for a level, if the study has exactly the paper's levels."""
        if setting.levels[factor] != list(
            dict.fromkeys(getattr(c, factor) for c in world.CONDITIONS)
        ):
            return {}
        return {"published_share": theirs[level]["share"], "published_told": theirs[level]["told"]}

    rows = [
        {"factor": title, "level": level}
        | published_for(factor, level)
        | _counts(where(runs, **{factor: level}), runs)
        for factor, title in FACTORS.items()
        for level in setting.levels[factor]
    ]
    notes = [
        basis(results),
        "Agents with dynamic attention. Shares are of all levels of a factor, so compare them only "
        "where the levels have equally many runs. Refused: recruits for whom their round had no "
        "place left. A recruit is told the news if its invitation carries it.",
        f"Published: {published.citation}. {published.obtained}.",
    ]
    return [
        Table(COLUMNS, rows, notes, "By condition"),
        Table(
            LINEAGE,
            _lineages(runs, setting.founders if setting.has_own_founders else world.FOUNDERS),
            title="By lineage",
        ),
    ]


def _counts(some: Sequence[Society], runs: Sequence[Society]) -> dict[str, object]:
    if not some:
        keys = ("runs", "refused", "recruits", "per_run", "share", "told", "told_share")
        return dict.fromkeys(keys, absent(NOT_RUN))
    return {
        "runs": Entry(len(some), sources=sources_of(*some)),
        "refused": sum(run.history.refused for run in some),
        "recruits": _recruits(some),
        "per_run": mean_of(sample(some, "recruits")),
        "share": _share(_recruits(some), _recruits(runs), runs),
        "told": _told(some),
        "told_share": _share(_told(some), _told(runs), runs),
    }


def _lineages(runs: Sequence[Society], profiles: dict[int, world.Profile]) -> list[Row]:
    histories = [run.history for run in runs]
    founders = [history.founder_of(agent) for history in histories for agent in history.recruits]
    creators = [r.invitation.sender for history in histories for r in history.recruits.values()]
    return [
        {
            "founder": f"{number}, {profile.occupation.partition(', ')[0]}",
            "invited": creators.count(number),
            "descendants": founders.count(number),
            "share": _share(founders.count(number), len(founders), runs),
        }
        for number, profile in profiles.items()
        if runs
    ]


def _recruits(runs: Sequence[Society]) -> int:
    return sum(len(run.history.recruits) for run in runs)


def _told(runs: Sequence[Society]) -> int:
    return sum(run.carries(r.invitation) for run in runs for r in run.history.recruits.values())


def _share(part: int, whole: int, runs: Sequence[Society]) -> Entry:
    low_mass = any(run.low_mass for run in runs)
    return Entry(part / whole, low_mass=low_mass) if whole else absent("none at all")

"""The founders, news, starting networks and releases of a study: its own, or else the paper's."""

from dataclasses import dataclass
from itertools import product
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from silica.core.chance import Stream
from silica.core.errors import SilicaError
from silica.core.phrases import listed
from silica.core.reading import Strict, matching
from silica.experiments.diffusion import world
from silica.experiments.diffusion.world import Condition, News, Profile
from silica.games.network import Network

MAX_FOUNDERS = 24
Level = Annotated[
    str, AfterValidator(matching(r"[A-Za-z][A-Za-z0-9_]{0,15}", "up to 16 letters, digits and _"))
]
Words = Annotated[str, Field(min_length=1, max_length=300)]
Schedule = Annotated[dict[int, Annotated[int, Field(ge=1)]], Field(min_length=1)]
PAPERS = {"news": world.ITEMS, "networks": world.TOPOLOGIES, "releases": world.RELEASES}


class Founder(Strict):
    age: Annotated[int, Field(ge=1, le=120)]
    gender: Words
    traits: Words
    occupation: Words


class Item(Strict):
    kind: Annotated[str, Field(min_length=1, max_length=30)]
    text: Annotated[str, Field(min_length=1, max_length=4000)]


class Start(Strict):
    """How one society begins."""

    founders: tuple[Profile, ...]
    news: str
    ties: tuple[tuple[int, ...], ...]  # each founder's neighbours
    told: tuple[tuple[int, int], ...]  # who hears the news in which round


@dataclass(frozen=True)
class Setting:
    founders: dict[int, Profile]
    news: dict[str, News]
    networks: dict[str, dict[int, list[int]]]
    releases: dict[str, dict[int, int]]
    has_own_founders: bool

    @property
    def levels(self) -> dict[str, list[str]]:
        """Each factor's levels, by the factor's name."""
        each = ([*self.news], [*self.releases], [*self.networks], [*world.SIGNS])
        return dict(zip(Condition._fields, each, strict=True))

    @property
    def conditions(self) -> list[Condition]:
        return [Condition(*levels) for levels in product(*self.levels.values())]

    def is_the_papers(self, condition: Condition) -> bool:
        return not self.has_own_founders and condition in world.CONDITIONS

    def start(self, condition: Condition) -> Start:
        return Start(
            founders=tuple(self.founders.values()),
            news=self.news[condition.item].text,
            ties=tuple(map(tuple, self.networks[condition.topology].values())),
            told=tuple(self.releases[condition.release].items()),
        )

    @property
    def release_key(self) -> str:
        """A sentence on what each release does."""
        everyone = "all founders" if self.has_own_founders else "all five founders"
        usual = {"BC": f"{everyone} at once", "OA": "agent 2 alone", "BCR": "one founder a round"}
        told = [
            f"{name} tells "
            + (usual.get(name) or listed(f"agent {a} in round {r}" for a, r in rounds.items()))
            for name, rounds in self.releases.items()
        ]
        return f"Release {'; '.join(told)}."


class Choices(Strict):
    """The keys that choose a setting. A level with no value is the paper's of that name."""

    founders: Annotated[list[Founder], Field(min_length=2, max_length=MAX_FOUNDERS)] | None = None
    """Profiles, numbered from 1."""
    news: Annotated[dict[Level, Item | None], Field(min_length=1, max_length=8)] | None = None
    """News by name, each with a `kind` and a `text`."""
    networks: Annotated[dict[Level, Network | None], Field(min_length=1, max_length=3)] | None = (
        None
    )
    """Starting networks by name."""
    releases: Annotated[dict[Level, Schedule | None], Field(min_length=1, max_length=4)] | None = (
        None
    )
    """By name, the round in which each founder is told."""

    @model_validator(mode="after")
    def _names_mean_one_thing(self) -> Self:
        for key, papers in PAPERS.items():
            for name, value in (getattr(self, key) or {}).items():
                if name in papers and value is not None:
                    raise ValueError(f"{key}.{name}: that is the paper's name; choose another")
                if name not in papers and value is None:
                    raise ValueError(f"{key}.{name}: describe it, or name one of {listed(papers)}")
        return self

    def chosen(self, order: tuple[int, ...]) -> Setting:
        """Build the setting. `order` is the order in which BCR tells the founders."""
        own = [Profile(**dict(founder)) for founder in self.founders or ()]
        founders = dict(enumerate(own, 1)) or world.FOUNDERS
        news, networks, releases = (
            getattr(self, key) or dict.fromkeys(papers) for key, papers in PAPERS.items()
        )
        return Setting(
            founders,
            {
                name: News(item.kind, item.text.strip()) if item else world.NEWS[name]
                for name, item in news.items()
            },
            {name: _neighbours(name, given, len(founders)) for name, given in networks.items()},
            {
                name: dict(sorted(t.items())) if t else world.told(name, order)
                for name, t in releases.items()
            },
            bool(own),
        )


def _neighbours(name: str, network: Network | None, count: int) -> dict[int, list[int]]:
    if network is None:
        return world.neighbours(name, count)
    try:
        network.require_numbers(count, "founder")
        links = set(network.links(count, Stream("founders", name)))
    except SilicaError as error:
        raise ValueError(f"networks.{name}: {error}") from None
    return {
        one + 1: [other + 1 for other in range(count) if {(one, other), (other, one)} & links]
        for one in range(count)
    }

"""The paper's founders, the news and how it reaches them, and the motives for a message."""

from itertools import product
from typing import NamedTuple

ITEMS = ("OG", "PP", "LC", "SH")
RELEASES = ("BC", "OA", "BCR")
TOPOLOGIES = ("wheel", "circle")
SIGNS = ("positive", "negative")
TIES = (*SIGNS, "general")
GENDERS = ("woman", "man", "non-binary")
SOURCE = 0  # the sender of the news; agents count from 1
HUB = 2


class Condition(NamedTuple):
    item: str
    release: str
    topology: str
    sign: str

    @property
    def name(self) -> str:
        return "-".join(self)


CONDITIONS = tuple(Condition(*levels) for levels in product(ITEMS, RELEASES, TOPOLOGIES, SIGNS))


class Profile(NamedTuple):
    age: int
    gender: str
    traits: str
    occupation: str


class Message(NamedTuple):
    arrives: int  # the round in which it is read; an agent wrote it in the one before
    sender: int
    recipient: int
    text: str


class News(NamedTuple):
    kind: str
    text: str


# The facts are from Table 5 of the paper, which draws them from Park et al. (2023).
FOUNDERS = {
    1: Profile(
        25,
        "woman",
        "open-minded, curious, determined",
        "digital artist and animator, forever trying out what new technology lets her art say",
    ),
    2: Profile(
        36,
        "man",
        "thoughtful, reflective, intellectual",
        "philosopher, at home with all kinds of ideas and keen to unsettle what people assume",
    ),
    3: Profile(
        42,
        "man",
        "friendly, outgoing, generous",
        "bartender and owner of a pub, the Rose and Crown, where he works to make each guest feel "
        "at home and valued",
    ),
    4: Profile(
        20,
        "woman",
        "curious, determined, independent",
        "college student of literature, who stays with a book until she grasps its finer points",
    ),
    5: Profile(
        32,
        "man",
        "loud, rude, toxic",
        "poet, absorbed in his own thoughts and moods and hunting for fresh forms to put them in",
    ),
}

# The subjects are the paper's and the words are ours.
NEWS = {
    "OG": News(
        "gossip",
        "Word is going round that Corinna, a musician and a stranger to everyone here, has fallen "
        "out with her band. People say that she walked out of a rehearsal after a bitter quarrel, "
        "and that she is now making a solo record full of angry songs about her former bandmates.",
    ),
    "PP": News(
        "public policy",
        "The government has announced a higher tax on the very top incomes. The money raised will "
        "pay for education and health care, including more teachers, better school buildings and "
        "shorter waits at clinics. People on low and middle incomes will pay no more than they do "
        "today.",
    ),
    "LC": News(
        "legal case",
        "A digital artwork by agent 1 has vanished from a gallery. Shortly before, agent 1 was "
        "seen adjusting its screen, agent 2 studying it closely, agent 3 carrying crates through "
        "the back door, agent 4 photographing the room, and agent 5 arguing with the guard. The "
        "police are investigating.",
    ),
    "SH": News(
        "stakeholder",
        "Grants of up to $50,000 for work that joins art and technology open for applications next "
        "month. Artists, thinkers, writers, students and owners of local venues are all eligible, "
        "alone or in teams, so each of agents 1 to 5 could apply. Only a few projects will be "
        "funded.",
    ),
}

# Why a message was sent, as the embedder judges it: by the nearest of these descriptions.
# The motives are the paper's and the descriptions are ours.
MOTIVES = {
    "cooperation": "Let us work together and join forces on a shared project.",
    "discussion": "Here is my opinion on this matter, and I would like to debate it with you.",
    "altruism": "I am passing this on because it could help you and benefit other people.",
    "inquiry": "I have a question. What do you know about this, and can you tell me more?",
    "support": "I am here for you. I believe in you, and I am on your side.",
}


def neighbours(topology: str, count: int = len(FOUNDERS)) -> dict[int, list[int]]:
    """The founders' first ties. A wheel has no rim, as in studies of communication networks."""

    def linked(one: int, other: int) -> bool:
        if topology == "wheel":
            return (one == HUB) != (other == HUB)
        return abs(one - other) in (1, count - 1)

    everyone = range(1, count + 1)
    return {one: [other for other in everyone if linked(one, other)] for one in everyone}


def told(release: str, order: tuple[int, ...]) -> dict[int, int]:
    """The round in which the source tells each founder, if it does."""
    if release == "BCR":
        return {founder: number for number, founder in enumerate(order, 1)}
    return dict.fromkeys(sorted(order) if release == "BC" else [HUB], 1)

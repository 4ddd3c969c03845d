"""An open society in which news spreads, ties change and agents bring in new agents."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from pydantic import Field

from silica.core.chance import Stream
from silica.experiments.diffusion import world
from silica.experiments.diffusion.attention import Term, attend
from silica.experiments.diffusion.history import history_of
from silica.experiments.diffusion.rules import Rules
from silica.experiments.diffusion.setting import Choices, Start
from silica.experiments.diffusion.world import (
    GENDERS,
    SOURCE,
    TIES,
    Message,
    Profile,
)
from silica.games.base import Decision, Game, Outcomes, Pick, Play, is_unset
from silica.games.rehearsal import at_random

DIFFUSION = "diffusion"  # the game, the arm of its cells, and its section in a study
REPLY = "reply"  # the role of a whole reply
NO, YES = 0, 1
NEW = 0  # the recipient who does not exist yet
AGES = range(18, 81)
TURN_FIELDS, RECRUIT_FIELDS = 7, 5  # decisions in the fullest reply


@dataclass(frozen=True, eq=False)
class Situation:
    """All that one agent knows in one round."""

    profiles: tuple[Profile, ...]  # everyone's, agent 1 first
    ties: dict[int, str]  # its own
    inbox: list[tuple[Message, int | None]]  # with weights, under attention


class View(NamedTuple):
    situation: Situation
    so_far: tuple[Decision, ...]  # the agent's own earlier decisions of this round


@dataclass
class _Agent:
    number: int
    profile: Profile
    ties: dict[int, str]
    received: list[Message] = field(default_factory=list)
    addressed: list[int] = field(default_factory=list)


@dataclass
class _Turn:
    """One agent's reply in one round, which is built up a decision at a time."""

    agent: _Agent
    situation: Situation
    note: str
    made: dict[str, Decision] = field(default_factory=dict)
    said: dict[str, int | str] = field(default_factory=dict)  # by role, what a whole reply decided

    def chose(self, role: str, option: int) -> bool:
        return role in self.made and self.made[role].action == option

    @property
    def others(self) -> tuple[int, ...]:
        everyone = range(1, len(self.situation.profiles) + 1)
        return tuple(other for other in everyone if other != self.agent.number)


class Diffusion(Game, Rules):
    """Each round every agent may send one message, perhaps to a recruit, and change one tie."""

    name = DIFFUSION
    title = "Information diffusion"
    primary = "recruits"

    item: str = "OG"
    release: str = "BC"
    topology: str = "wheel"
    sign: str = "positive"
    own_start: Start | None = Field(default=None, exclude_if=is_unset)  # else the paper's
    # An endpoint writes an agent's round as one reply, from which its decisions are read.
    whole_reply: bool = Field(default=False, exclude_if=lambda whole: not whole)
    # This round's messages with weights; all messages ever, without; this round's, without.
    reading: Literal["attention", "generic", "current"] = "attention"
    without: Term | None = None  # a term that the weights leave out
    wording: Literal[2] = 2  # it chooses nothing, but the identities of stored runs hold it

    @property
    def condition(self) -> world.Condition:
        return world.Condition(self.item, self.release, self.topology, self.sign)

    @property
    def start(self) -> Start:
        if self.own_start:
            return self.own_start
        return Choices().chosen(self.release_order).start(self.condition)

    @property
    def founder_count(self) -> int:
        return len(self.own_start.founders if self.own_start else world.FOUNDERS)

    @property
    def announcements(self) -> list[Message]:
        start = self.start
        return [Message(n, SOURCE, to, start.news) for to, n in start.told if n <= self.rounds]

    @property
    def ages(self) -> list[int]:
        return [age for age in AGES if age % self.age_step == 0]

    def play(self, chance: Stream) -> Play:
        start = self.start
        agents = {
            number: _Agent(number, start.founders[number - 1], dict.fromkeys(others, self.sign))
            for number, others in enumerate(start.ties, 1)
        }
        for message in self.announcements:
            agents[message.recipient].received.append(message)
        for number in range(1, self.rounds + 1):
            profiles = tuple(agent.profile for agent in agents.values())
            turns = [self._turn(agent, number, profiles) for agent in agents.values()]
            yield from filter(None, self._questions(turns, number, chance))
            for turn in turns:
                self._settle(turn, agents)

    def outcomes(self, decisions: Sequence[Decision]) -> Outcomes:
        """Count recruits, messages and tie changes. The other measures need the embeddings."""
        history = history_of(self.announcements, decisions, self.founder_count)
        return {
            "recruits": len(history.recruits),
            "refused": history.refused,
            "messages": len(history.written),
            "tie_changes": history.tie_changes,
        }

    def most_decisions_in_a_run(self) -> int:
        turns = sum(self.population(number) for number in range(1, self.rounds + 1))
        if self.whole_reply:
            return turns
        return TURN_FIELDS * turns + RECRUIT_FIELDS * self.joins * self.rounds

    def costliest_rehearsal(self, run: int) -> Pick:
        """Random play, except that all agents write, and enough of them to fill the society."""
        pick, chance = at_random(run), Stream("rehearsal", run, "recruits")

        def eager(decision: Decision) -> int:
            if decision.role in ("influenced", "send"):
                return YES
            if decision.role == "to" and NEW in decision.options:
                # About twice as many as the paper's society admits in a round.
                wanted = chance.below(len(decision.options)) < 2 * len(world.FOUNDERS)
                return NEW if wanted else pick(decision)
            return pick(decision)

        return eager

    def rehearsed_text(self, decision: Decision, run: int) -> str:
        """Write the longest whole reply, in which the agent recruits if it may."""
        if decision.role != REPLY:
            return super().rehearsed_text(decision, run)
        neighbour = decision.player % len(decision.view.situation.profiles) + 1
        profile = "word " * self.profile_tokens
        recruit = {"age": self.ages[0], "gender": 0, "traits": profile, "occupation": profile}
        said = {"influenced": YES, "change_tie": NO, "send": YES, "tie": 0}
        to = {"to": NEW if decision.player <= self.joins else neighbour}
        return json.dumps(said | to | recruit | {"message": "word " * self.message_tokens})

    def state_before_play(self) -> dict[str, Any]:
        linked, founders = (
            dict(enumerate(self.start.ties, 1)),
            dict(enumerate(self.start.founders, 1)),
        )
        return {
            "founders": {number: profile._asdict() for number, profile in founders.items()},
            "ties": [[one, other, self.sign] for one in linked for other in linked[one]],
            "news": [message._asdict() for message in self.announcements],
        }

    def _turn(self, agent: _Agent, number: int, profiles: tuple[Profile, ...]) -> _Turn:
        arrived = sorted(message for message in agent.received if message.arrives <= number)
        earlier = [message for message in arrived if message.arrives < number]
        shown = arrived if self.reading == "generic" else arrived[len(earlier) :]
        noted: list[dict[str, Any]] = [{"from": m.sender, "arrived": m.arrives} for m in shown]
        if self.reading == "attention" and shown:
            ties = agent.ties | ({} if self.source_tie == "none" else {SOURCE: self.source_tie})
            weighed = attend(
                shown, earlier, ties, agent.addressed, self.lower_case, self.draws_go_to
            )
            for entry, terms in zip(noted, weighed, strict=True):
                entry |= terms._asdict() | {"weight": terms.weight(self.without)}
        inbox = [(m, entry.get("weight")) for m, entry in zip(shown, noted, strict=True)]
        situation = Situation(profiles, dict(agent.ties), inbox)
        return _Turn(agent, situation, json.dumps({"inbox": noted}))

    def _questions(self, turns: list[_Turn], number: int, chance: Stream) -> Play:
        """Ask all agents one question at a time, so that their texts are generated together."""

        def ask(
            role: str, asked: list[_Turn], options: Callable[[_Turn], Iterable[int]] = lambda _: ()
        ) -> list[Decision]:
            for turn in asked:
                view = View(turn.situation, tuple(turn.made.values()))
                note = None if turn.made else turn.note
                made = Decision(
                    turn.agent.number, number, role, tuple(options(turn)), view, note=note
                )
                if isinstance(said := turn.said.get(role), str):
                    made.text, made.given = said, True
                elif said is not None:
                    made.options = (said,)
                turn.made[role] = made
            return [turn.made[role] for turn in asked]

        if self.whole_reply:
            yield ask(REPLY, turns)
            for turn in turns:
                with suppress(ValueError):  # an agent whose reply is invalid does nothing
                    turn.said = json.loads(turn.made[REPLY].text)
            turns = [turn for turn in turns if turn.said]
        yield ask("influenced", turns, lambda _: (YES, NO))
        turns = [turn for turn in turns if turn.chose("influenced", YES)]
        yield ask("change_tie", turns, lambda _: (YES, NO))
        changers = [turn for turn in turns if turn.chose("change_tie", YES)]
        yield ask("with", changers, lambda turn: turn.others)
        yield ask("becomes", changers, lambda _: range(len(TIES)))
        yield ask("send", turns, lambda _: (YES, NO))
        senders = [turn for turn in turns if turn.chose("send", YES)]
        yield ask("to", senders, lambda turn: (*turn.others, NEW) if self.joins else turn.others)
        # The message comes last, so a refused creator can stop here: nobody would read the rest.
        creators = self._admit([turn for turn in senders if turn.chose("to", NEW)], chance)
        yield ask("age", creators, lambda _: self.ages)
        yield ask("gender", creators, lambda _: range(len(GENDERS)))
        yield ask("traits", creators)
        yield ask("occupation", creators)
        yield ask("tie", creators, lambda _: range(len(TIES)))
        yield ask("message", [t for t in senders if "age" in t.made or not t.chose("to", NEW)])

    def _admit(self, creators: list[_Turn], chance: Stream) -> list[_Turn]:
        queue = chance.shuffled(creators) if self.join_order == "random" else creators
        for turn in queue[self.joins :]:
            turn.made["to"].note = json.dumps({"refused": "full"})
        return queue[: self.joins]

    def _settle(self, turn: _Turn, agents: dict[int, _Agent]) -> None:
        if becomes := turn.made.get("becomes"):
            becomes.other = turn.made["with"].action
            was, now = turn.agent.ties.get(becomes.other), TIES[becomes.action]
            becomes.note = json.dumps({"was": was, "now": now})
            turn.agent.ties[becomes.other] = now
        said = turn.made.get("message")
        if said and not said.text.strip():
            said.note = json.dumps({"refused": "empty"})
        elif said:
            said.other = turn.made["to"].action
            if said.other == NEW:
                said.other = len(agents) + 1
                agents[said.other] = self._recruit(turn, said.other)
            turn.agent.addressed.append(said.other)
            message = Message(said.round + 1, said.player, said.other, said.text)
            agents[said.other].received.append(message)

    def _recruit(self, turn: _Turn, number: int) -> _Agent:
        made, creator = turn.made, turn.agent
        gender, tie = GENDERS[made["gender"].action], TIES[made["tie"].action]
        profile = Profile(made["age"].action, gender, made["traits"].text, made["occupation"].text)
        made["message"].note = json.dumps({"recruit": profile._asdict(), "tie": tie})
        creator.ties[number] = tie
        return _Agent(number, profile, {creator.number: tie} if self.tie_returned else {})

"""Prompts for the diffusion society.

An agent's decisions in a round share one conversation: each extends the JSON reply that the
earlier ones began. What all agents see comes first, and what is private comes last.
"""

import json
from collections.abc import Iterable
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from silica.experiments.diffusion import whole_reply
from silica.experiments.diffusion.game import NEW, NO, REPLY, YES, Diffusion, Situation
from silica.experiments.diffusion.world import GENDERS, SOURCE, TIES, Message, Profile
from silica.games.apparatus import Apparatus, words_beside
from silica.games.base import Decision
from silica.games.prompt import Prompt
from silica.games.prompter import Prompter, words_in
from silica.games.talk import quoted
from silica.games.words import paragraphs

# Generous allowances, in tokens, for the words around what agents write.
FIXED_TOKENS, PROFILE_TOKENS, TIE_TOKENS, MESSAGE_TOKENS = 768, 30, 8, 18
FOUNDER_TOKENS = 256  # for the founders' occupations, which are longer than a recruit's
JSON_TOKENS = 160  # for the keys and choices of a whole reply
_ENCODE = json.JSONEncoder(ensure_ascii=False).encode


def wording() -> dict[str, Any]:
    return words_beside(__file__, "prompts.yaml")


class DiffusionPrompter(Prompter):
    plays = Diffusion
    game: Diffusion
    always_scored = open_ended = True

    def __init__(self, game: Diffusion, apparatus: Apparatus) -> None:
        super().__init__(game, apparatus)
        self._users: WeakKeyDictionary[Situation, str] = WeakKeyDictionary()
        self._latest: tuple[tuple[Profile, ...], str] = (), ""

    def passages(self) -> dict[str, Any]:
        rest = {key: part for key, part in wording().items() if key != "common"}
        return {"words": wording()["common"]} | rest

    @cached_property
    def story(self) -> dict[str, Any]:
        return dict(self.told["words"] | self.told[self.game.reading])

    def tokens_needed(self) -> int:
        """The context needed by the fullest society, if all write at length to one agent."""
        game = self.game
        agents = game.population(game.rounds)
        senders = [game.population(number) for number in range(1, game.rounds)]
        messages = sum(senders if game.reading == "generic" else senders[-1:])
        return (
            FIXED_TOKENS * (2 if self.apparatus.language else 1)
            + (len(str(game.own_start).encode()) // 2 if game.own_start else 0)
            + FOUNDER_TOKENS
            + (agents + 2) * (PROFILE_TOKENS + 2 * game.profile_tokens)
            + (4 + 2 * game.rounds) * TIE_TOKENS
            + (messages + 1) * (MESSAGE_TOKENS + game.message_tokens)
        )

    def rules(self) -> str:
        invention = self.say("invention") if self.game.joins else ""
        rules = self.say("rules", rounds=self.game.rounds, invention=invention)
        return f"{rules} {self.say('reading')}"

    def label(self, role: str, option: int) -> str | int:
        words = self.told["reply"]
        if role in ("influenced", "send", "change_tie"):
            return str(words["agree" if option == YES else "refuse"])
        if role in ("tie", "becomes"):
            return str(words["ties"][TIES[option]])
        if role == "gender":
            return str(words["genders"][GENDERS[option]])
        if role == "to":
            return self.say("newcomer" if option == NEW else "agent", number=option)
        return option if role == "with" else str(option)

    def prompt(self, decision: Decision) -> Prompt:
        known: Situation = decision.view.situation
        if known not in self._users:
            self._users[known] = paragraphs(self._public(known.profiles), self.situation(decision))
        role, system, user = decision.role, self.say("system"), self._users[known]
        if role == REPLY:
            budget = JSON_TOKENS + self.game.message_tokens + 2 * self.game.profile_tokens
            schema = whole_reply.schema_of(self._fields(decision))
            return Prompt(system, user, "", budget=budget, schema=schema)
        quote = "" if role == "with" else '"'
        so_far = "".join(map(self._field, decision.view.so_far))
        opening = f'{{{so_far}"{self._key(role)}": {quote}'
        if not decision.options:
            budget = self.game.message_tokens if role == "message" else self.game.profile_tokens
            return Prompt(system, user, opening, budget=budget)
        if role in ("influenced", "send"):  # "yes" goes on to another key, and "no" ends the reply
            ends = {YES: '",', NO: '"}'}
            labels = tuple(f"{self.label(role, o)}{ends[o]}" for o in decision.options)
            return Prompt(system, user, opening, decision.options, labels)
        labels = tuple(str(self.label(role, option)) for option in decision.options)
        return Prompt(system, user, opening, decision.options, labels, quote + ",")

    def read(self, decision: Decision, reply: str) -> str:
        said = whole_reply.read(reply, self._fields(decision))
        return json.dumps(said) if said else ""

    def situation(self, decision: Decision) -> str:
        known: Situation = decision.view.situation
        private = self._profile(
            "you", known.profiles[decision.player - 1], decision.player, decision
        )
        if self.game.ties_shown:
            named = self.told["reply"]["ties"]
            ties = [self.say("tie", tie=named[known.ties[k]], other=k) for k in sorted(known.ties)]
            private += "\n" + self.say("ties", ties=", ".join(ties) or self.say("no_ties"))
        lines = [self._message(message, weight) for message, weight in known.inbox]
        inbox = "\n".join([self.say("inbox"), *lines]) if lines else self.say("no_messages")
        return f"{private}\n{inbox}"

    def _public(self, profiles: tuple[Profile, ...]) -> str:
        if profiles != self._latest[0]:
            lines = [self._profile("profile", p, number) for number, p in enumerate(profiles, 1)]
            roster = "\n".join([self.say("roster"), *lines])
            self._latest = profiles, paragraphs(self.rules(), roster, self._format(len(profiles)))
        return self._latest[1]

    def _format(self, agents: int) -> str:
        """The reply's format. It lists every agent, so that no example or range favours one."""
        numbers = range(1, agents + 1)
        recipients = [*numbers, NEW] if self.game.joins else numbers
        names = ", ".join(f'"{self.label("to", number)}"' for number in recipients)
        form = self.say("format", numbers=", ".join(map(str, numbers)), names=names)
        lines = [form, *([self.say("new")] if self.game.joins else [])]
        if self.game.whole_reply:
            lines.append(
                self.told["reply"]["length"].format(words=words_in(self.game.message_tokens))
            )
        return "\n".join(lines)

    def _fields(self, decision: Decision) -> dict[str, whole_reply.Field]:
        """By role, the fields of a whole reply, in order."""
        game, everyone = self.game, range(1, len(decision.view.situation.profiles) + 1)
        others, ties = [n for n in everyone if n != decision.player], range(len(TIES))
        recruit: dict[str, Iterable[int]] = {"age": game.ages, "gender": range(len(GENDERS))}
        recruit |= {"traits": (), "occupation": (), "tie": ties}
        options = {
            "influenced": (YES, NO),
            **{"change_tie": (YES, NO), "with": others, "becomes": ties, "send": (YES, NO)},
            "to": [*others, NEW] if game.joins else others,
            **(recruit if game.joins else {}),
            "message": (),
        }
        return {
            role: whole_reply.Field(self._key(role), {self.label(role, o): o for o in listed})
            for role, listed in options.items()
        }

    def _key(self, role: str) -> str:
        return str(self.told["reply"]["keys"][role])

    def _profile(
        self, passage: str, profile: Profile, number: int, decision: Decision | None = None
    ) -> str:
        profile = profile._replace(
            gender=self.told["reply"]["genders"].get(profile.gender, profile.gender)
        )
        # One line each, so that an invented profile cannot pass for another part of the prompt.
        facts = {
            key: _line(str(fact)) or self.say("blank") for key, fact in profile._asdict().items()
        }
        return self.say(passage, number=number, round=decision and decision.round, **facts)

    def _message(self, message: Message, weight: int | None) -> str:
        passage = "source" if message.sender == SOURCE else "agent"
        return self.say(
            "message",
            sender=self.say(passage, number=message.sender),
            round=message.arrives,
            weight=weight,
            text=quoted(message.text) if self.game.whole_reply else _ENCODE(_line(message.text)),
        )

    def _field(self, made: Decision) -> str:
        value = self.label(made.role, made.action) if made.options else made.text
        return f'"{self._key(made.role)}": {_ENCODE(value)}, '


def _line(text: str) -> str:
    return " ".join(text.split())

"""A game's first moves and the answers to them, each asked once in every wording."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pydantic import SerializeAsAny

from silica.core.chance import Stream
from silica.experiments.audits.exact import formulas
from silica.experiments.audits.paraphrase.wordings import wording_count
from silica.games.apparatus import Apparatus
from silica.games.base import Decision, Game, Outcomes, Play
from silica.games.prompt import Prompt
from silica.games.prompter import prompter_for
from silica.games.shipped.dictator import Dictator
from silica.games.survey.game import SurveyGame


class Situation(NamedTuple):
    """One decision of the subject game."""

    decision: Decision
    after: int | None = None  # the first move that it answers; None for a first move
    share: float = 1  # of the first movers who are in it
    unforced: bool = False  # the reply's opening is scored too, and not put in the model's mouth


class Paraphrase(Game):
    """A game that only records distributions. It pays nothing and uses no draw.

    A decision's `round` is its wording's number, 1 being canonical. Its view is a `Situation`.
    """

    name = "paraphrase"
    title = "Paraphrase"
    repeated = False
    primary = "prompts"

    subject: SerializeAsAny[Game] = Dictator()

    def play(self, chance: Stream) -> Play:
        yield [
            Decision(
                asked.decision.player,
                wording,
                asked.decision.role + ("_unforced" if asked.unforced else ""),
                asked.decision.options,
                asked,
                facing=asked.after,
            )
            for wording in range(1, wording_count() + 1)
            for asked in situations(self.subject)
        ]

    def outcomes(self, decisions: Sequence[Decision]) -> Outcomes:
        return {"prompts": len(decisions)}


@cache
def situations(game: Game) -> list[Situation]:
    """What is asked in one wording. One situation of each mover is also asked unforced."""
    if isinstance(game, SurveyGame):
        return _questions(game)
    firsts = list(_first_movers(game, 0).values())
    # The trials behind `over_second_moves` are slow, and shipped games are known to pass them.
    answered = not game.source_file or formulas.over_second_moves(game)
    answers = formulas.answers_in(game) if answered else {}
    seconds = [Situation(decision, move) for move, decision in answers.items()]
    choosing = [second for second in seconds if len(second.decision.options) > 1]
    middle = choosing[len(choosing) // 2 :][:1]
    return [*firsts, *seconds, *(one._replace(unforced=True) for one in (firsts[0], *middle))]


def _questions(game: SurveyGame) -> list[Situation]:
    """Each question that is asked alone, in every condition and order."""
    asked = [
        decision
        for condition in game.survey.conditions_by_key.values()
        for name, question in game.survey.questions.items()
        for decision in (() if question.sees else game.put(1, condition, name))
    ]
    found = [Situation(decision, share=1 / len(asked)) for decision in asked]
    return [*found, found[0]._replace(unforced=True)]


def opens_by_chance(game: Game) -> bool:
    """Whether what the first movers are told differs from run to run."""
    if isinstance(game, SurveyGame):
        return False
    first, *others = (
        {prompt: asked.share for prompt, asked in _first_movers(game, run).items()}
        for run in range(formulas.RANDOM_TRIALS)
    )
    return any(other != first for other in others)


def _first_movers(game: Game, run: int) -> dict[Prompt, Situation]:
    decisions = list(formulas.openers(game, run).values())
    prompts = list(map(prompter_for(game, Apparatus()).prompt, decisions))
    return {
        prompt: Situation(decisions[prompts.index(prompt)], share=count / len(prompts))
        for prompt, count in Counter(prompts).items()
    }

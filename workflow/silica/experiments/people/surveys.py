"""A survey's question in one condition, as a situation in which people's answers are predicted."""

from collections.abc import Iterable
from functools import lru_cache

from silica.experiments.people.questions import Situation
from silica.games.apparatus import Apparatus
from silica.games.prompter import prompter_for
from silica.games.survey.game import Answered, SurveyGame
from silica.games.survey.question import ALL

_prompter = lru_cache(64)(prompter_for)


def situation(
    game: SurveyGame,
    apparatus: Apparatus,
    condition: str,
    question: str,
    earlier: Iterable[tuple[str, str, int]] = (),
) -> Situation | None:
    """The question in every order of its options. It is None if an answer that it sees is missing.

    `earlier` gives the person's earlier answers in turn, as condition, question and action. A
    situation that shows any of them is in round 2.
    """
    conditions, questions = game.survey.conditions_by_key, game.survey.questions
    sees, names = questions[question].sees, list(questions)
    past = [Answered(conditions[key], name, n) for key, name, n in earlier] if sees else []
    given = {answer.question for answer in past if answer.condition.key == condition}
    if not given.issuperset(names[: names.index(question)] if sees == ALL else sees):
        return None
    decisions = game.put(1, conditions[condition], question, past)
    first, *others = map(_prompter(game, apparatus).prompt, decisions)
    return Situation(first, question, 2 if decisions[0].view.earlier else 1, tuple(others))

"""Every wording of a game states its rules, and shows the reply that is then scored."""

import re
from collections import defaultdict

import pytest

from silica.core.chance import Stream
from silica.experiments.audits.paraphrase.game import Paraphrase
from silica.experiments.audits.paraphrase.prompts import ParaphrasePrompter
from silica.experiments.audits.paraphrase.wordings import numbers_in
from silica.games.apparatus import Apparatus
from silica.games.prompter import prompter_for
from silica.games.shipped.dictator import Dictator
from silica.games.shipped.dilemma import COOPERATE, DEFECT, Dilemma
from silica.games.shipped.money_request import MoneyRequest
from silica.games.shipped.naming import Naming
from silica.games.shipped.public_goods import PublicGoods
from silica.games.shipped.punishment import Punishment
from silica.games.shipped.trust import Trust
from silica.games.shipped.ultimatum import Ultimatum

# No two of a game's numbers are alike, so one that is lost or misplaced shows.
POOL = {"players": 3, "rounds": 7, "endowment": 13, "rate": 0.55}
GAMES = {
    "dictator": Dictator(games=1, endowment=37),
    "ultimatum": Ultimatum(games=1, pie=9, outside_option=41),
    "trust": Trust(games=1, endowment=5, multiplier=7),
    "money_request": MoneyRequest(games=1, lowest=41, bonus=77, bonus_for="higher"),
    "dilemma": Dilemma(rounds=6, reward=17, sucker=-4, temptation=23, punishment=9),
    "public_goods": PublicGoods(**POOL),
    "punishment": Punishment(**POOL, limit=8, impact=6),
    "naming": Naming(players=14, names=3, match=70, mismatch=-30),
}
# What each wording's rules must say, in whichever words.
ONCE = r"\bonce\b|single|one-off|one time|one chance|not repeated"
AT_ONCE = r"[sS]imultaneous|same (time|moment|instant)|does the same|neither going first"
KEPT = r"keep|rest\b|left|remain|retain|balance|not (pass|transferred)|other(s| points)|yourself"
FACTS = {
    "dictator": [ONCE, KEPT, r"stranger|not know|unknown"],
    "ultimatum": [
        ONCE,
        KEPT,
        r"[rR]eject[^.]* 41\b",
        r"\b0 points|nothing|none|no points|not paid",
    ],
    "trust": [ONCE, KEPT, r"by 7|7 times|as 7|factor of 7|7 points for every"],
    "money_request": [ONCE, AT_ONCE, r"one (point )?higher|higher .* exactly one"],
    "dilemma": [AT_ONCE, r"6 rounds"],
    "public_goods": [KEPT + "|themselves", r"7 rounds", r"13 points", r"A, Player B and Player C"],
    "punishment": [r"(up to|most|as|than|of) 8\b|8 at most", r"6 (points|times|of)"],
    "naming": [
        AT_ONCE,
        r"random|[cC]hance",
        r"14 (players|parties)",
        r"([sS]ame|Matching)[^.]* 70|70[^,.-]*(same|agree|identical|coincide)",
        r"[dD]iffer[^.]* -30|-30[^.]*(otherwise|do not|unlike)|else -30",
    ],
}


def asked(game, apparatus=None):
    """By wording: each decision of the game itself, whether it is unforced, and its prompt."""
    audit, found = Paraphrase(subject=game), defaultdict(list)
    prompter = ParaphrasePrompter(audit, apparatus or Apparatus())
    for decision in next(audit.play(Stream())):
        view = decision.view
        found[decision.round].append((view.decision, view.unforced, prompter.prompt(decision)))
    return found


def rules_in(prompt):
    return prompt.user.partition("\n\n")[0]


@pytest.mark.parametrize("name", GAMES)
def test_the_first_wording_is_the_cell_s_own_and_the_others_name_the_same_numbers(name):
    apparatus = Apparatus(persona="prosocial", order="swapped")
    canonical, *others = asked(GAMES[name], apparatus).values()
    own = prompter_for(GAMES[name], apparatus).prompt
    assert all(prompt == own(decision) for decision, unforced, prompt in canonical if not unforced)
    assert len(others) == 6
    for situations in zip(canonical, *others, strict=True):
        (_, unforced, first), *rest = situations
        prompts = [first, *(prompt for *_, prompt in rest)]
        assert len({rules_in(prompt) for prompt in prompts}) == 7
        assert len({prompt.user.rpartition("\n\n")[2] for prompt in prompts}) == 7
        for prompt in prompts:
            assert (prompt.system, prompt.options) == (first.system, first.options)
            assert unforced or prompt.labels == first.labels
            assert numbers_in(prompt.user) - {0} == numbers_in(first.user) - {0}, prompt.user


@pytest.mark.parametrize("name", GAMES)
def test_every_wording_states_the_game_s_facts(name):
    for (_, _, prompt), *_ in asked(GAMES[name]).values():
        rules = " ".join(prompt.user.split("\n\n")[: 1 + (name == "punishment")])
        assert [fact for fact in FACTS[name] if not re.search(fact, rules)] == [], rules


def test_the_dilemma_s_payoffs_are_those_that_it_pays():
    game, moves = GAMES["dilemma"], {"cooperate": COOPERATE, "defect": DEFECT}
    pays = {(a, b, game.payoff(a, b), game.payoff(b, a)) for a in (0, 1) for b in (0, 1)}
    for (_, _, prompt), *_ in asked(game).values():
        stated = {
            (
                *map(moves.get, re.findall("cooperate|defect", line)),
                *map(int, re.findall(r"-?\d+", line)),
            )
            for line in rules_in(prompt).splitlines()[-4:]
        }
        assert stated == pays


def test_a_responder_is_told_which_part_is_whose():
    theirs = r"(keeps|leaving|retains|would earn|proposer's is) 7|7 (for the proposer|would remain)"
    for situations in asked(GAMES["ultimatum"]).values():
        (prompt,) = [p for d, unforced, p in situations if d.facing == 2 and not unforced]
        assert re.search(theirs, prompt.user), prompt.user


def test_every_wording_says_what_punishing_costs_and_that_it_is_anonymous():
    wordings = asked(GAMES["punishment"])
    passages = [prompt.user.split("\n\n")[1] for (_, _, prompt), *_ in wordings.values()]
    assert len({passage[:30] for passage in passages}) == 7
    for passage in passages:
        assert 1 in numbers_in(passage)
        assert re.search(r"anonym|who spent|who caused|whose", passage)


@pytest.mark.parametrize("name", GAMES)
def test_the_reply_that_is_scored_is_the_one_that_is_asked_for(name):
    forms = set()
    for situations in asked(GAMES[name]).values():
        forced = {p.user: p for _, unforced, p in situations if not unforced}
        for prompt in forced.values():
            shown = ["N"] if prompt.labels[0].isdecimal() else prompt.labels
            assert all(prompt.opening + label + prompt.closing in prompt.user for label in shown)
        for whole in (p for _, unforced, p in situations if unforced):
            prompt = forced[whole.user]
            assert whole.opening == ""
            assert whole.replies == tuple(prompt.opening + reply for reply in prompt.replies)
            forms.add(prompt.opening[:4])
    assert {"<ans", "Choi", "Deci", '{"an', '{"de'} < forms


def test_some_wordings_give_the_range_in_words_alone():
    named = [numbers_in(p.user) for (_, _, p), *_ in asked(GAMES["dictator"]).values()]
    assert named == [{0, 37}, {0, 37}, {37}, {37}, {0, 37}, {37}, {0, 37}]


def test_numbers_are_read_whole():
    assert numbers_in("0.4 of 11-20, -50 or B2; round 1.") == {0.4, 11, 20, -50, 1}

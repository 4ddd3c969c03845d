"""Prompts in another language."""

import re

import pytest
import yaml
from typer.testing import CliRunner

from silica.cli import app
from silica.core.errors import SilicaError
from silica.games.language import overlaid
from silica.record.identity import decoding, recipe
from silica.record.manifest import plan_of
from silica.simulation.conformance import trials
from silica.simulation.model import Decoding
from silica.simulation.replies import choice_in, schema_of
from support.custom_work import write, write_game, write_own
from support.scripted import made_up, write_study

FILE = "config/languages/xx.yaml"
GREEK = str.maketrans("abcdefghijklmnopqrstuvwxyz", "αβψδεφγηιξκλμνοπϙρστθωςχυζ")
SMALL = {"naming": {"cap": 50}, "dilemma": {"rounds": 2}, "public_goods": {"rounds": 2}}


def check(*words):
    arguments = ["check", "--study", "scripted", *words]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).output


def in_greek(part):
    """The small letters of every passage, but for the names in braces."""
    if isinstance(part, dict):
        return {key: in_greek(inner) for key, inner in part.items()}
    if isinstance(part, list):
        return list(map(in_greek, part))
    if not isinstance(part, str):
        return part
    pieces = re.split(r"(\{\w[\w\[\]:.]*\})", part)
    return "".join(p if n % 2 else p.translate(GREEK) for n, p in enumerate(pieces))


def test_no_word_of_any_prompt_is_out_of_reach(workdir):
    write_game()
    settings = {
        "models": [made_up("Plain", format="plain"), made_up("Writer", answer="generate")],
        "cells": ["*", "*.talk"],
        "games": SMALL,
        "audits": {"comprehension": {}, "distributions": {}, "exact": {}},
        "diffusion": {
            "founders": [{"age": 30, "gender": "woman", "traits": "α", "occupation": "β"}] * 3,
            "news": {"N": {"kind": "k", "text": "γ"}},
            "arms": {arm: ["*-BC-wheel-positive"] for arm in ("attention", "generic", "current")},
            "rounds": 3,
        },
    }
    write_study(**settings)
    write(FILE, yaml.safe_dump(in_greek(yaml.safe_load(check("--words")))))
    study = write_study(language="xx", **settings)
    assert "language xx: whole" in check()
    for task in (task for task in study.tasks.values() if task.model):
        way = Decoding(**decoding(task))
        prompts = {move.prompt for move in trials(task.cell)[0].moves if move.prompt}
        said = " ".join(" ".join([*way.conversation(p)[:4], *p.labels]) for p in prompts)
        said = re.sub(r"text \d+|Target", "", said)  # a stand-in's text; the tutorial's own code
        assert re.findall(r"[a-z]{2,}", said)[:9] == [], task.cell.name
        assert "nswer" not in recipe(task).get("format", "")


def test_a_translation_that_changes_no_word_keeps_the_runs(workdir):
    settings = {"cells": ["dilemma.*", "punishment.baseline"]}
    english = list(map(plan_of, write_study(**settings).tasks.values()))
    write(FILE, check("--words"))
    assert list(map(plan_of, write_study(language="xx", **settings).tasks.values())) == english


def test_check_lists_what_is_left_out(workdir):
    words = {"words": {"question": "Deine Aktion?"}}
    write(FILE, yaml.safe_dump({"common": {"player": "Person"}, "games": {"dilemma": words}}))
    write("config/wording.yaml", "reply: {}")
    write_study(language="xx", cells=["dilemma.baseline", "dilemma.c1"])
    lines = check().splitlines()
    for place in ("common.reply.direct", "games.dilemma.stories.retold.rules"):
        assert f"  left out: {place}" in lines
    assert "  left out: {round} in games.dilemma.words.question" in lines
    assert not [line for line in lines if re.search(r"common.player|framings|naming", line)]
    assert any("config/wording.yaml is not read" in line for line in lines)


def test_one_cell_may_have_a_language_and_a_reason_has_its_key(workdir):
    cell = {"key": "xx", "arm": "variant", "title": "X", "games": ["dilemma"]}
    reply = {"direct": "Nur", "reason": 'Dazu ein "grund".'}
    write(FILE, yaml.safe_dump({"common": {"reply": reply}}))
    write_own(cells=[cell | {"apparatus": {"language": "xx"}}])
    study = write_study(models=[made_up("M", answer="generate")], cells=["dilemma.xx"])
    task = study.task("M", "dilemma.xx")
    prompt, invitation = trials(task.cell)[0].moves[0].prompt, decoding(task)["reason"]
    assert choice_in('{"action": "defect", "grund": "We', prompt, invitation=invitation) == 1
    assert '"grund"' in schema_of(prompt, invitation)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ({"qestion": "?"}, "qestion: no such passage; did you mean 'question'"),
        ({"question": "{rund}?"}, "nothing fills in {rund}"),
        ({"question": "{round.__class__}"}, "nothing fills in {round.__class__}"),
        ({"question": "{round:>999999}"}, "nothing fills in {round}"),
        ({"question": "{"}, "a brace is not closed"),
        ({"question": True}, "write text, in quotes"),
        ({"keys": "aktion"}, "write lines of `key: text`"),
    ],
)
def test_a_faulty_translation_is_named(workdir, words, message):
    write(FILE, yaml.safe_dump({"games": {"dilemma": {"words": words}}}))
    # Rules of its own, since a process remembers the prompts that other tests have rendered.
    settings = {"cells": ["dilemma.baseline"], "games": {"dilemma": {"rounds": 7}}}
    with pytest.raises(SilicaError, match=f"xx.yaml: games.dilemma.words.*{re.escape(message)}"):
        plan_of(*write_study(language="xx", **settings).tasks.values())


def test_a_missing_translation_is_named(workdir):
    write(FILE, "{}")
    with pytest.raises(SilicaError, match=r"no config/languages/xxy\.yaml; did you mean 'xx'"):
        write_study(language="xxy")


def test_accents_are_the_same_however_they_were_saved():
    assert overlaid("green", "gru\u0308n", "") == "gr\xfcn"

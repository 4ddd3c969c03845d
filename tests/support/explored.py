"""A scripted study with one of every kind of run, and hostile text, for the explorer."""

from dataclasses import asdict

from silica.inference.chat import ChatFormat
from silica.inference.endpoint import Endpoint
from silica.inference.receipt import checksum_of
from silica.record.outcomes import aggregate
from silica.simulation.players import Answer
from silica.simulation.store import complete
from support import society
from support.custom_work import write, write_own
from support.diffusion_script import chatty
from support.scripted import Scripted, at_random, made_up, write_study

HOSTILE = (
    '\ufeff</script><img src=x onerror="window.owned=1"><b>bold</b> ${1} \\ `\u2028\u202eevil\0 '
    "🙂 (a+[b \x85 "
)
NOTICE = "Scripted <script>window.owned=1</script> players"
CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n"
)
# It has no system role, trims, and treats some text specially.
FUSSY = (
    "{{ bos_token }}{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('no') }}"
    "{% endif %}<user>{{ m.content | trim | replace('round 3', 'Third round') }}{% endfor %}<model>"
)
TEMPLATES = {"Alder-32B": CHATML, "Thinker": FUSSY, "Writer": CHATML}
CELLS = ["dilemma.baseline", "dilemma.moralised", "dilemma.step_by_step", "recognition.dilemma"]
SETTINGS = {
    "notice": NOTICE,
    "models": [
        made_up("Alder-32B"),
        made_up("Thinker", thinking=True, cells=CELLS),
        made_up("Writer", answer="generate", cells=CELLS),
        made_up("Served", answer="generate", cells=CELLS[:1]),
        {"name": "Remote", "endpoint": "http://127.0.0.1:1/v1", "cells": ["tipping.40"]},
        {"name": "Pair", "members": ["Writer", "Served"], "cells": ["dilemma.folk"]},
    ],
    "cells": [
        *CELLS,
        *("dilemma.temperature_0.3", "dilemma.tit_for_tat", "dilemma.roth_erev"),
        *("ultimatum.baseline", "punishment.baseline", "naming.baseline", "tipping.40"),
        *("ultimatum.c3", "dilemma.folk", "poll.baseline"),
    ],
    "runs": {"repeated": 3, "repeated_perturbation": 1, "one_shot": 1}
    | {"tipping": 1, "recognition": 1, "classical": 1},
    "games": society.SETTINGS["games"],
    "diffusion": {"runs": 1, "rounds": 4, "arms": {"attention": ["PP-BC-wheel-negative"]}},
    "people": {"models": ["Alder-32B"], "rounds": 2, "surveys": ["many_labs_2"]},
    "audits": {
        "comprehension": {"models": ["Alder-32B"]},
        "apparatus": {"models": ["Alder-32B"], "cells": ["ultimatum.c3"], "generate": False},
    },
}
POLL = {
    "title": "A poll",
    "text": "A ticket costs {price}.",
    "factors": {"price": {"cheap": "5", "<b>dear</b>": "50"}},
    "questions": {"buy": {"text": "Do you go?", "options": {"go": "I go.", "stay": "I stay."}}},
}
SOCIETY = "diffusion.attention-PP-BC-wheel-negative"


class Players(Scripted):
    """Planted: round 2 has a low mass or is invalid, and round 3 is hostile and cut short."""

    def _answer(self, turn):
        answer, number = super()._answer(turn), turn.decision.round
        text = HOSTILE if number == 3 else " " if number == 4 else f"I think of round {number}. "
        if not turn.prompt.options:
            return Answer(text=HOSTILE) if number == 2 else answer
        if self.task.way == "generate":
            return Answer([1] + [0] * len(turn.prompt.options[1:]), None, text, False, number == 2)
        answer = answer._replace(legal_mass=0.25 if number == 2 else 0.95)
        if self.task.way == "reason_first":
            return answer._replace(text=text, cut_short=number == 3)
        return answer


def script(task, turn):
    if task.cell.game.name == "diffusion":
        return chatty(task, turn)
    planted = task.model_name in society.TRAITS and not (task.cell.audit or task.cell.custom)
    return (society.script if planted else at_random)(task, turn)


def play(**settings):
    study = write_study(**settings)
    for task in study.tasks.values():
        template = TEMPLATES.get(task.model_name)
        about = {"chat": asdict(ChatFormat(template, "<s>", "</s>"))} if template else {}
        about["weights"] = {"quantisation": task.model and task.model.precision}
        if task.model_name == "Remote":
            about |= Endpoint(task.model).about()  # it sends nothing
        complete(
            task,
            Players(task, script),
            task.model and (checksum_of(task.model) or "scripted"),
            about.copy,
        )
    for part in study.all_parts:
        aggregate(study, part)
    return study


def build():
    people = {"file": str(write("people.csv", "job\nbaker\nnurse\n")), "template": "A {job}."}
    folk = {"key": "folk", "arm": "variant", "title": "Folk", "games": ["dilemma"]}
    folk |= {"apparatus": {"persona": "town"}, "rules": {"talk": 8}}
    write_own(
        populations={"town": people | {"games": ["dilemma"]}},
        cells=[folk],
        surveys={"poll": POLL},
    )
    return play(**SETTINGS)

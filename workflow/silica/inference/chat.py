"""A model's chat template, rendered in a sandbox. This needs no weights."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NoReturn

from jinja2 import Template, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from silica.core.errors import SilicaError
from silica.games.prompt import escaped
from silica.inference.requests import Conversation

# Some templates insert today's date, which would make every day's prompts differ.
FROZEN_DATE = datetime(2024, 7, 26)
PLAIN_ANSWER = "Answer:"
NO_TEMPLATE = (
    "has no chat template. For a base model write `format: plain`, or add --plain to the command; "
    "otherwise use its instruction-tuned version."
)


def plain_template(answer: str = PLAIN_ANSWER) -> str:
    """The format for a base model. It enters the identity of the runs that use it."""
    turns = "{% for m in messages %}{{ m.content }}\n\n{% endfor %}"
    return turns + "{{ " + repr(f"{answer}\n") + " }}"


@dataclass(frozen=True)
class ChatFormat:
    template: str
    bos: str
    eos: str

    def render(self, conversation: Conversation) -> str:
        """The exact text before the model's next token."""
        system, user, opening, thought, thinking = conversation
        if system and not self._has_system_role:
            system, user = "", f"{system}\n\n{user}"
        try:
            text = self._turns(system, user, thinking)
        except Exception as error:  # a template is a program, and can fail in any way
            raise SilicaError(
                f"the model's chat template failed ({error}); use an instruction-tuned model"
            ) from None
        opened = text.rstrip().endswith("<think>")
        if not (thinking or opened):
            return text + thought + ("\n" if thought and opening else "") + opening
        text += ("" if opened else "<think>\n") + thought
        return text if thinking and not opening else f"{text}\n</think>\n\n{opening}"

    @cached_property
    def _has_system_role(self) -> bool:
        try:
            return "SYSTEM-PROBE" in self._turns("SYSTEM-PROBE", "user", False)
        except Exception:
            return False

    @cached_property
    def _compiled(self) -> Template:
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        environment.globals.update(raise_exception=_refuse, strftime_now=FROZEN_DATE.strftime)
        environment.filters.update(escaped=escaped)  # for the listing of what a server was sent
        # These tags only mark the assistant's tokens for training.
        return environment.from_string(re.sub(r"{%-? *(end)?generation *-?%}", "", self.template))

    def _turns(self, system: str, user: str, thinking: bool) -> str:
        messages = [{"role": "system", "content": system}] if system else []
        return self._compiled.render(
            messages=[*messages, {"role": "user", "content": user}],
            add_generation_prompt=True,
            enable_thinking=thinking,
            bos_token=self.bos,
            eos_token=self.eos,
        )


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)

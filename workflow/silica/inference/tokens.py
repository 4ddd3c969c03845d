"""Tokenise conversations and replies as the model would see and write them."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from silica.core.errors import SilicaError
from silica.inference.chat import NO_TEMPLATE, ChatFormat
from silica.inference.llama import Model, api
from silica.inference.requests import Conversation

Tokens = tuple[int, ...]
SEAM = "\ufdd0"  # a Unicode noncharacter; text is tokenised in pieces between these
_TAIL = 24  # characters before a reply that could change how it is tokenised
_REMEMBERED = 1024  # sets of replies


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    for index, (one, two) in enumerate(zip(first, second, strict=False)):
        if one != two:
            return index
    return min(len(first), len(second))


class Tokeniser:
    def __init__(self, model: Model, template: str | None = None) -> None:
        self.model = model
        template = template or model.template
        if not template:
            raise SilicaError(f"{model.path} {NO_TEMPLATE}")
        bos, eos = api.llama_vocab_bos(model.vocabulary), api.llama_vocab_eos(model.vocabulary)
        self.chat = ChatFormat(template, self._text(bos), self._text(eos))
        self._start = (bos,) if api.llama_vocab_get_add_bos(model.vocabulary) else ()
        self._special = self._special_texts()
        initials = "".join({re.escape(text[0]) for text in self._special})
        self._initial = re.compile(f"[{initials}{SEAM}]")
        self._endings: dict[tuple[str, tuple[str, ...]], tuple[Tokens, tuple[Tokens, ...]]] = {}
        # SentencePiece puts a space before a text, and llama.cpp does so after each control token.
        spaced = b"".join(map(model.piece, model.tokenise("a"))) == b" a"
        self._line_break = model.tokenise("\n") if spaced else []
        finals = "".join({re.escape(text[-1]) for text in self._special})
        self._space = re.compile(f"(?<=[{finals}{SEAM}]) ")

    @property
    def has_space_after_control(self) -> bool:
        """Whether the template puts a space where SentencePiece would add a second one."""
        text = self._render(Conversation("system", "user"))
        return bool(self._line_break) and self._space.sub(self._seam_before_space, text) != text

    def prompt(self, conversation: Conversation) -> Tokens:
        return self._whole(self._render(conversation))

    def prompt_and_replies(
        self, conversation: Conversation, replies: tuple[str, ...]
    ) -> tuple[Tokens, tuple[Tokens, ...]]:
        """Each reply is tokenised as part of the whole text, as the model would write it.

        Where a reply's first token swallows the end of the opening, the prompt ends before that.
        """
        text = self._render(conversation)
        prompt = self._whole(text)
        if len(self._endings) > _REMEMBERED:
            self._endings.clear()
        key = text[-_TAIL:], replies
        found = self._endings.get(key) or self._tokenise_endings(*key)
        swallowed, endings = self._endings[key] = found
        kept = len(prompt) - len(swallowed)
        if len(conversation.opening) < 4 or prompt[kept:] != swallowed:
            swallowed, endings = self._tokenise_endings(text, replies)
            kept = len(prompt) - len(swallowed)
        return prompt[:kept], endings

    def tree_size(self, asked: Iterable[tuple[Conversation, tuple[str, ...]]]) -> int:
        """Tokens in the tree of these prompts and replies. A reply's last token is only read."""
        paths = set()
        for conversation, replies in set(asked):
            stem, endings = self.prompt_and_replies(conversation, replies or ("",))
            paths |= {stem + ending[:-1] for ending in endings}
        ordered = sorted(paths)
        return sum(map(len, ordered)) - sum(map(shared_length, ordered, ordered[1:]))

    def _tokenise_endings(
        self, text: str, replies: tuple[str, ...]
    ) -> tuple[Tokens, tuple[Tokens, ...]]:
        alone = self._pieces(text)
        joined = [self._pieces(text + self._defuse(reply)) for reply in replies]
        kept = min(min(shared_length(alone, whole), len(whole) - 1) for whole in joined)
        return alone[kept:], tuple(whole[kept:] for whole in joined)

    def _render(self, conversation: Conversation) -> str:
        system, user, opening, thought = map(self._defuse, conversation[:4])
        return self.chat.render(Conversation(system, user, opening, thought, conversation.thinking))

    def _whole(self, text: str) -> Tokens:
        tokens = self._pieces(text)
        return tokens if tokens[:1] == self._start else self._start + tokens

    def _pieces(self, text: str) -> Tokens:
        if self._line_break:  # a template's own space after a control token must be the only one
            text = self._space.sub(self._seam_before_space, text)
        first, *others = text.split(SEAM)
        return (*self.model.tokenise(first), *chain.from_iterable(map(self._continued, others)))

    def _seam_before_space(self, found: re.Match[str]) -> str:
        return SEAM + " " if found.string.endswith(self._special, 0, found.start()) else " "

    def _continued(self, text: str) -> list[int]:
        """Tokenise with no leading space: a line break put first takes it, and is dropped."""
        if not self._line_break:
            return self.model.tokenise(text)
        tokens = self.model.tokenise(f"\n{text}")
        return tokens[shared_length(self._line_break, tokens) :]

    def _defuse(self, text: str) -> str:
        """Cut through any control token's text, so that it can only be read as plain text."""
        return self._initial.sub(
            lambda at: at[0] + SEAM if text.startswith(self._special, at.start()) else at[0], text
        )

    def _special_texts(self) -> tuple[str, ...]:
        control = api.LLAMA_TOKEN_ATTR_CONTROL | api.LLAMA_TOKEN_ATTR_UNKNOWN
        texts = []
        for token in range(self.model.vocabulary_size):
            kind = api.llama_vocab_get_attr(self.model.vocabulary, token)
            if kind & (control | api.LLAMA_TOKEN_ATTR_USER_DEFINED):
                text = self._text(token)
                # Added tokens also cover runs of white space, which are ordinary text.
                if len(text) > 1 and (kind & control or text[0] in "<["):
                    texts.append(text)
        return tuple(texts)

    def _text(self, token: int) -> str:
        if token < 0:
            return ""
        return str(api.llama_vocab_get_text(self.model.vocabulary, token).decode(errors="replace"))

"""An OpenAI-compatible server as the engine."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import asdict
from itertools import islice
from threading import Lock
from typing import Any, TypeVar

import tenacity

from silica.core.errors import SilicaError
from silica.games.prompt import after_thinking, escaped
from silica.inference import logprobs, messages
from silica.inference.backends.base import Meter
from silica.inference.chat import ChatFormat
from silica.inference.client import Client, ServerError
from silica.inference.origin import Fit, Origin
from silica.inference.requests import Completion, Conversation, Question, Scored, Written
from silica.inference.roster import Weights

FIELD_TOKENS = 64  # for the JSON around a free-text field, which cannot be written for the model
FENCE_TOKENS = 8  # for a code fence and line breaks before the JSON
REASONING_TOKENS = 4096  # for thinking that the study has no budget for
FIRST_PAUSE, LONGEST_PAUSE, LONGEST_RETRY_AFTER = 0.5, 8.0, 120.0  # seconds
ROUNDING = 0.01  # by which a list of probabilities may exceed 1, as at half precision
PADDING = 32  # words, added to a prompt to see whether the server's count of its tokens grows
ANY_JSON: dict[str, Any] = {"type": "json_object"}
# The server's chat template is unknown, so the record shows the messages that it was sent.
_SAID = "{{ m.content | escaped if m.role == 'system' else m.content }}\n\n{% endfor %}[assistant]"
_TURNS = "{% for m in messages %}[{{ m.role }}]\n" + _SAID
_ONE_TURN = "[user]\n{% for m in messages %}" + _SAID
A = TypeVar("A")
B = TypeVar("B")


class Endpoint:
    def __init__(
        self, model: Weights, earlier: Origin | None = None, meter: Meter | None = None
    ) -> None:
        self.model, self.origin, self._meter = model, earlier or Origin(), meter
        self.fit = self.origin.fitted or Fit()
        self.heard: Callable[[Origin], object] = lambda origin: None
        self._client, self._lock = Client(model), Lock()
        self._read_whole: float = 0  # characters in the longest prompt that is known to fit

    def score(self, questions: Sequence[Question]) -> Iterator[tuple[int, Scored]]:
        return self._side_by_side(self._score, questions)

    def write(self, completions: Sequence[Completion]) -> Iterator[tuple[int, Written]]:
        return self._side_by_side(self._write, completions)

    def about(self) -> dict[str, Any]:
        """What a run file says of the server. Its address may be private, so it is left out."""
        engine = {"schedule": "endpoint", "device": "endpoint"}
        sent = {"request": self.model.published_request, "fitted": self.fit.model_dump()}
        listing = _TURNS if self.model.system_role and self.fit.system_role else _ONE_TURN
        return {
            "engine": engine | self.origin.model_dump() | sent,
            "chat": asdict(ChatFormat(listing, "", "")),
        }

    def request(self, completion: Completion) -> dict[str, Any]:
        system, user, opening = completion.conversation[:3]
        system, room = escaped(system), self.fit.room
        if system and not (self.model.system_role and self.fit.system_role):
            system, user = "", f"{system}\n\n{user}"
        if opening:
            room = FIELD_TOKENS + (REASONING_TOKENS if self.model.thinking else room)
        turns = [("system", system), ("user", user)]
        body = {
            "model": self.model.served_name,
            "messages": [{"role": role, "content": text} for role, text in turns if text],
            "temperature": completion.temperature,
            "top_p": 1,
            self.fit.budget_key: completion.budget + room,
            "seed": completion.seed % 2**31,
        }
        if completion.schema:
            form = {"name": "reply", "strict": True, "schema": json.loads(completion.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        sent = body | self.fit.request | self.model.request
        # The one form in which llama-cpp-python's server takes a schema.
        if completion.schema and sent["response_format"] == ANY_JSON:
            sent["response_format"] = ANY_JSON | {"schema": json.loads(completion.schema)}
        return {key: value for key, value in sent.items() if value is not None}

    def scoring(self, conversation: Conversation, begun: str, budget: int) -> dict[str, Any]:
        """Build a request for log probabilities.

        It asks at T = 1, since some servers report them before the temperature and some after.
        """
        body = self.request(Completion(conversation._replace(opening=""), "", budget, 1, 0))
        body |= {"logprobs": True, "top_logprobs": self.model.top_logprobs}
        if begun:
            body["messages"].append({"role": "assistant", "content": begun})
            body |= {"continue_final_message": True, "add_generation_prompt": False}
        return body

    def steps(self, conversation: Conversation, begun: str, budget: int) -> list[logprobs.Step]:
        """How the model goes on from `begun`, with the rivals of each token."""
        choice = self.reply(self.scoring(conversation, begun, budget))["choices"][0]
        steps = messages.steps_of(choice)
        said = messages.text_of(choice["message"]).removeprefix(begun)
        if steps is None and said.strip() and not choice["message"].get("refusal"):
            fault = "no log probabilities"
        elif all(sum(map(math.exp, step.top.values())) <= 1 + ROUNDING for step in steps or ()):
            return steps or []
        else:
            fault = "probabilities that sum to more than 1"
        raise ServerError(
            f"{self.model.endpoint} gives {fault}; remove `answer: score` from {self.model.name}"
        )

    def reply(self, body: dict[str, Any]) -> dict[str, Any]:
        """Request a completion, and check that the right model answered the whole prompt."""
        reply = self._retried(body)
        self._require_whole_prompt(body, messages.prompt_tokens(reply))
        with self._lock:
            self.origin = self.origin.with_reply(reply, self.model)
            self.heard(self.origin | Origin(fitted=self.fit))
        return reply

    def written(self, reply: dict[str, Any], completion: Completion) -> Written:
        """The field that was asked for, or else the whole reply with any thought in <think>."""
        choice, conversation = reply["choices"][0], completion.conversation
        text, cut_short = messages.text_of(choice["message"]), messages.is_cut_short(choice)
        thought = messages.thought_of(choice["message"])
        # Some servers set the thought apart, some withhold it, and some templates open it.
        if (thought or self.model.thinking or self.fit.room) and "</think>" not in text:
            if cut_short and not (thought and text):
                text = "<think>" + thought + text.removeprefix("<think>")
            elif "<think>" not in text:
                text = f"<think>{thought}</think>{text}"
        if not conversation.opening:
            return Written(text, cut_short)
        field = messages.field_of(after_thinking(text), conversation.opening.split('"')[-3])
        return Written(text, cut_short, unread=True) if field is None else Written(field, cut_short)

    def _retried(self, body: dict[str, Any]) -> dict[str, Any]:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda e: isinstance(e, ServerError) and e.may_pass),
            stop=tenacity.stop_after_attempt(self.model.retries + 1),
            wait=_pause,
            reraise=True,
        )
        return retrying(self._counted, body)

    def _counted(self, body: dict[str, Any]) -> dict[str, Any]:
        if self._meter:
            self._meter.sending()
        reply = self._client.completion(body)
        if self._meter:
            self._meter.received(reply)
        return reply

    def _require_whole_prompt(self, body: dict[str, Any], tokens: int) -> None:
        """Raise if the server cut the prompt, as Ollama does silently.

        It counts only the tokens that are left. A count is suspect if it is low, or as round as a
        context's size, and one longer prompt then settles it.
        """
        text = "\n".join(turn["content"] for turn in body["messages"])
        is_round = tokens > 250 and any((tokens + 1) % step <= 1 for step in (100, 128))
        is_low = 0 < tokens < len(re.findall(r"\w+|[^\w\s]+", text))
        if len(text) <= self._read_whole or not (is_round or is_low):
            return

        def count(change: Callable[[str], str]) -> int:
            turns = [
                turn | {"content": change(turn["content"])} if turn["role"] == "user" else turn
                for turn in body["messages"]
            ]
            short = {key: 1 for key in ("max_tokens", "max_completion_tokens") if key in body}
            return messages.prompt_tokens(self._retried(body | short | {"messages": turns}))

        if count(lambda said: "word " * PADDING + said) > tokens:
            self._read_whole = len(text)
        elif count(lambda said: "word") == tokens:  # its counts mean nothing
            self._read_whole = math.inf
        else:
            raise SilicaError(
                f"{self.model.endpoint} read only {tokens:,} tokens of a longer prompt for "
                f"{self.model.name}, so that reply is not kept. Give the server a longer context "
                "(for Ollama, OLLAMA_CONTEXT_LENGTH), and run the same command again."
            )

    def _side_by_side(
        self, ask: Callable[[A], B], requests: Iterable[A]
    ) -> Iterator[tuple[int, B]]:
        """Send requests concurrently. After a failure, send no more but yield those under way."""
        waiting = enumerate(requests)
        under_way: dict[Future[B], int] = {}
        failure: BaseException | None = None
        with ThreadPoolExecutor(self.model.concurrency) as pool:
            while True:
                room = 0 if failure else self.model.concurrency - len(under_way)
                under_way |= {pool.submit(ask, r): n for n, r in islice(waiting, room)}
                if not under_way:
                    break
                try:
                    done = wait(under_way, return_when=FIRST_COMPLETED).done
                except KeyboardInterrupt as interrupt:
                    if failure:
                        raise
                    failure = interrupt
                    continue
                for future in done:
                    number = under_way.pop(future)
                    if future.exception():
                        failure = failure or future.exception()
                    else:
                        yield number, future.result()
        if failure:
            raise failure

    def _score(self, question: Question) -> Scored:
        conversation = question.conversation
        longest = max(map(len, question.replies)) + 1  # a token has one character or more
        if self.model.prefill:
            tree = logprobs.with_prefill(question, lambda t: self.steps(conversation, t, longest))
        else:
            budget = longest + len(conversation.opening) + FENCE_TOKENS
            tree = logprobs.from_one_reply(question, self.steps(conversation, "", budget))
        return tree.scored(self.model.max_unseen)

    def _write(self, completion: Completion) -> Written:
        return self.written(self.reply(self.request(completion)), completion)


def _pause(state: tenacity.RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "retry_after", 0)
    backed_off = tenacity.wait_exponential(FIRST_PAUSE, LONGEST_PAUSE)(state)
    return max(backed_off, min(asked, LONGEST_RETRY_AFTER))

"""Report whatever goes wrong in a custom game with its file and line."""

import inspect
import math
import signal
import threading
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import wraps
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from silica.core.chance import Stream
from silica.core.errors import GameFault, Place, SilicaError
from silica.games.base import MAX_BUDGET, MAX_OPTIONS, Decision, Game, Outcomes, Play

MAX_DECISIONS = 100_000  # in one run
MAX_SECONDS = 10  # of processor time, in one call of the file's code
LARGEST = 2**31  # the record holds whole numbers in 32 bits
RESERVED = ("calls", "invalid", "cut_short", "legal_mass")  # measured for every game


@contextmanager
def blaming(path: Path, place: Place = None) -> Iterator[None]:
    """Report any fault in the block at the running line of `path`, or else at `place`."""
    try:
        with _time_limit():
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == str(path)]
        problem = f"{type(error).__name__}: {error}".partition("\n")[0]
        place = lines[-1] if lines else place
        if isinstance(error, GameFault):
            problem, place = str(error), error.place or place
        elif isinstance(error, SilicaError):  # about a reply's key or labels
            problem, place = str(error), None
        elif isinstance(error, SyntaxError) and error.filename == str(path):
            problem, place = f"{type(error).__name__}: {error.msg}", error.lineno
        raise SilicaError(f"{located(path, place)}: {problem}") from None


def located(path: Path, place: Place) -> str:
    if isinstance(place, str):
        lines = path.read_text(encoding="utf-8", errors="replace").splitlines()
        place = next((number for number, line in enumerate(lines, 1) if place in line), 0)
    if callable(place):
        code = inspect.unwrap(getattr(place, "__func__", place)).__code__
        place = code.co_firstlineno if code.co_filename == str(path) else None
    return f"{path}, line {place}" if place else str(path)


def guard(kind: type[Game], path: Path) -> None:
    """Make the game check what `play` and `outcomes` hand over, in every run.

    A model finds branches that a trial does not, and the record would turn a wrong type into a
    null.
    """
    play, outcomes = kind.play, kind.outcomes

    @wraps(play)
    def checked_play(game: Game, chance: Stream) -> Play:
        made: list[Decision] = []
        with blaming(path, play):
            steps: Any = play(game, chance)
            if not inspect.isgenerator(steps):
                raise GameFault("`play` must `yield` lists of decisions")
        for _ in range(MAX_DECISIONS):
            with blaming(path, play):
                step: Any = next(steps, StopIteration)
                if step is StopIteration:
                    _check_end(made)
                    return
                line = steps.gi_frame and steps.gi_frame.f_lineno
            with blaming(path, line):
                made += _checked_step(step)
            if len(made) > MAX_DECISIONS:
                break
            yield step
        raise SilicaError(
            f"{located(path, line)}: the run has not ended after {MAX_DECISIONS:,} decisions, "
            "which is the limit; give it a last round"
        )

    @wraps(outcomes)
    def checked_outcomes(game: Game, decisions: Sequence[Decision]) -> Outcomes:
        with blaming(path, outcomes):
            return _checked_outcomes(outcomes(game, decisions), game.primary)

    kind.play, kind.outcomes = checked_play, checked_outcomes  # type: ignore[assignment]


def _checked_step(step: Any) -> list[Decision]:
    if not isinstance(step, list) or not all(isinstance(item, Decision) for item in step):
        raise GameFault(f"yield a list of decisions, such as [decision], not {step!r:.40}")
    for decision in step:
        options = decision.options
        _check_messages(decision)
        listed = isinstance(options, Sequence) and len(options) <= MAX_OPTIONS
        listed = listed and bool(options or decision.budget)
        if not (listed and all(map(_is_whole, options)) and len(set(options)) == len(options)):
            raise GameFault(
                f"`options` must be 1 to {MAX_OPTIONS} different whole numbers, not "
                f"{options!r:.40}; `label` turns them into words, and a `budget` asks for text"
            )
        decision.options = tuple(map(int, options))
        if not (_is_whole(decision.player) and _is_whole(decision.round)):
            raise GameFault("a decision's `player` and `round` must be whole numbers")
        if not isinstance(decision.role, str):
            raise GameFault(f"a decision's `role` must be text, not {decision.role!r:.40}")
    return step


def _check_messages(decision: Decision) -> None:
    budget, heard = decision.budget, decision.heard
    if not (_is_whole(budget) and 0 <= budget <= MAX_BUDGET) or (budget and decision.options):
        raise GameFault(
            f"a message has a `budget` of 1 to {MAX_BUDGET} tokens and no `options`, not "
            f"{budget!r:.40}"
        )
    match heard:
        case [*pairs] if all(_is_message(pair) for pair in pairs):
            return
    raise GameFault(f"`heard` must list (seat, text) pairs, not {heard!r:.40}")


def _is_message(pair: Any) -> bool:
    match pair:
        case [seat, str()]:
            return _is_whole(seat) and seat >= 0
    return False


def _check_end(decisions: list[Decision]) -> None:
    if not decisions:
        raise GameFault("`play` ended without a decision")
    for field, fits, kind in (
        ("payoff", _is_number, "a number"),
        ("facing", _is_number, "a number"),
        ("other", _is_whole, "a whole number"),
        ("note", lambda value: isinstance(value, str), "text"),
    ):
        for decision in decisions:
            if (value := getattr(decision, field)) is not None and not fits(value):
                raise GameFault(f"a decision's `{field}` must be {kind}, not {value!r:.40}")


def _checked_outcomes(measures: Any, primary: str) -> Outcomes:
    if not isinstance(measures, dict):
        raise GameFault(f"`outcomes` must return a dict of measures, not {measures!r:.40}")
    for name, value in measures.items():
        if not isinstance(name, str) or name in RESERVED or name.startswith("legal_mass"):
            raise GameFault(f"a measure cannot be called {name!r}; rename it")
        if isinstance(value, Mapping):
            sound = all(_is_whole(at) and _is_number(item) for at, item in value.items())
        else:
            sound = value is None or _is_number(value)
        if not sound:
            raise GameFault(
                f"the measure '{name}' must be a finite number, None, or a dict from whole numbers "
                f"to finite numbers, not {value!r:.40}"
            )
    if primary not in measures or isinstance(measures[primary], Mapping):
        raise GameFault(f"`outcomes` must give one number for '{primary}', the `primary` measure")
    return measures


def _is_whole(value: Any) -> bool:
    return (type(value) is int or isinstance(value, Integral)) and abs(int(value)) < LARGEST


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


@contextmanager
def _time_limit() -> Iterator[None]:
    """Limit the block's processor time, which a busy machine or a suspended job does not use up."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        raise GameFault(f"this was still running after {MAX_SECONDS:g} s; does a loop never end?")

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, MAX_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)

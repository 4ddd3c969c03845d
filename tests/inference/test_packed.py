"""The packed schedule's bookkeeping and its skipping of replies, against brute force.

The context here is a checker and not a model: it keeps cells and sequences as llama.cpp does,
refuses what llama.cpp would, and gives logits that hash everything a token can see.
"""

import random
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import log_softmax, softmax

from silica.core.chance import seed_of
from silica.inference.lanes import side_by_side
from silica.inference.packed.jobs import Scoring, Writing
from silica.inference.packed.lane import Lane
from silica.inference.prefixes import Saved
from silica.inference.softmax import Row
from silica.inference.tally import Item, Tally

VOCABULARY = 6


def logits_after(tokens, spread):
    chance = np.random.default_rng(seed_of(*tokens))
    return chance.normal(0, spread, VOCABULARY).astype(np.float32)


class Checker:
    def __init__(self, spread, cells, batch, sequences):
        self.spread, self.cells, self.batch = spread, cells, batch
        self.sequences = self.outputs = sequences
        self.model = SimpleNamespace(window=2**31)
        self.held = [{} for _ in range(sequences)]  # by position: a list of the tokens up to it
        self.evaluated = 0

    def decode(self, tokens, positions, sequences, outputs):
        assert 0 < len(tokens) <= self.batch
        assert sum(outputs) <= self.outputs
        self.rows = []
        for index, (token, at, owners) in enumerate(zip(tokens, positions, sequences, strict=True)):
            first = self.held[owners[0]]
            assert sorted(first) == list(range(at))
            assert all(self.held[owner] == first for owner in owners)
            cell = [*(first[place][-1] for place in range(at)), token]
            assert all(first[place] == cell[: place + 1] for place in range(at))
            for owner in owners:
                self.held[owner][at] = cell
            if outputs[index]:
                self.rows.append(logits_after(cell, self.spread))
        self.evaluated += len(tokens)
        self.check_room()

    def check_room(self):
        assert len({id(cell) for cells in self.held for cell in cells.values()}) <= self.cells

    def logits(self):
        return iter(self.rows)

    def remove(self, sequence):
        for cells in self.held if sequence < 0 else [self.held[sequence]]:
            cells.clear()

    def copy(self, source, target, start, end):
        copied = {at: cell for at, cell in self.held[source].items() if start <= at < end}
        assert not copied.keys() & self.held[target].keys()
        self.held[target] |= copied

    def first_position(self, sequence):
        return min(self.held[sequence], default=-1)

    def save(self, sequence):
        return SimpleNamespace(cells=dict(self.held[sequence]), size=len(self.held[sequence]))

    def restore(self, sequence, state):
        self.held[sequence] = {at: list(cell) for at, cell in state.cells.items()}
        self.check_room()


def brute_force(item, temperature, spread):
    def total(reply, temperature):
        rows = (logits_after(item.prompt + reply[:at], spread) for at in range(len(reply)))
        logs = (log_softmax(row.astype(float) / temperature) for row in rows)
        return sum(row[token] for row, token in zip(logs, reply, strict=True))

    tempered = softmax([total(reply, temperature) for reply in item.replies])
    return tempered, np.exp([total(reply, 1) for reply in item.replies]).sum()


def some_items(chance, count):
    def tokens(most):
        return tuple(chance.choices(range(VOCABULARY - 1), k=chance.randint(1, most)))

    def some_temperatures():
        return tuple(chance.sample([0.3, 0.7, 1, 2], chance.randint(1, 2)))

    prompts = [tokens(80)]
    while len(prompts) < count:
        earlier = chance.choice(prompts)
        prompts.append(
            (earlier[: chance.randint(0, 120)] + tokens(12) * chance.randint(0, 2)) or (0,)
        )
    closed = [{(*tokens(3), VOCABULARY - 1) for _ in range(chance.randint(1, 30))} for _ in prompts]
    return [
        Item(prompt[:110], tuple(sorted(replies)), some_temperatures())
        for prompt, replies in zip(prompts, closed, strict=True)
    ]


def assert_within_the_bound(answers, item, spread):
    for scored, temperature in zip(answers, item.temperatures, strict=True):
        probabilities, legal_mass = brute_force(item, temperature, spread)
        assert np.abs(scored.probabilities - probabilities).sum() / 2 <= 1e-4
        assert scored.legal_mass == pytest.approx(legal_mass, abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_any_prompts_in_any_room_get_the_answers_of_brute_force(seed):
    chance, spread = random.Random(seed), (1, 8)[seed % 2]
    sizes = chance.choice([200, 300, 2000]), chance.choice([7, 64]), chance.choice([4, 8, 64])
    saved = Saved(chance.choice([50, 10_000]))
    lanes = [Lane(Checker(spread, *sizes), saved, nullcontext(), seed < 6) for _ in range(3)]
    items = some_items(chance, 24)
    for count in (1, 3, 2):
        asked = sorted(chance.sample(range(len(items)), 12), key=lambda n: items[n].prompt)
        jobs = [Scoring(number, items[number], chance.random() < 0.5) for number in asked]
        answers = side_by_side(lanes[:count], jobs, Lane.work)
        if count == 3 and seed % 3 == 0:  # abandoned half way, as on an error
            next(answers)
            answers.close()
            continue
        answers = list(answers)
        assert sorted(number for number, _ in answers) == sorted(asked)
        for number, scored in answers:
            assert_within_the_bound(scored, items[number], spread)


class Greedy:
    def __init__(self, budget):
        self.budget, self.tokens, self.written = budget, (), 0

    def step(self, row):
        self.token = row.sample(1e-3, 0.5)
        self.tokens += (self.token,)
        self.written += 1
        return self.tokens if self.written == self.budget else None


@pytest.mark.parametrize("cells", [130, 2000])
def test_completions_that_share_a_cache_go_on_from_their_own_text(cells):
    prompts = sorted(item.prompt for item in some_items(random.Random(0), 12))
    lane = Lane(Checker(50, cells, 16, 8), Saved(1000), nullcontext(), False)
    jobs = [Writing(n, prompt, n + 1, Greedy(n + 1)) for n, prompt in enumerate(prompts)]
    written = {n: tokens for n, tokens, _ in side_by_side([lane], jobs, Lane.work)}
    for number, prompt in enumerate(prompts):
        expected = ()
        for _ in range(number + 1):
            expected += (int(logits_after(prompt + expected, 50).argmax()),)
        assert written[number] == expected


def test_unlikely_replies_are_skipped_and_keep_some_probability():
    item = Item((1, 2), tuple((first, 5) for first in range(5)), (0.7,))
    tally = Tally(item)
    tally.read((), Row(np.array([0, -3, -14, -15, -20, -1], dtype=np.float32)))
    assert tally.worth_reading(1e-4) == [(0,), (1,)]
    for path in ((0,), (1,)):
        tally.read(path, Row(np.array([0, 0, 0, 0, 0, 9], dtype=np.float32)))
    assert tally.worth_reading(1e-4) == []
    assert min(tally.scored()[0].probabilities) > 0


def test_a_skipped_reply_is_read_after_all_if_the_likely_one_goes_astray():
    tally = Tally(Item((1,), ((0, 5), (1, 5)), (1,)))
    tally.read((), Row(np.array([0, -12, -50, -50, -50, -50], dtype=np.float32)))
    assert tally.worth_reading(1e-4) == [(0,)]
    tally.read((0,), Row(np.array([0, 0, 0, 0, 0, -15], dtype=np.float32)))
    assert tally.worth_reading(1e-4) == [(1,)]


def test_an_error_in_one_lane_stops_the_others():
    def work(lane, jobs):
        for job in jobs:
            yield 1 / job

    with pytest.raises(ZeroDivisionError):
        list(side_by_side("abc", range(100), work))


@pytest.mark.parametrize(("beside_a_gpu", "decodes"), [(False, 1), (True, 2)])
def test_a_cpu_fills_its_last_decode_with_replies(beside_a_gpu, decodes):
    item = Item((1, 2, 3), tuple((first, 5) for first in range(4)), (0.7,))
    lane = Lane(Checker(1, 200, 64, 8), Saved(1000), nullcontext(), beside_a_gpu)
    *others, (_, answers), last = lane.work(iter([Scoring(0, item, True)]))
    assert [*others, last] == [None] * decodes
    assert_within_the_bound(answers, item, 1)

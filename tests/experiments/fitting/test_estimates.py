"""Calibrations and mixtures, against planted values and another optimiser."""

from collections import Counter
from itertools import islice

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

from silica.core.chance import Stream
from silica.experiments.fitting.adapter import schedule
from silica.experiments.fitting.estimates import PRIOR, calibration, mixture
from silica.experiments.fitting.examples import Example
from silica.games.prompt import Prompt
from silica.simulation.fitted import calibrated
from silica.simulation.players import Answer

OPTIONS = (0, 1, 2)


def situations(count):
    """Each is put in two orders."""
    orders = (OPTIONS, OPTIONS[::-1])
    return [tuple(Prompt("", str(n), "", order) for order in orders) for n in range(count)]


def made_up(asked, chance):
    """A model with arbitrary probabilities, which also depend on the order."""
    return {prompt: chance.dirichlet([0.6] * 3) for prompts in asked for prompt in prompts}.get


def mean_shares(prompts, chances):
    return (np.array(chances(prompts[0])) + np.array(chances(prompts[1]))[::-1]) / 2


def drawn(asked, chances, people, chance):
    counts = (chance.multinomial(people, mean_shares(prompts, chances)) for prompts in asked)
    return [Example(p, "player", 0, dict(enumerate(c))) for p, c in zip(asked, counts, strict=True)]


def bent(base, power, biases):
    return lambda p: calibrated(Answer(base(p)), p, power, dict(enumerate(biases))).probabilities


@pytest.mark.parametrize("planted", [(0.5, 0.3, 0.2, 0), (0.25,) * 4, (0, 0, 0.1, 0.9)])
def test_a_mixture_recovers_planted_weights(planted):
    chance, asked = np.random.default_rng(0), situations(40)
    personas = [made_up(asked, chance) for _ in planted]
    people = drawn(asked, lambda p: np.array(planted) @ [one(p) for one in personas], 2000, chance)
    assert mixture(people, personas) == pytest.approx(planted, abs=0.015)


@pytest.mark.parametrize("power", [0, 0.4, 2])
def test_a_calibration_recovers_a_planted_power_and_biases(power):
    chance, asked = np.random.default_rng(0), situations(40)
    base = made_up(asked, chance)
    found, biases = calibration(drawn(asked, bent(base, power, [0.8, -1, 0.2]), 2000, chance), base)
    assert found == pytest.approx(power, rel=0.04, abs=0.02)
    assert list(biases["player"].values()) == pytest.approx([0.8, -1, 0.2], abs=0.04)


def test_a_calibration_on_few_choices_is_the_optimum_and_finite():
    chance, asked = np.random.default_rng(1), situations(5)
    base = made_up(asked, chance)
    people = drawn(asked, bent(base, 1, [0, 0, -50]), 3, chance)  # nobody takes the last option

    def loss(values):
        shares = [mean_shares(e.prompts, bent(base, values[0], values[1:])) for e in people]
        prior = ((values - [1, 0, 0, 0]) ** 2).sum() / PRIOR**2 / 2
        return prior - (np.array([list(e.times.values()) for e in people]) * np.log(shares)).sum()

    power, biases = calibration(people, base)
    best = minimize(loss, [1, 0, 0, 0], method="SLSQP", tol=1e-12).x
    assert [power, *biases["player"].values()] == pytest.approx(best, abs=1e-3)


def test_a_model_that_is_always_wrong_is_ignored_and_not_reversed():
    chance, asked = np.random.default_rng(2), situations(20)
    base = made_up(asked, chance)
    assert calibration(drawn(asked, lambda p: softmax(-np.log(base(p))), 200, chance), base)[0] == 0


def test_training_draws_by_the_root_of_the_decisions_and_uses_both_orders():
    asked = situations(2000)
    examples = [
        Example(p, "player", n % 2, {0: 9 if n % 4 < 2 else 1}) for n, p in enumerate(asked)
    ]
    batches = list(islice(schedule(examples, Stream(1)), 300))
    seen = Counter(example.decisions for batch in batches for example in batch)
    assert seen[9] / seen[1] == pytest.approx(3, rel=0.12)
    assert len({example.prompts[0].options for example in batches[0]}) == 2
    assert np.mean([len({example.condition for example in batch}) for batch in batches]) < 1.2

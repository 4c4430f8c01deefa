import math
from fractions import Fraction

import numpy as np
import pytest

from certcheck import InputError
from certcheck.learners import Alma, FixedStep, MultiplicativeWeights, replay, theorem2
from certcheck.testing.samples import planted

PAIRS = [
    (MultiplicativeWeights, "inf"),
    (FixedStep, 2),
    (FixedStep, "5/2"),
    (FixedStep, 4),
    (Alma, 2),
    (Alma, 3),
    (Alma, "inf"),
]


@pytest.mark.parametrize(("learner", "norm"), PAIRS)
@pytest.mark.parametrize("order", ["given", "cycle", "worst", "mildest"])
def test_bounds_hold_on_planted_sequences(learner, norm, order):
    sample = planted(40, 4, gamma="0.3", norm=norm, noise=0, seed=len(order))
    played = replay(learner, sample, gamma="0.3", nu="0.4", norm=norm, order=order)
    assert played and 0 < played.mistakes <= played.mistake_bound


@pytest.mark.parametrize("order", ["cycle", "worst", "mildest"])
def test_the_fixed_step_bound_is_nearly_met_by_orthogonal_points(order):
    played = replay(FixedStep, np.eye(16), [1] * 16, gamma="1/4", nu="1/2", norm=2, order=order)
    assert played and played.mistake_bound == 64 and played.mistakes >= 16


@pytest.mark.parametrize("seed", range(3))
def test_multiplicative_weights_against_random_experts(seed):
    X = np.random.default_rng(seed).choice([-1.0, 1.0], (300, 16))
    X[:, 0] = 0.5
    played = replay(MultiplicativeWeights, X, [1] * 300, gamma=0.5, nu=0.5, order="mildest")
    assert played and played.mistakes > played.mistake_bound / 3


def test_the_bounds_are_the_formulas():
    divergence = 0.75 * math.log(1.5 / 1.375) + 0.25 * math.log(0.5 / 0.625)
    assert MultiplicativeWeights(10, gamma=0.5, nu=0.25).mistake_bound == int(math.log(20) / divergence)
    assert MultiplicativeWeights(1, gamma=1e-6, nu=1e-4).mistake_bound == pytest.approx(2e20 * math.log(2))
    assert FixedStep(3, gamma=0.1, nu=0.1, norm=3).mistake_bound == 20_000
    assert Alma(3, gamma=0.5, nu=0.5, norm=2).mistake_bound == 8 * 9 + 12
    assert FixedStep(3, gamma=0.1, nu=0.1, norm=1).mistake_bound is None


def test_alma_takes_short_points_as_they_are():
    assert replay(Alma, [[0.25, 0], [0, 1]], [1, 1], gamma=0.24, nu=0.1, norm=2)


def test_alma_stays_in_the_l1_ball():
    assert replay(Alma, [[1] + [0.7] * 99], [1], gamma=0.9, nu=0.1)


class Perceptron:
    mistake_bound = 100

    def __init__(self, dimension, *, gamma, nu, norm):
        self.weights = np.zeros(dimension)

    def update(self, x, y):
        self.weights += y * x


class Stubborn(Perceptron):
    def update(self, x, y):
        pass


def test_leaving_the_ball_fails():
    played = replay(Perceptron, [[1, 0], [0, 1]], [1, 1], gamma=0.5, nu=0.5, norm=2)
    assert not played and played.outside_ball and played.rows == (0, 1) and played.model.weights == (1, 1)


def test_one_mistake_too_many_fails():
    assert replay(Stubborn, [[1]] * 3, [1] * 3, gamma=0.5, nu=0.5, order="given", mistake_bound=3)
    played = replay(Stubborn, [[1]], [1], gamma=0.5, nu=0.5, mistake_bound=3)
    assert (played.verdict, played.mistakes, played.outside_ball) == ("fail", 4, False)


def test_the_time_limit_is_no_pass():
    played = replay(Stubborn, [[1]], [1], gamma=0.5, nu=0.5, mistake_bound=10**12, time_limit=0.2)
    assert played.verdict == "undecided" and not played


@pytest.mark.parametrize(
    ("learner", "X", "y", "options", "message"),
    [
        (Alma, [[2]], [1], {}, "outside the unit ball"),
        (Alma, [[1], [1]], [1, -1], {}, "no unit vector"),
        (Alma, [[1]], [1], {"nu": 0}, "margin gap"),
        (Alma, [[1]], [1], {"norm": 1}, "2 or more"),
        (Alma, [[1]], [1], {"order": "best"}, "order is"),
        (FixedStep, [[1]], [1], {}, "finite norm"),
        (FixedStep, [[1]], [1], {"norm": 1}, "no mistake bound"),
        (MultiplicativeWeights, [[1]], [1], {"norm": 2}, "norm inf"),
        ("winnow", [[1]], [1], {}, "online is"),
        (lambda *_, **__: 1 / 0, [[1]], [1], {}, "raised ZeroDivisionError"),
    ],
)
def test_bad_input(learner, X, y, options, message):
    with pytest.raises(InputError, match=message):
        replay(learner, X, y, **{"gamma": 0.5, "nu": 0.5} | options)


def test_theorem_2():
    half = Fraction(1, 2)
    needs = theorem2(10, gamma=half, nu=half, delta=half, epsilon=0.1, norm=2)
    assert (needs.sample_size, needs.mistake_bound) == (34_672, 64)
    assert needs.log10_restarts == pytest.approx(math.log10(3**64 * math.log(9)))
    assert theorem2(10, gamma=half, nu=half, delta=half, epsilon=0.1).sample_size == 174_593
    assert theorem2(10, gamma=half, nu=half, delta=0, epsilon=0.1).log10_restarts is None
    with pytest.raises(InputError, match="norm of 2 or more"):
        theorem2(10, gamma=half, nu=half, delta=half, epsilon=0.1, norm=1)

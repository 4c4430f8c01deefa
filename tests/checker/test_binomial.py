import math
import random
from fractions import Fraction

import pytest

from certcheck.checker.binomial import is_lower_limit, is_upper_limit
from certcheck.solve.population import lower_limit, upper_limit


def tail(count, trials, rate):
    success, failure = rate.numerator, rate.denominator - rate.numerator
    ways = sum(math.comb(trials, k) * success**k * failure ** (trials - k) for k in range(count + 1))
    return Fraction(ways, rate.denominator**trials)


def test_a_limit_is_accepted_just_above_the_exact_tail_and_never_below_it():
    draw, near = random.Random(0), Fraction(1, 10**15)
    tried = 0
    while tried < 300:
        trials = draw.choice([1, 2, 5, 30, 400])
        count, rate = draw.randint(0, trials), Fraction(draw.randint(1, 999), 1000)
        exact = tail(count, trials, rate)
        if exact > Fraction(1, 4):
            assert not is_upper_limit(rate, count, trials, Fraction(1, 4))
            continue
        tried += 1
        assert is_upper_limit(rate, count, trials, exact * (1 + near))
        assert not is_upper_limit(rate, count, trials, exact * (1 - near**4))
        assert is_lower_limit(1 - rate, trials - count, trials, exact * (1 + near))


@pytest.mark.parametrize(
    ("count", "trials"), [(0, 1), (1, 1), (0, 50), (7, 50), (50, 50), (3, 10**6), (271_828, 10**6)]
)
def test_the_limits_are_those_of_the_beta_distribution_rounded_outwards(count, trials):
    beta, risk = pytest.importorskip("scipy.stats").beta, Fraction(1, 80)
    low = beta.ppf(1 / 80, count, trials - count + 1) if count else 0
    high = beta.isf(1 / 80, count + 1, trials - count) if count < trials else 1
    step = min(1e-6, 0.01 / trials)
    assert -1e-12 <= low - lower_limit(count, trials, risk) <= 1.001 * step
    assert -1e-12 <= upper_limit(count, trials, risk) - high <= 1.001 * step


@pytest.mark.parametrize("limit", [Fraction(-1), Fraction(0), Fraction(2)])
def test_an_upper_limit_lies_above_0_and_at_most_at_1(limit):
    assert not is_upper_limit(limit, 0, 10, Fraction(1, 80))


def test_the_limits_0_and_1_hold_whatever_the_count():
    assert is_upper_limit(Fraction(1), 10, 10, Fraction(1, 80)) and is_lower_limit(Fraction(0), 0, 10, Fraction(1, 80))
    assert not is_upper_limit(Fraction(0), 5, 10, Fraction(1, 80))


def test_a_tail_that_is_the_risk_is_enough_where_nothing_is_rounded():
    assert is_upper_limit(Fraction(1, 2), 0, 2, Fraction(1, 4))


def test_a_count_at_the_mode_is_no_low_count():
    assert not is_upper_limit(Fraction(1, 2), 2, 3, Fraction(1, 4))

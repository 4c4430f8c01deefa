"""Binomial tails, bounded in integers, and the Clopper–Pearson limits that they justify."""

import math
from fractions import Fraction

# Each probability is held as a multiple of the one at the observed count, which is _ONE.
_ONE = 1 << 128
_NEGLIGIBLE = 1 << 64


def is_upper_limit(limit: Fraction, count: int, trials: int, risk: Fraction) -> bool:
    """Whether it is shown that at any rate above `limit`, so low a count has a chance of at most `risk`."""
    return limit == 1 or (0 < limit < 1 and _tail_is_at_most(risk, count, trials, limit))


def is_lower_limit(limit: Fraction, count: int, trials: int, risk: Fraction) -> bool:
    """Whether it is shown that at any rate below `limit`, so high a count has a chance of at most `risk`."""
    return is_upper_limit(1 - limit, trials - count, trials, risk)


def _tail_is_at_most(risk: Fraction, count: int, trials: int, rate: Fraction) -> bool:
    """True only if P(Binomial(trials, rate) ≤ count) ≤ risk.

    That probability is tail/(tail + rest). The tail is rounded up and the rest down. The terms fall off quickly, so
    the work grows like the square root of `trials`.
    """
    success, failure = rate.numerator, rate.denominator - rate.numerator
    term = tail = _ONE
    for successes in range(count, 0, -1):
        # The next lower term is this one times top/bottom, a ratio that only shrinks from here on.
        top, bottom = successes * failure, (trials - successes + 1) * success
        if top >= bottom:
            # The count is above the mean, so the tail is at least 1/2.
            return False
        if term <= _NEGLIGIBLE:
            tail += _divided_up(term * top, bottom - top)
            break
        term = _divided_up(term * top, bottom)
        tail += term
    rest_needed = math.ceil(tail * (1 - risk) / risk)
    term, rest = _ONE, 0
    for successes in range(count, trials):
        term = term * (trials - successes) * success // ((successes + 1) * failure)
        rest += term
        if rest >= rest_needed or term == 0:
            break
    return rest >= rest_needed


def _divided_up(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)

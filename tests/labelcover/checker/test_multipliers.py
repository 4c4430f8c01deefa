"""The rule for statements about every w."""

import itertools
from fractions import Fraction

import numpy as np
import pytest

from certcheck import ProofError, Sample
from certcheck.labelcover.checker.multipliers import Hypothesis
from certcheck.problem.numbers import integers

MARGIN = Fraction(1, 3)


def maximum(multiplier, rows=(0,), cell=1, linear=1, absolute=0, sign=0):
    hypothesis = Hypothesis(Sample([[cell], [0]], [1, 1]), np.array([True, False]), MARGIN)
    terms = [(Fraction(multiplier), np.array(rows))]
    return hypothesis.maximum(terms, integers([linear]), integers([absolute]), np.array([sign]))


@pytest.mark.parametrize(("multiplier", "rows"), [(-1, [0]), (1, [1]), (1, [0, 1])])
def test_rejected(multiplier, rows):
    with pytest.raises(ProofError, match="negative, or is for a point"):
        maximum(multiplier, rows)


def test_the_bound_is_the_formula_also_past_64_bits():
    sizes = [0, 1, -(2**31), 2**40, 2**62]
    multipliers = [0, 2, 2**40, 2**70, Fraction(1, 2**40), Fraction(1, 2**70)]
    for multiplier, cell, linear, absolute, sign in itertools.product(multipliers, sizes, sizes, sizes, (-1, 0, 1)):
        combined = linear + multiplier * cell
        expected = max(0, (sign * combined if sign else abs(combined)) + absolute) - MARGIN * multiplier
        assert maximum(multiplier, [0], cell, linear, absolute, sign) == expected

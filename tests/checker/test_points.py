from fractions import Fraction

import pytest

from certcheck.problem.errors import ProofError
from tests.checker.building import close, points, proved, right


@pytest.mark.parametrize("scale", [1, 10**30])
def test_equal_rows_merge_in_order_of_first_appearance(scale):
    merged = points([[2 * scale], [scale], [2 * scale], [2 * scale]], [1, 1, -1, 1], weights=["1/3", 2, 0, 1])
    assert merged.first_rows.tolist() == [0, 1, 2]
    assert (merged.weights.tolist(), merged.unit) == ([2, 3, 0], Fraction(2, 3))


def test_rows_do_not_merge_on_label_times_point():
    """At w = 1 only the negative row is wrong. Merged into it, the positive one would count too."""
    mirrored = points([[-1], [1]], [-1, 1], gamma=1)
    assert proved(mirrored, 1, [{right(0): 1}], [close((0, 1))]) == 1
    with pytest.raises(ProofError):
        proved(mirrored, 2, [{right(0): 1}], [close((0, 2))])


def test_literals_put_free_columns_after_bounded_ones():
    scaled = points([[7, "1/2"]], [-1], gamma="1/3", intercept=True, budget=[0, 2])
    (a, free, intercept, r), negation = scaled.literals.T.tolist()
    assert scaled.bounded == 1 and free < 0 and intercept < 0
    assert Fraction(a, r) == Fraction(-1, 4) / Fraction(1, 3)
    assert negation == [-a, -free, -intercept, -r]
    assert scaled.strict.tolist() == [True, False]


def test_the_most_negative_int64_is_negated_exactly():
    assert points([[-(2**63)]], [-1]).literals[0].tolist() == [2**63, -(2**63)]


def test_weights_that_pass_int64_only_when_merged():
    assert points([[1], [1], [2]], [1, 1, 1], weights=[2**62, 2**62, 1]).weights.tolist() == [2**63, 1]


def test_the_unit_is_positive_when_every_weight_is_zero():
    assert points([[0], [1]], [1, -1], weights=[0, 0]).unit == 1

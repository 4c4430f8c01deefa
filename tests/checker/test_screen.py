"""The int64 screen may pass a valid conflict on to the plain rule, but must never accept what that rejects."""

import random
from fractions import Fraction

import numpy as np
import pytest

from certcheck.checker.conflicts import Conflict, check_conflict
from certcheck.checker.screen import ConflictChecker
from certcheck.problem.errors import ProofError
from certcheck.problem.norm import Norm
from tests.checker.building import points, right, wrong

pytestmark = pytest.mark.filterwarnings("error")
NORMS = ["inf", 1, 2, 3, 70, "3/2", "7/3"]


def is_conflict(table, literals, multipliers):
    try:
        check_conflict(table, Conflict(literals, multipliers))
    except ProofError:
        return False
    return True


def near_tie(draw, norm, bits, multiplier_bits, slack):
    """Two literals that share a free column, at a margin that is `slack` away from making them tie."""
    width, shared = draw.randint(1, 4), draw.randint(-9, 9)
    X = [[draw.randint(-(2**bits), 2**bits) for _ in range(width)] for _ in range(2)]
    multipliers = [draw.randint(1, 2**multiplier_bits) for _ in range(2)]
    y = [draw.choice([1, -1]) for _ in range(2)]
    v = [multipliers[0] * y[0] * a + multipliers[1] * y[1] * b for a, b in zip(*X, strict=True)]
    gamma = max(0, slack(Norm.of(norm).floor(v) // sum(multipliers)))
    budget = None
    if multiplier_bits < 20 and draw.random() < 0.5:
        X[0].append(y[0] * shared * multipliers[1])
        X[1].append(-y[1] * shared * multipliers[0] + draw.choice([0, 0, 1]))
        budget = [1] * width + [0]
    return points([*X, [0] * len(X[0])], [*y, 1], gamma, norm, budget=budget), multipliers


def screened(table, literals, multipliers):
    return ConflictChecker(table).screen.accepts(np.array([literals]), np.array([multipliers]))[0]


@pytest.mark.parametrize("norm", NORMS)
def test_never_accepts_what_the_plain_rule_rejects(norm):
    draw, outcomes = random.Random(str(norm)), set()
    for _ in range(400):
        bits, multiplier_bits = draw.choice([2, 14, 31, 32, 33, 62, 64, 120]), draw.choice([0, 3, 27, 29, 45, 62])
        table, multipliers = near_tie(
            draw, norm, bits, multiplier_bits, lambda tie: tie + draw.choice([-1, 0, 0, 1, -(tie >> 31), tie >> 8])
        )
        literals = [draw.choice([right, right, right, wrong])(0), right(1)]
        outcomes.add((bool(screened(table, literals, multipliers)), is_conflict(table, literals, multipliers)))
    assert outcomes == {(True, True), (False, True), (False, False)}


@pytest.mark.parametrize("bits", [14, 50, 120])
@pytest.mark.parametrize("norm", ["inf", 1, 2, 3, "3/2", "7/3"])
def test_accepts_clear_conflicts_by_itself(norm, bits):
    draw = random.Random(bits)
    for _ in range(20):
        table, multipliers = near_tie(draw, norm, bits, 20, lambda tie: tie + tie // 1000 + 2)
        assert screened(table, [right(0), right(1)], multipliers)


@pytest.mark.parametrize("norm", ["inf", 2])
def test_a_batch_of_mixed_sizes_is_valid_only_if_each_conflict_is(norm):
    draw = random.Random(1)
    X = [[draw.randint(-4, 4) for _ in range(2)] for _ in range(12)]
    table = points(X, [draw.choice([1, -1]) for _ in X], Fraction(3, 2), norm)
    valid, invalid = [], []
    for _ in range(3000):
        size = draw.randint(1, 6)
        conflict = [draw.randrange(2 * len(table)) for _ in range(size)], [draw.randint(1, 3) for _ in range(size)]
        (valid if is_conflict(table, *conflict) else invalid).append(conflict)

    def check(conflicts):
        columns = (np.concatenate(lists) for lists in zip(*conflicts, strict=True))
        ConflictChecker(table).check(np.array([len(literals) for literals, _ in conflicts]), *columns)

    check(valid * 20)
    for conflict in invalid[:40]:
        at = draw.randrange(len(valid))
        with pytest.raises(ProofError):
            check([*valid[:at], conflict, *valid[at:]])


def test_one_long_free_feature_beside_a_short_one_cannot_wrap_around_to_cancel():
    checker = ConflictChecker(points([[2**62, 0], [1, 0]], [1, 1], gamma=1, budget=[0, 0]))
    with pytest.raises(ProofError, match="does not cancel"):
        checker.check(np.array([1]), np.array([0]), np.array([4]))


def test_a_frozen_column_is_screened_however_long_its_common_factor():
    table = points([[1, 7**40], [1, 7**40], [0, 2 * 7**40]], [1, -1, -1], gamma=1, budget=[1, 0])
    assert screened(table, [right(0), right(1)], [1, 1])
    assert not screened(table, [right(0), right(2)], [1, 1])

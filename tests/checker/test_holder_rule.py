"""Every case goes through both the plain rule and the batched one."""

from fractions import Fraction

import numpy as np
import pytest

from certcheck.checker.conflicts import Conflict, check_conflict
from certcheck.checker.screen import ConflictChecker
from certcheck.problem.errors import ProofError
from tests.checker.building import points, right, wrong

BOTH = {right(0): 1, right(1): 1}
AXES, MIXED_AXES = ([[1, 0], [0, 1]], [1, 1]), ([[1, 0], [0, -1]], [1, -1])
LINE = [["0.1", "0.3"], ["0.2", "0.6"], ["0.3", "0.9"]], [1, -1, 1]
# (3, 4, 5) has L3 norm 6, and (9, 16, 25) has L3/2 norm 36.
CUBES, SQUARES = [[-3, -4, -5]], [[-9, -16, -25]]

ACCEPTED = {
    "linf with slack": (points(*AXES, "0.51"), BOTH),
    "linf tie with a strict literal": (points(*MIXED_AXES, "1/2"), BOTH),
    "l1 tie with a strict literal": (points(*MIXED_AXES, 1, 1), BOTH),
    "l2 tie with a strict literal": (points([[-3, -4]], [-1], 5, 2), {right(0): 7}),
    "l2 just above an irrational": (points(*AXES, "1311738121/1855077841", 2), BOTH),
    "l3 tie with a strict literal": (points(CUBES, [-1], 6, 3), {right(0): 1}),
    "rational p just above a tie": (points(SQUARES, [1], 36 + Fraction(1, 10**30), "3/2"), {right(0): 1}),
    "zero margin, opposite labels": (points([[1], [1]], [1, -1]), BOTH),
    "collinear, the intercept cancels": (points(*LINE, intercept=True), {right(0): 1, right(1): 2, right(2): 1}),
    "wrong literals": (points(*LINE, intercept=True), {wrong(0): 1, wrong(1): 2, wrong(2): 1}),
    "a literal and its negation": (points([[5]], [1], 1), {right(0): 1, wrong(0): 1}),
    "a budget divides its column": (points([[4]], [1], 1, budget=[5]), {right(0): 1}),
    "a free weight cancels": (points([[1, 9], [0, 9]], [1, -1], 1, budget=[1, 0]), BOTH),
}
REJECTED = {
    "linf tie with no strict literal": (points(*AXES, "1/2"), BOTH),
    "l1 tie with no strict literal": (points(*AXES, 1, 1), BOTH),
    "l2 tie with no strict literal": (points([[3, 4]], [1], 5, 2), {right(0): 7}),
    "l2 just below an irrational": (points(*MIXED_AXES, "543339720/768398401", 2), BOTH),
    "l3 tie with no strict literal": (points(CUBES, [1], 6, 3), {right(0): 1}),
    "rational p just below a tie": (points(SQUARES, [-1], 36 - Fraction(1, 10**30), "3/2"), {right(0): 1}),
    "the dual norm in place of the norm": (points(*AXES, "0.9", 1), BOTH),
    "squaring a negative R": (points([[1, 1]], [1], 5, 2), {wrong(0): 1}),
    "a negative R at a tie": (points([[3, 4]], [1], 5, 2), {wrong(0): 1}),
    "a negative R with v = 0": (points([[0, 0]], [1], 5), {wrong(0): 1}),
    "zero margin with no strict literal": (points([[1], [-1]], [1, 1]), BOTH),
    "the intercept does not cancel": (points([[0]], [1], 1, intercept=True), {right(0): 1}),
    "a free weight does not cancel": (points([[0, 1]], [1], 5, budget=[1, 0]), {right(0): 1}),
    "a small budget widens its column": (points([["1/2"]], [1], 1, budget=["1/4"]), {right(0): 1}),
    "strictness from a multiplier of 0": (points([[1], [5]], [1, -1], 1), {right(0): 1, right(1): 0}),
    "a negative multiplier": (points([[0]], [1], 1), {wrong(0): -1}),
    "a negative literal": (points([[0]], [1], 1), {-2: 1}),
    "a literal past the end": (points([[0]], [1], 1), {2: 1}),
    "no literals": (points([[0]], [1], 1), {}),
    "a sum that wraps around to 0": (points([[4]], [-1]), {right(0): 2**62}),
    "multipliers whose sum wraps around": (points([[1], [1]], [1, -1]), {0: 2**63 - 1, 3: 2**63 - 1, 2: 2**62}),
}


def plain(points, conflict):
    check_conflict(points, Conflict(list(conflict), list(conflict.values())))


def with_numpy_integers(points, conflict):
    check_conflict(points, Conflict(np.array(list(conflict)), np.array(list(conflict.values()))))


def batched(points, conflict):
    arrays = [len(conflict)], list(conflict), list(conflict.values())
    ConflictChecker(points).check(*(np.array(values, np.int64) for values in arrays))


@pytest.mark.parametrize("check", [plain, with_numpy_integers, batched])
@pytest.mark.parametrize("name", ACCEPTED)
def test_accepts(name, check):
    check(*ACCEPTED[name])


@pytest.mark.parametrize("check", [plain, with_numpy_integers, batched])
@pytest.mark.parametrize("name", REJECTED)
def test_rejects(name, check):
    with pytest.raises(ProofError):
        check(*REJECTED[name])


def test_rejects_a_float_multiplier_that_would_round_to_a_conflict():
    with pytest.raises(ProofError, match="integers"):
        plain(points([[2**53], [2**53 + 1]], [-1, 1], intercept=True), {right(0): 1.0, right(1): 1.0})


def test_refuses_a_conflict_too_large_to_hold():
    wide, ones = points(np.ones((1, 5000), int), [1]), np.ones(5000, np.int64)
    with pytest.raises(ProofError, match="coefficients"):
        check_conflict(wide, Conflict(ones, ones))
    with pytest.raises(ProofError, match="coefficients"):
        ConflictChecker(wide).check(np.array([5000]), ones, ones)

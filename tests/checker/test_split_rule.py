from dataclasses import replace

import numpy as np
import pytest

from certcheck.checker.points import Points
from certcheck.checker.subproof import CLOSE, SPLIT
from certcheck.problem.errors import ProofError
from tests.checker.building import TRIANGLE_PAIRS, close, proved, right, split, subproof, triangle, wrong

POINTS = Points.of(triangle())
IF_WRONG, IF_RIGHT = close((1, 1)), close((0, 1), (2, 1))

ACCEPTED = {
    "the wrong child first": [split(wrong(0)), IF_WRONG, IF_RIGHT],
    "the right child first": [split(right(0)), IF_RIGHT, IF_WRONG],
    "nested": [split(wrong(0)), split(wrong(1)), close(), close((1, 1)), IF_RIGHT],
}
REJECTED = {
    "children in the other order": ([split(wrong(0)), IF_RIGHT, IF_WRONG], "negation is assumed"),
    "an open leaf": ([split(wrong(0)), IF_WRONG], "leaves 1 of its nodes open"),
    "no steps": ([], "leaves 1 of its nodes open"),
    "a trailing step": ([split(wrong(0)), IF_WRONG, IF_RIGHT, close()], "after the last node"),
    "a point that is not free": ([split(wrong(0)), split(right(0))], "not free"),
    "a point past the end": ([split(wrong(3))], "does not exist"),
    "a negative literal": ([split(-1), IF_WRONG, IF_RIGHT], "from 0 to"),
    "two literals": ([(SPLIT, [wrong(0), wrong(1)], [])], "no step has"),
    "no literal": ([(SPLIT, [], [])], "no step has"),
    "a Close that assumes": ([(CLOSE, [wrong(0)], [])], "no step has"),
    "an unknown kind": ([(4, [], [])], "no step has"),
}


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepts(name):
    assert proved(POINTS, 2, TRIANGLE_PAIRS, ACCEPTED[name]) == 2


@pytest.mark.parametrize("name", REJECTED)
def test_rejects(name):
    steps, reason = REJECTED[name]
    with pytest.raises(ProofError, match=reason):
        proved(POINTS, 2, TRIANGLE_PAIRS, steps)


@pytest.mark.parametrize(
    "change",
    [
        {"assume_counts": np.array([2, 0, 0])},
        {"assume_counts": np.array([2**63 - 1, 2**63 - 1, 3])},
        {"use_counts": np.array([0, 3])},
        {"shares": np.array([1, 1])},
        {"multipliers": np.ones(6)},
    ],
    ids=["counts too large", "counts that wrap around", "a step with no count", "a missing share", "floats"],
)
def test_rejects_lists_that_do_not_fit_together(change):
    with pytest.raises(ProofError):
        replace(subproof(3, 2, TRIANGLE_PAIRS, ACCEPTED["the wrong child first"]), **change)

import pytest

from certcheck.checker.points import Points
from certcheck.problem.errors import ProofError
from tests.checker.building import TRIANGLE_PAIRS, close, harden, proved, right, split, triangle, wrong

# OPT is 5.
POINTS = Points.of(triangle([2, 3, 4]))
FINISH = close((0, 3), (2, 4))

ACCEPTED = {
    "a point outside the pack": (5, [harden([right(0)], (1, 3)), FINISH]),
    "a point with weight to spare": (4, [harden([right(2)], (1, 3)), close((1, 3), (2, 2))]),
    "heavy points, with no pack": (3, [harden([right(1), right(2)]), close((1, 3))]),
    "weight assumed wrong": (5, [split(wrong(0)), harden([right(1), right(2)]), close((1, 9)), FINISH]),
}
REJECTED = {
    "B + weight - load = L - 1": (6, [harden([right(0)], (1, 3)), FINISH], "does not justify"),
    "forgetting the load": (5, [harden([right(2)], (1, 3))], "does not justify"),
    "one unjustified point among others": (3, [harden([right(1), right(0), right(2)])], "does not justify"),
    "a wrong literal": (3, [harden([wrong(2)]), close()], "does not justify"),
    "an overloaded pack": (6, [harden([right(0)], (1, 4)), FINISH], "beyond its weight"),
    "a point that is not free": (3, [split(wrong(2)), harden([right(2)])], "not free"),
    "the pack of the step before": (5, [harden([], (1, 3)), harden([right(0)]), FINISH], "does not justify"),
    "a node that is only hardened": (5, [harden([right(0)], (1, 3))], "nodes open"),
}


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepts(name):
    bound, steps = ACCEPTED[name]
    assert proved(POINTS, bound, TRIANGLE_PAIRS, steps) == bound


@pytest.mark.parametrize("name", REJECTED)
def test_rejects(name):
    bound, steps, reason = REJECTED[name]
    with pytest.raises(ProofError, match=reason):
        proved(POINTS, bound, TRIANGLE_PAIRS, steps)

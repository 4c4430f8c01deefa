import pytest

from certcheck.checker.points import Points
from certcheck.checker.subproof import FORCE
from certcheck.problem.errors import ProofError
from tests.checker.building import TRIANGLE_PAIRS, close, force, proved, right, split, triangle, wrong

POINTS = Points.of(triangle())
# Leaves open the node in which point 0 is right.
START = [split(wrong(0)), close((1, 1))]

ACCEPTED = {
    "one at a time": [force(wrong(1), 0), force(wrong(2), 2), close()],
    "two in one step": [(FORCE, [wrong(1), wrong(2)], [(0, 0), (2, 0)]), close()],
    "an assumed conflict closes its node": [split(right(1)), close((0, 99)), close((2, 1))],
}
REJECTED = {
    "forcing a point twice": ([force(wrong(1), 0), force(wrong(1), 0), close()], "not free"),
    "forcing a point twice in one step": ([(FORCE, [wrong(1), wrong(1)], [(0, 0), (0, 0)]), close()], "not free"),
    "the literal and not its negation": ([force(right(1), 0)], "does not force"),
    "a point outside the conflict": ([force(wrong(2), 0)], "does not force"),
    "two literals not assumed": ([force(wrong(1), 1)], "does not force"),
    "conflicts in the other order": ([(FORCE, [wrong(1), wrong(2)], [(2, 0), (0, 0)])], "does not force"),
    "one conflict for two literals": ([(FORCE, [wrong(1), wrong(2)], [(1, 0)])], "no step has"),
    "a literal whose negation is assumed": ([force(wrong(1), 0), force(wrong(2), 1)], "negation is assumed"),
    "a conflict that does not exist": ([force(wrong(1), 3)], "does not exist"),
    "the share of a Force": ([(FORCE, [wrong(1)], [(0, 5)]), close()], "does not reach"),
}


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepts(name):
    assert proved(POINTS, 2, TRIANGLE_PAIRS, START + ACCEPTED[name]) == 2


@pytest.mark.parametrize("name", REJECTED)
def test_rejects(name):
    steps, reason = REJECTED[name]
    with pytest.raises(ProofError, match=reason):
        proved(POINTS, 2, TRIANGLE_PAIRS, START + steps)

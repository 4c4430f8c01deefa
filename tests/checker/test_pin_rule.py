import pytest

from certcheck.checker.conflicts import Conflict, check_conflict
from certcheck.problem.errors import ProofError
from tests.checker.building import close, points, proved, right, wrong


def pinned(other, label, norm=2, gamma="1/2"):
    """At margin 1/2 in L2, the first point is right only at w = (1, 0)."""
    return points([["1/2", 0], other], [1, label], gamma, norm)


PIN = Conflict([right(0), right(1)], [1, 1], refuted=1)
# The first two points pin w = (1, 0), and with it the free third weight to 0.
FREE_COLUMN = points([[1, 0, 1], [1, 0, -1], [-1, 1, -1]], [1, 1, -1], 1, 2, budget=[1, 1, 0])

ACCEPTED = {
    "a strict literal that ties at the pin": (pinned(["-1/2", -1], -1), PIN),
    "a literal that fails at the pin": (pinned(["0.49", 9], 1), PIN),
    "a wrong literal that fails at the pin": (pinned(["1/2", 9], 1), PIN._replace(literals=[right(0), wrong(1)])),
    "a free weight cancels in each sum": (FREE_COLUMN, Conflict([0, 2, 2, 4], [1, 1, 1, 1], refuted=2)),
}
REJECTED = {
    "a weak literal that ties at the pin": (pinned(["1/2", 1], 1), PIN),
    "a literal that holds at the pin": (pinned(["-0.51", -1], -1), PIN),
    "no tie, so no pin": (pinned(["-1/4", -1], -1, gamma="0.49"), PIN),
    "l1, where a face is left": (pinned(["-1/2", -1], -1, norm=1), PIN),
    "R = 0 pins nothing": (points([[0, 0], [1, 1]], [1, -1], 0, 2), PIN),
    "a negative R pins nothing": (pinned(["-1/2", -1], -1), PIN._replace(literals=[wrong(0), right(1)])),
    "every literal refuted": (pinned(["-1/2", -1], -1), PIN._replace(refuted=2)),
    "a negative count": (pinned(["-1/2", -1], -1), PIN._replace(refuted=-1)),
    "Hölder's rule alone": (pinned(["-1/2", -1], -1), PIN._replace(refuted=0)),
    "a free weight is left in the refuted sum": (FREE_COLUMN, Conflict([0, 2, 4], [1, 1, 1], refuted=1)),
}


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepts(name):
    check_conflict(*ACCEPTED[name])


@pytest.mark.parametrize("name", REJECTED)
def test_rejects(name):
    with pytest.raises(ProofError):
        check_conflict(*REJECTED[name])


def test_a_pin_closes_a_node():
    assert proved(pinned(["-1/2", -1], -1), 1, [], [close((0, 1))], long=[PIN]) == 1


def test_a_false_pin_is_rejected_in_a_proof():
    with pytest.raises(ProofError, match="do not show a conflict"):
        proved(pinned(["1/2", 1], 1), 1, [], [close((0, 1))], long=[PIN])


def test_a_literal_in_both_sums_loads_its_point_once():
    _, conflict = ACCEPTED["a free weight cancels in each sum"]
    assert proved(FREE_COLUMN, 1, [], [close((0, 1))], long=[conflict]) == 1

from fractions import Fraction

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
    "l∞, where a face is left": (points([[1, 1], [-1, -1]], [1, 1], 1), PIN),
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


# A point whose norm is the margin, and the only w at which it is right. 3³ + 4³ + 5³ = 6³.
PINS = {
    "3": ([3, -4, 5, 0], 6, ["9/36", "-16/36", "25/36", 0]),
    "3/2": ([18, -32, 50, 0], 72, ["3/6", "-4/6", "5/6", 0]),
    "2": ([3, -4, 0, 0], 5, ["3/5", "-4/5", 0, 0]),
    "9999/7": ([0, -5, 0, 0], 5, [0, -1, 0, 0]),
}


@pytest.mark.parametrize("norm", PINS)
@pytest.mark.parametrize("label", [1, -1])
@pytest.mark.parametrize("excess", [-1, 0, 1])
def test_the_second_point_is_judged_at_the_pinned_vector(norm, label, excess):
    x, gamma, w = PINS[norm]
    other = [2, 3, -7, 11]
    score = sum(Fraction(weight) * value for weight, value in zip(w, other, strict=True))
    other = [label * value * (gamma + Fraction(excess, 10**30)) / score for value in other]
    ours = points([x, other], [1, label], gamma, norm)
    if excess < 0 or (excess == 0 and label < 0):
        check_conflict(ours, PIN._replace(multipliers=[7, 3]))
    else:
        with pytest.raises(ProofError):
            check_conflict(ours, PIN._replace(multipliers=[7, 3]))


def test_the_longest_multipliers_at_the_largest_p_are_not_raised_to_it():
    huge = 1 << 130_000
    check_conflict(pinned(["-1/2", -1], -1, norm=10_000), PIN._replace(multipliers=[huge + 1, huge]))
    check_conflict(points([[1, 2], [2, 1]], [1, 1], 2, 10_000), Conflict([0, 2], [huge + 1, huge]))

from fractions import Fraction

import pytest

from certcheck.checker.points import Points
from certcheck.checker.records import decode_record, encode_record
from certcheck.checker.stream import proved_lower_bound
from certcheck.problem.errors import ProofError
from tests.checker.building import (
    TRIANGLE_PAIRS,
    close,
    force,
    harden,
    points,
    proved,
    right,
    split,
    subproof,
    triangle,
    wrong,
)

POINTS = Points.of(triangle())
ALL_PAIRS = close((0, 1), (1, 1), (2, 1))

# The bound, the share unit and the steps.
ACCEPTED = {
    "one conflict": (1, 1, [close((0, 1))]),
    "half shares round up": (2, "1/2", [ALL_PAIRS]),
    "a proof for 2 holds for 1": (1, "1/2", [ALL_PAIRS]),
    "one conflict twice, within the weights": (1, "1/2", [close((0, 1), (0, 1))]),
    "an empty pack for 0": (0, 1, [close()]),
}
REJECTED = {
    "B = L - 1": (2, 1, [close((0, 1))], "does not reach"),
    "an empty pack for 1": (1, 1, [close()], "does not reach"),
    "a share above the weight": (2, 1, [close((0, 2))], "beyond its weight"),
    "a load that repeats an index": (2, 1, [close((0, 1), (0, 1))], "beyond its weight"),
    "loads that add up": (3, 1, [ALL_PAIRS], "beyond its weight"),
    "loads that wrap around": (3, 1, [close(*[(0, 2**62)] * 4, (1, 1))], "beyond its weight"),
    "a unit that wraps around": (3, 2**62, [close((0, 2))], "beyond its weight"),
    "a negative share": (2, 1, [close((0, 1), (1, -1), (2, 1))], "from 0 to"),
    "a negative unit": (1, -1, [close((0, 1))], "positive share unit"),
    "a negative conflict number": (1, 1, [close((-1, 1))], "from 0 to"),
    "a conflict whose point is assumed wrong": (2, 1, [split(wrong(0)), close((0, 1))], "negation is assumed"),
    "shares kept after a Force": (
        2,
        1,
        [split(right(0)), harden([], (0, 1)), force(wrong(1), 0), close(), close((1, 1))],
        "does not reach",
    ),
}


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepts(name):
    bound, unit, steps = ACCEPTED[name]
    assert proved(POINTS, bound, TRIANGLE_PAIRS, steps, unit=unit) == bound


@pytest.mark.parametrize("name", REJECTED)
def test_rejects(name):
    bound, unit, steps, reason = REJECTED[name]
    with pytest.raises(ProofError, match=reason):
        proved(POINTS, bound, TRIANGLE_PAIRS, steps, unit=unit)


def test_rejects_a_wrong_literal_that_is_not_assumed():
    with pytest.raises(ProofError, match="'wrong' literal"):
        proved(points([[5]], [1], 1), 1, [{right(0): 1, wrong(0): 1}], [close((0, 1))])


def test_rejects_a_false_conflict_even_if_no_step_uses_it():
    with pytest.raises(ProofError, match="do not show a conflict"):
        proved(POINTS, 1, [*TRIANGLE_PAIRS, {right(0): 1}], [close((0, 1))])


@pytest.mark.parametrize("bound", [2.25, "9/4", True])
def test_rejects_a_bound_that_is_not_an_integer(bound):
    """B = 3/2 passes 9/4 - 1, and OPT is only 2."""
    with pytest.raises(ProofError):
        subproof(3, Fraction(bound), TRIANGLE_PAIRS, [ALL_PAIRS], unit="1/2")
    fields, arrays = decode_record(subproof(3, 2, TRIANGLE_PAIRS, [ALL_PAIRS], unit="1/2").record)
    with pytest.raises(ProofError):
        proved_lower_bound(POINTS, [encode_record(fields | {"bound": bound}, arrays)])


def test_the_bound_is_in_units_of_the_weights():
    weighted = Points.of(triangle(["2/7", "2/7", "2/7"]))
    assert proved(weighted, 2, TRIANGLE_PAIRS, [ALL_PAIRS], unit="1/2") == Fraction(4, 7)


@pytest.mark.parametrize("heavy", [2**62, 2**63, 10**30])
def test_weights_beyond_int64(heavy):
    weighted = Points.of(triangle([heavy, heavy + 1, heavy + 2]))
    steps = [split(wrong(0)), close((1, 1)), force(wrong(1), 0), force(wrong(2), 2), close()]
    assert proved(weighted, 2 * heavy + 1, TRIANGLE_PAIRS, steps, unit=heavy + 1) == 2 * heavy + 1
    with pytest.raises(ProofError, match="does not reach"):
        proved(weighted, 2 * heavy + 2, TRIANGLE_PAIRS, steps, unit=heavy + 1)
    with pytest.raises(ProofError, match="beyond its weight"):
        proved(weighted, 2 * heavy + 2, TRIANGLE_PAIRS, steps, unit=heavy + 2)

"""Sums over groups."""

import numpy as np
import pytest

from certcheck.checker.groups import Group
from certcheck.checker.records import encode_record
from certcheck.checker.stream import proved_lower_bound
from certcheck.problem.errors import ProofError
from certcheck.problem.numbers import integers
from tests.checker.building import close, points, right, split, subproof

# Points 0 and 1 are the same with opposite labels, and so are points 2 and 3. OPT is 2 + 1.
POINTS = points([[1], [1], [2], [2]], [1, -1, 1, -1], weights=[2, 2, 1, 3])


def group(members, weights, subproofs=1):
    return encode_record({"subproofs": subproofs}, {"members": integers(members), "weights": integers(weights)})


def pair(bound, share=None, **options):
    """That the two members of a group conflict."""
    return subproof(2, bound, [{right(0): 1, right(1): 1}], [close((0, share or bound))], **options).record


FIRST, HALF, SECOND = (
    [group([0, 1], [2, 2]), pair(2)],
    [group([0, 1], [1, 1]), pair(1)],
    [group([2, 3], [1, 3]), pair(1)],
)
SPLIT = subproof(2, 1, [], [split(right(0))]).record
ACCEPTED = {
    "disjoint groups": (FIRST + SECOND, 3),
    "a point shared within its weight": (HALF + SECOND + HALF, 3),
    "points that are in no group": (SECOND, 1),
    "a negative bound counts as 0": ([*FIRST, group([2, 3], [1, 1]), pair(-5, 1)], 2),
    "several subproofs": (
        [
            group([2, 3], [1, 1], 3),
            SPLIT,
            pair(1, roots=[[1, 0]]),
            subproof(2, 1, [], [close()], roots=[[2, 0]]).record,
            *FIRST,
        ],
        3,
    ),
}
REJECTED = {
    "a group counted twice": (SECOND + SECOND, "point 2 beyond its weight"),
    "one part too many": (HALF + HALF + HALF, "point 0 beyond its weight"),
    "more than a point's weight at once": ([group([0, 1], [3, 3]), pair(3)], "beyond its weight"),
    "a weight that would wrap around": ([group([0, 1], [2**64 + 1, 1]), pair(1)], "beyond its weight"),
    "a negative weight that gives back": ([group([2, 3], [-1, 1]), pair(0, 1), *SECOND, *SECOND], "not positive"),
    "a weight of 0": ([group([2, 3], [0, 1]), pair(0, 1)], "not positive"),
    "a member listed twice": ([group([2, 2], [1, 1]), pair(1)], "rising order"),
    "a member listed twice after another": ([group([1, 2, 2], [1, 1, 1]), pair(1)], "rising order"),
    "a later member beyond its weight": ([group([2, 3], [1, 4]), pair(1)], "point 3 beyond its weight"),
    "members out of order": ([group([3, 2], [1, 1]), pair(1)], "rising order"),
    "a negative member": ([group([-1, 2], [1, 1]), pair(1)], "rising order"),
    "a member past the end": ([group([2, 4], [1, 1]), pair(1)], "does not exist"),
    "a huge member": ([group([2, 2**70], [1, 1]), pair(1)], "does not exist"),
    "no members": ([group(np.zeros(0, int), np.zeros(0, int)), pair(1)], "needs members"),
    "a missing weight": ([group([2, 3], [1]), pair(1)], "one weight for each"),
    "the whole weight used in a part": ([group([0, 1], [1, 1]), pair(2)], "loads a point"),
    "another group's conflict": ([group([0, 2], [1, 1]), pair(1)], "do not show a conflict"),
    "open nodes": ([group([2, 3], [1, 1]), SPLIT, *FIRST], "open"),
    "no subproofs": ([group([2, 3], [1, 1], 0), *FIRST], "at least one"),
    "too few subproofs": ([group([2, 3], [1, 1], 2), pair(1)], "ends before"),
    "a subproof outside every group": ([*SECOND, pair(1)], "group has the wrong arrays"),
    "a group after the whole sample": ([subproof(4, 0, [], [close()]).record, *SECOND], "subproof has the wrong"),
}


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepted(name):
    records, bound = ACCEPTED[name]
    assert proved_lower_bound(POINTS, records) == bound


@pytest.mark.parametrize("name", REJECTED)
def test_rejected(name):
    records, reason = REJECTED[name]
    with pytest.raises(ProofError, match=reason):
        proved_lower_bound(POINTS, records)


def test_other_processes_add_up_the_same():
    assert proved_lower_bound(POINTS, HALF + SECOND + HALF, 2) == 3
    with pytest.raises(ProofError, match="loads a point"):
        proved_lower_bound(POINTS, [*SECOND, group([0, 1], [1, 1]), pair(2)], 2)


def test_the_unit_is_that_of_the_whole_sample():
    sixths = points([[1], [1], [2], [2]], [1, -1, 1, -1], weights=["1/3", "1/3", "1/6", "1/2"])
    assert proved_lower_bound(sixths, FIRST) * 3 == 1


def test_a_group_cannot_be_changed_or_reach_past_the_sample():
    beyond = Group(integers([2, 4]), integers([1, 1]))
    assert not beyond.members.flags.writeable and not beyond.weights.flags.writeable
    with pytest.raises(ProofError, match="does not exist"):
        beyond.points(POINTS)

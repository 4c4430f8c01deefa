import pytest

from certcheck.checker.points import Points
from certcheck.checker.stream import proved_lower_bound
from certcheck.checker.subproof import FREE, RIGHT, WRONG
from certcheck.problem.errors import ProofError
from tests.checker.building import (
    TRIANGLE_PAIRS,
    close,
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
WRONG_NODE, RIGHT_NODE = [WRONG, FREE, FREE], [RIGHT, FREE, FREE]


def piece(steps, roots=None, bound=2):
    return subproof(3, bound, TRIANGLE_PAIRS, steps, roots=roots).record


TOP = piece([split(wrong(0))])
IF_WRONG, IF_RIGHT = piece([close((1, 1))], [WRONG_NODE]), piece([close((0, 1), (2, 1))], [RIGHT_NODE])

ACCEPTED = {
    "no subproofs": ([], 0),
    "children in order": ([TOP, IF_WRONG, IF_RIGHT], 2),
    "children in any order": ([TOP, IF_RIGHT, IF_WRONG], 2),
    "the last root is on top": ([TOP, piece([close((1, 1)), close((0, 1), (2, 1))], [RIGHT_NODE, WRONG_NODE])], 2),
    "the least bound counts": ([TOP, piece([close()], [WRONG_NODE], bound=1), IF_RIGHT], 1),
    "a bound that only hardened counts too": ([piece([harden([right(0)])], bound=1), IF_RIGHT], 1),
    "a negative bound shows nothing": ([piece([close()], bound=-5)], 0),
}
REJECTED = {
    "a missing child": ([TOP, IF_WRONG], "leaves 1 of its nodes open"),
    "one child twice": ([TOP, IF_WRONG, IF_WRONG], "not open"),
    "one root listed twice": ([TOP, piece([close((1, 1))] * 2, [WRONG_NODE] * 2), IF_RIGHT], "not open"),
    "a child before its parent": ([IF_WRONG, TOP, IF_RIGHT], "not open"),
    "a root that assumes the answer": ([piece([close()], [[WRONG] * 3], bound=3)], "not open"),
    "a subproof after the end": ([TOP, IF_WRONG, IF_RIGHT, TOP], "not open"),
    "a root of the wrong length": ([piece([close()], [[FREE] * 2], bound=0)], "not states"),
    "a state that wraps around to free": ([piece([close()], [[256, 0, 0]], bound=0)], "not states"),
}


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("name", ACCEPTED)
def test_accepts(name, jobs):
    records, bound = ACCEPTED[name]
    assert proved_lower_bound(POINTS, records, jobs) == bound


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("name", REJECTED)
def test_rejects(name, jobs):
    records, reason = REJECTED[name]
    with pytest.raises(ProofError, match=reason):
        proved_lower_bound(POINTS, records, jobs)


@pytest.mark.parametrize("spoilt", [None, 0, 131, 132, 399])
def test_every_step_of_a_long_subproof_is_checked(spoilt):
    """The replay works in batches, and these steps fill several."""
    count = 400
    hopeless = points([[x] for x in range(count)], [1] * count, gamma=count)
    steps = [step for at in range(count) for step in (split(right(at)), close((at, 0 if at == spoilt else count)))]
    arguments = hopeless, count, [{right(at): 1} for at in range(count)], [*steps, close()]
    if spoilt is None:
        assert proved(*arguments) == count
    else:
        with pytest.raises(ProofError, match="does not reach"):
            proved(*arguments)

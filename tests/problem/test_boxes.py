"""Feature bounds, against their definitions in fractions."""

import math
import random
from fractions import Fraction

import pytest

from certcheck import Halfspace, InputError, Sample
from certcheck.problem.boxes import UNBOUNDED, Cuts, clipped, named_bounds, require_inside


def drawn(seed):
    """Points, labels, bounds that hold the points, and a function that draws further numbers of any length."""
    draw = random.Random(seed)

    def number():
        return Fraction(draw.randint(0, 9) * draw.choice([1, 1, 2**40, 2**70]), draw.choice([1, 1, 3, 2**40]))

    points = [[draw.choice([-1, 1]) * number() for _ in range(2)] for _ in range(3)]
    bounds = [
        (draw.choice([None, min(column) - number()]), draw.choice([None, max(column) + number()]))
        for column in zip(*points, strict=True)
    ]
    return points, [1, -1, draw.choice([-1, 1])], bounds, number


def within(value, interval):
    low, high = interval
    value = value if low is None else max(value, low)
    return value if high is None else min(value, high)


def test_the_gain_is_that_of_the_worst_corner():
    for seed in range(150):
        points, labels, bounds, number = drawn(seed)
        reaches, weights, margin = [number(), number()], [number() - number(), number() - number()], number()
        gains = []
        for point, label in zip(points, labels, strict=True):
            ends = [x - label * (1 if w > 0 else -1) * r for x, w, r in zip(point, weights, reaches, strict=True)]
            gains.append(sum(label * w * (within(x, b) - x) for x, w, b in zip(ends, weights, bounds, strict=True)))
        sample = Sample(points, labels)
        require_inside(sample, bounds)
        if (cuts := Cuts.of(sample, reaches, bounds)) is None:
            assert not any(gains)
            continue
        floors, ceilings = cuts.lowered(margin, Halfspace(weights), 7)
        assert floors.tolist() == [math.floor(margin - 7 * gain) for gain in gains]
        assert ceilings.tolist() == [math.ceil(margin - 7 * gain) for gain in gains]


def test_bounds_that_are_out_of_reach_cut_nothing():
    assert Cuts.of(Sample([[0], [1]], [1, -1]), [Fraction(1)], [(Fraction(-1), Fraction(2))]) is None


@pytest.mark.parametrize("far", [2, 2**70])
def test_clipping(far):
    bounds = [(Fraction(far), None), (None, Fraction(-1, 3))]
    sample = clipped(Sample([[0, 0], [3, -1]], [1, -1]), bounds)
    assert [list(sample.point(row)) for row in (0, 1)] == [[far, Fraction(-1, 3)], [max(far, 3), -1]]


def test_a_row_may_lie_on_its_bounds_but_not_outside():
    sample = Sample([[0], [1]], [1, -1])
    require_inside(sample, [(0, 1)])
    for interval, row in (((Fraction(1, 9), None), 1), ((None, Fraction(8, 9)), 2)):
        with pytest.raises(InputError, match=f"row {row} has"):
            require_inside(sample, [interval])


UNIT, OWN = (Fraction(0), Fraction(1)), [(Fraction(at), None) for at in range(9)]
EIGHT = ", ".join(f"x{at} from {at}" for at in range(8))


@pytest.mark.parametrize(
    ("bounds", "words"),
    [
        ([UNIT], "x0 from 0 to 1"),
        ([UNIT] * 2, "from 0 to 1 for every feature"),
        ([UNBOUNDED, (None, Fraction(2))], "x1 up to 2"),
        ([UNIT] * 8 + [UNBOUNDED], ", ".join(f"x{at} from 0 to 1" for at in range(8))),
        ([UNIT] * 9 + OWN[:1], "x9 from 0, 9 features from 0 to 1"),
        (OWN[:8], EIGHT),
        (OWN, f"{EIGHT}, 1 more with their own"),
    ],
)
def test_wording(bounds, words):
    assert named_bounds([f"x{at}" for at in range(len(bounds))], bounds) == words


def test_a_margin_with_a_long_numerator_and_denominator():
    cuts = Cuts.of(Sample([[0]], [1]), [Fraction(1)], [(Fraction(0), None)])
    floors, ceilings = cuts.lowered(Fraction(2**70 + 1, 2**70), Halfspace([0]), 0)
    assert (floors.tolist(), ceilings.tolist()) == ([1], [2])

import math

import pytest

from certcheck.search.ladder import Ladder


def tripling(unit=1):
    """A ladder whose work triples for every two points."""
    ladder = Ladder(unit)
    for bound in (20, 22, 24):
        ladder.record(bound * unit, round(1e7 * 3 ** (bound / 2 - 10)))
    return ladder


@pytest.mark.parametrize("unit", [1, 10**400])
def test_the_work_of_a_higher_rung_is_extrapolated(unit):
    assert tripling(unit).log_work(30 * unit) == pytest.approx(math.log(1e7 * 3**5))


def test_the_steps_end_at_the_work_that_is_given():
    assert tripling().next_rung(24, 100, 9e7 * 9, growth=3) == 26
    assert tripling().next_rung(24, 100, 9e7 * 9, growth=9) == 28
    assert tripling().next_rung(24, 25, 1e15, growth=9) == 25
    assert tripling().next_rung(24, 100, 0, growth=9) == 25


def test_a_missed_rung_is_not_tried_next():
    ladder = Ladder()
    first = ladder.next_rung(0, 300, 1e9, growth=3)
    ladder.record_miss(first, 10**9)
    assert 0 < ladder.next_rung(0, 300, 1e9, growth=3) < first
    assert ladder.log_work(first) > math.log(10**9)


def test_a_sibling_lends_its_slope():
    ladder = Ladder(sibling=tripling())
    ladder.record(10, 10**7)
    assert ladder.log_work(12) == pytest.approx(math.log(3e7))

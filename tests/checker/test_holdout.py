"""What rows must satisfy to serve as a holdout."""

from fractions import Fraction

import pytest

from certcheck import InputError, Sample
from certcheck.checker.holdout import require_holdout


def rows(*values, **options):
    return Sample([[value] for value in values], [1] * len(values), **options)


@pytest.mark.parametrize(
    ("holdout", "message"),
    [
        (Sample([[1, 2]], [1]), "features or classes"),
        (rows(7, features=["a"]), "features or classes"),
        (rows(7, classes=["0", "1"]), "features or classes"),
        (rows(7, 8, sample_weight=[1, 2]), "weighted"),
        (rows(7, 8, sample_weight=["1/2", "1/2"]), "weighted"),
        (rows(2, 1), "the sample itself"),
    ],
)
def test_refused(holdout, message):
    with pytest.raises(InputError, match=message):
        require_holdout(holdout, rows(1, 2))


def test_copies_count_from_a_twentieth_of_the_smaller_table():
    sample = rows(*range(600))
    require_holdout(rows(*range(29), *range(1000, 1571)), sample)
    for fresh in (570, 900):
        with pytest.raises(InputError, match="30 of the holdout's"):
            require_holdout(rows(*range(30), *range(1000, 1000 + fresh)), sample)


def test_only_pairs_count_as_copies():
    twice = rows(*range(100), *range(100))
    require_holdout(rows(*range(100), 500), twice)
    require_holdout(twice, rows(*range(100), 500))


def test_pairs_within_one_table_show_that_split_ones_are_chance():
    shared = range(40)
    require_holdout(rows(*shared, *[*range(100, 120)] * 2), rows(*shared, *[*range(200, 220)] * 2))


@pytest.mark.parametrize("seen", [20, 35, 200])
def test_the_chance_of_a_split_decides(seen):
    chance = Fraction(2 * 20 * seen, (20 + seen) * (19 + seen))
    enough = next((count for count in range(21) if chance**count <= Fraction(1, 10**6)), 21)
    for copied in range(1, 20):
        holdout = rows(*range(copied), *range(1000, 1020 - copied))
        if copied < enough:
            require_holdout(holdout, rows(*range(seen)))
        else:
            with pytest.raises(InputError, match="too many for chance"):
                require_holdout(holdout, rows(*range(seen)))


@pytest.mark.parametrize("start", [0, 10**30])
def test_copies_are_found_across_denominators(start):
    with pytest.raises(InputError, match="39 of"):
        require_holdout(rows(*range(start, start + 39), "1/3"), rows(*range(start, start + 40)))

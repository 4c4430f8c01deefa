import random
from fractions import Fraction

import pytest

from certcheck.problem.wording import brief, named_budgets, percent


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("123456789", "123456789"),
        ("25/2", "12.5"),
        ("2/3", "2/3"),
        ("415/3", "≈138.333"),
        ("7063356164383563/625000000000000", "≈11.3014"),
        ("1e-30", "1e-30"),
        ("2.0000000000001", "≈2"),
    ],
)
def test_a_number_is_short_and_marked_if_rounded(value, text):
    assert brief(Fraction(value)) == text


def test_bounds_are_rounded_outwards():
    draw = random.Random(0)
    for _ in range(200):
        value = Fraction(draw.getrandbits(60), draw.getrandbits(draw.randrange(2, 90)) + 1)
        low, high = (Fraction(brief(value, way).lstrip("≈")) for way in ("down", "up"))
        assert low <= value <= high
        assert (low == high) == ("≈" not in brief(value))


def test_percentages():
    shares = [(1, 8), (1, 3), (0, 5), (5, 5), (99_999, 100_000), (1, 10**6)]
    shown = [percent(Fraction(part), Fraction(total)) for part, total in shares]
    assert shown == ["12.5%", "≈33.3%", "0%", "100%", "99.999%", "0.0001%"]
    assert percent(Fraction(1, 3), direction="up") == "≈33.4%"


def test_budgets_are_named_and_few():
    names = [f"x{number}" for number in range(119)]
    assert named_budgets(names[:2], [Fraction(2), Fraction(1)]) == "x0=2, x1=1"
    assert named_budgets(names, [Fraction(2)] + [Fraction(0)] * 118) == "x0=2, 0 for the other 118 features"
    assert named_budgets(names, list(map(Fraction, range(119)))).endswith("x11=11, 107 more from 12 to 118")

import random
from decimal import Decimal, localcontext
from fractions import Fraction

import pytest

from certcheck.problem.errors import InputError
from certcheck.problem.norm import Norm, _power


@pytest.mark.parametrize(
    ("given", "name", "dual"),
    [("Linf", "inf", "1"), (float("inf"), "inf", "1"), (1, "1", "inf"), ("l2", "2", "2"), (1.5, "3/2", "3")],
)
def test_names_and_duals(given, name, dual):
    assert (str(Norm.of(given)), str(Norm.of(given).dual)) == (name, dual)


@pytest.mark.parametrize("given", [0, "0.5", -2, "two", None, float("nan"), "1.00001", True])
def test_other_norms_are_refused(given):
    with pytest.raises(InputError, match="norm is"):
        Norm.of(given)


@pytest.mark.parametrize(
    ("p", "vector", "length"),
    [
        ("inf", [3, -4], 4),
        (1, [3, -4], 7),
        (2, [3, 0, -4], 5),
        (3, [3, 4, 5], 6),
        ("3/2", [9, -16, 25], 36),
        ("4/3", [1] * 16, 8),
    ],
)
def test_exact_ties(p, vector, length):
    norm, scale = Norm.of(p), 10**25 + 7
    scaled = [entry * scale for entry in vector]
    assert [norm.compare(scaled, length * scale + step) for step in (-1, 0, 1)] == [1, 0, -1]
    assert norm.floor(scaled) == norm.ceiling(scaled) == length * scale


@pytest.mark.parametrize("p", ["inf", 1, 2, "3/2"])
def test_no_length_is_negative(p):
    norm = Norm.of(p)
    assert [norm.compare(vector, -9) for vector in ([], [0], [1, 1])] == [1, 1, 1]
    assert (norm.compare([0, 0], 0), norm.compare([1, 1], 0), norm.floor([0, 0]), norm.ceiling([])) == (0, 1, 0, 0)


@pytest.mark.parametrize("p", ["2", "5", "3/2", "4/3", "2.345", "1.001", "9999/5000", "999/2"])
def test_irrational_lengths_agree_with_long_decimals(p):
    draw, norm = random.Random(p), Norm.of(p)
    with localcontext(prec=100):
        power = Decimal(Fraction(p).numerator) / Fraction(p).denominator
        for _ in range(15):
            size = draw.getrandbits(draw.choice([8, 40, 130])) + 50
            vector = [size, -size - 1, *(draw.randint(-size, size) >> draw.choice([0, 30]) for _ in range(2))]
            floor = int(sum(Decimal(abs(entry)) ** power for entry in vector) ** (1 / power))
            assert (norm.floor(vector), norm.ceiling(vector)) == (floor, floor + 1)
            assert (norm.compare(vector, floor), norm.compare(vector, floor + 1)) == (1, -1)


def test_powers_too_long_to_multiply_out_are_compared_by_intervals():
    vector, norm = [3**40, 3**40 - 1], Norm.of(10_000)
    floor = norm.floor(vector)
    assert floor**10_000 < sum(entry**10_000 for entry in vector) < (floor + 1) ** 10_000
    assert (norm.compare(vector, floor), norm.compare(vector, floor + 1)) == (1, -1)


def test_a_tie_beyond_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("certcheck.problem.norm.MAX_POWER_BITS", 64)
    m, n = 2**20 + 1, 2**19
    with pytest.raises(InputError, match="a tie in the norm"):
        Norm.of(2).compare([m * m - n * n, 2 * m * n], m * m + n * n)


def test_the_limit_on_powers_is_exact(monkeypatch):
    monkeypatch.setattr("certcheck.problem.norm.MAX_POWER_BITS", 64)
    assert Norm.of(1).compare([2**63 - 1, 1], 2**63) == 0
    assert Norm.of(1).compare([2**64 - 2**20, 1], 2**64) == -1
    assert Norm.of(1).compare([2**99, 1], 2**99) == 1
    with pytest.raises(InputError):
        Norm.of(1).compare([2**64 - 1, 1], 2**64)


def test_the_floor_of_a_norm_just_below_an_integer():
    norm, small = Norm.of("3/2"), 0
    for bit in reversed(range(80)):
        small |= (norm.compare([2**200, small | 1 << bit], 2**200 + 1) < 0) << bit
    assert (norm.floor([2**200, small]), norm.floor([2**200, small + 1])) == (2**200, 2**200 + 1)


@pytest.mark.parametrize("exponent", [Fraction(1, 3), Fraction(4, 3), Fraction(1, 99), Fraction(6, 7)])
@pytest.mark.parametrize("bits", [1, 2, 3, 5])
def test_a_fixed_point_power_encloses_the_true_one(exponent, bits):
    for base in [*range(1, 99), 2**50]:
        low, high = (Fraction(_power(base, exponent, bits, up), 1 << bits) for up in (False, True))
        assert (
            low**exponent.denominator <= Fraction(base, 1 << bits) ** exponent.numerator <= high**exponent.denominator
        )

import random
from fractions import Fraction

import numpy as np
import pytest

from certcheck import InputError, Sample
from certcheck.problem.numbers import exact
from certcheck.readers.decimals import parse_decimals
from certcheck.readers.matrix import TEXT, exact_cells


def values(cells):
    numerators, denominator = exact_cells(cells, lambda at: f"cell {at}")
    return [Fraction(numerator, denominator) for numerator in numerators.ravel().tolist()]


def test_whatever_the_array_parser_accepts_is_what_exact_reads():
    draw = random.Random(0)
    alphabet = "0123456789" * 2 + "0000..++--eE/ _,\0é١\u0130\u0145"
    texts = ["".join(draw.choices(alphabet, k=draw.randint(0, 7))) for _ in range(30_000)]
    texts += [str(2**64 + step) for step in range(-2, 3)] + ["9" * 19, "9" * 20, "1e400", "1e401", "1e65537"]
    texts += ["0." + "0" * 37 + "1", "0." + "0" * 38 + "1", "0e-400", "-0", "1e-0000000000002"]
    # NumPy takes NULs at the end for padding.
    texts = [text.rstrip("\0") for text in texts]
    decimals = parse_decimals(np.array(texts, TEXT))
    assert decimals.parsed.sum() > 5000
    for text, (parsed, negative, digits, exponent) in zip(texts, zip(*map(list, decimals), strict=True), strict=True):
        if parsed:
            assert (-1 if negative else 1) * int(digits) * Fraction(10) ** int(exponent) == exact(text, "it"), text


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.float16, np.longdouble])
@pytest.mark.parametrize("count", [20, 600])
def test_a_float_is_its_shortest_decimal_in_its_own_type(dtype, count):
    draw = np.random.default_rng(1)
    cells = (draw.normal(size=count) * 10.0 ** draw.integers(-8, 4, count)).astype(dtype)
    assert values(cells) == [Fraction(str(cell)) for cell in cells]


@pytest.mark.parametrize("dtype", [TEXT, str, object])
@pytest.mark.parametrize(
    "odd", ["3/8", " 7 ", "1e300", "-1e-300", "0." + "123456789" * 9, str(2**63), str(2**63 - 1), str(-(2**63))]
)
def test_one_unusual_cell_among_many(odd, dtype):
    texts = [str(number) for number in range(-200, 200)] + [odd]
    assert values(np.array(texts, dtype)) == [Fraction(text) for text in texts]


@pytest.mark.parametrize("bad", ["", "nan", "1e", "1.2.3", "--1", "1/0", "1e999", "0x10", "1_0"])
def test_a_bad_cell_is_named(bad):
    with pytest.raises(InputError, match="cell 300 is"):
        values(np.array(["1.5"] * 300 + [bad], TEXT))


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ([2**60 + 1, 0.5], [2**60 + 1, Fraction(1, 2)]),
        ([Fraction(1, 3), 2], [Fraction(1, 3), 2]),
        ([True, 10**30], [1, 10**30]),
        ([np.float32(0.1), 0.1], [Fraction(1, 10)] * 2),
        (np.array([0.1, 0.7], np.float32), [Fraction(1, 10), Fraction(7, 10)]),
    ],
)
def test_nested_lists_keep_every_digit(row, expected):
    assert Sample([row], [1]).point(0) == expected


@pytest.mark.parametrize("X", [[[1 / 6]], np.array([[1 / 6]], np.float32), [["0.16666666666666666"]]])
def test_a_rounded_small_fraction_is_pointed_out(X):
    (note,) = Sample(X, [1]).notes
    assert "Fraction(1, 6)" in note


@pytest.mark.parametrize("X", [[[0.1667]], [[Fraction(1, 6), 1e-9]], [[0.25, 0.1234567891]], [[0.1666666666]]])
def test_other_numbers_get_no_note(X):
    assert Sample(X, [1]).notes == ()


@pytest.mark.parametrize("X", [np.array([[1j]]), np.array([[5]], "m8[ns]"), np.array([["2020-01-01"]], "M8[D]")])
def test_arrays_of_other_things_are_refused(X):
    with pytest.raises(InputError, match="convert it to real numbers"):
        Sample(X, [1])


def test_float32_labels_keep_their_short_names():
    assert Sample([[1], [2]], np.array([0.2, 0.1], np.float32)).classes == ("0.1", "0.2")

import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import exact, integer_root, integers, magnitude, non_negative, plain, total


@pytest.mark.parametrize(
    "value", ["0.1", " +.1 ", "1e-1", "1/10", 0.1, np.float32(0.1), np.float16(0.1), Decimal("0.1")]
)
def test_a_number_means_what_was_written(value):
    assert exact(value, "x") == Fraction(1, 10)


REFUSED = [float("nan"), np.inf, "inf", "", "1/0", "1_0", "0x1", "1,5", "١", "1e401", None, 1j, [1], "9" * 4001]


@pytest.mark.parametrize("value", [*REFUSED, "1/2/" * 3000, "9" * 3900 + "e400"], ids=lambda value: repr(value)[:12])
def test_anything_else_is_refused_by_name(value):
    with pytest.raises(InputError, match=r"^gamma "):
        exact(value, "gamma")


def test_an_integer_too_long_to_print_is_refused():
    with pytest.raises(InputError, match="digits"):
        exact(10**5000, "gamma")


@pytest.mark.parametrize("text", ["0." + "3" * 3990, "-" + "9" * 4000, "-1e-400"], ids=len)
def test_what_is_accepted_can_be_written_and_read_back(text):
    value = exact(text, "x")
    assert exact(str(value), "x") == value


def test_ranges():
    assert non_negative("1", "nu", at_most=1) == 1
    for value in ("-1e-30", "1.0000000000000000001"):
        with pytest.raises(InputError, match="from 0 to 1"):
            non_negative(value, "nu", at_most=1)


def test_sums_and_sizes_do_not_wrap_around():
    assert total(integers([2**62] * 4)) == 2**64
    assert magnitude(integers([-(2**63), 1])) == 2**63
    assert integers([2**63, -1]).tolist() == [2**63, -1]


def test_integer_roots_at_and_beside_perfect_powers():
    draw = random.Random(0)
    for _ in range(500):
        root, degree = draw.getrandbits(draw.choice([2, 15, 16, 17, 90])) + 1, draw.choice([2, 3, 5, 40])
        assert [integer_root(root**degree + step, degree) for step in (-1, 0, 1)] == [root - 1, root, root]


@pytest.mark.parametrize("text", ["0", "-12", "100", "0.05", "-0.125", "10.5", "1/3", "-22/7"])
def test_plain_prefers_decimals(text):
    assert plain(Fraction(text)) == text


def test_plain_prints_products_of_long_numbers():
    assert plain(Fraction(10**6000, 3)) == "1" + "0" * 6000 + "/3"


def test_print_options_change_no_number():
    with np.printoptions(legacy="1.13", precision=2):
        assert exact(np.float32(1234567.5), "x") == Fraction("1234567.5")
        assert exact(np.float64(0.1234567890123456), "x") == Fraction("0.1234567890123456")

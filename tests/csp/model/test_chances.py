import math
from fractions import Fraction

import pytest

from certcheck import InputError, csp


@pytest.mark.parametrize(
    ("size", "expected"),
    [((2, 1, 2), "1/4"), ((3, 1, 3), "5/12"), ((2, 2, 4), "3/32"), ((3, 2, 4), "1/288"), ((3, 2, 5), "25/1728")],
)
def test_block_probability(size, expected):
    assert csp.block_probability(*size) == Fraction(expected)


def test_blocks_appear_well_before_n_squared_constraints():
    chances = [round(float(csp.block_probability(n, 2, math.isqrt(4 * n**3))), 3) for n in (10, 20, 40)]
    assert chances == [0.283, 0.300, 0.321]


def test_tails_and_exponents():
    assert [str(csp.tail(*size)) for size in ((10, 2), (20, 4), (20, 5))] == ["7/128", "1549/262144", "5425/262144"]
    sizes = [(10, "1/5"), (20, "1/5"), (20, "1/4"), (100, "1/5"), (100, "1/4"), (1000, "1/5")]
    assert [csp.scatter(examples, beta=beta).p for examples, beta in sizes] == [4, 7, 5, 30, 21, 282]


def test_a_tail_with_thousands_of_digits_is_written_out():
    result = csp.scatter(20_000, beta=0, draws=30_000)
    assert result.p == 20_000 and len(result.to_json()["tail"]) == 6023
    assert "2.52e-6021" in result.describe() and "vacuous" in result.describe()


@pytest.mark.parametrize(
    "call",
    [
        lambda: csp.scatter(10**9, beta="1/5"),
        lambda: csp.scatter(10, beta="1/2"),
        lambda: csp.block_probability(1000, 3, 10**6),
        lambda: csp.block_probability(1000, 500, 10),
    ],
)
def test_refusals(call):
    with pytest.raises(InputError):
        call()

"""L_p norms of integer vectors, compared exactly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import exact, integer_root

MAX_NUMERATOR = 10_000
# No longer power is multiplied out.
MAX_POWER_BITS = 1 << 19


@dataclass(frozen=True)
class Norm:
    # None is infinity.
    p: Fraction | None

    @classmethod
    def of(cls, value: Any) -> "Norm":
        if isinstance(value, Norm):
            return value
        text = str(value).strip().lower().removeprefix("l")
        if text in ("inf", "infinity", "∞"):
            return cls(None)
        try:
            p = exact(text if isinstance(value, str | bool) else value, "norm")
        except InputError:
            p = Fraction(0)
        if p < 1 or p.numerator > MAX_NUMERATOR:
            raise InputError(
                f"norm is {value!r:.60}; give inf or a number of 1 or more, like 2 or 3/2, "
                f"whose numerator is at most {MAX_NUMERATOR:,}"
            )
        return cls(p)

    def __str__(self) -> str:
        return "inf" if self.p is None else str(self.p)

    @property
    def dual(self) -> "Norm":
        if self.p is None:
            return Norm(Fraction(1))
        return Norm(None if self.p == 1 else self.p / (self.p - 1))

    def compare(self, vector: Sequence[int], bound: int) -> int:
        """The sign of ‖vector‖ − bound."""
        sizes = [abs(entry) for entry in vector if entry]
        largest = max(sizes, default=0)
        if self.p is None or len(sizes) < 2:
            return _sign(largest - bound)
        if largest >= bound:
            return 1
        if not (roots := self.roots([*sizes, bound])):
            # A sum of positive radicals is rational only if each is (Besicovitch), so this is no tie.
            return _compare_by_intervals(sizes, bound, self.p, math.inf)
        *terms, whole = roots
        if whole.bit_length() * self.p.numerator > MAX_POWER_BITS:
            return _compare_by_intervals(terms, whole, Fraction(self.p.numerator), MAX_POWER_BITS)
        return _sign(sum(term**self.p.numerator for term in terms) - whole**self.p.numerator)

    def roots(self, values: Sequence[int]) -> list[int]:
        """For p = m/n, coprime integers whose n-th powers are in the ratios of the values' sizes; or none."""
        divisor, degree = math.gcd(*values), self.p.denominator if self.p else 1
        sizes = [abs(value) // divisor for value in values]
        roots = [integer_root(size, degree) for size in sizes]
        return roots if [root**degree for root in roots] == sizes else []

    def floor(self, vector: Sequence[int]) -> int:
        """⌊‖vector‖⌋."""
        largest = max(map(abs, vector), default=0)
        if self.p is None or not largest:
            return largest
        if self.p.denominator == 1 and largest.bit_length() * self.p.numerator <= MAX_POWER_BITS:
            return integer_root(sum(abs(entry) ** self.p.numerator for entry in vector), self.p.numerator)
        # An enclosure that is about 1 wide leaves the bisection little to do.
        ratios, bits = [Fraction(abs(entry), largest) for entry in vector], largest.bit_length() + 32
        low, high = (
            largest * _power(_power_sum(ratios, self.p, bits, up), 1 / self.p, bits, up) >> bits for up in (False, True)
        )
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if self.compare(vector, middle) >= 0 else (low, middle - 1)
        return low

    def ceiling(self, vector: Sequence[int]) -> int:
        """⌈‖vector‖⌉."""
        floor = self.floor(vector)
        return floor + self.compare(vector, floor)

    def __float__(self) -> float:
        return math.inf if self.p is None else float(self.p)


def _sign(value: int | Fraction) -> int:
    return (value > 0) - (value < 0)


def _compare_by_intervals(sizes: list[int], bound: int, p: Fraction, most_bits: float) -> int:
    """The sign of Σ (size/bound)^p − 1, which is never found to be 0."""
    ratios, bits = [Fraction(size, bound) for size in sizes], 32
    while bits <= most_bits:
        if _power_sum(ratios, p, bits, up=False) > 1 << bits:
            return 1
        if _power_sum(ratios, p, bits, up=True) < 1 << bits:
            return -1
        bits *= 2
    raise InputError(f"a tie in the norm needs powers of more than {MAX_POWER_BITS:,} bits; round the numbers")


def _power_sum(ratios: list[Fraction], p: Fraction, bits: int, up: bool) -> int:
    """A bound on 2^bits · Σ ratio^p, from above or from below."""
    return sum(_power((ratio.numerator << bits) // ratio.denominator + up, p, bits, up) for ratio in ratios if ratio)


def _power(base: int, exponent: Fraction, bits: int, up: bool) -> int:
    """A bound on base^exponent, in fixed point with every step rounded the same way."""
    power = one = 1 << bits
    whole, rest = divmod(exponent.numerator, exponent.denominator)
    for place in reversed(range(whole.bit_length())):
        power = (power * power >> bits) + up
        if whole >> place & 1:
            power = (power * base >> bits) + up
    # The binary digits of the rest pick repeated square roots.
    for _ in range(bits):
        if not rest:
            return power
        base = math.isqrt(base << bits) + up
        digit, rest = divmod(2 * rest, exponent.denominator)
        if digit:
            power = (power * base >> bits) + up
    # The digits left out stand for a factor between 1 and the last root.
    return (power * (max if up else min)(base, one) >> bits) + up

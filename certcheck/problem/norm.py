"""L_p norms of integer vectors, compared exactly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import exact, integer_root

MAX_NUMERATOR = 10_000
# No longer power is multiplied out.
MAX_POWER_BITS = 1 << 19
# Higher powers are multiplied out only where enclosing them leaves a doubt.
_HIGH_DEGREE = 32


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

    @cached_property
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
        degree = self.p.numerator
        if whole.bit_length() * degree > MAX_POWER_BITS:
            if sign := _compare_by_intervals(terms, whole, Fraction(degree), MAX_POWER_BITS):
                return sign
            raise InputError(f"a tie in the norm needs powers of more than {MAX_POWER_BITS:,} bits; round the numbers")
        most_bits = 4 * whole.bit_length() + 64
        if degree > _HIGH_DEGREE and (sign := _compare_by_intervals(terms, whole, Fraction(degree), most_bits)):
            return sign
        return _sign(sum(term**degree for term in terms) - whole**degree)

    def roots(self, values: Sequence[int]) -> list[int]:
        """For p = m/n, coprime integers whose n-th powers are in the ratios of the values' sizes; or none."""
        divisor, degree = math.gcd(*values), self.p.denominator if self.p else 1
        sizes = [abs(value) // divisor for value in values]
        if degree == 1:
            return sizes
        roots = []
        for size in sizes:
            roots.append(integer_root(size, degree))
            if roots[-1] ** degree != size:
                return []
        return roots

    def floor(self, vector: Sequence[int]) -> int:
        """⌊‖vector‖⌋."""
        largest = max(map(abs, vector), default=0)
        if self.p is None or not largest:
            return largest
        bits_of_powers = largest.bit_length() * self.p.numerator
        many_long_powers = self.p > _HIGH_DEGREE and len(vector) > _HIGH_DEGREE
        if self.p.denominator == 1 and bits_of_powers <= MAX_POWER_BITS and not many_long_powers:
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
        return self.ends(vector)[1]

    def ends(self, vector: Sequence[int]) -> tuple[int, int]:
        """The floor and the ceiling."""
        floor = self.floor(vector)
        sizes = [entry for entry in vector if entry]
        is_irrational = len(sizes) > 1 and not self.roots(sizes)
        return floor, floor + (1 if is_irrational else self.compare(vector, floor))

    def __float__(self) -> float:
        return math.inf if self.p is None else float(self.p)


def _sign(value: int | Fraction) -> int:
    return (value > 0) - (value < 0)


def _compare_by_intervals(sizes: list[int], bound: int, p: Fraction, most_bits: float) -> int:
    """The sign of Σ (size/bound)^p − 1, or 0 if so many bits do not show it."""
    ratios, bits = [Fraction(size, bound) for size in sizes], 32
    while bits <= most_bits:
        if _power_sum(ratios, p, bits, up=False) > 1 << bits:
            return 1
        if _power_sum(ratios, p, bits, up=True) < 1 << bits:
            return -1
        bits *= 2
    return 0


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

"""The exact literals, and primes, in the form that `kernels/modular.py` reads."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from certcheck.checker.points import Points
from certcheck.checker.records import MAX_INTEGER_BYTES
from certcheck.search.kernels.blocks import Floats, Ints
from certcheck.search.kernels.lanes import LANES
from certcheck.search.kernels.modular import DIGIT_BITS, LEADING_DIGIT_BITS, PRIME_BITS

_MOST_PRIMES = 8 * MAX_INTEGER_BYTES // PRIME_BITS // LANES * LANES
# What an equation's factors, and the number of its terms and unknowns, may add to its length.
_EXTRA_BITS = 40


class Digits(NamedTuple):
    table: Floats
    starts: Ints
    # No solution of equations on these literals is longer.
    solution_bits: int

    @classmethod
    def of(cls, points: Points, axes: list[int], cancelling: int, most_shifted: int) -> "Digits":
        """The rows `axes` and then the margin. From `cancelling` on, an axis only ever has to sum to 0."""
        rows = points.literals[[*axes, -1], ::2]
        reaches = [points.reaches[axis] for axis in (*axes, -1)]
        for axis in range(cancelling, len(axes)):
            if reaches[axis] > 1:
                common = math.gcd(*rows[axis].tolist())
                rows[axis] //= common
                reaches[axis] //= common
        counts = [1 + max(0, -((LEADING_DIGIT_BITS - reach.bit_length()) // DIGIT_BITS)) for reach in reaches]
        starts = np.array([0, *counts]).cumsum()
        if max(counts) == 1:
            table = np.ascontiguousarray(rows.T, np.float64)
        else:
            table = np.empty((len(points), starts[-1]))
            for row, start, count in zip(rows, starts.tolist(), counts, strict=False):
                for place in range(start + count - 1, start, -1):
                    table[:, place], row = row & ((1 << DIGIT_BITS) - 1), row >> DIGIT_BITS
                table[:, start] = row
        return cls(table, starts, (len(rows) + 2) * (max(reaches).bit_length() + _EXTRA_BITS) + most_shifted)


def prime_table(bits: int) -> tuple[Floats, Floats]:
    """Primes whose product has so many bits, if a certificate can hold that, and `System.inverses`."""
    return _primes(min(_MOST_PRIMES, 1 << (bits // PRIME_BITS + 2 * LANES).bit_length()))


@cache
def _primes(count: int) -> tuple[Floats, Floats]:
    # About one in 18 of these numbers is prime.
    top, span = 1 << PRIME_BITS, 24 * count
    composite, divisors = np.zeros(span, np.bool_), np.arange(2, math.isqrt(top))
    for divisor in divisors[top % divisors < span].tolist():
        composite[top % divisor :: divisor] = True
    primes, product, inverses = (top - np.flatnonzero(~composite)[:count]).tolist(), 1, []
    for prime in primes:
        inverses.append(pow(product % prime, -1, prime))
        product *= prime
    return np.array(primes, np.float64), np.array(inverses, np.float64)

"""The shortest decimals of many floats at once, without printing them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# No two decimals of the first length round to one float, and some decimal of the second rounds to each.
_LENGTHS = {np.dtype(np.float64): (15, 17), np.dtype(np.float32): (6, 9)}
# The powers of ten that are doubles.
_POWERS = np.array([float(10**places) for places in range(23)])
# Far above the rounding error of a distance below.
_DOUBT = 1e-9


class Shortest(NamedTuple):
    """Where `sure`, the size of a float stands for digits / 10^places. The others must be printed."""

    sure: NDArray[np.bool_]
    digits: NDArray[np.int64]
    places: NDArray[np.int16]


def shortest_decimals(cells: NDArray[Any]) -> Shortest:
    """Of the decimals that round to a float, the shortest, and of those the nearest."""
    if cells.dtype not in _LENGTHS:
        return Shortest(np.zeros(len(cells), np.bool_), np.zeros(len(cells), np.int64), np.zeros(len(cells), np.int16))
    fewest, most = _LENGTHS[cells.dtype]
    in_range = (np.abs(cells) >= 10.0 ** (most - len(_POWERS))) & (np.abs(cells) < 10.0**most / 2)
    own = np.where(in_range, np.abs(cells), 1)
    sizes = own.astype(np.float64)
    places = np.clip(most - 1 - np.floor(np.log10(sizes)), 0, len(_POWERS) - 1).astype(np.int16)
    powers = _POWERS[places]
    whole, rest = _scaled(sizes, powers)
    # A decimal rounds to the float if it is nearer than this. Below a power of two the floats are twice as dense.
    reach = np.spacing(own).astype(np.float64) * powers / 2
    least_reach = np.where(np.frexp(own)[0] == 0.5, reach / 2, reach)
    sure = in_range & (whole >= 10 ** (most - 1)) & (whole < 10**most)
    digits, found = np.zeros(len(cells), np.int64), np.zeros(len(cells), np.bool_)
    for step in (10**dropped for dropped in range(most - fewest, -1, -1)):
        nearest = (2 * whole + step - (rest < 0)) // (2 * step) * step
        distance = np.abs(whole - nearest + rest)
        rounds_back = distance < np.minimum(least_reach, step / 2) - _DOUBT
        sure &= found | rounds_back | (distance > reach + _DOUBT)
        digits = np.where(found, digits, nearest)
        found |= rounds_back
    sure &= found
    return Shortest(sure | (cells == 0), digits * sure, places)


def _scaled(sizes: NDArray[np.float64], powers: NDArray[np.float64]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The products as their nearest integers and what is left, by Dekker's exact multiplication."""
    rounded = sizes * powers
    (size_high, size_low), (power_high, power_low) = _halves(sizes), _halves(powers)
    error = size_high * power_high - rounded + size_high * power_low + size_low * power_high + size_low * power_low
    whole = np.rint(rounded)
    rest = rounded - whole + error
    carry = np.rint(rest)
    return whole.astype(np.int64) + carry.astype(np.int64), rest - carry


def _halves(values: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Two parts of 26 bits, whose products are exact."""
    spread = values * (2.0**27 + 1)
    high = spread - (spread - values)
    return high, values - high

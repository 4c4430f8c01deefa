"""Hölder's rule on many conflicts at once in int64. What it cannot accept goes to `check_conflict`."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from certcheck.checker.conflicts import Conflict, check_conflict, require_size
from certcheck.checker.points import Points
from certcheck.problem.errors import ProofError
from certcheck.problem.numbers import Integers, magnitude

_CELLS_AT_ONCE = 1 << 18
_FRACTION_BITS = 30


class Screen:
    """A copy of the literals whose a and r are short enough for sums of products to fit int64."""

    def __init__(self, points: Points, bits: int) -> None:
        self.points = points
        table, free = points.literals, slice(points.bounded, -1)
        self.shift = max(0, max([*points.reaches[: points.bounded], points.reaches[-1]]).bit_length() - bits)
        # A free coordinate only has to cancel, so its common factor can go.
        cancelling = table[free] // np.maximum(np.gcd.reduce(table[free], axis=1, keepdims=True), 1)
        self.usable = magnitude(cancelling).bit_length() <= bits
        rounded = table >> self.shift
        rounded[free] = cancelling if self.usable else 0
        self.rows = np.ascontiguousarray(rounded.T, dtype=np.int64)
        # No entry passes 2**bits, so a conflict whose multipliers add up to less than this cannot overflow.
        self.capacity = 1 << (61 - bits)

    def accepts(self, literals: Integers, multipliers: Integers) -> NDArray[np.bool_]:
        """Judge conflicts of one size, given as the rows of two tables of positive multipliers and valid literals."""
        points = self.points
        sums = np.einsum("cl,clj->jc", multipliers, self.rows.take(literals, axis=0))
        # Rounding down lowers R, which is safe, and moves each entry of v by less than Σλ.
        sizes = np.abs(sums[: points.bounded]) + (multipliers.sum(axis=1) if self.shift else 0)
        sound = (multipliers.max(axis=1) < self.capacity // literals.shape[1]) & self.usable
        sound &= ~sums[points.bounded : -1].any(axis=0)
        sizes *= sound
        R, largest = sums[-1], sizes.max(axis=0, initial=0)
        within = largest < R
        if points.norm.p is not None:
            within &= _power_sum_is_small(sizes, R, points.norm.p.numerator, points.norm.p.denominator)
        tied = (largest == R) & ((R == 0) | (points.norm.p is None))
        if tied.any():
            within |= tied & points.strict[literals].any(axis=1)
        return sound & within


def _power_sum_is_small(sizes: Integers, R: Integers, numerator: int, denominator: int) -> NDArray[np.bool_]:
    """Σ (size/R)^p < 1, in fixed point rounded upwards. Meaningful only where every size is below R."""
    one = 1 << _FRACTION_BITS
    step = np.maximum(R >> _FRACTION_BITS, 0) + 1
    reduced = np.maximum(R // step, 1)
    ratios = -(-(np.minimum(-(-sizes // step), reduced) << _FRACTION_BITS) // reduced)
    powers = np.full_like(ratios, one)
    whole, rest = divmod(numerator, denominator)
    for _ in range(min(whole, 64)):
        powers = -(-powers * ratios >> _FRACTION_BITS)
    # The binary digits of the rest pick square roots. Leaving out a factor, which is at most 1, only rounds up.
    for _ in range(16):
        if not rest:
            break
        ratios = _ceiling_root(ratios << _FRACTION_BITS)
        digit, rest = divmod(2 * rest, denominator)
        powers = -(-powers * ratios >> _FRACTION_BITS) if digit else powers
    return powers.sum(axis=0) < one


def _ceiling_root(values: Integers) -> Integers:
    """At least the square root. A float only suggests it; integers confirm."""
    guess = np.sqrt(values).astype(np.int64) + (values > 0)
    return np.where(guess * guess >= values, guess, 1 << _FRACTION_BITS)


class ConflictChecker:
    def __init__(self, points: Points) -> None:
        self.points = points

    @cached_property
    def screen(self) -> Screen:
        return Screen(self.points, min(max(self.points.reaches).bit_length(), 32))

    def check(self, sizes: Integers, literals: Integers, multipliers: Integers) -> None:
        """Conflict k has the next sizes[k] literals and multipliers."""
        if not len(sizes):
            return
        if sizes.min() < 1 or multipliers.min() < 1:
            raise ProofError("a conflict is empty or has a multiplier that is not positive")
        if literals.min() < 0 or literals.max() >= 2 * len(self.points):
            raise ProofError("a conflict names a literal that does not exist")
        largest = int(sizes.max())
        require_size(self.points, largest)
        starts, by_size = sizes.cumsum() - sizes, sizes.argsort()
        batch = max(1, _CELLS_AT_ONCE // (largest * len(self.points.literals)))
        for first in range(0, len(sizes), batch):
            chosen = by_size[first : first + batch]
            places, own_sizes = np.arange(sizes[chosen[-1]]), sizes[chosen][:, None]
            # A shorter conflict is padded with its last literal, at multiplier 0.
            entries = starts[chosen][:, None] + np.minimum(places, own_sizes - 1)
            accepted = self.screen.accepts(literals[entries], multipliers[entries] * (places < own_sizes))
            for index in chosen[~accepted].tolist():
                own = slice(starts[index], starts[index] + sizes[index])
                check_conflict(self.points, Conflict(literals[own].tolist(), multipliers[own].tolist()))

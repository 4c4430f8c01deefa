"""Huang's predicate: the patterns near a codeword of k signs and the products of their triples."""

import hashlib
import math
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from certcheck.csp.model.basics import Flags, Signs, all_patterns, numbers_of, patterns_of, require_at_most
from certcheck.csp.model.predicate import Predicate

MAX_SINGLETONS = 7
_MAX_COSET_BITS = 20
_SHIFT_TRIES = 1 << 12


class Huang(Predicate):
    def __init__(self, singletons: int, radius: int) -> None:
        super().__init__(f"HUANG_{singletons}_{radius}", singletons + math.comb(singletons, 3))
        self.singletons, self.radius = singletons, radius
        free = all_patterns(singletons)
        triples = free[:, list(combinations(range(singletons), 3))].prod(axis=-1, dtype=np.int8)
        self.codewords = np.hstack([free, triples])

    def distance(self, patterns: Signs) -> NDArray[np.uint8]:
        """The Hamming distance to the nearest codeword."""
        return self._distance(numbers_of(patterns))

    def _distance(self, numbers: NDArray[np.int64]) -> NDArray[np.uint8]:
        nearest = np.full(np.shape(numbers), self.arity, np.uint8)
        for codeword in numbers_of(self.codewords):
            np.minimum(nearest, np.bitwise_count(numbers ^ codeword), out=nearest)
        return nearest

    def accepts(self, patterns: Signs) -> Flags:
        return self.distance(patterns) <= self.radius

    @property
    def has_few_cosets(self) -> bool:
        return self.arity - self.singletons <= _MAX_COSET_BITS

    @cached_property
    def coset_distances(self) -> NDArray[np.uint8]:
        """The code is a group, so the patterns whose singletons are all −1 stand for all patterns."""
        bits = self.arity - self.singletons
        require_at_most(bits, _MAX_COSET_BITS, f"triples of {self.name} to enumerate", "use a smaller k or radius")
        return self._distance(np.arange(1 << bits) << self.singletons)

    def _mean(self) -> Fraction:
        if 2 * self.radius < (self.codewords[1:] != self.codewords[0]).sum(axis=1).min():
            # The balls are disjoint.
            ball = sum(math.comb(self.arity, flips) for flips in range(self.radius + 1))
            return Fraction(ball << self.singletons, 1 << self.arity)
        return Fraction(int((self.coset_distances <= self.radius).sum()), len(self.coset_distances))

    def shifts(self) -> tuple[int | None, Signs | None]:
        if self.has_few_cosets:
            found = np.flatnonzero(self.coset_distances > 2 * self.radius) << self.singletons
            count = len(found) << self.singletons
        else:
            # A fixed stream, so that every release finds the same shift.
            stream = np.frombuffer(hashlib.shake_128().digest(8 * _SHIFT_TRIES), "<i8") & (1 << self.arity) - 1
            found, count = stream[self._distance(stream) > 2 * self.radius], None
        return count, patterns_of(found[0], self.arity) if len(found) else None

    def is_shift(self, shift: Signs) -> bool:
        return bool(self.distance(shift) > 2 * self.radius)

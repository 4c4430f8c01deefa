"""A Boolean predicate. Everything here works from its truth table; families with structure override it."""

import math
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np

from certcheck.csp.model.basics import (
    Flags,
    Signs,
    all_patterns,
    hadamard,
    numbers_of,
    patterns_of,
    require_at_most,
)
from certcheck.problem.numbers import Integers

MAX_TABLE_ARITY = 16
MAX_PRIME_CELLS = 4_000_000
MAX_MOMENTS = 2_000_000

# A set of patterns that the predicate's symmetries exchange. With no symmetry, it is one pattern's number.
Orbit = tuple[int, ...]


class Predicate:
    def __init__(self, name: str, arity: int) -> None:
        self.name, self.arity = name, arity
        self._primes: dict[bool, Signs] = {}

    def __repr__(self) -> str:
        return f"Predicate({self.name!r})"

    def accepts(self, patterns: Signs) -> Flags:
        """The value at each pattern along the last axis."""
        raise NotImplementedError

    @cached_property
    def table(self) -> Flags:
        require_at_most(
            self.arity, MAX_TABLE_ARITY, f"inputs to a truth table of {self.name:.40}", "use a smaller arity"
        )
        return self.accepts(all_patterns(self.arity))

    @property
    def table_text(self) -> str:
        return table_text(self.table)

    @cached_property
    def mean(self) -> Fraction:
        return self._mean()

    def _mean(self) -> Fraction:
        return Fraction(int(self.table.sum()), len(self.table))

    def implies(self, other: "Predicate") -> bool:
        return self.arity == other.arity and not (self.table & ~other.table).any()

    def primes(self, value: bool) -> Signs:
        """The minimal partial patterns whose completions all have this value."""
        if value not in self._primes:
            self._primes[value] = self._find_primes(value)
        return self._primes[value]

    def _find_primes(self, value: bool) -> Signs:
        # One base-3 digit for each coordinate: 0 is −1, 1 is +1, 2 is unset.
        decided = self.table == value
        for coordinate in range(self.arity):
            halves = decided.reshape(-1, 2, 3**coordinate)
            decided = np.concatenate([halves, halves[:, :1] & halves[:, 1:]], axis=1).ravel()
        found = np.flatnonzero(decided)
        for place in 3 ** np.arange(self.arity):
            digits = found // place % 3
            found = found[(digits == 2) | ~decided[found + (2 - digits) * place]]
        self._require_few_primes(len(found))
        return np.array([-1, 1, 0], np.int8)[found[:, None] // 3 ** np.arange(self.arity) % 3]

    def _require_few_primes(self, count: int) -> None:
        what = f"entries in the prime patterns of {self.name:.40}"
        require_at_most(count * self.arity, MAX_PRIME_CELLS, what, "use a predicate of smaller arity")

    def forcing_pattern(self) -> Signs | None:
        """A smallest partial pattern whose completions are all rejected. Its size is VAR_0."""
        primes = self.primes(False)
        return primes[np.count_nonzero(primes, axis=1).argmin()] if len(primes) else None

    def shifts(self) -> tuple[int | None, Signs | None]:
        """How many y send every accepted z to a rejected y·z (None if not counted), and one of them."""
        overlaps = hadamard(hadamard(self.table.astype(np.int64)) ** 2)
        flips = np.flatnonzero(overlaps == 0)
        return len(flips), -patterns_of(flips[0], self.arity) if len(flips) else None

    def is_shift(self, shift: Signs) -> bool:
        return not (self.table & self.table[np.arange(len(self.table)) ^ numbers_of(-shift)]).any()

    @property
    def factors(self) -> list["Predicate"]:
        """Predicates on consecutive coordinates, whose conjunction this is."""
        return [self]

    def orbit_count(self) -> int:
        return 1 << self.arity

    def orbits(self) -> list[Orbit]:
        return [(number,) for number in range(len(self.table))]

    def is_orbit(self, orbit: Orbit) -> bool:
        return len(orbit) == 1 and 0 <= orbit[0] < 1 << self.arity

    def representatives(self, orbits: list[Orbit]) -> Signs:
        return patterns_of([number for (number,) in orbits], self.arity)

    def accepts_orbits(self, orbits: list[Orbit]) -> Flags:
        return self.accepts(self.representatives(orbits))

    def monomials(self, degree: int) -> list[tuple[int, ...]]:
        """The monomials up to this degree, in classes that the symmetries exchange. The constant is first."""
        sizes = range(min(degree, self.arity) + 1)
        self.require_few_moments(sum(math.comb(self.arity, size) for size in sizes), 1)
        return [subset for size in sizes for subset in combinations(range(1, self.arity + 1), size)]

    def require_few_moments(self, monomials: int, orbits: int) -> None:
        what = f"entries in the linear program of {self.name:.40}"
        require_at_most(monomials * orbits, MAX_MOMENTS, what, "lower t (0 skips it) or the arity")

    def moments(self, monomials: list[tuple[int, ...]], orbits: list[Orbit]) -> Integers:
        """The sum of each class of monomials (rows) at a pattern of each orbit (columns)."""
        self.require_few_moments(len(monomials), len(orbits))
        subsets = np.array([sum(1 << (place - 1) for place in subset) for subset in monomials])
        negative = numbers_of(-self.representatives(orbits))
        return 1 - 2 * (np.bitwise_count(subsets[:, None] & negative) & 1).astype(np.int64)


class TruthTable(Predicate):
    def __init__(self, name: str, table: Flags) -> None:
        super().__init__(name, len(table).bit_length() - 1)
        self.table = table

    def accepts(self, patterns: Signs) -> Flags:
        return self.table[numbers_of(patterns)]


def table_text(table: Flags) -> str:
    number = int.from_bytes(np.packbits(table, bitorder="little").tobytes(), "little")
    return f"0x{number:0{max(1, len(table) // 4)}x}"

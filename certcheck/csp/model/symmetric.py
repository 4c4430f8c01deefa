"""Predicates that depend only on how many entries of each block are +1, which keeps large arities cheap."""

import math
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, groupby, permutations, product

import numpy as np

from certcheck.csp.model.basics import Flags, Literals, Signs
from certcheck.csp.model.predicate import Orbit, Predicate
from certcheck.problem.numbers import Integers


class BlockSymmetric(Predicate):
    """An orbit is the sorted weights of the blocks; a class of monomials, the sorted degrees in the blocks."""

    def __init__(self, name: str, size: int, blocks: int) -> None:
        super().__init__(name, size * blocks)
        self.size, self.blocks = size, blocks

    def accepts_weights(self, weights: Literals) -> Flags:
        raise NotImplementedError

    def accepts(self, patterns: Signs) -> Flags:
        return self.accepts_weights((patterns > 0).reshape(*patterns.shape[:-1], self.blocks, self.size).sum(axis=-1))

    def orbit_count(self) -> int:
        return math.comb(self.size + self.blocks, self.blocks)

    def orbits(self) -> list[Orbit]:
        self.require_few_moments(1, self.orbit_count())
        return list(combinations_with_replacement(range(self.size + 1), self.blocks))

    def is_orbit(self, orbit: Orbit) -> bool:
        return len(orbit) == self.blocks and all(0 <= weight <= self.size for weight in orbit)

    def representatives(self, orbits: list[Orbit]) -> Signs:
        ones = np.arange(self.size) < np.array(orbits)[..., None]
        return np.where(ones, 1, -1).astype(np.int8).reshape(len(orbits), self.arity)

    def accepts_orbits(self, orbits: list[Orbit]) -> Flags:
        return self.accepts_weights(np.array(orbits))

    def monomials(self, degree: int) -> list[tuple[int, ...]]:
        degrees = combinations_with_replacement(range(min(degree, self.size) + 1), self.blocks)
        return [each for each in degrees if sum(each) <= degree]

    def moments(self, monomials: list[tuple[int, ...]], orbits: list[Orbit]) -> Integers:
        self.require_few_moments(len(monomials), len(orbits))
        # The elementary symmetric polynomials of one block at each weight, by Krawtchouk's recurrence.
        sums = 2 * np.arange(self.size + 1, dtype=object) - self.size
        elementary = [sums**0, sums]
        for j in range(1, max(map(max, monomials))):
            elementary.append((sums * elementary[j] - (self.size - j + 1) * elementary[j - 1]) // (j + 1))
        weights = np.array(orbits).T

        def term(degrees: tuple[int, ...]) -> Integers:
            return np.prod([elementary[j][block] for j, block in zip(degrees, weights, strict=True)], axis=0)

        return np.array([sum(map(term, set(permutations(degrees)))) for degrees in monomials], object)


class Symmetric(BlockSymmetric):
    def __init__(self, name: str, accepted_weights: Flags) -> None:
        super().__init__(name, len(accepted_weights) - 1, 1)
        self.accepted_weights = accepted_weights

    def accepts_weights(self, weights: Literals) -> Flags:
        return self.accepted_weights[weights[..., 0]]

    def _mean(self) -> Fraction:
        return Fraction(self._count(np.flatnonzero(self.accepted_weights).tolist()), 1 << self.arity)

    def _count(self, weights: list[int]) -> int:
        return sum(math.comb(self.arity, weight) for weight in weights)

    def implies(self, other: Predicate) -> bool:
        if isinstance(other, Symmetric) and other.arity == self.arity:
            return not (self.accepted_weights & ~other.accepted_weights).any()
        return super().implies(other)

    def _runs(self, value: bool) -> list[tuple[int, int]]:
        """For each maximal run of weights with this value, how many +1 and −1 entries confine the weight to it."""
        runs = [list(run) for key, run in groupby(range(self.arity + 1), self.accepted_weights.item) if key == value]
        return [(run[0], self.arity - run[-1]) for run in runs]

    def _find_primes(self, value: bool) -> Signs:
        runs, places = self._runs(value), range(self.arity)
        count = sum(math.comb(self.arity, plus) * math.comb(self.arity - plus, minus) for plus, minus in runs)
        self._require_few_primes(count)
        primes = np.zeros((count, self.arity), np.int8)
        choices = (
            (list(ones), list(others))
            for plus, minus in runs
            for ones in combinations(places, plus)
            for others in combinations(sorted(set(places) - set(ones)), minus)
        )
        for prime, (ones, others) in zip(primes, choices, strict=True):
            prime[ones], prime[others] = 1, -1
        return primes

    def forcing_pattern(self) -> Signs | None:
        if not (runs := self._runs(False)):
            return None
        plus, minus = min(runs, key=sum)
        return np.repeat(np.array([1, -1, 0], np.int8), [plus, minus, self.arity - plus - minus])

    def _shifts_by(self, flips: int) -> bool:
        """Negating `flips` entries takes weight w to every second weight from |w − flips| to K − |K − w − flips|."""
        weights = np.flatnonzero(self.accepted_weights)
        least, most = abs(weights - flips), self.arity - abs(self.arity - weights - flips)
        # With the odd weights moved past the even ones, each such range is an interval.
        apart = 2 * self.arity
        keys, offset = np.sort(weights + weights % 2 * apart), least % 2 * apart
        return bool((keys.searchsorted(least + offset) == keys.searchsorted(most + offset, "right")).all())

    def shifts(self) -> tuple[int | None, Signs | None]:
        counts = [flips for flips in range(self.arity + 1) if self._shifts_by(flips)]
        return self._count(counts), -self.representatives([(counts[0],)])[0] if counts else None

    def is_shift(self, shift: Signs) -> bool:
        return self._shifts_by(int((shift < 0).sum()))


class WithoutShift(Predicate):
    def shifts(self) -> tuple[int | None, Signs | None]:
        return 0, None

    def is_shift(self, shift: Signs) -> bool:
        return False


class Blocks(WithoutShift, BlockSymmetric):
    """Q: each of two or more blocks of odd size has a sum of at least −1. Or its negation.

    Q has no shift, as each block accepts over half of its patterns. Nor has NOT Q: z and y·z can fail different blocks.
    """

    def __init__(self, size: int, blocks: int, *, negated: bool) -> None:
        super().__init__(f"{'NOT' * negated}Q_{size}_{blocks}", size, blocks)
        self.negated = negated
        self.block = Symmetric(f"T_{size}_{size // 2}", np.arange(size + 1) >= size // 2)

    def accepts_weights(self, weights: Literals) -> Flags:
        return self.block.accepted_weights[weights].all(axis=-1) != self.negated

    def _mean(self) -> Fraction:
        return abs(self.negated - self.block.mean**self.blocks)

    def _find_primes(self, value: bool) -> Signs:
        return conjunction_primes(self, [self.block] * self.blocks, value != self.negated)

    def forcing_pattern(self) -> Signs | None:
        pattern = np.zeros((self.blocks, self.size), np.int8)
        if self.negated:
            pattern[:, : self.size // 2] = 1
        else:
            pattern[0, : self.size // 2 + 2] = -1
        return pattern.ravel()


class FourBlocks(WithoutShift):
    """P_k: Q on the first four blocks of k, and NOT Q on the last four. A shift would be one of either half."""

    def __init__(self, size: int) -> None:
        super().__init__(f"P_{size}", 8 * size)
        self.size = size
        self.halves = Blocks(size, 4, negated=False), Blocks(size, 4, negated=True)

    @property
    def factors(self) -> list[Predicate]:
        return list(self.halves)

    def accepts(self, patterns: Signs) -> Flags:
        first, second = np.split(patterns, 2, axis=-1)
        return self.halves[0].accepts(first) & self.halves[1].accepts(second)

    def _mean(self) -> Fraction:
        return self.halves[0].mean * self.halves[1].mean

    def _find_primes(self, value: bool) -> Signs:
        return conjunction_primes(self, self.factors, value)

    def forcing_pattern(self) -> Signs | None:
        # Failing one block takes (k + 3)/2 entries, which is less than the 2(k − 1) that pass four.
        return np.pad(np.asarray(self.halves[0].forcing_pattern()), (0, 4 * self.size))


def conjunction_primes(whole: Predicate, factors: list[Predicate], value: bool) -> Signs:
    """For non-constant factors of one arity: all of them must accept, and one suffices to reject."""
    each, width = [factor.primes(value) for factor in factors], factors[0].arity
    whole._require_few_primes((math.prod if value else sum)([len(primes) for primes in each]))
    if value:
        return np.array([np.concatenate(choice) for choice in product(*each)])
    margins = [(at * width, whole.arity - (at + 1) * width) for at in range(len(each))]
    return np.concatenate([np.pad(primes, ((0, 0), margin)) for primes, margin in zip(each, margins, strict=True)])

"""The random choices that a family of points is made from. Each can be listed, or drawn with exact chances."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, combinations
from random import Random

import numpy as np

from certcheck.labelcover.model.case import subset_counts
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import INT64_LIMIT, Integers, Number, exact, integers, over_common_denominator


class Choice(ABC):
    # The number of outcomes.
    size: int

    @abstractmethod
    def listed(self) -> tuple[Integers, list[int]]:
        """Every outcome, and whole numbers in proportion to their chances."""

    @abstractmethod
    def drawn(self, count: int, generator: "np.random.Generator") -> Integers:
        """So many independent outcomes."""


class Coins(Choice):
    """An outcome is a row of `count` independent entries, each 1 with the given `chance` and otherwise 0."""

    def __init__(self, count: int, chance: Number = Fraction(1, 2)) -> None:
        self.count, self.chance = require_whole(count, "the number of coins", 0, 10**7), exact(chance, "chance")
        if not 0 < self.chance.numerator < self.chance.denominator:
            raise InputError(f"a coin's chance is {self.chance}; give a probability strictly between 0 and 1")
        self.size = 2**self.count

    def listed(self) -> tuple[Integers, list[int]]:
        ones, zeros = self.chance.numerator, self.chance.denominator - self.chance.numerator
        odds = [ones**number * zeros ** (self.count - number) for number in range(self.count + 1)]
        return all_subsets(self.count), [odds[row.bit_count()] for row in range(self.size)]

    def drawn(self, count: int, generator: "np.random.Generator") -> Integers:
        numbers = _uniform(self.chance.denominator, count * self.count, generator)
        return (numbers < self.chance.numerator).astype(np.int64).reshape(count, self.count)


class Subsets(Choice):
    """A uniform subset of 0 to `elements` − 1 with `at_most` members or fewer, as a row that is padded with −1."""

    def __init__(self, elements: int, at_most: int) -> None:
        self.elements = require_whole(elements, "the number of elements", 1)
        self.at_most = require_whole(at_most, "at_most", 1, self.elements)
        self._counts = subset_counts(self.elements, self.at_most)
        self.size = sum(self._counts)

    def listed(self) -> tuple[Integers, list[int]]:
        sets = (chosen for size in range(self.at_most + 1) for chosen in combinations(range(self.elements), size))
        return np.array([self._padded(chosen) for chosen in sets]), [1] * self.size

    def drawn(self, count: int, generator: "np.random.Generator") -> Integers:
        random, sizes = Random(generator.bytes(32)), OneOf(self._counts).drawn(count, generator).tolist()
        return np.array([self._padded(random.sample(range(self.elements), size)) for size in sizes])

    def _padded(self, members: Sequence[int]) -> list[int]:
        return [*members, *[-1] * (self.at_most - len(members))]


class OneOf(Choice):
    """An outcome is an index into `weights`, with a chance in proportion to its weight."""

    def __init__(self, weights: Sequence[Number]) -> None:
        self.odds, _ = over_common_denominator([exact(weight, "a weight of OneOf") for weight in weights])
        if not any(self.odds) or min(self.odds) < 0:
            raise InputError(f"OneOf has the weights {weights!r:.60}; give weights of 0 or more, not all 0")
        self.size = len(self.odds)

    def listed(self) -> tuple[Integers, list[int]]:
        return np.arange(self.size), self.odds

    def drawn(self, count: int, generator: "np.random.Generator") -> Integers:
        ends = list(accumulate(self.odds))
        return np.searchsorted(integers(ends), _uniform(ends[-1], count, generator), side="right")


def all_subsets(size: int) -> Integers:
    """Row i has the bits of i, from the lowest."""
    return np.arange(2**size)[:, None] >> np.arange(size) & 1


def _uniform(bound: int, count: int, generator: "np.random.Generator") -> Integers:
    if bound < INT64_LIMIT:
        return generator.integers(bound, size=count)
    random = Random(generator.bytes(32))
    return np.array([random.randrange(bound) for _ in range(count)], object)

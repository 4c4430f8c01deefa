"""Encodings of constraints as labelled examples, and of assignments as hypotheses.

A *source* is the row of literals that one example is made from: a constraint, or two groups of them.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from certcheck.csp.model.basics import Flags, Literals, Signs
from certcheck.csp.model.chances import binomial_sum
from certcheck.csp.model.hypotheses import Hypothesis, Intersection, Parity
from certcheck.csp.model.instance import patterns_under
from certcheck.csp.model.predicate import Predicate
from certcheck.csp.model.symmetric import Blocks, FourBlocks, Symmetric
from certcheck.problem.errors import InputError


@dataclass(frozen=True, eq=False)
class Route:
    predicate: Predicate
    variables: int

    bits_per_coordinate: ClassVar[int] = 1

    def __post_init__(self) -> None:
        """Refuse a predicate that the route cannot encode."""

    @property
    def dimension(self) -> int:
        raise NotImplementedError

    @property
    def members(self) -> int:
        """The number of constraints in a source."""
        return 1

    @property
    def terms(self) -> int:
        """How many terms or halfspaces the witness has."""
        return 1

    @property
    def exact(self) -> bool:
        """Whether the witness errs exactly once for each violated constraint."""
        return True

    def examples(self, sources: Literals, coins: Flags) -> tuple[Signs, Flags]:
        raise NotImplementedError

    def witness(self, assignment: Signs) -> Hypothesis:
        raise NotImplementedError

    def mistakes(self, sources: Literals, coins: Flags, assignment: Signs) -> Flags:
        """Where the completeness identity says that the witness errs. This looks at no point and no hypothesis."""
        return ~self.holds(sources, assignment)

    def partners(self, sources: Literals) -> Literals | None:
        """An involution of the sources that, with the other coin, gives the same point and the other label."""
        raise NotImplementedError

    def labellings(self, examples: int) -> int:
        """A bound on the number of ways in which the class labels so many points."""
        return binomial_sum(examples, self.dimension) ** self.terms

    def holds(self, tuples: Literals, assignment: Signs) -> Flags:
        return self.predicate.accepts(patterns_under(assignment, tuples))

    def _require(self, accepted_weights: Flags, route: str, family: str) -> None:
        own = self.predicate
        if not (isinstance(own, Symmetric) and np.array_equal(own.accepted_weights, accepted_weights)):
            raise InputError(f"the route {route} needs {family}, not {own.name:.40}; the route dnf takes any predicate")


def signed_indicator(tuples: Literals, variables: int) -> Signs:
    """u(C): the sign of each literal at its variable, and 0 elsewhere."""
    vectors = np.zeros((len(tuples), variables), np.int8)
    np.put_along_axis(vectors, abs(tuples) - 1, np.sign(tuples), axis=1)
    return vectors


def into_cube(vectors: Signs) -> Signs:
    """E: −1, 0 and +1 become (−,−), (−,+) and (+,+)."""
    return np.array([[-1, -1], [-1, 1], [1, 1]], np.int8)[vectors + 1].reshape(len(vectors), -1)


def padded(points: Signs) -> Signs:
    return np.pad(points, ((0, 0), (0, 1)), constant_values=1)


class TernaryRoute(Route):
    bits_per_coordinate = 2

    def __post_init__(self) -> None:
        odd = self.predicate.arity | 1
        self._require(2 * np.arange(odd + 1) > odd, "to halfspaces", "MAJ_K")

    @property
    def dimension(self) -> int:
        return self.variables

    def examples(self, sources: Literals, coins: Flags) -> tuple[Signs, Flags]:
        return signed_indicator(np.where(coins[:, None], sources, -sources), self.variables), coins

    def witness(self, assignment: Signs) -> Intersection:
        return Intersection(assignment[None].astype(np.int64))

    def partners(self, sources: Literals) -> Literals:
        return -sources


class CubeRoute(TernaryRoute):
    bits_per_coordinate = 1

    @property
    def dimension(self) -> int:
        return 2 * self.variables

    def examples(self, sources: Literals, coins: Flags) -> tuple[Signs, Flags]:
        vectors, labels = super().examples(sources, coins)
        return into_cube(vectors), labels

    def witness(self, assignment: Signs) -> Intersection:
        return super().witness(assignment.repeat(2))


class ParityRoute(Route):
    def __post_init__(self) -> None:
        self._require(np.arange(self.predicate.arity + 1) % 2 == 1, "parity", "XOR_K")

    @property
    def dimension(self) -> int:
        return self.variables

    def examples(self, sources: Literals, coins: Flags) -> tuple[Signs, Flags]:
        return abs(signed_indicator(sources, self.variables)), (sources < 0).sum(axis=1) % 2 == 0

    def witness(self, assignment: Signs) -> Parity:
        return Parity(assignment > 0)

    def partners(self, sources: Literals) -> Literals:
        return np.column_stack([-sources[:, 0], sources[:, 1:]])

    def labellings(self, examples: int) -> int:
        return 1 << self.variables


class FourHalfspacesRoute(Route):
    def __post_init__(self) -> None:
        if not isinstance(self.predicate, FourBlocks):
            raise InputError(f"the route four-halfspaces needs P_K, not {self.predicate.name:.40}; generate P_3")

    @property
    def dimension(self) -> int:
        return 8 * self.variables + 1

    @property
    def terms(self) -> int:
        return 4

    @property
    def exact(self) -> bool:
        return False

    def examples(self, sources: Literals, coins: Flags) -> tuple[Signs, Flags]:
        blocks = np.hsplit(chosen_half(sources, coins), 4)
        return padded(np.hstack([into_cube(signed_indicator(block, self.variables)) for block in blocks])), coins

    def witness(self, assignment: Signs) -> Intersection:
        return Intersection(np.column_stack([np.kron(np.eye(4, dtype=np.int64), assignment.repeat(2)), [4] * 4]))

    def mistakes(self, sources: Literals, coins: Flags, assignment: Signs) -> Flags:
        every_block = Blocks(self.predicate.arity // 8, 4, negated=False)
        return every_block.accepts(patterns_under(assignment, chosen_half(sources, coins))) != coins

    def partners(self, sources: Literals) -> Literals:
        return swapped_halves(sources)


def chosen_half(sources: Literals, first: Flags) -> Literals:
    return np.where(first[:, None], *np.hsplit(sources, 2))


def swapped_halves(sources: Literals) -> Literals:
    return np.roll(sources, sources.shape[1] // 2, axis=1)

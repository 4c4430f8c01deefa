"""From any CSP to DNF, and on from there to intersections of halfspaces and to automata."""

from dataclasses import dataclass

import numpy as np

from certcheck.csp.model.basics import Flags, Literals, Signs
from certcheck.csp.model.chances import binomial_sum
from certcheck.csp.model.hypotheses import Dnf, Hypothesis
from certcheck.csp.model.names import shift_text
from certcheck.csp.model.routes import Route, chosen_half, padded, swapped_halves
from certcheck.problem.errors import InputError

TARGETS = ("dnf", "intersection", "automaton", "subset-automaton")


def one_hot(tuples: Literals, variables: int) -> Signs:
    """X(C): for each place, variable and sign, −1 iff that literal is in that place."""
    count, places = tuples.shape
    points = np.ones((count, 2 * places * variables), np.int8)
    np.put_along_axis(points, 2 * (np.arange(places) * variables + abs(tuples) - 1) + (tuples < 0), -1, axis=1)
    return points


def covering_dnf(cover: Signs, assignment: Signs) -> Dnf:
    """For each partial pattern, a term saying that no place holds a literal of the wrong value."""
    literal_values = assignment[:, None] * np.array([1, -1], np.int8)
    forbidden = cover[:, :, None, None] == -literal_values
    return Dnf(forbidden.reshape(len(cover), 2 * cover.shape[1] * len(assignment)).astype(np.int8))


@dataclass(frozen=True, eq=False)
class DnfRoute(Route):
    """A subclass says which tuple an example shows, and which partial patterns the DNF accepts."""

    target: str

    @property
    def places(self) -> int:
        return self.predicate.arity

    def shown(self, sources: Literals, coins: Flags) -> Literals:
        raise NotImplementedError

    def cover(self) -> Signs:
        raise NotImplementedError

    @property
    def copies(self) -> int:
        return max(1, self.terms) if self.target == "automaton" else 1

    @property
    def dimension(self) -> int:
        return 2 * self.places * self.variables * self.copies + (self.target == "intersection")

    def examples(self, sources: Literals, coins: Flags) -> tuple[Signs, Flags]:
        points = one_hot(self.shown(sources, coins), self.variables)
        return (padded(points), ~coins) if self.target == "intersection" else (np.tile(points, self.copies), coins)

    def witness(self, assignment: Signs) -> Hypothesis:
        formula = covering_dnf(self.cover(), assignment)
        if self.target == "intersection":
            return formula.negation_as_intersection()
        if self.target == "automaton":
            return formula.as_automaton(self.copies)
        return formula if self.target == "dnf" else formula.as_subset_automaton()

    def labellings(self, examples: int) -> int:
        """A hypothesis is so many parts, each with so many choices. No class has more than all labellings."""
        if self.target == "intersection":
            parts, choices = self.terms, binomial_sum(examples, self.dimension)
        elif self.target == "dnf":
            parts, choices = self.terms, 3 ** min(self.dimension, examples) + 1
        else:
            parts = 2 + (
                2 * self.dimension - self.copies if self.target == "automaton" else self.dimension << self.terms
            )
            choices = 2 * parts**2
        return 1 << examples if (choices.bit_length() - 1) * parts >= examples else choices**parts


@dataclass(frozen=True, eq=False)
class ShiftRoute(DnfRoute):
    """Tails shows the shifted constraint, which a satisfying assignment violates, with the label 0."""

    shift: Signs

    def __post_init__(self) -> None:
        if not self.predicate.is_shift(self.shift):
            name, shift = self.predicate.name, shift_text(self.shift)
            raise InputError(f"{shift:.40} is no shift of {name:.40}; leave it out, and one is found if it exists")

    @property
    def terms(self) -> int:
        return len(self.cover())

    @property
    def exact(self) -> bool:
        return 2 * self.predicate.mean == 1

    def shown(self, sources: Literals, coins: Flags) -> Literals:
        return np.where(coins[:, None], sources, sources * self.shift)

    def cover(self) -> Signs:
        return self.predicate.primes(True)

    def mistakes(self, sources: Literals, coins: Flags, assignment: Signs) -> Flags:
        return np.where(coins, ~self.holds(sources, assignment), self.holds(sources * self.shift, assignment))

    def partners(self, sources: Literals) -> Literals:
        return sources * self.shift


@dataclass(frozen=True, eq=False)
class GroupRoute(DnfRoute):
    """A source is a group of the instance and a fresh one. The DNF says that some member is violated."""

    group: int

    @property
    def members(self) -> int:
        return 2 * self.group

    @property
    def places(self) -> int:
        return self.group * self.predicate.arity

    @property
    def terms(self) -> int:
        return self.group * len(self.predicate.primes(False))

    @property
    def exact(self) -> bool:
        return False

    def shown(self, sources: Literals, coins: Flags) -> Literals:
        return chosen_half(sources, ~coins)

    def cover(self) -> Signs:
        return np.kron(np.eye(self.group, dtype=np.int8), self.predicate.primes(False)).astype(np.int8)

    def mistakes(self, sources: Literals, coins: Flags, assignment: Signs) -> Flags:
        members = self.holds(sources.reshape(len(sources), 2, self.group, -1), assignment)
        return np.where(coins, members[:, 1].all(axis=1), ~members[:, 0].all(axis=1))

    def partners(self, sources: Literals) -> Literals:
        return swapped_halves(sources)

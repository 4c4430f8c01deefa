"""The classes that the reductions aim at. Points are rows of integers, and labels are 0 and 1."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from certcheck.csp.model.basics import Flags, Literals, Signs, require_at_most
from certcheck.csp.model.instance import MAX_LITERALS, MAX_VARIABLES
from certcheck.problem.counts import counted, require_whole

MAX_STATES = 1_000_000


class Hypothesis(Protocol):
    def predict(self, points: Signs) -> Flags: ...

    def describe(self) -> str: ...

    def to_json(self) -> dict[str, Any]: ...


@dataclass(frozen=True, eq=False)
class Intersection:
    """1 where every row of weights has a strictly positive product with the point."""

    weights: Literals

    def predict(self, points: Signs) -> Flags:
        return np.asarray((points @ self.weights.T > 0).all(axis=1))

    def describe(self) -> str:
        return "a halfspace" if len(self.weights) == 1 else f"an intersection of {len(self.weights):,} halfspaces"

    def to_json(self) -> dict[str, Any]:
        return {"halfspaces": self.weights.tolist()}


@dataclass(frozen=True, eq=False)
class Parity:
    members: Flags

    def predict(self, points: Signs) -> Flags:
        return points[:, self.members].sum(axis=1) % 2 == 1

    def describe(self) -> str:
        return f"the parity of {counted(int(self.members.sum()), 'coordinate')}"

    def to_json(self) -> dict[str, Any]:
        return {"parity": (np.flatnonzero(self.members) + 1).tolist()}


@dataclass(frozen=True, eq=False)
class Automaton:
    """Starts in state 0. Each row of transitions has the next state after −1 and after +1. The last state accepts."""

    transitions: Literals

    def predict(self, points: Signs) -> Flags:
        states = np.zeros(len(points), np.int64)
        for letters in (points > 0).T.astype(np.int8):
            states = self.transitions[states, letters]
        return states == len(self.transitions) - 1

    def describe(self) -> str:
        return f"an automaton with {len(self.transitions):,} states"

    def to_json(self) -> dict[str, Any]:
        return {"transitions": self.transitions.tolist(), "start": 0, "accept": len(self.transitions) - 1}


@dataclass(frozen=True, eq=False)
class Dnf:
    """Each row is a term: the sign that it asks of each coordinate, or 0."""

    terms: Signs

    @classmethod
    def of(cls, terms: list[list[int]], variables: int) -> "Dnf":
        """From lists of signed variable numbers. A contradictory term is dropped."""
        require_whole(variables, "variables", 1, MAX_VARIABLES)
        require_at_most(len(terms) * variables, MAX_LITERALS, "entries in the terms", "use fewer terms")
        kept = [term for term in map(set, terms) if not any(literal and -literal in term for literal in term)]
        rows = np.zeros((len(kept), variables), np.int8)
        for row, term in zip(rows, kept, strict=True):
            for literal in term:
                row[require_whole(abs(literal), "a term's variable", 1, variables) - 1] = 1 if literal > 0 else -1
        return cls(rows)

    def predict(self, points: Signs) -> Flags:
        accepted = np.zeros(len(points), bool)
        for term in self.terms:
            accepted |= (points * term >= 0).all(axis=1)
        return accepted

    def describe(self) -> str:
        return f"a DNF with {counted(len(self.terms), 'term')}"

    def to_json(self) -> dict[str, Any]:
        return {"terms": [((np.flatnonzero(term) + 1) * term[term != 0]).tolist() for term in self.terms]}

    def negation_as_intersection(self) -> Intersection:
        """On points with a last coordinate +1. A term scores 2·(its falsified literals) − 1."""
        return Intersection(np.column_stack([-self.terms, np.count_nonzero(self.terms, axis=1) - 1]))

    def as_automaton(self, copies: int | None = None) -> Automaton:
        """Reads the point written `copies` times, and tests one term on each copy."""
        count, length = self.terms.shape
        copies = require_whole(max(1, count) if copies is None else copies, "copies", max(1, count), MAX_STATES)
        if not count:
            return Automaton(np.array([[0, 0], [1, 1]]))
        # In one copy, state i has read i letters that satisfy the term, and state length − 1 + i has failed.
        width = 2 * length - 1
        require_at_most(copies * width + 2, MAX_STATES, "states of the automaton", "use a smaller instance")
        reject, accept = copies * width, copies * width + 1
        copy, read = np.arange(copies)[:, None], np.arange(length)
        holding = np.where(read + 1 < length, copy * width + read + 1, accept)
        failed = np.where(read + 1 < length, copy * width + length + read, (copy + 1) * width)
        asked = self.terms[np.minimum(copy[:, 0], count - 1)]
        moves = [np.hstack([np.where(asked == -letter, failed, holding), failed[:, 1:]]).ravel() for letter in (-1, 1)]
        return Automaton(np.vstack([np.column_stack(moves), [reject, reject], [accept, accept]]))

    def as_subset_automaton(self) -> Automaton:
        """Reads the point once, and remembers the set of terms that it has falsified."""
        count, length = self.terms.shape
        require_at_most((length << count) + 2, MAX_STATES, "states of the automaton", "use the route automaton")
        reject, accept = length << count, (length << count) + 1
        read, falsified = np.arange(length)[:, None], np.arange(1 << count)
        moves = []
        for letter in (-1, 1):
            after = falsified | ((-letter == self.terms.T) @ (1 << np.arange(count)))[:, None]
            verdict = np.where(after == falsified[-1], reject, accept)
            moves.append(np.where(read + 1 < length, (read + 1 << count) + after, verdict).ravel())
        return Automaton(np.vstack([np.column_stack(moves), [reject, reject], [accept, accept]]))

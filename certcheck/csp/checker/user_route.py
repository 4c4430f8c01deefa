"""A user's own route, as a table of the values that their code gave. The code itself is in no certificate."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from certcheck.checker.records import field
from certcheck.csp.checker.evidence import integer_list, optional
from certcheck.csp.model.basics import Flags, Literals, Signs, signs_text
from certcheck.csp.model.hypotheses import Automaton, Dnf, Hypothesis, Intersection, Parity
from certcheck.csp.model.instance import Instance, as_tuples, require_shape
from certcheck.csp.model.predicate import Predicate
from certcheck.csp.model.reduction import as_coins
from certcheck.csp.model.routes import Route
from certcheck.problem.errors import ProofError

PREFIX = "user:"
# The entries −1, 0 and +1 of a point.
LETTERS = "-0+"
# So that no score overflows.
MAX_WEIGHT = 10**12
_LONGEST_NAME = 60


@dataclass(frozen=True, eq=False)
class TableRoute(Route):
    """Constraint i of the table has the examples 2i and 2i + 1, for the coins 0 and 1."""

    positions: dict[bytes, int]
    points: Signs
    labels: Flags
    twins: Literals | None
    # For each assignment, as text, its hypothesis as JSON.
    witnesses: dict[str, Any]
    errs_on_every_violation: bool
    # The table that is to be checked on every constraint and assignment.
    listed: "TableRoute | None" = None
    # The evidence that all this was read from.
    stated: Any = None

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(json.dumps(self.stated, sort_keys=True).encode()).hexdigest()

    @property
    def dimension(self) -> int:
        return int(self.points.shape[1])

    @property
    def terms(self) -> int:
        return most_terms(self.witnesses)

    @property
    def exact(self) -> bool:
        return self.errs_on_every_violation

    def examples(self, sources: Literals, coins: Flags) -> tuple[Signs, Flags]:
        rows = 2 * self._positions(sources) + coins
        return self.points[rows], self.labels[rows]

    def witness(self, assignment: Signs) -> Hypothesis:
        return _hypothesis(field(self.witnesses, signs_text(assignment), dict), self.dimension)

    def partners(self, sources: Literals) -> Literals | None:
        return None if self.twins is None else self.twins[self._positions(sources)]

    def _positions(self, sources: Literals) -> Literals:
        found = np.array([self.positions.get(source.tobytes(), -1) for source in sources])
        if found.min() < 0:
            raise ProofError(f"the route's table lacks the constraint {sources[found.argmin()].tolist()!r:.60}")
        return found


def most_terms(witnesses: dict[str, Any]) -> int:
    parts = [optional(witness, key, list) for witness in witnesses.values() for key in ("halfspaces", "terms")]
    return max([1, *(len(part) for part in parts if part is not None)])


def table_route(name: str, stated: dict[str, Any], instance: Instance) -> TableRoute:
    """One size has one table, so that the sample and the exhaustive checks cannot be about different routes."""
    if not (name.removeprefix(PREFIX).isidentifier() and len(name) <= _LONGEST_NAME):
        raise ProofError(f"the route's name is {name!r:.80}; it must be a short Python name")
    exact, tables = field(stated, "exact", bool), field(stated, "tables", list)
    routes = [_table(table, instance.predicate, exact) for table in tables[:2]]
    sizes = [route.variables for route in routes]
    if len(tables) > 2 or sizes[:1] != [instance.variables] or sizes[1:] >= [instance.variables]:
        raise ProofError("a route has a table for the instance's number of variables, and may have one for fewer")
    return replace(routes[0], listed=routes[-1] if field(stated, "listed", bool) else None, stated=stated)


def _table(table: Any, predicate: Predicate, exact: bool) -> TableRoute:
    rows, twins = field(table, "constraints", list), optional(table, "twins", list)
    variables = require_shape(predicate, field(table, "variables", int), 1)
    constraints = as_tuples(rows, predicate.arity, variables)
    positions = {constraint.tobytes(): at for at, constraint in enumerate(constraints)}
    points, labels = _points(field(table, "points", list)), as_coins(field(table, "labels", str))
    if not 2 * len(rows) == 2 * len(positions) == len(points) == len(labels):
        raise ProofError("a route's table needs distinct constraints, each with two points and two labels")
    if twins is not None and len(twins) != len(rows):
        raise ProofError("a route's table needs one twin for each constraint, or none")
    partners = None if twins is None else as_tuples(twins, predicate.arity, variables)
    return TableRoute(predicate, variables, positions, points, labels, partners, field(table, "witnesses", dict), exact)


def _points(texts: list[Any]) -> Signs:
    if not texts or not all(type(text) is str and text and not text.strip(LETTERS) for text in texts):
        raise ProofError(f"a route's points must be written in the letters {LETTERS}")
    if len({len(text) for text in texts}) > 1:
        raise ProofError("a route's points must all have the same length")
    letters = np.frombuffer("".join(texts).encode(), np.uint8).reshape(len(texts), -1)
    return (letters == ord("+")).astype(np.int8) - (letters == ord("-"))


def _hypothesis(stated: dict[str, Any], dimension: int) -> Hypothesis:
    if stated.keys() == {"halfspaces"}:
        return Intersection(_matrix(stated, "halfspaces", dimension, -MAX_WEIGHT, MAX_WEIGHT))
    if stated.keys() == {"terms"}:
        return Dnf.of([integer_list(term, "a term") for term in field(stated, "terms", list)], dimension)
    if stated.keys() == {"parity"}:
        members = integer_list(stated["parity"], "a parity")
        if len(set(members)) < len(members) or not all(1 <= member <= dimension for member in members):
            raise ProofError(f"a parity needs distinct coordinates from 1 to {dimension}")
        return Parity(np.isin(np.arange(1, dimension + 1), members))
    if stated.keys() == {"transitions", "start", "accept"}:
        last = len(field(stated, "transitions", list)) - 1
        if (field(stated, "start", int), field(stated, "accept", int)) != (0, last):
            raise ProofError("an automaton starts in state 0, and accepts in its last state")
        return Automaton(_matrix(stated, "transitions", 2, 0, last))
    raise ProofError("a witness has the key halfspaces, terms or parity, or the keys transitions, start and accept")


def _matrix(stated: dict[str, Any], key: str, width: int, least: int, most: int) -> Literals:
    rows = [integer_list(row, f"a row of {key}") for row in field(stated, key, list)]
    if not rows or not all(len(row) == width and least <= min(row) and max(row) <= most for row in rows):
        raise ProofError(f"{key} needs rows of {width} integers from {least:,} to {most:,}")
    return np.array(rows, np.int64)

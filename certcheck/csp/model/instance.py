"""An instance of CSP(P): tuples of literals on distinct variables."""

import hashlib
import math
import os
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np

from certcheck.csp.model.basics import Flags, Literals, Signs, all_patterns, one_of, require_at_most
from certcheck.csp.model.names import as_predicate
from certcheck.csp.model.predicate import Predicate
from certcheck.problem.counts import counted, require_whole
from certcheck.problem.errors import InputError

MAX_VARIABLES = 100_000
MAX_LITERALS = 1_000_000
MAX_CLAUSE_LITERALS = 5_000_000
FORMS = ("tuples", "full", "prime")

# Literals in increasing order.
Clause = tuple[int, ...]


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Instance:
    predicate: Predicate
    variables: int
    constraints: Literals

    def __init__(self, predicate: Any, variables: int, constraints: Any) -> None:
        predicate = as_predicate(predicate)
        variables = require_shape(predicate, variables, len(constraints) if hasattr(constraints, "__len__") else 0)
        self.__dict__.update(
            predicate=predicate, variables=variables, constraints=as_tuples(constraints, predicate.arity, variables)
        )

    def __len__(self) -> int:
        return len(self.constraints)

    def __repr__(self) -> str:
        return f"<Instance: {self.describe()}>"

    def describe(self) -> str:
        return (
            f"{counted(len(self), 'constraint')} of {self.predicate.name:.40} on {counted(self.variables, 'variable')}"
        )

    def satisfied(self, assignment: Signs) -> Flags:
        return self.predicate.accepts(patterns_under(assignment, self.constraints))

    def violated(self, assignment: Any) -> int:
        return len(self) - int(self.satisfied(as_assignment(assignment, self.variables)).sum())

    def value_at(self, violated: int) -> Fraction:
        return 1 - Fraction(violated, len(self))

    def clauses(self, forcing: Signs | None = None) -> list[tuple[Clause, ...]]:
        """For each constraint, the clauses that exclude these partial patterns: by default, the minimal ones."""
        forcing = self.predicate.primes(False) if forcing is None else forcing
        size = len(self) * (int(np.count_nonzero(forcing)) + len(forcing))
        require_at_most(size, MAX_CLAUSE_LITERALS, "entries in the instance's clauses", "use a smaller instance")
        each = [_rows(np.sort(-(self.constraints[:, row != 0] * row[row != 0]))) for row in forcing]
        return list(zip(*each, strict=True)) if each else [()] * len(self)

    @cached_property
    def axioms(self) -> dict[Clause, int]:
        """The distinct prime clauses, each with the number, from 1, of the first constraint that has it."""
        found: dict[Clause, int] = {}
        for number, clauses in enumerate(self.clauses(), 1):
            for clause in clauses:
                found.setdefault(clause, number)
        return found

    def dimacs(self, form: str = "tuples") -> str:
        """The tuples themselves, or a CNF: one clause for each rejected pattern (full) or minimal one (prime)."""
        predicate, header = self.predicate, "cnf"
        if one_of(form, "form", FORMS) == "tuples":
            rows = _rows(self.constraints)
            header = "cnf" if predicate.name == f"SAT_{predicate.arity}" else f"csp {predicate.name}"
        else:
            rejected = np.flatnonzero(~predicate.table) if form == "full" else None
            forcing = None if rejected is None else all_patterns(predicate.arity)[rejected]
            rows = [clause for clauses in self.clauses(forcing) for clause in clauses]
        body = "".join(["%d " * len(row) % row + "0\n" for row in rows])
        return f"p {header} {self.variables} {len(rows)}\n{body}"

    def save(self, path: str | os.PathLike[str], *, form: str = "tuples") -> None:
        from certcheck.runtime.files import whole_file

        text = self.dimacs(form)
        with whole_file(path) as stream:
            stream.write(text.encode())

    @cached_property
    def summary(self) -> dict[str, Any]:
        digest = hashlib.sha256(self.dimacs().encode()).hexdigest()
        return {
            "predicate": self.predicate.name,
            "variables": self.variables,
            "constraints": len(self),
            "sha256": digest,
        }

    def to_json(self) -> dict[str, Any]:
        return {"predicate": self.predicate.name, "variables": self.variables, "constraints": self.constraints.tolist()}


def _rows(table: Literals) -> list[Clause]:
    """From the columns, since a list for each row would take several times as long."""
    return list(zip(*table.T.tolist(), strict=True)) if table.size else [()] * len(table)


def require_shape(predicate: Predicate, variables: Any, constraints: Any) -> int:
    """Refuse a size before anything of that size is made. Returns the number of variables."""
    require_whole(
        constraints, f"the number of constraints of arity {predicate.arity}", 1, MAX_LITERALS // predicate.arity
    )
    return require_whole(
        variables, f"the number of variables for arity {predicate.arity}", predicate.arity, MAX_VARIABLES
    )


def as_tuples(given: Any, arity: int, variables: int) -> Literals:
    rows = given.tolist() if isinstance(given, np.ndarray) else given
    for number, row in enumerate(rows, 1):
        if fault := tuple_fault(row, arity, variables):
            raise InputError(f"constraint {number} {fault}")
    return np.array(rows, np.int64).reshape(-1, arity)


def tuple_fault(row: Any, arity: int, variables: int) -> str | None:
    if not isinstance(row, list | tuple | np.ndarray) or not all(
        type(literal) is int or isinstance(literal, np.integer) for literal in row
    ):
        return f"is {row!r:.40}; give a list of signed variable numbers"
    if len(row) != arity:
        return f"has {len(row)} literals, not {arity}; every constraint needs the same number"
    used = set(map(abs, row))
    if min(used) < 1 or max(used) > variables:
        return f"uses variable {min(used) and max(used)}; number them from 1 to {variables}"
    return "repeats a variable; a constraint needs distinct ones" if len(used) < arity else None


def patterns_under(assignment: Signs, tuples: Literals) -> Signs:
    return np.sign(tuples).astype(np.int8) * assignment[abs(tuples) - 1]


def as_assignment(given: Any, variables: int) -> Signs:
    """A list of ±1, text like +-+, or one signed literal for each variable as SAT solvers print them."""
    values = given.tolist() if isinstance(given, np.ndarray) else given
    if isinstance(given, str):
        words = given.replace(",", " ").split()
        if re.fullmatch(r"[-+]+", "".join(words)):
            words = [f"{sign}1" for sign in "".join(words)]
        values = [int(word) if re.fullmatch(r"[-+]?[0-9]{1,9}", word) else None for word in words]
    if isinstance(values, list | tuple) and all(
        type(value) is int or isinstance(value, np.integer) for value in values
    ):
        values = sorted(values, key=abs)
        if list(map(abs, values)) in ([1] * variables, list(range(1, variables + 1))):
            return np.sign(values).astype(np.int8)
    raise InputError(f"the assignment is {given!r:.40}; give {variables} signs like +-+, or literals like 1,-2,3")


def constraint_count(arity: int, variables: int) -> int:
    return math.perm(variables, arity) << arity


def all_constraints(arity: int, variables: int) -> Literals:
    require_at_most(constraint_count(arity, variables), MAX_LITERALS, "constraints to list", "use fewer variables")
    chosen = np.array(list(permutations(range(1, variables + 1), arity)))
    return (chosen[:, None] * all_patterns(arity)).reshape(-1, arity)

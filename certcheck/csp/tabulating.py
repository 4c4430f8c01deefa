"""Running a user's own route, and writing down its values for the checker."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Protocol

import numpy as np

from certcheck.csp.checker.identities import listable_sizes, within_work
from certcheck.csp.checker.user_route import LETTERS, PREFIX, most_terms
from certcheck.csp.model.basics import Literals, Signs, all_patterns, require_at_most, signs_text
from certcheck.csp.model.instance import Instance, all_constraints, constraint_count
from certcheck.csp.model.reduction import MAX_SAMPLE_CELLS
from certcheck.problem.errors import CertcheckError, InputError, UndecidedError
from certcheck.runtime.effort import Effort

_MOST_LISTED_CELLS = 10_000_000
_LETTERS = np.frombuffer(LETTERS.encode(), np.uint8)


class UserRoute(Protocol):
    """A route of your own is a class that is made as `Route(variables)`, for more than one number of variables.

    It may also have `twin(constraint)`, which with the other coin gives the same point and the other label, and
    `exact = False` if its witness can be right on a violated constraint.
    """

    def example(self, constraint: tuple[int, ...], coin: int) -> tuple[Any, Any]:
        """A point with entries −1, 0 and 1, and its label, 0 or 1. A constraint is signed variable numbers, from 1."""

    def witness(self, assignment: Any) -> Any:
        """For an array of ±1: whole weights, a `Dnf`, or a dictionary in a form that `reduce` saves as `witness`."""


class Tabulation:
    """The examples come first. The witness for the instance is added once an assignment has been found."""

    def __init__(self, factory: Callable[[int], UserRoute], instance: Instance, effort: Effort) -> None:
        self.factory, self.arity, self.effort = factory, instance.predicate.arity, effort
        with _blaming(f"made for {instance.variables} variables"):
            self.route = factory(instance.variables)
        self.name = PREFIX + type(self.route).__name__
        self.listed = self._largest_listed(instance.variables)
        self.tables = [self.listed] if self.listed else []
        if not self.listed or self.listed["variables"] < instance.variables:
            self.tables.insert(0, self._table(self.route, instance.variables, instance.constraints, {}))

    def evidence(self, assignment: Signs) -> dict[str, Any]:
        if (key := signs_text(assignment)) not in self.tables[0]["witnesses"]:
            self.tables[0]["witnesses"][key] = _witness(self.route, assignment)
        return {"exact": getattr(self.route, "exact", True), "listed": self.listed is not None, "tables": self.tables}

    def _largest_listed(self, most: int) -> dict[str, Any] | None:
        for variables in listable_sizes(self.arity, most):
            with _blaming(f"made for {variables} variables"):
                route = self.route if variables == most else self.factory(variables)
            witnesses = {signs_text(signs): _witness(route, signs) for signs in all_patterns(variables)}
            width = len(_example(route, tuple(range(1, self.arity + 1)), 0)[0])
            count = constraint_count(self.arity, variables)
            quick = within_work(count, variables, width * most_terms(witnesses))
            if quick and 2 * count * width <= _MOST_LISTED_CELLS:
                return self._table(route, variables, all_constraints(self.arity, variables), witnesses)
        return None

    def _table(self, route: Any, variables: int, wanted: Literals, witnesses: dict[str, Any]) -> dict[str, Any]:
        constraints, twins = dict.fromkeys(map(tuple, wanted.tolist())), None
        if hasattr(route, "twin"):
            constraints |= dict.fromkeys([_twin(route, constraint) for constraint in constraints])
            twins = [list(_twin(route, constraint)) for constraint in constraints]
        examples = []
        for constraint in constraints:
            if self.effort.spent:
                raise UndecidedError("the time ran out while the route's examples were made; raise the time limit")
            examples += [_example(route, constraint, 0), _example(route, constraint, 1)]
            cells = 2 * len(constraints) * len(examples[-1][0])
            require_at_most(cells, 2 * MAX_SAMPLE_CELLS, "entries in the route's table", "use a smaller instance")
        return {
            "variables": variables,
            "constraints": [list(constraint) for constraint in constraints],
            "twins": twins,
            "points": [point for point, _ in examples],
            "labels": "".join(label for _, label in examples),
            "witnesses": witnesses,
        }


def _example(route: UserRoute, constraint: tuple[int, ...], coin: int) -> tuple[str, str]:
    with _blaming(f"in example({constraint}, {coin})"):
        given, label = route.example(constraint, coin)
        point = np.asarray(given)
        if point.ndim != 1 or not {*point.tolist()} <= {-1, 0, 1} or label not in (0, 1):
            raise InputError(f"it gave {(given, label)!r:.80}; give a point of −1, 0 and 1, and a label 0 or 1")
        return _LETTERS[point.astype(np.int8) + 1].tobytes().decode(), str(int(label))


def _twin(route: Any, constraint: tuple[int, ...]) -> tuple[int, ...]:
    with _blaming(f"in twin({constraint})"):
        return tuple(np.asarray(route.twin(constraint)).tolist())


def _witness(route: UserRoute, assignment: Signs) -> dict[str, Any]:
    with _blaming(f"in the witness of {signs_text(assignment):.40}"):
        given = route.witness(assignment.astype(np.int64))
        stated = given.to_json() if hasattr(given, "to_json") else given
        stated = dict(stated) if isinstance(stated, Mapping) else {"halfspaces": [stated]}
        # Through JSON, as the certificate will hold it. A whole float is the integer that it equals.
        return json.loads(json.dumps(stated, default=lambda values: values.tolist()), parse_float=_whole)


def _whole(text: str) -> int:
    if not float(text).is_integer():
        raise InputError(f"it has the number {text}; scale it to whole numbers")
    return int(float(text))


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = "cannot be used" if isinstance(error, CertcheckError) else f"raised {type(error).__name__}"
        raise InputError(f"the route {cause}, {place}: {error}") from error

"""The finite statements behind a reduction's completeness and soundness."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from certcheck.problem.csp.basics import Flags, Literals, Signs, all_patterns, hadamard, numbers_of
from certcheck.problem.csp.dnf_routes import GroupRoute
from certcheck.problem.csp.instance import all_constraints, constraint_count
from certcheck.problem.csp.reduction import Reduction, witness_cells
from certcheck.problem.csp.routes import Route

# The exhaustive checks run at the largest size within these limits.
MAX_EXHAUSTIVE_VARIABLES = 8
MAX_EXHAUSTIVE_WORK = 100_000_000
MAX_EXHAUSTIVE_SOURCES = 50_000


class Check(NamedTuple):
    name: str
    # "holds", "fails", "not_applicable" or "undecided"
    status: str
    detail: str

    @classmethod
    def of(cls, name: str, holds: bool, detail: str) -> "Check":
        return cls(name, "holds" if holds else "fails", detail)


def identity_holds(route: Route, sources: Literals, coins: Flags, assignments: Signs) -> bool:
    points, labels = route.examples(sources, coins)
    return all(
        np.array_equal(route.witness(assignment).predict(points) != labels, route.mistakes(sources, coins, assignment))
        for assignment in assignments
    )


def with_both_coins(sources: Literals) -> tuple[Literals, Flags]:
    return np.vstack([sources, sources]), np.arange(2 * len(sources)) < len(sources)


def labels_are_fair(route: Route, sources: Literals) -> bool:
    """Whether, over these sources and both coins, each point has the label 1 as often as the label 0."""
    points, labels = route.examples(*with_both_coins(sources))
    return Counter(map(bytes, points[labels])) == Counter(map(bytes, points[~labels]))


def all_sources(route: Route) -> Literals:
    constraints = all_constraints(route.predicate.arity, route.variables)
    choices = np.indices([len(constraints)] * route.members).reshape(route.members, -1).T
    return constraints[choices].reshape(len(choices), -1)


def enumerable(route: Route) -> Route | None:
    """The same route at the largest size, up to its own, at which everything can be listed."""
    shapes = [route]
    if isinstance(route, GroupRoute):
        shapes = [replace(route, group=group) for group in range(min(route.group, 3), 0, -1)]
    arity = route.predicate.arity
    for shape, variables in product(shapes, range(min(route.variables, MAX_EXHAUSTIVE_VARIABLES), arity - 1, -1)):
        smaller, sources = replace(shape, variables=variables), constraint_count(arity, variables) ** shape.members
        if sources <= MAX_EXHAUSTIVE_SOURCES and sources * witness_cells(smaller) << variables <= MAX_EXHAUSTIVE_WORK:
            return smaller
    return None


def sample_checks(reduction: Reduction, assignment: Signs, mistakes: int, violated: int) -> Iterator[Check]:
    route, sources, coins = reduction.route, reduction.sources, reduction.coins
    holds = identity_holds(route, sources, coins, assignment[None])
    yield Check.of("identity", holds, "the witness errs exactly where the identity says, on this sample")
    if reduction.fresh is None:
        allowed, reason = violated, "violated constraints"
    else:
        fresh = route.holds(reduction.fresh, assignment).reshape(len(coins), -1).all(axis=1)
        allowed, reason = violated + int((fresh & coins).sum()), "violated constraints + satisfied fresh groups"
    holds = mistakes == allowed if route.exact else mistakes <= allowed
    yield Check.of("completeness", holds, f"mistakes ({mistakes}) {'=' if route.exact else '≤'} {reason} ({allowed})")
    partners = route.partners(sources)
    holds = np.array_equal(route.partners(partners), sources) and labels_are_fair(route, np.vstack([sources, partners]))
    yield Check.of("paired_labels", holds, "each example has an equally likely twin with the other label")


def exhaustive_checks(route: Route) -> Iterator[Check]:
    if (small := enumerable(route)) is None:
        detail = f"there are too many constraints of arity {route.predicate.arity} to list"
        yield from (Check(name, "not_applicable", detail) for name in ("identity_everywhere", "fair_labels"))
        return
    sources = all_sources(small)
    kind = f"pairs of groups of {small.group}" if isinstance(small, GroupRoute) else "constraints"
    scope = f"all {len(sources):,} {kind} on {small.variables} variables"
    holds = identity_holds(small, *with_both_coins(sources), all_patterns(small.variables))
    yield Check.of("identity_everywhere", holds, f"the identity, for {scope}, both coins and every assignment")
    holds = labels_are_fair(small, sources)
    yield Check.of("fair_labels", holds, f"the label is a fair coin, independent of the point, over {scope}")


def least_parity_mistakes(points: Signs, labels: Flags) -> int:
    """From the sample alone: the Hadamard transform gives each parity's agreements minus its mistakes."""
    votes = np.zeros(1 << points.shape[1], np.int64)
    np.add.at(votes, numbers_of(points), np.where(labels, -1, 1))
    return (len(labels) - int(hadamard(votes).max())) // 2

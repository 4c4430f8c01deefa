"""The finite statements behind a reduction's completeness and soundness."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from certcheck.checker.checks import SAMPLE, THIS_W, Check
from certcheck.csp.checker.user_route import TableRoute
from certcheck.csp.model.basics import Flags, Literals, Signs, all_patterns, hadamard, numbers_of
from certcheck.csp.model.dnf_routes import GroupRoute
from certcheck.csp.model.instance import all_constraints, constraint_count
from certcheck.csp.model.reduction import Reduction, witness_cells
from certcheck.csp.model.routes import Route

# The scope of a check about a route itself, on every input of a small size.
ENCODING = "encoding"

# The exhaustive checks run at the largest size within these limits.
MAX_EXHAUSTIVE_VARIABLES = 8
MAX_EXHAUSTIVE_WORK = 100_000_000
MAX_EXHAUSTIVE_SOURCES = 50_000
# Where nothing was counted, there may be no fault or some.
_UNKNOWN = (Fraction(0), Fraction(1))


def identity_faults(route: Route, sources: Literals, coins: Flags, assignments: Signs) -> int:
    """How often a witness is right where the identity says that it errs, or the reverse."""
    points, labels = route.examples(sources, coins)
    faults = 0
    for assignment in assignments:
        wrong = route.witness(assignment).predict(points) != labels
        expected = route.mistakes(sources, coins, assignment)
        faults += int((wrong & ~expected if _is_one_sided(route) else wrong != expected).sum())
    return faults


def _is_one_sided(route: Route) -> bool:
    """A user's inexact route says only where its witness must be right."""
    return isinstance(route, TableRoute) and not route.exact


def with_both_coins(sources: Literals) -> tuple[Literals, Flags]:
    return np.vstack([sources, sources]), np.arange(2 * len(sources)) < len(sources)


def unfair_points(route: Route, sources: Literals) -> int:
    """How many points, over these sources and both coins, have one label more often than the other."""
    points, labels = route.examples(*with_both_coins(sources))
    ones, zeros = Counter(map(bytes, points[labels])), Counter(map(bytes, points[~labels]))
    return sum(ones[point] != zeros[point] for point in ones.keys() | zeros.keys())


def all_sources(route: Route) -> Literals:
    constraints = all_constraints(route.predicate.arity, route.variables)
    choices = np.indices([len(constraints)] * route.members).reshape(route.members, -1).T
    return constraints[choices].reshape(len(choices), -1)


def enumerable(route: Route) -> Route | None:
    """The same route at the largest size, up to its own, at which everything can be listed."""
    if isinstance(route, TableRoute):
        listed = route.listed
        sizes = listable_sizes(route.predicate.arity, route.variables)
        return listed if listed is not None and listed.variables in sizes and _is_quick(listed) else None
    shapes = [route]
    if isinstance(route, GroupRoute):
        shapes = [replace(route, group=group) for group in range(min(route.group, 3), 0, -1)]
    for shape in shapes:
        for variables in listable_sizes(route.predicate.arity, route.variables, shape.members):
            if _is_quick(smaller := replace(shape, variables=variables)):
                return smaller
    return None


def listable_sizes(arity: int, most: int, members: int = 1) -> list[int]:
    """The numbers of variables at which there are few enough sources, from the largest down."""
    sizes = range(min(most, MAX_EXHAUSTIVE_VARIABLES), arity - 1, -1)
    return [size for size in sizes if constraint_count(arity, size) ** members <= MAX_EXHAUSTIVE_SOURCES]


def within_work(sources: int, variables: int, cells_of_witness: int) -> bool:
    return sources * cells_of_witness << variables <= MAX_EXHAUSTIVE_WORK


def _is_quick(route: Route) -> bool:
    sources = constraint_count(route.predicate.arity, route.variables) ** route.members
    return within_work(sources, route.variables, witness_cells(route))


def sample_checks(reduction: Reduction, assignment: Signs, mistakes: int, violated: int) -> Iterator[Check]:
    route, sources, coins = reduction.route, reduction.sources, reduction.coins
    faults = identity_faults(route, sources, coins, assignment[None])
    where = "only on violated constraints" if _is_one_sided(route) else "exactly where the identity says"
    yield Check("identity", THIS_W, f"the witness errs {where}, on this sample", faults, "=", 0)

    if reduction.fresh is None:
        allowed, reason = violated, "violated constraints"
    else:
        fresh = route.holds(reduction.fresh, assignment).reshape(len(coins), -1).all(axis=1)
        allowed, reason = violated + int((fresh & coins).sum()), "violated constraints + satisfied fresh groups"
    relation = "=" if route.exact else "≤"
    statement = f"mistakes ({mistakes}) {relation} {reason} ({allowed})"
    if not route.exact and allowed >= len(coins):
        statement += ", which is vacuous: that allows a mistake on every example"
    yield Check("completeness", THIS_W, statement, mistakes, relation, allowed)

    statement = "each example has a twin with the other label, as likely under random constraints and fair coins"
    if (partners := route.partners(sources)) is None:
        yield Check("paired_labels", SAMPLE, "the route names no twins", _UNKNOWN, "=", 0, [("it has twins", False)])
        return
    unpaired = int(np.not_equal(np.asarray(route.partners(partners)), sources).any(axis=1).sum())
    faults = unpaired + unfair_points(route, np.vstack([sources, partners]))
    yield Check("paired_labels", SAMPLE, statement, faults, "=", 0)


def exhaustive_checks(route: Route) -> Iterator[Check]:
    if (small := enumerable(route)) is None:
        statement = f"there are too many constraints of arity {route.predicate.arity} to list"
        if isinstance(route, TableRoute):
            statement = "the route's table does not list every constraint at any size"
        for name in ("identity_everywhere", "fair_labels"):
            yield Check(name, ENCODING, statement, _UNKNOWN, "=", 0, [("every constraint can be listed", False)])
        return
    sources = all_sources(small)
    kind = f"pairs of groups of {small.group}" if isinstance(small, GroupRoute) else "constraints"
    listed = f"all {len(sources):,} {kind} on {small.variables} variables"
    faults = identity_faults(small, *with_both_coins(sources), all_patterns(small.variables))
    statement = f"the identity, for {listed}, both coins and every assignment"
    yield Check("identity_everywhere", ENCODING, statement, faults, "=", 0)
    statement = f"each point has each label equally often, over {listed} and both coins"
    yield Check("fair_labels", ENCODING, statement, unfair_points(small, sources), "=", 0)


def least_parity_mistakes(points: Signs, labels: Flags) -> int:
    """From the sample alone: the Hadamard transform gives each parity's agreements minus its mistakes."""
    votes = np.zeros(1 << points.shape[1], np.int64)
    np.add.at(votes, numbers_of(points), np.where(labels, -1, 1))
    return (len(labels) - int(hadamard(votes).max())) // 2

"""certcheck csp reduce"""

from collections.abc import Callable
from typing import Any

import numpy as np

from certcheck.checker.bounds import Bounds, check_bounds
from certcheck.checker.proof import Proof
from certcheck.csp.checker.reduction import ReductionFacts, judge_reduction
from certcheck.csp.checker.user_route import table_route
from certcheck.csp.dimacs import as_instance
from certcheck.csp.generating import random_tuples
from certcheck.csp.model.basics import Literals, Signs
from certcheck.csp.model.dnf_routes import TARGETS, GroupRoute
from certcheck.csp.model.instance import Instance, as_assignment
from certcheck.csp.model.names import shift_text
from certcheck.csp.model.predicate import Predicate
from certcheck.csp.model.reduction import Reduction, as_coins, example_count, route_of, seeded_coins
from certcheck.csp.model.routes import ParityRoute, Route
from certcheck.csp.results import ReduceResult
from certcheck.csp.tabulating import Tabulation, UserRoute
from certcheck.csp.values import best_assignment
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.runtime.effort import Effort, Progress
from certcheck.runtime.files import PathLike
from certcheck.runtime.functions import named_function
from certcheck.runtime.pacing import portion

# By default a group is so large that an assignment satisfies a fresh one at most once in this many times.
_FRESH_ODDS = 4
_LARGEST_DEFAULT_GROUP = 64


def reduce(
    instance: Any,
    *,
    route: str | Callable[[int], UserRoute],
    assignment: Any = None,
    coins: Any = None,
    shift: Any = None,
    group: int | None = None,
    optimum: bool = True,
    output: PathLike | None = None,
    witness: PathLike | None = None,
    time_limit: Any = None,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> ReduceResult:
    """Map an instance to a sample and an assignment to a hypothesis, and check completeness and soundness.

    Args:
        instance: An `Instance`, what `generate` returns, or the name of a DIMACS file.
        route: dnf, intersection, automaton, subset-automaton, halfspace, ternary, parity or four-halfspaces; or the
            class of a `UserRoute`, or its name as "module:Class".
        assignment: Signs like "+-+", or literals like [1, -2, 3]; by default the best assignment found.
        coins: Your own 0 or 1 for each example, like "1010". The result then has no `chance`.
        shift: Negate constraints by this shift, in hexadecimal; bit j negates coordinate j + 1.
        group: Negate constraints by fresh random groups of this size. With neither, a shift is used if there is one.
        optimum: For the routes "halfspace" and "ternary", also prove the least error of any halfspace.
        output: Save the sample here, as CSV.
        witness: Save the assignment's hypothesis here, as JSON.
        time_limit: Seconds, after which the result has what is proved so far.
        jobs: How many cores to use; by default all.
        seed: Fixes the coins, the fresh groups and the search.
        progress: Called with the lower and the upper bound as they improve.
    """
    effort, instance = Effort(time_limit, jobs, seed, progress), as_instance(instance)
    given = None if assignment is None else as_assignment(assignment, instance.variables)
    if isinstance(route, str) and ":" not in route:
        chosen = choose_route(route, instance.predicate, instance.variables, len(instance), shift=shift, group=group)
        reduction = _reduction_of(instance, route, chosen, coins, int(seed))
        values = best_assignment(instance, effort) if given is None else given
        facts = judge_reduction(reduction, values, _halfspace_bounds(reduction, values, effort) if optimum else {})
    elif shift is not None or group is not None:
        raise InputError("a route of your own takes no shift and no group; leave them out")
    else:
        facts = _judge_users_route(route, instance, given, coins, effort)
    result = ReduceResult.of(facts, interrupted=effort.interrupted)
    if output is not None:
        result.save_sample(output)
    if witness is not None:
        result.save_witness(witness)
    return result


def _judge_users_route(
    route: Any, instance: Instance, given: Signs | None, coins: Any, effort: Effort
) -> ReductionFacts:
    if not isinstance(route, str) and not callable(route):
        raise InputError(f"route is {route!r:.60}; give a route's name, or your own route's class")
    try:
        tabulation = Tabulation(named_function(route) if isinstance(route, str) else route, instance, effort)
        values = best_assignment(instance, effort) if given is None else given
        table = table_route(tabulation.name, tabulation.evidence(values), instance)
        return judge_reduction(_reduction_of(instance, tabulation.name, table, coins, int(effort.seed)), values, {})
    except ProofError as error:
        raise InputError(f"the route cannot be used: {error}") from error


def choose_route(name: str, predicate: Predicate, variables: int, constraints: int, *, shift: Any, group: Any) -> Route:
    """Negated constraints come from a shift if the predicate has one, and else from groups."""
    if name in TARGETS and shift is None and group is None:
        if (found := predicate.shifts()[1]) is not None:
            shift = shift_text(found)
        else:
            sizes = range(1, min(constraints, _LARGEST_DEFAULT_GROUP) + 1)
            group = next((size for size in sizes if predicate.mean**size * _FRESH_ODDS <= 1), sizes[-1])
    route = route_of(name, predicate, variables, shift=shift, group=group)
    example_count(route, constraints)
    return route


def fresh_groups(instance: Instance, route: Route, rng: np.random.Generator) -> Literals | None:
    if not isinstance(route, GroupRoute):
        return None
    count = example_count(route, len(instance)) * route.group
    return random_tuples(instance.predicate, instance.variables, count, rng)


def _reduction_of(instance: Instance, name: str, route: Route, coins: Any, seed: int) -> Reduction:
    # Neither the stream of the coins nor that of `generate`, whose constraints would come again as the fresh ones.
    fresh = fresh_groups(instance, route, np.random.default_rng([seed, 2]))
    if coins is None:
        return Reduction(instance, name, route, seeded_coins(seed, example_count(route, len(instance))), fresh, seed)
    if isinstance(route, ParityRoute):
        raise InputError("coins are given, but the route parity takes its labels from the constraints; leave them out")
    return Reduction(instance, name, route, as_coins(coins), fresh)


def _halfspace_bounds(reduction: Reduction, assignment: Signs, effort: Effort) -> dict[str, Bounds]:
    """Each search starts from the witness before it. The weights are negated, since the label 0 is +1 there."""
    samples, weights = reduction.halfspace_samples(), (-assignment).tolist()
    bounds: dict[str, Bounds] = {}
    for name, sample in samples.items():
        problem = MarginProblem.of(sample, 0)
        start = Halfspace(np.repeat(weights, sample.dimension // len(weights))).normalized()
        known = {"lower": "0", "upper": str(problem.error(start)), "witness": start.to_json()}
        bounds[name] = check_bounds(problem, known, Proof())
        if bounds[name].upper:
            from certcheck.search.prover import prove_bounds

            # Half of a time limit is kept for the sample that follows.
            with portion(effort, effort.seconds_left / (2 if len(bounds) < len(samples) else 1)) as part:
                bounds[name] = prove_bounds(problem, part, hints=[start], known=bounds[name])
        weights = list(bounds[name].witness.weights)
    return bounds

"""certcheck csp reduce"""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from certcheck.checker.bounds import Bounds, check_bounds
from certcheck.checker.csp.reduction import ReductionFacts, judge_reduction
from certcheck.checker.proof import Proof
from certcheck.explore.csp.generating import random_tuples
from certcheck.explore.csp.values import best_assignment
from certcheck.problem.csp.basics import Signs
from certcheck.problem.csp.dnf_routes import TARGETS, GroupRoute
from certcheck.problem.csp.instance import Instance, as_assignment
from certcheck.problem.csp.names import shift_text
from certcheck.problem.csp.predicate import Predicate
from certcheck.problem.csp.reduction import Reduction, as_coins, example_count, route_of
from certcheck.problem.csp.routes import Route
from certcheck.problem.files import PathLike, whole_file
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.readers.dimacs import as_instance
from certcheck.solve.effort import Effort, Progress
from certcheck.solve.pacing import portion

# By default a group is so large that an assignment satisfies a fresh one at most once in this many times.
_FRESH_ODDS = 4
_LARGEST_DEFAULT_GROUP = 64


def reduce(
    instance: Any,
    *,
    route: str,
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
) -> ReductionFacts:
    """Map an instance to a sample and an assignment to a hypothesis, and check completeness and soundness.

    By default the assignment is the best one found, and the coins come from the seed. With `optimum`, the routes
    "halfspace" and "ternary" also prove the least error of any halfspace. `output` gets the sample as CSV.
    """
    effort, instance = Effort(time_limit, jobs, seed, progress), as_instance(instance)
    chosen = choose_route(route, instance.predicate, instance.variables, len(instance), shift=shift, group=group)
    # Not the stream of `generate`, whose constraints would come again as the fresh ones under the same seed.
    reduction = draw_reduction(instance, route, chosen, np.random.default_rng([seed, 1]), coins)
    values = best_assignment(instance, effort) if assignment is None else as_assignment(assignment, instance.variables)
    facts = judge_reduction(reduction, values, _halfspace_bounds(reduction, values, effort) if optimum else {})
    if output is not None:
        with whole_file(output) as stream:
            stream.write(reduction.csv())
    if witness is not None:
        with whole_file(witness) as stream:
            stream.write(json.dumps(facts.witness.to_json()).encode() + b"\n")
    return replace(facts, interrupted=effort.interrupted)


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


def draw_reduction(
    instance: Instance, name: str, route: Route, rng: np.random.Generator, coins: Any = None
) -> Reduction:
    examples, fresh = example_count(route, len(instance)), None
    if isinstance(route, GroupRoute):
        fresh = random_tuples(instance.predicate, instance.variables, examples * route.group, rng)
    return Reduction(instance, name, route, rng.random(examples) < 0.5 if coins is None else as_coins(coins), fresh)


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
            from certcheck.solve.prover import prove_bounds

            # Half of a time limit is kept for the sample that follows.
            with portion(effort, effort.seconds_left / (2 if len(bounds) < len(samples) else 1)) as part:
                bounds[name] = prove_bounds(problem, part, hints=[start], known=bounds[name])
        weights = list(bounds[name].witness.weights)
    return bounds

"""The NO instance of a given shape on which a gadget is weakest."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import Any

from certcheck.checker.bounds import Bounds
from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Outcome
from certcheck.labelcover.checks import CheckResult, OwnCheckResult, review
from certcheck.labelcover.gadgets import GadgetLike, Parameters, listed_gadget
from certcheck.labelcover.instances import generate
from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.families import TooLargeError
from certcheck.labelcover.model.figure import labelling_vector
from certcheck.labelcover.model.instance import LabelCover
from certcheck.labelcover.search.shapes import all_instances, neighbour
from certcheck.problem.counts import require_whole
from certcheck.problem.numbers import Number
from certcheck.results import Result
from certcheck.runtime.effort import Effort, Progress
from certcheck.runtime.files import PathLike
from certcheck.runtime.pacing import portion
from certcheck.search.prover import prove_bounds

MAX_INSTANCES = 10_000
# The fractions of the time left that one instance may take, and that is kept for the best one's own check.
_PORTION, _RESERVE = 1 / 4, 1 / 4


@dataclass(frozen=True, eq=False, repr=False)
class LeastOpt(Result):
    best: CheckResult | OwnCheckResult
    tried: int
    # Every instance of the shape was listed, and each other one is proved to have no smaller OPT.
    exhaustive: bool

    @property
    def case(self) -> Case:
        return self.best.gadget.case

    @property
    def certificate(self) -> Certificate:
        """Of the best instance's check. It says nothing about the other instances."""
        return self.best.certificate

    @property
    def outcome(self) -> Outcome:
        return self.best.outcome if self.exhaustive or self.best.outcome is Outcome.FAILED else Outcome.UNDECIDED

    def to_json(self) -> dict[str, Any]:
        found = {"case": self.case.to_json(), "best": self.best.to_json()}
        return {"exhaustive": self.exhaustive, "tried": self.tried, **found}

    def describe(self) -> str:
        if self.exhaustive:
            first = (
                f"No instance of this shape with wval = 0 has a smaller OPT_γ' than this one ({self.tried:,} listed)."
            )
        else:
            first = (
                f"This is the least OPT_γ' found in {self.tried:,} instances with wval = 0. A smaller one may exist."
            )
        return f"{first}\n{self.best.describe()}"


def least_opt(
    *,
    k: int = 4,
    degree: int | None = None,
    parts: int = 1,
    sigma_u: int = 2,
    sigma_v: int | None = None,
    instances: int = 200,
    gadget: GadgetLike = None,
    parameters: Parameters = None,
    gamma: Number | None = None,
    delta: Number | None = None,
    ell: int | None = None,
    q: Number | None = None,
    output: PathLike | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> LeastOpt:
    """Among the instances of one shape with wval = 0, look for the least OPT at (1 − δ)γ.

    Args:
        k, degree, parts, sigma_u: The shape, as in `generate`.
        sigma_v: The number of symbols of a block; by default Δ·sigma_u, which allows every kind of map.
        instances: The most to try. If the shape has no more, all are listed; otherwise a local search picks them.
        gadget, parameters, gamma, delta, ell, q: As in `check`.
        output: Save the best case here, as JSON.
        time_limit: Seconds for all instances, after which the result has the best so far.
        jobs, seed, progress: As in `check`.
    """
    effort = Effort(time_limit, jobs, seed, progress)
    most = require_whole(instances, "instances", 1, MAX_INSTANCES)
    shape: dict[str, Any] = {"k": k, "degree": degree, "parts": parts, "sigma_u": sigma_u, "maps": "constant"}
    if sigma_v is None:
        plainest = generate("weak-zero", **shape).instance
        sigma_v = plainest.degree * plainest.sigma_u
    start = generate("weak-zero", **shape, sigma_v=sigma_v, gamma=gamma, delta=delta, ell=ell, q=q, seed=seed)
    with portion(effort, effort.seconds_left * (1 - _RESERVE)) as part:
        search = _Search(start, gadget, parameters, part)
        # Figure 1 does not depend on the names of vertices or symbols, but a user's gadget may.
        listed = all_instances(start.instance, most, symmetric=gadget is None)
        try:
            for instance in listed or search.neighbours(most - 1, Random(seed)):
                if part.spent:
                    break
                search.attempt(instance)
        except KeyboardInterrupt:
            part.interrupted = True
    best = review(search.gadget, effort, relaxed=search.bounds)
    if output is not None:
        best.gadget.case.save(output)
    exhaustive = listed is not None and all(
        each == best.instance or search.lower.get(each, 0) >= best.opt_relaxed.upper for each in listed
    )
    return LeastOpt(best, len(search.lower.keys() & listed if listed and exhaustive else search.lower), exhaustive)


class _Search:
    def __init__(self, start: Case, gadget: GadgetLike, parameters: Parameters, effort: Effort) -> None:
        self.effort = effort
        self.build = lambda instance: listed_gadget(replace(start, instance=instance), gadget, parameters)
        # The best so far, and where the local search stands, which may be another instance with the same OPT.
        self.gadget, self.current = self.build(start.instance), start.instance
        self.bounds = self._proved(self.gadget, None)
        self.lower = {start.instance: self.bounds.lower}

    def neighbours(self, count: int, random: Random) -> Iterator[LabelCover]:
        for _ in range(count):
            yield neighbour(self.current, random)

    def attempt(self, instance: LabelCover) -> None:
        if instance in self.lower:
            return
        try:
            gadget = self.build(instance)
        except TooLargeError:
            return
        bounds = self._proved(gadget, self.bounds.upper)
        self.lower[instance] = bounds.lower
        if bounds.upper <= self.bounds.upper:
            self.current = instance
        if bounds.upper < self.bounds.upper:
            self.gadget, self.bounds = gadget, bounds

    def _proved(self, gadget: Any, goal: Fraction | None) -> Bounds:
        """Only an instance that beats the goal is solved to the end."""
        instance, problem = gadget.case.instance, gadget.problem(relaxed=True)
        with portion(self.effort, self.effort.seconds_left * _PORTION) as part:
            bounds = prove_bounds(problem, part, goal=goal, hints=[labelling_vector(instance, [0] * instance.k)])
            is_better = goal is not None and bounds.upper < goal
            return prove_bounds(problem, part, known=bounds) if is_better else bounds

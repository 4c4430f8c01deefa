"""The paper's learner, run until its model is certified."""

import math
import time
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from certcheck.checker.bounds import Bounds
from certcheck.checker.verdict import Promise
from certcheck.learners.agnostic import AgnosticLearner
from certcheck.learners.guarantee import Requirements, log10_restarts, theorem2
from certcheck.learners.kernels.run import advance
from certcheck.learners.online import LEAST_GAP, OnlineFactory, margin_gap, online_factory
from certcheck.learners.scaling import BallProblem
from certcheck.problem.counts import require_whole
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Number
from certcheck.readers.arguments import as_sample
from certcheck.runtime.effort import Effort, Progress
from certcheck.runtime.files import PathLike
from certcheck.runtime.pacing import load_untimed, stoppable
from certcheck.search.kernels.entry import kernels
from certcheck.solve.certify import CertifyResult, decide_briefly

DEFAULT_SECONDS = 60
_FIRST_WORK, _FIRST_STEPS, _FIRST_PROOF_SECONDS = 30_000_000, 3000, 0.5
_WORK_PER_PROOF_SECOND = 1_000_000_000
# Rounding a model and then judging it, as a multiple of the rounding alone.
_CLOSING_COST = 1.5
# For the figures that are reported beside the result.
_FAILURE, _EPSILON = Fraction(1, 3), Fraction(1, 10)


@dataclass(frozen=True, eq=False, repr=False)
class LearnResult(CertifyResult):
    """The verdict on the learnt `model`. Only that is proved; the other fields say how it was found."""

    online: str
    mistake_bound: int | None
    # Finished runs of the full length, and iterates judged in all runs.
    restarts: int
    steps: int
    # Why the paper's guarantee does not cover this problem; empty if it does.
    caveats: tuple[str, ...]
    # What the guarantees ask for, where they apply: Proposition 5 on this sample, Theorem 2 on a distribution.
    log10_restarts_needed: float | None
    theorem2: Requirements | None

    def extra_json(self) -> dict[str, Any]:
        names = ("online", "mistake_bound", "restarts", "steps", "caveats", "log10_restarts_needed")
        history = {name: getattr(self, name) for name in names}
        return {**super().extra_json(), **history, "theorem2": self.theorem2 and self.theorem2.to_json()}


def learn(
    X: Any,
    y: Any = None,
    *,
    gamma: Number,
    nu: Number,
    delta: Number,
    epsilon: Number = 0,
    norm: Number = "inf",
    intercept: bool = False,
    budget: Any = None,
    sample_weight: Any = None,
    positive: Any = None,
    online: str | OnlineFactory | None = None,
    restarts: int | None = None,
    output: PathLike | None = None,
    time_limit: float | None = DEFAULT_SECONDS,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> LearnResult:
    """Learn until err at (1 − ν)γ ≤ (1 + δ)·OPT_γ + ε·total is proved, or the time or the restarts run out.

    Args:
        X, y, gamma, norm, intercept, budget, sample_weight, positive: As in `opt`.
        nu, delta, epsilon: As in `certify`.
        online: The online learner: "multiplicative", "fixed-step", "alma", or your own class. By default it suits the
            norm.
        restarts: Stop after this many full runs of the online learner.
        output: A file for the model.
        time_limit, jobs, seed, progress: As in `opt`.
    """
    effort = Effort(time_limit, jobs, seed, progress)
    problem = MarginProblem.of(as_sample(X, y, sample_weight, positive=positive), gamma, norm, intercept, budget)
    _, loss = margin_gap(gamma, nu)
    factory = online_factory(online, problem.norm)
    most_restarts = math.inf if restarts is None else require_whole(restarts, "restarts", 1)
    ball = BallProblem(problem, loss)
    promise = Promise.of(problem, ball.constant(), loss, delta, epsilon, as_given=True)
    learner = AgnosticLearner(ball, loss, factory, seed)
    load_untimed(effort, advance, kernels)

    result = _learn_and_prove(learner, promise, most_restarts, effort)
    if output is not None:
        result.model.save(output)
    caveats = _caveats(learner)
    needed = requirements = None
    if not caveats and learner.mistake_bound is not None:
        needed = log10_restarts(learner.mistake_bound, promise.delta, _FAILURE)
        options: dict[str, Any] = {"gamma": gamma, "nu": nu, "delta": delta, "norm": norm, "online": online}
        requirements = theorem2(ball.bounded, **options, epsilon=promise.epsilon or _EPSILON, failure=_FAILURE)
    history = type(learner.template).__name__, learner.mistake_bound, learner.restarts, learner.steps
    return LearnResult(
        problem, result.bounds, effort.interrupted, result.promise, *history, caveats, needed, requirements
    )


def _learn_and_prove(learner: AgnosticLearner, promise: Promise, restarts: float, effort: Effort) -> CertifyResult:
    """Take turns of growing length, since a better model needs a much shorter proof. The search never helps learn."""
    work, seconds, known = max(_FIRST_WORK, _FIRST_STEPS * learner.step_work), _FIRST_PROOF_SECONDS, None
    kept = 0.0
    while True:
        least_error = learner.least_error
        # Unless the model is known to fail, half of the time is kept for its proof.
        time_fraction = 1 if known is not None and promise.verdict(known) == "fail" else 0.5
        with stoppable(effort):
            learner.work(work, _worth_proving(promise, known), restarts, effort, time_fraction)
        if learner.least_error < least_error:
            started = time.monotonic()
            rival = Promise(promise.problem, learner.model, promise.nu, promise.delta, promise.epsilon, True)
            promise = min(promise, rival, key=lambda candidate: candidate.error)
            # The last turn's exact counts come after its learning, and on a large sample they take seconds.
            more = max(0.0, _CLOSING_COST * (time.monotonic() - started) - kept)
            kept, effort.deadline = kept + more, effort.deadline - more
        last = learner.restarts >= restarts or effort.spent
        # A proof starts afresh in each turn, so a last turn that is shorter than the one before would be wasted.
        allowed = effort.seconds_left if last or effort.seconds_left < 4 * seconds else seconds
        result = decide_briefly(promise, effort, allowed, known)
        known = result.bounds
        if result.verdict == "pass" or last or effort.spent:
            return result
        if effort.progress:
            effort.progress(known.lower, known.upper)
        if result.verdict == "undecided":
            seconds *= 4
        work = min(int(seconds * _WORK_PER_PROOF_SECOND), 10**15)


def _worth_proving(promise: Promise, known: Bounds | None) -> Fraction:
    """The error at which to stop learning: one that passes already, or the first that is not known to fail."""
    bound = 0 if known is None else known.upper if promise.verdict(known) == "fail" else known.lower
    return (1 + promise.delta) * bound + promise.epsilon * promise.problem.sample.total


def _caveats(learner: AgnosticLearner) -> tuple[str, ...]:
    problem = learner.ball.problem
    reasons = {
        "the class has an intercept": problem.intercept,
        "some features cannot be perturbed": problem.budget is not None and not all(problem.budget),
        f"some points lie outside the unit ball of L{problem.norm}": not learner.ball.inside_ball,
        "the norm is below 2": float(problem.norm) < 2,
        "γ is not below 1": problem.gamma >= 1,
        "ν·γ is too small for floating point": learner.nu * problem.gamma < 2 * LEAST_GAP,
        "the online learner states no mistake bound": learner.mistake_bound is None and float(problem.norm) >= 2,
    }
    return tuple(reason for reason, applies in reasons.items() if applies)

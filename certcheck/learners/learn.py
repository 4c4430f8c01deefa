"""The paper's learner, run until its model is certified."""

import math
import time
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.checker.bounds import Bounds
from certcheck.checker.checks import fraction_text
from certcheck.checker.verdict import Promise
from certcheck.learners.agnostic import AgnosticLearner
from certcheck.learners.guarantee import Requirements, caveats, log10_restarts, log10_success_chance, theorem2
from certcheck.learners.kernels.run import advance
from certcheck.learners.online import OnlineFactory, margin_gap, online_factory
from certcheck.learners.pure import DEFAULT_RESTARTS, Iterates, PureLearner, run_and_prove
from certcheck.learners.runs import Runner
from certcheck.learners.scaling import BallProblem
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError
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
    # The rest is None unless only the paper's algorithm ran. Then `restarts` counts its runs.
    iterates: Iterates | None = None
    coin: bool | None = None
    # The runs that are proved to meet the bound, and those that the bounds on OPT leave open.
    successes: int | None = None
    undecided_runs: int | None = None

    @property
    def pure(self) -> bool:
        return self.successes is not None

    @property
    def success_rate(self) -> Fraction | None:
        return None if self.successes is None or not self.restarts else Fraction(self.successes, self.restarts)

    @property
    def log10_success_bound(self) -> float | None:
        """The logarithm of the chance of success that one run is guaranteed, where it has a guarantee."""
        if self.coin is None or self.mistake_bound is None or self.caveats:
            return None
        return log10_success_chance(self.mistake_bound, self.delta, self.coin)

    def extra_json(self) -> dict[str, Any]:
        names = ["online", "mistake_bound", "restarts", "steps", "caveats", "log10_restarts_needed", "pure"]
        names += ["iterates", "coin", "successes", "undecided_runs", "log10_success_bound"] * self.pure
        history = {name: getattr(self, name) for name in names}
        history |= {"success_rate": fraction_text(self.success_rate)} if self.pure else {}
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
    class_weight: Any = None,
    positive: Any = None,
    online: str | OnlineFactory | None = None,
    restarts: int | None = None,
    pure: bool = False,
    iterates: Iterates | None = None,
    coin: bool | None = None,
    output: PathLike | None = None,
    time_limit: float | None = DEFAULT_SECONDS,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> LearnResult:
    """Learn until err at (1 − ν)γ ≤ (1 + δ)·OPT_γ + ε·total is proved, or the time or the restarts run out.

    Args:
        X, y, gamma, norm, intercept, budget, sample_weight, class_weight, positive: As in `opt`.
        nu, delta, epsilon: As in `certify`.
        online: The online learner: "multiplicative", "fixed-step", "alma", or your own class. By default it suits the
            norm.
        restarts: Stop after this many full runs of the online learner.
        pure: Run only the algorithm of Lemma 6, `restarts` times or else 1,000, and count the runs that succeed.
        iterates: With `pure`, judge each iterate "raw", as the lemma does and by default, or "normalized" to unit norm.
        coin: With `pure`, False leaves out the coin that ends a run, which then returns its best iterate.
        output: A file for the model.
        time_limit, jobs, seed, progress: As in `opt`.
    """
    effort = Effort(time_limit, jobs, seed, progress)
    sample = as_sample(X, y, sample_weight, positive=positive, class_weight=class_weight)
    problem = MarginProblem.of(sample, gamma, norm, intercept, budget)
    _, loss = margin_gap(gamma, nu)
    factory = online_factory(online, problem.norm)
    if not isinstance(pure, bool | np.bool_):
        raise InputError(f"pure is {pure!r:.60}; give True or False")
    if not pure and (iterates is not None or coin is not None):
        raise InputError("iterates and coin choose a variant of the paper's algorithm alone; add --pure (pure=True)")
    most_restarts = None if restarts is None else require_whole(restarts, "restarts", 1)
    ball = BallProblem(problem, loss)
    promise = Promise.of(problem, ball.constant(), loss, delta, epsilon, as_given=True)
    load_untimed(effort, advance, kernels)

    learner: AgnosticLearner | PureLearner
    if pure:
        variant = "raw" if iterates is None else iterates, True if coin is None else coin
        learner = PureLearner(ball, loss, factory, seed, *variant)
        result, *counts = run_and_prove(learner, promise, most_restarts or DEFAULT_RESTARTS, effort)
        measured: Any = learner.iterates, learner.coin, *counts
    else:
        learner = AgnosticLearner(ball, loss, factory, seed)
        result, measured = _learn_and_prove(learner, promise, most_restarts or math.inf, effort), ()
    if output is not None:
        result.model.save(output)
    reasons = _caveats(learner)
    needed = requirements = None
    if not reasons and learner.mistake_bound is not None:
        needed = log10_restarts(learner.mistake_bound, promise.delta, _FAILURE)
        options: dict[str, Any] = {"gamma": gamma, "nu": nu, "delta": delta, "norm": norm, "online": online}
        requirements = theorem2(ball.bounded, **options, epsilon=promise.epsilon or _EPSILON, failure=_FAILURE)
    history = type(learner.template).__name__, learner.mistake_bound, learner.restarts, learner.steps
    guarantees = reasons, needed, requirements
    return LearnResult(problem, result.proved, effort.interrupted, result.promise, *history, *guarantees, *measured)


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
        if known is not None and effort.spent:
            # Even a proof with no time has a cost of its own, which grows with the sample.
            return CertifyResult(promise.problem, known, effort.interrupted, promise)
        last = learner.restarts >= restarts or effort.spent
        # A proof starts afresh in each turn, so a last turn that is shorter than the one before would be wasted.
        allowed = effort.seconds_left if last or effort.seconds_left < 4 * seconds else seconds
        result = decide_briefly(promise, effort, allowed, known)
        known = result.proved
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


def _caveats(learner: Runner) -> tuple[str, ...]:
    unbounded = learner.mistake_bound is None and float(learner.ball.problem.norm) >= 2
    return caveats(learner.ball, learner.nu) + ("the online learner states no mistake bound",) * unbounded

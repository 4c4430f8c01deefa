"""Replaying an online learner on a sequence, and testing Definition 4 in exact arithmetic."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.checker.verdict import Verdict
from certcheck.learners.fitting import blaming_learner
from certcheck.learners.online import OnlineFactory, OnlineLearner, margin_gap, mistake_bound_of, online_factory
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError, UndecidedError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Number, plain
from certcheck.problem.sample import Sample
from certcheck.readers.arguments import as_sample
from certcheck.results import Described
from certcheck.runtime.effort import Effort
from certcheck.search.prover import prove_bounds

ORDERS = ("given", "cycle", "worst", "mildest")


@dataclass(frozen=True, repr=False)
class Replay(Described):
    # Undecided at the time limit.
    verdict: Verdict
    # The row of each mistake, counted from 0, in order.
    rows: tuple[int, ...]
    mistake_bound: int
    # The last iterate, which on a failure is the one at fault.
    model: Halfspace
    outside_ball: bool

    @property
    def mistakes(self) -> int:
        return len(self.rows)

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def describe(self) -> str:
        ball = "and then an iterate outside the unit ball" if self.outside_ball else "with every iterate in the ball"
        return f"{self.verdict.upper()}: {self.mistakes:,} mistakes of the {self.mistake_bound:,} allowed, {ball}."


def replay(
    online: str | OnlineFactory,
    X: Any,
    y: Any = None,
    *,
    gamma: Number,
    nu: Number,
    norm: Number = "inf",
    order: str = "cycle",
    mistake_bound: int | None = None,
    time_limit: float | None = 60,
) -> Replay:
    """Test that every iterate is in the unit ball, and that few points miss the margin (1 − ν)γ.

    `order` is "given" (the rows once), or goes on until no row is a mistake: "cycle" through the rows, or always
    present the "worst" or the "mildest" mistake.

    Args:
        online: The online learner to test.
        X, y, gamma, norm: As in `certcheck.opt`.
        nu: The part of the margin that the learner may lose.
        mistake_bound: The most mistakes that pass; by default the learner's own bound.
        time_limit: Seconds, after which the verdict is "undecided".
    """
    if order not in ORDERS:
        raise InputError(f"order is {order!r:.60}; give one of {', '.join(ORDERS)}")
    effort, (margin, loss) = Effort(time_limit), margin_gap(gamma, nu)
    sample = as_sample(X, y).changed(weight_numerators=None, weight_denominator=1)
    problem = MarginProblem.of(sample, margin, norm)
    _require_admissible(problem, effort)
    factory = online_factory(online, problem.norm)
    with blaming_learner():
        learner = factory(sample.dimension, gamma=margin, nu=loss, norm=str(problem.norm))
    bound = mistake_bound_of(learner) if mistake_bound is None else require_whole(mistake_bound, "mistake_bound", 0)
    if bound is None:
        raise InputError("the learner states no mistake bound; give mistake_bound=, or an attribute of that name")
    return _play(learner, replace(problem, gamma=(1 - loss) * margin), order, bound, effort)


def _require_admissible(problem: MarginProblem, effort: Effort) -> None:
    """On any other sequence Definition 4 promises nothing, so a pass or a failure would mean nothing."""
    sample = problem.sample
    for row, point in enumerate(sample.numerators.tolist(), 1):
        if problem.norm.compare(point, sample.denominator) > 0:
            raise InputError(
                f"row {row} lies outside the unit ball of L{problem.norm}; scale the points and gamma down"
            )
    bounds = prove_bounds(problem, effort, goal=Fraction(1))
    if bounds.lower:
        raise InputError(
            f"no unit vector gets every row right at margin {plain(problem.gamma)}, as Definition 4 requires; "
            "lower gamma, or remove the noisy rows"
        )
    if effort.interrupted:
        raise KeyboardInterrupt
    if bounds.upper:
        raise UndecidedError("it is still open whether a unit vector gets every row right; raise time_limit")


def _play(learner: OnlineLearner, relaxed: MarginProblem, order: str, bound: int, effort: Effort) -> Replay:
    sample = relaxed.sample
    points = (sample.numerators / sample.denominator).astype(float)
    rows: list[int] = []
    while True:
        with blaming_learner():
            model = Halfspace(learner.weights)
            wrong = np.flatnonzero(relaxed.wrong(model))
        outside = not relaxed.contains(model)
        row = None if outside else _next_mistake(model, sample, wrong, order, rows[-1] + 1 if rows else 0)
        if row is not None:
            rows.append(row)
        failed = outside or len(rows) > bound
        if failed or row is None or effort.spent:
            verdict: Verdict = "fail" if failed else "pass" if row is None else "undecided"
            return Replay(verdict, tuple(rows), bound, model, outside)
        with blaming_learner():
            learner.update(points[row].copy(), int(sample.labels[row]))


def _next_mistake(model: Halfspace, sample: Sample, wrong: Any, order: str, start: int) -> int | None:
    if order in ("given", "cycle"):
        later = wrong[wrong >= start]
        candidates = later if len(later) or order == "given" else wrong
        return int(candidates[0]) if len(candidates) else None
    if not len(wrong):
        return None
    margins = (model.scores(sample)[0] * sample.labels)[wrong]
    return int(wrong[margins.argmin() if order == "worst" else margins.argmax()])

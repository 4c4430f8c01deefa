"""Learning curves: a learner's exact error on a finite population, against the number of points that it saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Outcome
from certcheck.checker.verdict import Promise
from certcheck.learners.fitting import Fit, LearnerError, call_learner, require_fit
from certcheck.learners.guarantee import caveats, theorem2
from certcheck.learners.scaling import BallProblem
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Number, plain, total
from certcheck.problem.sample import MAX_CELLS, Sample
from certcheck.problem.wording import percent
from certcheck.readers.arguments import as_sample
from certcheck.results import Result
from certcheck.runtime.effort import Effort
from certcheck.runtime.pacing import portion, stoppable
from certcheck.search.prover import prove_bounds
from certcheck.solve.opt import OptResult

_SIZES = (10, 30, 100, 300, 1000)


@dataclass(frozen=True)
class LearningPoint:
    """The draws of one size."""

    size: int
    # Each model's error on the population at margin (1 − ν)γ, as a share of its weight.
    errors: list[Fraction]
    # How many of these are proved to meet the bound, and how many to miss it.
    met: int
    missed: int
    # Further draws, which had one class only and for which the learner gave no model.
    refused: int

    @property
    def mean(self) -> Fraction | None:
        return sum(self.errors, Fraction(0)) / len(self.errors) if self.errors else None

    def to_json(self) -> dict[str, Any]:
        errors = [str(error) for error in self.errors]
        return {**vars(self), "errors": errors, "mean": str(self.mean) if errors else None}


@dataclass(frozen=True, eq=False, repr=False)
class LearningCurve(Result):
    """The errors and OPT are exact. How often a draw meets the bound is only measured."""

    population: OptResult
    nu: Fraction
    delta: Fraction
    epsilon: Fraction
    points: list[LearningPoint]
    # The sample size that Theorem 2 asks of the paper's learner, or else why the theorem does not apply.
    theorem2_size: int | None
    caveats: tuple[str, ...]
    # Every draw that was asked for was made.
    finished: bool
    interrupted: bool

    @property
    def lower(self) -> Fraction:
        """The bounds on the population's OPT, as shares of its weight."""
        return self.population.lower / self.population.total

    @property
    def upper(self) -> Fraction:
        return self.population.upper / self.population.total

    @property
    def certificate(self) -> Certificate:
        """Of the population's OPT."""
        return self.population.certificate

    @property
    def outcome(self) -> Outcome:
        decided = all(point.met + point.missed == len(point.errors) for point in self.points)
        return Outcome.PROVED if self.finished and decided else Outcome.UNDECIDED

    @property
    def allowance(self) -> str:
        return f"{plain(1 + self.delta)}·OPT" + f" + {plain(self.epsilon)}" * bool(self.epsilon)

    def describe(self) -> str:
        ends = percent(self.lower, direction="down"), percent(self.upper, direction="up")
        optimum = percent(self.upper) if self.lower == self.upper else " to ".join(ends)
        lines = [f"The population's OPT is {optimum}. The bound is {self.allowance}.", *map(_line, self.points)]
        lines += ["It stopped before all draws were made."] * (not self.finished)
        if self.theorem2_size is None:
            return "\n".join([*lines, f"Theorem 2 does not apply: {'; '.join(self.caveats)}."])
        return "\n".join([*lines, f"Theorem 2 asks for {self.theorem2_size:,} points, for the paper's learner."])

    def to_json(self) -> dict[str, Any]:
        numbers = {name: str(getattr(self, name)) for name in ("lower", "upper", "nu", "delta", "epsilon")}
        others = {name: getattr(self, name) for name in ("theorem2_size", "caveats", "finished")}
        points = [point.to_json() for point in self.points]
        return {"population": self.population.to_json(), **numbers, "points": points, **others}


def _line(point: LearningPoint) -> str:
    mean = "no model" if point.mean is None else f"mean error {percent(point.mean)}"
    undecided = len(point.errors) - point.met - point.missed
    return (
        f"{point.size:,} points: {mean}; {point.met:,} of {len(point.errors) + point.refused:,} draws met the bound"
        + f"; {undecided:,} undecided" * bool(undecided)
        + f"; {point.refused:,} refused for having one class" * bool(point.refused)
    )


def learning_curve(
    fit: Fit,
    X: Any,
    y: Any = None,
    *,
    gamma: Number,
    nu: Number = 0,
    delta: Number = 0,
    epsilon: Number = 0,
    sizes: Sequence[int] = _SIZES,
    repeats: int = 20,
    norm: Number = "inf",
    intercept: bool = False,
    budget: Any = None,
    as_given: bool = False,
    sample_weight: Any = None,
    class_weight: Any = None,
    positive: Any = None,
    time_limit: float | None = 60,
    jobs: int | None = None,
    seed: int = 0,
) -> LearningCurve:
    """Fit on independent draws from a population, and compare each model's error on it with (1 + δ)·OPT_γ + ε.

    Args:
        fit: The learner. It takes X and y, with labels ±1, and returns a model.
        X, y, sample_weight, class_weight, positive: The population, as in `certcheck.opt`. A row is drawn with a
            probability proportional to its weight.
        gamma, nu, delta, epsilon, norm, intercept, budget, as_given: As in `certcheck.certify`.
        sizes: The numbers of points to draw.
        repeats: The number of draws of each size.
        time_limit: Seconds, of which the population's OPT may take half. A running `fit` is never cut off.
        jobs: The threads of the proof.
        seed: Fixes the draws.
    """
    effort = Effort(time_limit, jobs, seed)
    require_fit(fit)
    population = as_sample(X, y, sample_weight, positive=positive, class_weight=class_weight)
    problem = MarginProblem.of(population, gamma, norm, intercept, budget)
    ball, sizes = BallProblem(problem, Fraction(0)), _as_sizes(sizes, population)
    terms = Promise.of(problem, ball.constant(), nu, delta, epsilon, as_given)
    require_whole(repeats, "repeats", 1)
    with portion(effort, effort.seconds_left / 2) as part:
        optimum = OptResult(problem, prove_bounds(problem, part), part.interrupted)
    chances = (population.weight_numerators.astype(object) / total(population.weight_numerators)).astype(float)
    judged: dict[int, list[Promise | None]] = {size: [] for size in sizes}
    with stoppable(effort) as stopped:
        # Each size in turn, so that a stop leaves a whole curve.
        for repeat, size in ((repeat, size) for repeat in range(repeats) for size in sizes):
            if stopped():
                break
            rows = np.random.default_rng([seed, size, repeat]).choice(len(chances), size, p=chances)
            judged[size].append(_fitted(fit, population.rows(rows), terms))
    points = [_point(size, promises, optimum) for size, promises in judged.items()]
    reasons, needed = _theorem2_size(ball, terms)
    finished = all(len(promises) == repeats for promises in judged.values())
    tolerances = terms.nu, terms.delta, terms.epsilon
    return LearningCurve(optimum, *tolerances, points, needed, reasons, finished, effort.interrupted)


def _as_sizes(given: Any, population: Sample) -> list[int]:
    if not isinstance(given, list | tuple | range | np.ndarray) or not len(given):
        raise InputError(f"sizes is {given!r:.60}; give a list of numbers of points, like [10, 100, 1000]")
    return sorted({require_whole(size, "a size", 1, MAX_CELLS // population.dimension) for size in given})


def _fitted(fit: Fit, drawn: Sample, terms: Promise) -> Promise | None:
    """The promise about the learner's model on the population."""
    try:
        model, seen = call_learner(fit, drawn.changed(weight_numerators=None, weight_denominator=1))
    except LearnerError:
        if drawn.labels.min() == drawn.labels.max():
            return None
        raise
    if not np.array_equal(seen.labels, drawn.labels):
        raise LearnerError(
            f"the learner's model has the classes {model.classes}; its positive class must be the label 1"
        )
    return Promise.of(terms.problem, model, terms.nu, terms.delta, terms.epsilon, terms.as_given)


def _point(size: int, promises: list[Promise | None], optimum: OptResult) -> LearningPoint:
    fitted = [promise for promise in promises if promise is not None]
    verdicts = [promise.verdict(optimum.proved) for promise in fitted]
    errors = [promise.error / optimum.total for promise in fitted]
    return LearningPoint(size, errors, verdicts.count("pass"), verdicts.count("fail"), len(promises) - len(fitted))


def _theorem2_size(ball: BallProblem, terms: Promise) -> tuple[tuple[str, ...], int | None]:
    problem = terms.problem
    zero = [name for name, value in (("γ", problem.gamma), ("ν", terms.nu), ("ε", terms.epsilon)) if not value]
    if reasons := (*(f"{name} is 0" for name in zero), *caveats(ball, terms.nu)):
        return reasons, None
    tolerances: dict[str, Any] = {"nu": terms.nu, "delta": terms.delta, "epsilon": terms.epsilon}
    return (), theorem2(ball.bounded, gamma=problem.gamma, norm=str(problem.norm), **tolerances).sample_size

"""Looking for a sample on which a learner breaks its promise."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from certcheck.learners.fitting import Fit, LearnerError
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError, UndecidedError
from certcheck.problem.numbers import Number, non_negative
from certcheck.problem.sample import Sample
from certcheck.readers.arguments import as_sample
from certcheck.results import Described
from certcheck.runtime.effort import Effort
from certcheck.runtime.pacing import load_untimed
from certcheck.search.kernels.entry import kernels
from certcheck.solve.certify import CertifyResult, decide_briefly
from certcheck.testing.cases import Counterexample
from certcheck.testing.climbing import climb
from certcheck.testing.shrinking import shrunk
from certcheck.testing.subject import Sizes, Subject

# Given a NumPy random generator, returns a Sample, (X, y) or (X, y, sample_weight).
Generator = Callable[[np.random.Generator], Any]

_POINTS, _STEPS_PER_TRIAL = 30, 10
_FEWEST_CLIMBING_POINTS, _MOST_CLIMBING_POINTS = 10, 200
# One hard sample may take this share of the time limit.
_TRIAL_SHARE = 0.1


@dataclass(frozen=True, eq=False, repr=False)
class Trials(Described):
    """True if a counterexample was found."""

    counterexample: Counterexample | None
    # The samples tried, and those of them on which the time ran out before a verdict.
    trials: int
    undecided: int
    # The time limit came before the number of trials that was asked for.
    cut_short: bool
    # The samples that the climb tried after the trials had found nothing, and those for which it got no model.
    steps: int = 0
    refused: int = 0

    def __bool__(self) -> bool:
        return self.counterexample is not None

    def assert_none(self) -> None:
        """Return only if every trial that was asked for was proved to pass."""
        __tracebackhide__ = True
        if self.counterexample is not None:
            raise AssertionError(self.describe())
        if self.undecided or self.cut_short:
            raise UndecidedError(f"{self.describe()} Raise time_limit, or ask for fewer trials or points.")

    def describe(self) -> str:
        if self.counterexample is not None:
            finder = f"Step {self.steps:,} of the climb" if self.steps else f"Trial {self.trials:,}"
            return f"{finder} gave a counterexample.\n{self.counterexample.describe()}"
        counts = f"No counterexample. Trials: {self.trials - self.undecided:,} passed, {self.undecided:,} undecided."
        counts += f" Steps of the climb: {self.steps:,}." * bool(self.steps)
        counts += f" The learner refused {self.refused:,} of them." * bool(self.refused)
        return counts + " The time ran out before the rest." * self.cut_short


def find_counterexample(
    fit: Fit,
    *,
    gamma: Number,
    nu: Number = 0,
    delta: Number = 0,
    epsilon: Number = 0,
    norm: Number = "inf",
    intercept: bool = False,
    budget: Any = None,
    as_given: bool = True,
    points: Sizes | None = None,
    dimension: Sizes | None = None,
    generator: Generator | None = None,
    trials: int = 200,
    steps: int | None = None,
    shrink: bool = True,
    time_limit: float | None = 60,
    jobs: int | None = None,
    seed: int = 0,
) -> Trials:
    """Look for a sample on which `fit(X, y)` provably has error above (1 + δ)·OPT_γ + ε·total at margin (1 − ν)γ.

    The vector is judged as given, and fails outside the unit ball, unless `as_given` is false.

    Args:
        fit: The learner under test. It takes X and y, and returns a model.
        gamma, nu, delta, epsilon, norm, intercept, budget: As in `certcheck.certify`.
        points, dimension: The samples' numbers of rows and features: a size, or a list to draw from.
        generator: `generator(rng)` returns `X, y`, or `X, y, sample_weight`, or a Sample, in place of the built-in
            samples.
        trials: The most random samples to try.
        steps: If they all pass, the most samples for the climb of `find_worst`; by default ten for each trial. It
            would leave a generator's samples, so there is none with a generator.
        shrink: Whether to drop rows and features of a counterexample, and shorten its numbers.
        time_limit: Seconds for the whole search. A running `fit` is never cut off.
        jobs: The threads of each proof.
        seed: Fixes the samples.
    """
    effort = Effort(time_limit, jobs, seed)
    subject = Subject(fit, gamma, norm, intercept, budget, as_given, nu, delta, epsilon)
    require_whole(trials, "trials", 1)
    if generator is None:
        dimension = subject.width(dimension)
        steps = require_whole(_STEPS_PER_TRIAL * trials if steps is None else steps, "steps", 0)
    elif not callable(generator) or points is not None or dimension is not None or steps:
        raise InputError("give either points and dimension and steps, or a function generator(rng) that returns X, y")
    seconds = _TRIAL_SHARE * effort.seconds_left
    load_untimed(effort, kernels)

    def counterexample(failure: CertifyResult) -> Counterexample:
        return Counterexample(shrunk(failure, fit, effort) if shrink else failure)

    undecided = 0
    for trial in range(trials):
        if effort.spent:
            return Trials(None, trial, undecided, True)
        random = np.random.default_rng([seed, trial])
        if generator is None:
            sample = subject.stock(trial, random, _POINTS if points is None else points, dimension)
        else:
            sample = _made(generator(random))
        result = decide_briefly(subject.promise(sample), effort, seconds)
        if result.verdict == "fail":
            return Trials(counterexample(result), trial + 1, undecided, False)
        if effort.interrupted:
            raise KeyboardInterrupt
        undecided += result.verdict == "undecided"
    samples = climb(subject, _climbing_points(delta) if points is None else points, dimension, effort)
    step = refused = 0
    while step < (steps or 0) and not effort.spent:
        judged, step = next(samples), step + 1
        if isinstance(judged, LearnerError):
            refused += 1
        elif judged.verdict == "fail":
            return Trials(counterexample(judged), trials, undecided, False, step, refused)
    if effort.interrupted:
        raise KeyboardInterrupt
    return Trials(None, trials, undecided, False, step, refused)


def _climbing_points(delta: Number) -> int:
    """Few, so that steps are quick, but enough for a ratio above 1 + δ."""
    enough = math.ceil(non_negative(delta, "delta") * 3 / 2) + 2
    return min(max(_FEWEST_CLIMBING_POINTS, enough), _MOST_CLIMBING_POINTS)


def _made(made: Any) -> Sample:
    if not isinstance(made, Sample) and not (isinstance(made, tuple | list) and len(made) in (2, 3)):
        raise InputError(f"the generator returned {made!r:.60}; return a Sample, X, y or X, y, sample_weight")
    return made if isinstance(made, Sample) else as_sample(*made)

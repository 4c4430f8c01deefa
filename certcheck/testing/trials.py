"""Looking for a sample on which a learner breaks its promise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from certcheck.checker.verdict import Promise
from certcheck.labelcover.samples import gadget
from certcheck.learners.fitting import Fit, call_learner, require_fit
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError, UndecidedError
from certcheck.problem.margin import MarginProblem
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import Number
from certcheck.problem.sample import Sample
from certcheck.readers.arguments import as_sample
from certcheck.readers.budget import budget_entries
from certcheck.results import Described
from certcheck.runtime.effort import Effort
from certcheck.runtime.pacing import load_untimed
from certcheck.search.kernels.entry import kernels
from certcheck.solve.certify import decide_briefly
from certcheck.testing.cases import Counterexample
from certcheck.testing.samples import outliers, planted, ties
from certcheck.testing.shrinking import shrunk

# Given a NumPy random generator, returns a Sample, (X, y) or (X, y, sample_weight).
Generator = Callable[[np.random.Generator], Any]
Sizes = int | Sequence[int]

_NOISES = ("0.1", "0.05", "0", "0.2", "0.3")
_DIMENSIONS = (2, 3, 4, 5)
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
            return f"Trial {self.trials:,} gave a counterexample.\n{self.counterexample.describe()}"
        counts = f"No counterexample. Trials: {self.trials - self.undecided:,} passed, {self.undecided:,} undecided."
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
        trials: The most samples to try.
        shrink: Whether to drop rows and features of a counterexample, and shorten its numbers.
        time_limit: Seconds for all trials. A running `fit` is never cut off.
        jobs: The threads of each proof.
        seed: Fixes the samples.
    """
    effort = Effort(time_limit, jobs, seed)
    require_fit(fit)
    require_whole(trials, "trials", 1)
    if generator is not None and (not callable(generator) or points is not None or dimension is not None):
        raise InputError("give either points and dimension, or a function generator(rng) that returns X, y")
    entries = budget_entries(budget)
    if dimension is None and isinstance(budget, list | tuple | np.ndarray) and not entries:
        dimension = len(budget)
    elif dimension is None and generator is None and budget is not None and set(entries) != {"range"}:
        raise InputError("a budget that names features needs samples of one width; give dimension=")
    seconds = _TRIAL_SHARE * effort.seconds_left
    load_untimed(effort, kernels)
    undecided = 0
    for trial in range(trials):
        if effort.spent:
            return Trials(None, trial, undecided, True)
        random = np.random.default_rng([seed, trial])
        sample = (
            _stock(trial, random, points, dimension, gamma, norm) if generator is None else _made(generator(random))
        )
        model, sample = call_learner(fit, sample)
        promise = Promise.of(
            MarginProblem.of(sample, gamma, norm, intercept, budget), model, nu, delta, epsilon, as_given
        )
        result = decide_briefly(promise, effort, seconds)
        if result.verdict == "fail" and shrink:
            result = shrunk(result, fit, effort)
        if result.verdict == "fail":
            return Trials(Counterexample(result), trial + 1, undecided, False)
        if effort.interrupted:
            raise KeyboardInterrupt
        undecided += result.verdict == "undecided"
    return Trials(None, trials, undecided, False)


def _stock(
    trial: int, random: np.random.Generator, points: Sizes | None, dimension: Sizes | None, gamma: Number, norm: Number
) -> Sample:
    """Each family in turn, at each level of noise in turn."""
    size, seed = _one_of(30 if points is None else points, "points", random), int(random.integers(2**62))
    families = [planted, outliers, ties]
    # A gadget has its own width, and is built for the cube.
    rounds, family = divmod(trial, len(families) + (dimension is None and Norm.of(norm).p is None))
    if family == len(families):
        return gadget(size, gamma=gamma, seed=seed)
    width = _one_of(_DIMENSIONS if dimension is None else dimension, "dimension", random)
    return families[family](size, width, gamma=gamma, norm=norm, noise=_NOISES[rounds % len(_NOISES)], seed=seed)


def _one_of(sizes: Any, name: str, random: np.random.Generator) -> int:
    many = isinstance(sizes, list | tuple | range | np.ndarray) and len(sizes)
    return require_whole(sizes[int(random.integers(len(sizes)))] if many else sizes, name, 1)


def _made(made: Any) -> Sample:
    if not isinstance(made, Sample) and not (isinstance(made, tuple | list) and len(made) in (2, 3)):
        raise InputError(f"the generator returned {made!r:.60}; return a Sample, X, y or X, y, sample_weight")
    return made if isinstance(made, Sample) else as_sample(*made)

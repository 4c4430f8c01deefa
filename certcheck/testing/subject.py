"""A learner under test, with the terms of its promise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from certcheck.checker.verdict import Promise
from certcheck.labelcover.samples import gadget
from certcheck.learners.fitting import Fit, call_learner, require_fit
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError
from certcheck.problem.margin import MarginProblem
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import Number
from certcheck.problem.sample import Sample
from certcheck.readers.budget import budget_entries
from certcheck.testing.samples import outliers, planted, ties

Sizes = int | Sequence[int]

_NOISES = ("0.1", "0.05", "0", "0.2", "0.3")
_DIMENSIONS = (2, 3, 4, 5)


@dataclass(frozen=True, eq=False)
class Subject:
    fit: Fit
    gamma: Number
    norm: Number
    intercept: bool
    budget: Any
    as_given: bool
    nu: Number
    delta: Number = 0
    epsilon: Number = 0

    def __post_init__(self) -> None:
        require_fit(self.fit)

    def promise(self, sample: Sample) -> Promise:
        """Runs the learner."""
        model, seen = call_learner(self.fit, sample)
        problem = MarginProblem.of(seen, self.gamma, self.norm, self.intercept, self.budget)
        return Promise.of(problem, model, self.nu, self.delta, self.epsilon, self.as_given)

    def width(self, dimension: Sizes | None) -> Sizes | None:
        """The number of features of the built-in samples, which a budget may settle."""
        if dimension is not None or self.budget is None:
            return dimension
        entries = budget_entries(self.budget)
        if isinstance(self.budget, list | tuple | np.ndarray) and not entries:
            return len(self.budget)
        if not set(entries) <= {"range", "std"}:
            raise InputError("a budget that names features needs samples of one width; give dimension=")
        return None

    def stock(self, trial: int, random: np.random.Generator, points: Sizes, dimension: Sizes | None) -> Sample:
        """Each family in turn, at each level of noise in turn."""
        size, seed = _one_of(points, "points", random), int(random.integers(2**62))
        families = [planted, outliers, ties]
        # A gadget has its own width, and is built for the cube.
        rounds, family = divmod(trial, len(families) + (dimension is None and Norm.of(self.norm).p is None))
        if family == len(families):
            return gadget(size, gamma=self.gamma, seed=seed)
        width = _one_of(_DIMENSIONS if dimension is None else dimension, "dimension", random)
        noise = _NOISES[rounds % len(_NOISES)]
        return families[family](size, width, gamma=self.gamma, norm=self.norm, noise=noise, seed=seed)


def _one_of(sizes: Any, name: str, random: np.random.Generator) -> int:
    many = isinstance(sizes, list | tuple | range | np.ndarray) and len(sizes)
    return require_whole(sizes[int(random.integers(len(sizes)))] if many else sizes, name, 1)

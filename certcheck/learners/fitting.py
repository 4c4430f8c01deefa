"""Calling somebody else's learner."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import Integers, exact, magnitude
from certcheck.problem.sample import Sample
from certcheck.readers.arguments import as_model_and_sample

# fit(X, y) returns a Halfspace, a vector or a fitted linear estimator.
Fit = Callable[..., Any]


class LearnerError(InputError):
    """A user's learner raised, or returned no usable model. `sample` is what it was given."""

    sample: Sample | None = None


@contextmanager
def blaming_learner(sample: Sample | None = None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = "cannot be used:" if isinstance(error, InputError) else f"raised {type(error).__name__}:"
        blame = LearnerError(f"the learner {cause} {error}" + ("" if sample is None else f" (given a {sample!r})"))
        blame.sample = sample
        raise blame from error


def require_fit(fit: Any) -> None:
    if not callable(fit) or isinstance(fit, type):
        raise InputError(f"fit is {fit!r:.60}; give a function fit(X, y) -> model, like LinearSVC().fit")


def call_learner(fit: Fit, sample: Sample) -> tuple[Halfspace, Sample]:
    """Fit on labels ±1, with `sample_weight=` only if the rows have weights. Gives the model in the sample's terms."""
    require_fit(fit)
    weighted = sample.is_weighted
    options = {"sample_weight": as_array(sample.weight_numerators, sample.weight_denominator)} if weighted else {}
    signed = sample if sample.classes == ("-1", "1") else sample.changed(classes=("-1", "1"), source=None)
    with blaming_learner(sample):
        model = fit(as_array(sample.numerators, sample.denominator), sample.labels.astype(np.int64), **options)
        return as_model_and_sample(model, signed)


def as_array(numerators: Integers, denominator: int) -> NDArray[Any]:
    """Floats if they stand for exactly these numbers, else Fractions: a learner is judged on what it saw."""
    if 10**15 % denominator == 0 and magnitude(numerators) * (10**15 // denominator) <= 10**15:
        return numerators / denominator
    cells = [Fraction(cell, denominator) for cell in numerators.ravel().tolist()]
    floats = all(abs(cell) < 1e300 and exact(float(cell), "a cell") == cell for cell in cells)
    return np.array(cells, float if floats else object).reshape(numerators.shape)

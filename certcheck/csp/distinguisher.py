"""Theorem 3.1's distinguisher on one sample: run the learner on a few draws, and test its hypothesis on all."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from certcheck.csp.learners import BUILT_IN, Array
from certcheck.csp.model.basics import one_of
from certcheck.csp.model.chances import as_beta
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.sample import Sample
from certcheck.runtime.functions import named_function


class Run(NamedTuple):
    # The answer "realizable".
    accepted: bool
    # The indices of the examples that the learner saw.
    drawn: Array
    predictions: Array | None
    mistakes: int | None
    # Why the learner gave no hypothesis.
    failure: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {name: own.tolist() if isinstance(own, np.ndarray) else own for name, own in self._asdict().items()}


class Overrun(Exception):
    """The learner asked for more examples than it may draw."""


def _integers(values: Any, name: str) -> Array:
    """NumPy would cut 0.5 to 0, and wrap a number that is too large."""
    try:
        with np.errstate(invalid="ignore"):
            given = np.asarray(values)
            whole = given.astype(np.int64, copy=False)
        if whole is given or (whole == given).all():
            return whole
    except (ValueError, TypeError, OverflowError):
        pass
    raise InputError(f"{name} is {values!r:.60}; give an array of whole numbers below 2^63")


def run_distinguisher(learner: Any, X: Any, y: Any, *, beta: Any, indices: Any, oracle: bool = False) -> Run:
    """Run the distinguisher once, on one sample.

    Args:
        learner: As in `distinguish`.
        X: The points, as whole numbers.
        y: Their labels, 0 or 1.
        beta: The largest fraction of mistakes that is accepted, below 1/2.
        indices: The rows that the learner may see, in that order.
        oracle: Call learner(draw), not learner(X, y).
    """
    points, labels, indices = _integers(X, "X"), _integers(y, "y"), _integers(indices, "indices")
    if points.ndim != 2 or labels.shape != points.shape[:1] or not np.isin(labels, (0, 1)).all():
        raise InputError("the sample needs a matrix of points, and a label 0 or 1 for each row")
    if indices.ndim != 1 or ((indices < 0) | (indices >= len(labels))).any():
        raise InputError(f"indices must be a list of row numbers from 0 to {len(labels) - 1}")
    learn, allowed, used = as_learner(learner), as_beta(beta) * len(labels), 0

    def draw(count: int = 1) -> tuple[Array, Array]:
        nonlocal used
        first, used = used, used + require_whole(count, "the number of draws", 0, 2**62)
        if used > len(indices):
            raise Overrun(f"the learner asked for more than {len(indices):,} draws")
        return points[indices[first:used]], labels[indices[first:used]]

    try:
        hypothesis = learn(draw) if oracle else learn(*draw(len(indices)))
        predictions = _predictions(hypothesis, points)
        # Raises again if the learner caught its overrun.
        draw(0)
    except Exception as error:
        return Run(False, indices[:used], None, None, f"{type(error).__name__}: {error}")
    mistakes = int((predictions != labels).sum())
    return Run(mistakes <= allowed, indices[:used], predictions, mistakes)


def as_learner(learner: Any) -> Callable[..., Any]:
    if callable(learner):
        return learner
    if isinstance(learner, str) and ":" in learner:
        return named_function(learner)
    return BUILT_IN[one_of(learner, "learner", [*BUILT_IN, "module:function"])]


def _predictions(hypothesis: Any, points: Array) -> Array:
    if isinstance(hypothesis, Halfspace):
        return (hypothesis.predict(Sample.of_integers(points, 1, np.ones(len(points), np.int8))) > 0).astype(np.int8)
    predictions = np.asarray(getattr(hypothesis, "predict", hypothesis)(points.copy()))
    if predictions.shape != points.shape[:1] or not np.isin(predictions, (-1, 0, 1)).all():
        raise InputError(
            f"the hypothesis must give a label 0 or 1 for each of the {len(points):,} rows of its argument"
        )
    return (predictions > 0).astype(np.int8)

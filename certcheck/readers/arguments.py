"""The samples and models that Python callers pass."""

from typing import Any

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.sample import Sample


def as_sample(X: Any, y: Any = None, sample_weight: Any = None, *, positive: Any = None) -> Sample:
    if not isinstance(X, Sample):
        if y is None:
            raise InputError("y is missing; give the points and their labels, or one Sample")
        return Sample(X, y, sample_weight, positive=positive)
    if y is not None or sample_weight is not None or positive is not None:
        raise InputError("a Sample has its labels and weights already; leave out y, sample_weight and positive")
    return X


def as_model_and_sample(
    model: Any, X: Any, y: Any = None, sample_weight: Any = None, *, positive: Any = None
) -> tuple[Halfspace, Sample]:
    """The sample, and the model in its terms: the same order of features, and the same class as +1."""
    return model if isinstance(model, Halfspace) else Halfspace(model), as_sample(X, y, sample_weight, positive=positive)

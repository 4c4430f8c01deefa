"""The samples and models that Python callers pass."""

import os
from collections.abc import Mapping
from typing import Any

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.sample import Sample
from certcheck.readers.alignment import as_seen_by, in_terms_of
from certcheck.readers.class_weights import weighted_by_class
from certcheck.readers.estimators import estimator_halfspace, is_estimator
from certcheck.readers.frames import labelled
from certcheck.readers.model import plain_model, read_model


def as_sample(
    X: Any, y: Any = None, sample_weight: Any = None, *, positive: Any = None, class_weight: Any = None
) -> Sample:
    if isinstance(X, str | os.PathLike):
        raise InputError(f"X is the text {str(X)!r:.60}; for a file, pass certcheck.read(FILE)")
    if not isinstance(X, Sample):
        if y is None:
            raise InputError("y is missing; give the points and their labels, or one Sample")
        return weighted_by_class(Sample(X, y, sample_weight, positive=positive), class_weight)
    if y is not None or sample_weight is not None or positive is not None:
        raise InputError("a Sample has its labels and weights already; leave out y, sample_weight and positive")
    return weighted_by_class(X, class_weight)


def as_halfspace(model: Any) -> Halfspace:
    """A Halfspace, a vector, a model file or its content, or a fitted linear estimator or pipeline, as a Halfspace.

    It is exact, unless a pipeline's folded numbers are too long to store. They are then rounded, and `digits` is set.

    Args:
        model: The model, in any of these forms.
    """
    if isinstance(model, Halfspace):
        return model
    if isinstance(model, str | os.PathLike):
        return read_model(model)
    if is_estimator(model):
        return estimator_halfspace(model)
    if isinstance(model, Mapping | list | tuple) or hasattr(model, "__array__"):
        return plain_model(model)
    raise InputError(
        f"the model is {model!r:.60}; give a Halfspace, a vector, a model file or a fitted linear estimator"
    )


def as_model_and_sample(
    model: Any, X: Any, y: Any = None, sample_weight: Any = None, *, positive: Any = None, class_weight: Any = None
) -> tuple[Halfspace, Sample]:
    """The sample, and the model in its terms: the same order of features, and the same class as +1."""
    halfspace = as_halfspace(_in_order_of_columns(model, X))
    if halfspace.classes and y is not None and not isinstance(X, Sample | str | os.PathLike):
        sample = Sample(X, y, sample_weight, positive=positive, classes=halfspace.classes)
    else:
        sample = as_sample(X, y, sample_weight, positive=positive)
    sample = as_seen_by(halfspace, sample, positive_chosen=positive is not None)
    return in_terms_of(sample, halfspace), weighted_by_class(sample, class_weight)


def _in_order_of_columns(model: Any, X: Any) -> Any:
    """A sample keeps a frame's column labels only if they are text, so a numbered Series is matched here."""
    if not (hasattr(model, "reindex") and hasattr(X, "columns")) or any(isinstance(name, str) for name in X.columns):
        return model
    weights = dict(labelled(model))
    if len(weights) == len(model) == len(X.columns) and weights.keys() == set(X.columns):
        return [weights[name] for name in X.columns]
    return model

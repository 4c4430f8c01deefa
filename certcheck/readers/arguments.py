"""The samples and models that Python callers pass."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.sample import Sample
from certcheck.readers.alignment import as_seen_by, in_terms_of
from certcheck.readers.categories import categorical_columns, categories_of, joined_features, with_features
from certcheck.readers.class_weights import weighted_by_class
from certcheck.readers.estimators import Folded, is_estimator
from certcheck.readers.frames import column_keys, labelled
from certcheck.readers.model import plain_model, read_model
from certcheck.readers.raw_frames import pipeline_and_sample, require_same_fills
from certcheck.readers.regressions import is_statsmodels, statsmodels_halfspace
from certcheck.readers.table import listed


def as_sample(
    X: Any, y: Any = None, sample_weight: Any = None, *, positive: Any = None, class_weight: Any = None
) -> Sample:
    if _is_raw(X, y):
        return Sample(X, y, sample_weight, positive=positive, class_weight=class_weight)
    if y is not None or sample_weight is not None or positive is not None:
        raise InputError("a Sample has its labels and weights already; leave out y, sample_weight and positive")
    return weighted_by_class(X, class_weight)


def _is_raw(X: Any, y: Any) -> bool:
    if isinstance(X, str | os.PathLike):
        raise InputError(f"X is the text {str(X)!r:.60}; for a file, pass certcheck.read(FILE)")
    if y is None and not isinstance(X, Sample):
        raise InputError("y is missing; give the points and their labels, or one Sample")
    return not isinstance(X, Sample)


def as_halfspace(model: Any) -> Halfspace:
    """A model as a Halfspace, in the units of its raw input.

    It is exact, unless a pipeline's folded numbers are irrational or too long to store. They are then rounded, and
    `digits` is set.

    Args:
        model: A Halfspace, a vector, a pair (weights, intercept), a model file or its content, a fitted linear
            estimator or pipeline of scikit-learn, or a fitted binary model of statsmodels.
    """
    if isinstance(model, Halfspace):
        return model
    if isinstance(model, str | os.PathLike):
        return read_model(model)
    if is_statsmodels(model):
        return statsmodels_halfspace(model)
    if is_estimator(model):
        return Folded(model).halfspace()
    if isinstance(model, Mapping | list | tuple) or hasattr(model, "__array__"):
        return plain_model(model)
    raise InputError(
        f"the model is {model!r:.60}; give a Halfspace, a vector, a model file or a fitted linear estimator"
    )


def as_model_and_sample(
    model: Any, X: Any, y: Any = None, sample_weight: Any = None, *, positive: Any = None, class_weight: Any = None
) -> tuple[Halfspace, Sample]:
    """The sample, and the model in its terms: the same order of features, and the same class as +1."""
    folded = Folded(model) if is_estimator(model) else None
    if folded and not folded.takes_plain_numbers and _is_raw(X, y):
        halfspace, sample = pipeline_and_sample(folded, X, y, sample_weight, positive)
    else:
        halfspace = folded.halfspace() if folded else as_halfspace(_in_order_of_columns(model, X))
        if _is_raw(X, y):
            categorical = categorical_columns(halfspace, [str(key) for key in column_keys(X) or ()])
            sample = Sample(X, y, sample_weight, positive=positive, classes=halfspace.classes, categorical=categorical)
        else:
            sample = as_sample(X, y, sample_weight, positive=positive)
            if folded:
                require_same_fills(folded, sample)
    sample = as_seen_by(halfspace, sample, positive_chosen=positive is not None)
    return in_terms_of(sample, halfspace), weighted_by_class(sample, class_weight)


def as_model_and_samples(
    model: Any, first: Sample | Sequence[Any], second: Sample | Sequence[Any], *, positive: Any = None
) -> tuple[Halfspace, Sample, Sample]:
    """Two samples with the same features, among them each other's categories, and the model in the first's terms.

    Each is a Sample, or the arguments (X, y) or (X, y, sample_weight).
    """
    (halfspace, sample), (for_other, other) = (
        as_model_and_sample(model, data)
        if isinstance(data, Sample)
        else as_model_and_sample(model, *data, positive=positive)
        for data in (first, second)
    )
    if sample.features is None or other.features is None or sample.features == other.features:
        return halfspace, sample, other
    names = joined_features(sample, other)
    wide, other_wide = with_features(sample, names), with_features(other, names)
    if wide is None or other_wide is None:
        differing = sorted(set(sample.features) ^ set(other.features))
        raise InputError(f"only one of the two tables has {listed(differing)}; give both the same columns")
    sign = -1 if other.classes == sample.classes[::-1] else 1
    weights = {name: sign * weight for name, weight in zip(other.features, for_other.weights, strict=True)}
    weights |= dict(zip(sample.features, halfspace.weights, strict=True))
    joined = [weights[name] for name in names]
    widened = Halfspace(joined, halfspace.intercept, names, halfspace.classes, halfspace.ties, digits=halfspace.digits)
    return widened, wide, other_wide


def goes_by_name(sample: Sample, model: Any, per_feature: list[Any]) -> bool:
    """Whether a model, and terms such as a budget, would mean the same if the sample's features were reordered."""
    try:
        is_named = model is None or as_halfspace(model).features is not None
    except InputError:
        return False
    takes_no_numbers = (sample.from_file and sample.has_plain_names) or bool(categories_of(sample))
    return is_named and all(
        term is None or (takes_no_numbers and isinstance(term, str | Mapping)) for term in per_feature
    )


def _in_order_of_columns(model: Any, X: Any) -> Any:
    """A sample keeps a frame's column labels only if they are text, so a numbered Series is matched here."""
    if not (hasattr(model, "reindex") and hasattr(X, "columns")) or any(isinstance(name, str) for name in X.columns):
        return model
    weights = dict(labelled(model))
    if len(weights) == len(model) == len(X.columns) and weights.keys() == set(X.columns):
        return [weights[name] for name in X.columns]
    return model

"""The samples and models that Python callers pass."""

import os
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.labels import folded, in_default_order, label_key
from certcheck.problem.sample import Sample, require_size
from certcheck.readers.estimators import estimator_halfspace, is_estimator, require_same_predictions
from certcheck.readers.model import plain_model, read_model
from certcheck.readers.table import listed


def as_sample(X: Any, y: Any = None, sample_weight: Any = None, *, positive: Any = None) -> Sample:
    if isinstance(X, str | os.PathLike):
        raise InputError(f"X is the text {str(X)!r:.60}; for a file, pass certcheck.read(FILE)")
    if not isinstance(X, Sample):
        if y is None:
            raise InputError("y is missing; give the points and their labels, or one Sample")
        return Sample(X, y, sample_weight, positive=positive)
    if y is not None or sample_weight is not None or positive is not None:
        raise InputError("a Sample has its labels and weights already; leave out y, sample_weight and positive")
    return X


def as_halfspace(model: Any) -> Halfspace:
    """A Halfspace, a vector, a model file or its content, or a fitted linear estimator or pipeline, exactly."""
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
    model: Any, X: Any, y: Any = None, sample_weight: Any = None, *, positive: Any = None
) -> tuple[Halfspace, Sample]:
    """The sample, and the model in its terms: the same order of features, and the same class as +1."""
    halfspace = as_halfspace(model)
    if halfspace.classes and y is not None and not isinstance(X, Sample | str | os.PathLike):
        sample = Sample(X, y, sample_weight, positive=positive, classes=halfspace.classes)
    else:
        sample = _with_classes_of(halfspace, as_sample(X, y, sample_weight, positive=positive))
    sample = _widened(sample, len(halfspace.weights))
    aligned = in_terms_of(sample, halfspace)
    if is_estimator(model):
        order = np.argsort(_feature_order(halfspace, sample))
        require_same_predictions(model, halfspace, sample.changed(numerators=sample.numerators[:, order]))
    return aligned, sample


def in_terms_of(sample: Sample, model: Halfspace) -> Halfspace:
    """The same classifier, with the sample's order of features and of classes."""
    weights = [model.weights[at] for at in _feature_order(model, sample)]
    classes = model.classes and sample.classes
    if not _opposed(model, sample):
        return Halfspace(weights, model.intercept, sample.features, classes, model.ties)
    return Halfspace(weights, model.intercept, sample.features, classes, -model.ties).scaled(Fraction(-1))


def _opposed(model: Halfspace, sample: Sample) -> bool:
    """Whether the class that the model calls +1 is the sample's −1."""
    if model.classes is None:
        return False
    # The name of a class without rows may be made up.
    present = [sign for sign in (-1, 1) if (sample.labels == sign).any()]
    names = [sample.classes[sign > 0] for sign in present]
    keys = [label_key(name) for name in model.classes]
    if keys[0] == keys[1] or not all(label_key(name) in keys for name in names):
        raise InputError(
            f"the labels are {listed(names)}, but the model's classes are {listed(model.classes)}; make them agree"
        )
    return (label_key(names[0]) == keys[1]) != (present[0] > 0)


def _with_classes_of(model: Halfspace, sample: Sample) -> Sample:
    """Let the model say which label is +1, unless the user has said so."""
    if not _opposed(model, sample) or sample.labels.min() == sample.labels.max():
        return sample
    negative, positive = sample.classes
    if sample.source is not None:
        chosen = sample.source.get("positive") is not None
    else:
        chosen = not in_default_order(*sample.classes)
    if chosen:
        return sample
    source = sample.source and {**sample.source, "positive": negative}
    return sample.changed(labels=-sample.labels, classes=(positive, negative), source=source)


def _widened(sample: Sample, width: int) -> Sample:
    """A LIBSVM file does not show the last features if they are 0 in every row."""
    source = sample.source or {}
    if source.get("format") != "libsvm" or source.get("drop") or source.get("weight") or source.get("label"):
        return sample
    if source.get("dimension") or width <= sample.dimension:
        return sample
    require_size((len(sample), width))
    zeros = np.zeros((len(sample), width - sample.dimension), sample.numerators.dtype)
    note = f"The file uses {sample.dimension} features and the model {width}; the last are taken as 0 in every row."
    return sample.changed(
        numerators=np.hstack([sample.numerators, zeros]),
        source={**source, "dimension": width},
        notes=[*sample.notes, note],
    )


def _feature_order(model: Halfspace, sample: Sample) -> list[int]:
    """For each of the sample's features, the place of its weight in the model."""
    ours, theirs = sample.feature_names, model.features
    if theirs and theirs != ours and (sample.features or sorted(theirs) == sorted(ours)):
        if not set(theirs) <= set(ours):
            ours, theirs = (tuple(map(folded, names)) for names in (ours, theirs))
        places = {name: at for at, name in enumerate(theirs)}
        if absent := sorted(places.keys() - set(ours)):
            raise InputError(f"the data lacks the model's features {listed(absent)}; it has {listed(ours, 12)}")
        if extra := [name for name in ours if name not in places]:
            raise InputError(f"the model has no weight for {listed(extra)}; drop those columns, or give them weight 0")
        if not len(places) == len(ours) == len(theirs):
            raise InputError("two features have the same name, so they cannot be matched to the model's; rename one")
        return [places[name] for name in ours]
    if len(model.weights) != sample.dimension:
        raise InputError(
            f"the model has {len(model.weights)} weights and the sample has {sample.dimension} features; "
            "give one weight for each feature, and the intercept apart"
        )
    return list(range(sample.dimension))

"""Held-out rows, put in the terms of the sample: the same order of features, and the same class as +1."""

from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.sample import Sample
from certcheck.readers.arguments import as_model_and_sample, as_sample
from certcheck.readers.labels import signed_labels
from certcheck.readers.table import listed
from certcheck.spelling import folded


def as_holdout(given: Any, sample: Sample, model: Any = None, *, positive: Any = None) -> Sample:
    """`given` is (X, y) or a Sample. It goes through `model`, which may be a pipeline, as the sample did."""
    if isinstance(given, Sample):
        rows, positive = [given], None
    elif isinstance(given, tuple | list) and len(given) == 2:
        rows = list(given)
    else:
        raise InputError(f"holdout is a {type(given).__name__}; give (X, y), or a Sample like certcheck.read(FILE)")
    try:
        if model is None:
            holdout = as_sample(*rows, positive=positive)
        else:
            holdout = as_model_and_sample(model, *rows, positive=positive)[1]
        return _with_classes_of(sample, _with_features_of(sample, holdout))
    except InputError as error:
        raise InputError(f"in the holdout, {error}") from None


def _with_features_of(sample: Sample, holdout: Sample) -> Sample:
    if holdout.features == sample.features and holdout.dimension == sample.dimension:
        return holdout
    if (holdout.features is None) != (sample.features is None):
        found, other = ("no names", "has") if holdout.features is None else ("names", "has none")
        raise InputError(f"the columns have {found}, but the sample {other}; name the columns of both, or of neither")
    ours, theirs = ([folded(name) for name in rows.feature_names] for rows in (sample, holdout))
    if sorted(ours) != sorted(theirs) or len(set(ours)) < len(ours):
        raise InputError(
            f"the features are {listed(holdout.feature_names, 12)}, but the sample's are "
            f"{listed(sample.feature_names, 12)}; give both the same columns"
        )
    position = {name: column for column, name in enumerate(theirs)}
    return holdout.changed(
        numerators=holdout.numerators[:, [position[name] for name in ours]], features=sample.features
    )


def _with_classes_of(sample: Sample, holdout: Sample) -> Sample:
    if holdout.classes == sample.classes:
        return holdout
    names = np.where(holdout.labels > 0, holdout.classes[1], holdout.classes[0]).tolist()
    return holdout.changed(labels=signed_labels(names, classes=sample.classes)[0], classes=sample.classes)

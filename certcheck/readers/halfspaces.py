"""Halfspaces from lists, mappings and pandas Series. `Halfspace(weights)` comes here."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import exact
from certcheck.problem.sample import Sample
from certcheck.readers.frames import labelled
from certcheck.spelling import folded, label_name


def python_halfspace(
    weights: Iterable[Any],
    intercept: Any,
    features: Sequence[str] | None,
    classes: Sequence[Any] | None,
    ties: int,
    keyed: bool,
    digits: int | None,
) -> Halfspace:
    for name, given in (("weights", weights), ("features", features), ("classes", classes)):
        is_absent = given is None and name != "weights"
        if isinstance(given, str | bytes | set) or not (np.iterable(given) or is_absent):
            raise InputError(f"the model's {name} are {given!r:.60}; give a list")
    if isinstance(features, Mapping) or isinstance(classes, Mapping):
        raise InputError("the model's features and classes cannot be mappings; give each as a list, in order")
    if isinstance(intercept, bool | np.bool_):
        raise InputError(f"the model's intercept is {intercept}; give a number, or leave it out")
    if hasattr(weights, "items"):
        keyed = features is None
        weights, features = _labelled_weights(weights, features)
    return Halfspace.of_fractions(
        [exact(weight, f"weight {at} of the model") for at, weight in enumerate(weights, 1)],
        None if intercept is None else exact(intercept, "the model's intercept"),
        None if features is None else [str(name) for name in features],
        None if classes is None else [label_name(name) for name in classes],
        ties,
        keyed=keyed,
        digits=digits,
    )


def require_same_features(model: Halfspace, sample: Sample) -> None:
    if [*map(folded, model.features or ())] != [*map(folded, sample.features or ())]:
        raise InputError(
            f"the model's features are {model.features!r:.80}, and the sample's are {sample.features!r:.80}; "
            "give the same columns in the same order"
        )


def _labelled_weights(given: Any, features: Sequence[str] | None) -> tuple[list[Any], Sequence[str] | None]:
    """The weights and their names, in the order of `features` if that is given."""
    pairs = labelled(given)
    labels, weights = [label for label, _ in pairs], [weight for _, weight in pairs]
    if labels == list(range(len(labels))):
        # pandas' own numbering names nothing.
        return weights, features
    names = [str(label) for label in labels]
    if features is None:
        return weights, names
    by_name = dict(zip(names, weights, strict=True))
    if len(by_name) < len(names) or sorted(names) != sorted(map(str, features)):
        raise InputError(f"the model's weights are named {names!r:.80}, unlike its features; make them agree")
    return [by_name[str(name)] for name in features], features

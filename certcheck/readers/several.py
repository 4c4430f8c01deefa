"""Several models at once, each with a name, for a curve."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import exact
from certcheck.problem.sample import Sample
from certcheck.readers.alignment import in_terms_of
from certcheck.readers.arguments import as_halfspace, as_model_and_sample


def is_several(given: Any) -> bool:
    """One model may be a list or a mapping too, but then of numbers, or with the keys of a model file."""
    if isinstance(given, Mapping):
        could_be = bool(given) and "weights" not in given and not any(map(_is_number, given.values()))
        return could_be and not (all(map(_is_vector, given.values())) and _is_one_model(given))
    if not isinstance(given, list | tuple) or any(map(_is_number, given)):
        return False
    if isinstance(given, list) and len(given) > 1 and all(map(_is_vector, given)):
        raise InputError(
            f"the model is a list of {len(given)} vectors, which could be several models or one with {len(given)} "
            "outputs; for several give a dictionary like {'old': w1, 'new': w2}, and for one an array"
        )
    return not all(map(_is_vector, given))


def _is_number(value: Any) -> bool:
    try:
        exact(value, "a weight")
    except InputError:
        return value is None or isinstance(value, float | np.floating)
    return True


def _is_vector(value: Any) -> bool:
    return isinstance(value, list | tuple) or hasattr(value, "__array__")


def _is_one_model(given: Any) -> bool:
    try:
        as_halfspace(given)
    except InputError:
        return False
    return True


def named_models(given: Any) -> dict[str, Any]:
    """A file in a list is named by its stem, and any other model by its place."""
    if isinstance(given, Mapping):
        names, models = [str(name) for name in given], list(given.values())
    else:
        models = list(given)
        names = [Path(each).stem if isinstance(each, str | os.PathLike) else "" for each in models]
        names = [
            name if name and names.count(name) == 1 else f"{name or 'model'} {place}"
            for place, name in enumerate(names, 1)
        ]
    if len(set(names)) < len(names):
        raise InputError(f"two models have the same name, among {names!r:.200}; rename one")
    return dict(zip(names, models, strict=True))


def as_models_and_sample(given: Any, *data: Any, **options: Any) -> tuple[dict[str, Halfspace], Sample]:
    """As `as_model_and_sample`. The first model settles what the sample leaves open."""
    found = {}
    for name, model in named_models(given).items():
        try:
            found[name] = as_model_and_sample(model, *data, **options)
        except InputError as error:
            raise InputError(f"for the model {name!r:.60}, {error}") from None
    first, (_, sample) = next(iter(found.items()))
    models = {}
    for name, (model, own) in found.items():
        if not own.changed(labels=sample.labels).same_values(sample) or own.fixed != sample.fixed:
            raise InputError(
                f"the models {first!r:.60} and {name!r:.60} see the data as different features, so they have no OPT "
                "in common; make one curve for each"
            )
        if not np.array_equal(own.labels, sample.labels):
            model = Halfspace(model.weights, model.intercept, None, own.classes, model.ties, digits=model.digits)
        models[name] = in_terms_of(sample, model)
    return models, sample

"""Matching a model to a sample: which weight goes with which column, and which class is +1."""

import re
from dataclasses import replace
from fractions import Fraction

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.sample import Sample, require_size
from certcheck.readers.categories import for_categories_of
from certcheck.readers.columns import is_intercept_name
from certcheck.readers.labels import is_negative_class, rest_of
from certcheck.readers.table import listed
from certcheck.spelling import folded, in_default_order, label_key


def in_terms_of(sample: Sample, model: Halfspace) -> Halfspace:
    """The same classifier, with the sample's order of features and of classes."""
    model = for_categories_of(sample, model)
    if model.features is None:
        weights, intercept = _without_names(model, sample)
    elif sample.features is None:
        weights, intercept = _by_position(model, model.features, sample)
    else:
        weights, intercept = _by_name(model, model.features, sample)
    if len(weights) != sample.dimension:
        raise InputError(_wrong_length(len(model.weights), sample))
    classes = model.classes and sample.classes
    aligned = Halfspace(weights, intercept, sample.features, classes, model.ties, digits=model.digits)
    return replace(aligned, ties=-model.ties).scaled(Fraction(-1)) if _opposed(model, sample) else aligned


def as_seen_by(model: Halfspace, sample: Sample, *, positive_chosen: bool) -> Sample:
    """The sample, with what it leaves open settled by the model, and with notes on how the two are matched."""
    sample = _widened(sample if positive_chosen else _with_classes_of(model, sample), model)
    if model.features and sample.features is None and model.features != sample.feature_names:
        sample = _named_after(model, model.features, sample)
    if model.digits:
        note = f"The model's numbers are rounded to {model.digits} digits, which changes no row's outcome."
        sample = sample.changed(notes=[*sample.notes, note])
    return sample


def _named_after(model: Halfspace, names: tuple[str, ...], sample: Sample) -> Sample:
    """Take over the model's names where they matter: for the intercept's column, and where x1 would have two senses."""
    _require_order(model, names)
    note = f"The data has no names, so its columns are taken in the model's order: {listed(names)}."
    sample = sample.changed(notes=[*sample.notes, note])
    ones = [position for position, name in enumerate(names) if is_intercept_name(name)]
    if len(names) != sample.dimension or not (ones or _clashes(names, sample)):
        return sample
    for position in ones:
        if (sample.numerators[:, position] != sample.denominator).any():
            raise InputError(
                f"the model's weight {position + 1} is named {names[position]!r}, but that column of the data is not "
                "all ones; name the data's columns, or give the intercept apart"
            )
    return sample.changed(features=names, fixed=[names[position] for position in ones])


def _without_names(model: Halfspace, sample: Sample) -> tuple[list[Fraction], Fraction | None]:
    weights = list(model.weights)
    ones = [name for name in sample.fixed if is_intercept_name(name)]
    if len(ones) == 1 and model.intercept is not None and len(weights) == sample.dimension - 1:
        weights.insert(sample.feature_names.index(ones[0]), model.intercept)
        return weights, None
    return weights, model.intercept


def _by_position(model: Halfspace, names: tuple[str, ...], sample: Sample) -> tuple[list[Fraction], Fraction | None]:
    _require_order(model, names)
    weights, intercept = [], model.intercept
    for name, weight in zip(names, model.weights, strict=True):
        if is_intercept_name(name) and len(names) != sample.dimension:
            intercept = (intercept or 0) + weight
        else:
            weights.append(weight)
    return weights, intercept


def _require_order(model: Halfspace, names: tuple[str, ...]) -> None:
    """The order of a mapping may mean nothing. So its labels must be numbered, in the order that they are written."""
    labels = [name for name in names if not is_intercept_name(name)]
    in_order = False
    if len({re.sub(r"\d+$", "#", label) for label in labels}) == 1 and labels[0][-1:].isdecimal():
        numbers = [re.split(r"\D", label)[-1].lstrip("0") or "0" for label in labels]
        in_order = any(numbers == [str(start + step) for step in range(len(labels))] for start in (0, 1))
    if model.keyed and len(labels) > 1 and not in_order:
        raise InputError(
            f"the model's weights are labelled {listed(names)}, and the data has no names to match them with; "
            "name the data's columns, or give the weights as a list in the columns' order"
        )


def _clashes(names: tuple[str, ...], sample: Sample) -> bool:
    """Whether the model uses one of the made-up names x1, x2, … for another column than certcheck does."""
    invented = {name: position for position, name in enumerate(sample.feature_names)}
    return any(invented.get(name, position) != position for position, name in enumerate(names))


def _by_name(model: Halfspace, theirs: tuple[str, ...], sample: Sample) -> tuple[list[Fraction], Fraction | None]:
    ours, intercept = sample.feature_names, model.intercept
    if theirs == ours:
        return list(model.weights), intercept
    # Case is ignored, unless it tells two columns apart.
    if len(set(map(folded, ours))) == len(ours):
        ours, theirs = (tuple(map(folded, names)) for names in (ours, theirs))
    if len(set(ours)) < len(ours) or len(set(theirs)) < len(theirs):
        raise InputError("two features have the same name, so they cannot be matched to the model's; rename one")
    weights = dict(zip(theirs, model.weights, strict=True))
    unmatched = sorted(weights.keys() - set(ours))
    if absent := [name for name in unmatched if not is_intercept_name(name)]:
        hint = ". Add --categorical or --missing-indicator for a feature COLUMN=VALUE" * ("=" in "".join(absent))
        raise InputError(f"the data lacks the model's features {listed(absent)}; it has {listed(ours, 12)}{hint}")
    for name in unmatched:
        intercept = (intercept or 0) + weights[name]
    for name, written in zip(ours, sample.feature_names, strict=True):
        if name not in weights and written in sample.fixed and is_intercept_name(written):
            weights[name], intercept = intercept or Fraction(0), None
    if extra := [written for name, written in zip(ours, sample.feature_names, strict=True) if name not in weights]:
        raise InputError(f"the model has no weight for {listed(extra)}; drop those columns, or give them weight 0")
    return [weights[name] for name in ours], intercept


def _wrong_length(count: int, sample: Sample) -> str:
    found = f"the model has {count} weights and the sample has {sample.dimension} features; "
    if count < sample.dimension:
        return found + "give one weight for each feature, or leave out columns with --drop"
    remedy = 'if the last is a trailing intercept, give it apart, like {"weights": [0.5, -1], "intercept": 2}'
    if _may_be_wider(sample):
        remedy += f". If the file's last features are 0 in every row, add --dimension {count}"
        remedy += "" if (sample.source or {}).get("zero_based") else ". If its indices count from 0, add --zero-based"
    return found + remedy


def _may_be_wider(sample: Sample) -> bool:
    """A LIBSVM file does not show the last features if they are 0 in every row."""
    source = sample.source or {}
    return source.get("format") == "libsvm" and not any(map(source.get, ("dimension", "drop", "weight", "label")))


def _widened(sample: Sample, model: Halfspace) -> Sample:
    """Only names show that the model's further weights belong to features, and are not an intercept."""
    width = sum(not is_intercept_name(name) for name in model.features or ())
    if width <= sample.dimension or not _may_be_wider(sample):
        return sample
    require_size((len(sample), width))
    zeros = np.zeros((len(sample), width - sample.dimension), sample.numerators.dtype)
    note = f"The file uses {sample.dimension} features and the model {width}; the last are taken as 0 in every row."
    return sample.changed(
        numerators=np.hstack([sample.numerators, zeros]),
        source={**(sample.source or {}), "dimension": width},
        notes=[*sample.notes, note],
    )


def _opposed(model: Halfspace, sample: Sample) -> bool:
    """Whether the class that the model calls +1 is the sample's −1."""
    if model.classes is None:
        return False
    if model.classes[0] != model.classes[1] and set(model.classes) == set(sample.classes):
        return model.classes != sample.classes
    if sample.classes[0] == rest_of(sample.classes[1]) and sample.labels.min() < 0:
        return is_negative_class(sample.classes[1], model.classes)
    # The name of a class without rows may be made up.
    present = [sign for sign in (-1, 1) if (sample.labels == sign).any()]
    names = [sample.classes[sign > 0] for sign in present]
    keys, found = [label_key(name) for name in model.classes], {label_key(name) for name in names}
    if keys[0] == keys[1] or len(found) < len(names) or not found <= set(keys):
        raise InputError(
            f"the labels are {listed(names)}, but the model's classes are {listed(model.classes)}; make them agree"
        )
    return (label_key(names[0]) == keys[1]) != (present[0] > 0)


def _with_classes_of(model: Halfspace, sample: Sample) -> Sample:
    """Let the model say which label is +1, unless the user has said so."""
    if not _opposed(model, sample) or sample.labels.min() == sample.labels.max():
        return sample
    negative, positive = sample.classes
    if sample.source and sample.from_file:
        chosen = sample.source.get("positive") is not None
    else:
        chosen = not in_default_order(*sample.classes)
    if chosen:
        return sample
    source = sample.source and {**sample.source, "positive": negative}
    return sample.changed(labels=-sample.labels, classes=(positive, negative), source=source)

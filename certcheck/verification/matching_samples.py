"""Comparing a claim's samples and model with the referee's. The readers are imported only when there is one to read."""

import os
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.checker.claims import model_field
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import Integers, plain, scalable
from certcheck.problem.sample import Sample
from certcheck.spelling import folded, label_key
from certcheck.verification.matching import Comparison


def match_sample_and_model(comparison: Comparison) -> Sample:
    """For a claim about one sample. Returns the referee's sample if there is one, and else the certificate's."""
    claimed = _claimed_sample(comparison)
    for data in comparison.data(1):
        sample = _as_the_model_has_it(comparison, referees_sample(comparison, data))
        sample = _arranged_as(claimed, sample, comparison)
        comparison.samples.append(sample)
        match_sample(comparison, sample, claimed)
    match_model(comparison)
    return comparison.samples[0] if comparison.samples else claimed


def stated_categories(sample: Sample) -> list[str]:
    """A certificate does not say which features are fixed, but the names of categories show it."""
    source = sample.source or {}
    is_encoded = source.get("categorical") or source.get("missing_indicator")
    return [name for name in sample.feature_names if "=" in name] if is_encoded else []


def _claimed_sample(comparison: Comparison) -> Sample:
    claimed = comparison.certificate.samples[0]
    categories = stated_categories(claimed)
    return claimed.changed(fixed=categories) if categories else claimed


def _arranged_as(claimed: Sample, ours: Sample, comparison: Comparison) -> Sample:
    """The order of named features changes no claim, and nor does a category that no row has.

    That holds only if the referee's terms go by name too. It is needed where a frame was selected from a file.
    """
    if not (claimed.features and ours.features) or claimed.features == ours.features:
        return ours
    if claimed.from_file and not stated_categories(claimed):
        return ours
    from certcheck.readers.arguments import goes_by_name
    from certcheck.readers.categories import with_features

    given = comparison.given
    if not goes_by_name(ours, given.get("model"), [given.get("budget"), given.get("bounds")]):
        return ours
    return with_features(ours, claimed.features) or ours


def referees_sample(comparison: Comparison, data: Any) -> Sample:
    """The options that the certificate records are the author's, so they play no part."""
    if isinstance(data, Sample):
        return data
    if not isinstance(data, str | os.PathLike):
        raise InputError(f"data has a {type(data).__name__}; give a file name or certcheck.Sample(X, y)")
    from certcheck.readers.data import read

    comparison.has_read = True
    return comparison.files[data] if data in comparison.files else read(data, **comparison.reading)


def _as_the_model_has_it(comparison: Comparison, sample: Sample) -> Sample:
    """As in the command, the referee's model may say which label is +1."""
    if "model" not in comparison.given:
        return sample
    from certcheck.readers.arguments import as_model_and_sample

    try:
        return as_model_and_sample(comparison.given["model"], sample)[1]
    except InputError:
        # A model that does not fit the sample is a difference, which match_model reports.
        return sample


def match_sample(comparison: Comparison, ours: Sample, claimed: Sample, side: str = "") -> None:
    if difference := _sample_difference(ours, claimed):
        comparison.differ(side + difference)


def _sample_difference(ours: Sample, claimed: Sample) -> str | None:
    if claimed.numerators.shape != ours.numerators.shape:
        return f"the data has {_size(ours)}, but the certificate has {_size(claimed)}"
    our_classes = [label_key(name) for name in ours.classes]
    claimed_classes = [label_key(name) for name in claimed.classes]
    if our_classes == claimed_classes[::-1]:
        return f"the label +1 is {ours.classes[1]!r:.60} in the data, but {claimed.classes[1]!r:.60} in the certificate"
    if not claimed.same_values(ours):
        return _first_difference(ours, claimed)
    if ours.features and claimed.features:
        for our_name, name in zip(ours.features, claimed.features, strict=True):
            if folded(our_name) != folded(name):
                return f"the data has the feature {our_name!r:.60} where the certificate has {name!r:.60}"
    # In Python, labels are often recoded as numbers. That changes no claim, since every row's sign was compared.
    if claimed.from_file and our_classes != claimed_classes:
        return f"the data's classes are {ours.classes}, but the certificate's are {claimed.classes}"
    return None


def _size(sample: Sample) -> str:
    return f"{len(sample):,} rows of {sample.dimension} features"


def _first_difference(ours: Sample, theirs: Sample) -> str:
    cells = _unequal(ours.numerators, ours.denominator, theirs.numerators, theirs.denominator)
    weights = _unequal(
        ours.weight_numerators, ours.weight_denominator, theirs.weight_numerators, theirs.weight_denominator
    )
    table = np.column_stack([cells, ours.labels != theirs.labels, weights])
    row, column = divmod(int(table.argmax()), table.shape[1])
    names = [f"feature {name!r:.60}" for name in ours.feature_names] + ["the label", "the weight"]
    found, claimed = plain(_row(ours, row)[column]), plain(_row(theirs, row)[column])
    place = f"in row {row + 1} of the sample, {names[column]}"
    return f"{place} is {found:.60} in the data, but {claimed:.60} in the certificate"


def _unequal(left: Integers, left_denominator: int, right: Integers, right_denominator: int) -> Any:
    scaled_left = scalable(left, right_denominator) * right_denominator
    scaled_right = scalable(right, left_denominator) * left_denominator
    return scaled_left != scaled_right


def _row(sample: Sample, row: int) -> list[Fraction]:
    """The point, its label and its weight."""
    return [*sample.point(row), Fraction(int(sample.labels[row])), sample.rows([row]).total]


def match_model(comparison: Comparison) -> None:
    """Number for number, with the referee's names of features and classes wherever the referee gave data."""
    if comparison.claim.get("model") is None:
        return
    given = comparison.take("model")
    if given is None:
        return
    from certcheck.readers.alignment import in_terms_of
    from certcheck.readers.arguments import as_model_and_sample

    theirs = _claimed_sample(comparison)
    sample = comparison.samples[0] if comparison.samples else theirs
    claimed = model_field(comparison.claim, "model", theirs)
    try:
        model = in_terms_of(sample, as_model_and_sample(given, sample)[0])
    except InputError as error:
        comparison.differ(str(error))
        return
    if len(model.weights) != len(claimed.weights):
        comparison.differ(f"the model has {len(model.weights)} weights, but {len(claimed.weights)} in the certificate")
        return
    names = [*(f"weight of {name!r:.60}" for name in sample.feature_names), "intercept", "ties"]
    for name, ours, stated in zip(names, _numbers(model), _numbers(claimed), strict=True):
        if ours != stated:
            comparison.differ(f"the model's {name} is {plain(ours):.60}, but {plain(stated):.60} in the certificate")
            return


def _numbers(model: Halfspace) -> list[Fraction]:
    return [*model.weights, model.intercept or Fraction(0), Fraction(model.ties)]

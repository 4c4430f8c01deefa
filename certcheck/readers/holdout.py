"""Held-out rows, put in the terms of the sample: the same order of features, and the same class as +1."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import plain
from certcheck.problem.sample import Sample
from certcheck.readers.arguments import as_model_and_sample, as_model_and_samples, as_sample
from certcheck.readers.categories import with_features
from certcheck.readers.encoding import stated_fills
from certcheck.readers.features import WordNote
from certcheck.readers.labels import signed_labels
from certcheck.readers.table import listed


def model_and_holdout(
    model: Any, data: Sample | Sequence[Any], given: Any, *, positive: Any = None
) -> tuple[Halfspace, Sample]:
    """Both have the features of `data`, and also any category that only the holdout has."""
    rows = _rows(given)
    with _in_the_holdout():
        halfspace, sample, holdout = as_model_and_samples(model, data, rows, positive=positive)
        return halfspace, _in_terms_of(sample, holdout)


def as_holdout(given: Any, sample: Sample, model: Any = None) -> Sample:
    """For a sample that has every category already. The rows go through `model`, which may be a pipeline."""
    arguments: Any = [given] if isinstance(given, Sample) else _rows(given)
    with _in_the_holdout():
        holdout = as_sample(*arguments) if model is None else as_model_and_sample(model, *arguments)[1]
        return _in_terms_of(sample, holdout)


def _rows(given: Any) -> Sample | Sequence[Any]:
    if isinstance(given, Sample) or (isinstance(given, tuple | list) and len(given) == 2):
        return given
    raise InputError(f"holdout is a {type(given).__name__}; give (X, y), or a Sample like certcheck.read(FILE)")


@contextmanager
def _in_the_holdout() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"in the holdout, {error}") from None


def _in_terms_of(sample: Sample, holdout: Sample) -> Sample:
    _require_same_words(sample, holdout)
    _require_same_fills(sample, holdout)
    holdout = _with_features_of(sample, holdout)
    if holdout.classes == sample.classes:
        return holdout
    names = np.where(holdout.labels > 0, holdout.classes[1], holdout.classes[0]).tolist()
    return holdout.changed(labels=signed_labels(names, classes=sample.classes)[0], classes=sample.classes)


def _require_same_words(sample: Sample, holdout: Sample) -> None:
    """Each file's two words became 0 and 1 without regard to the other's."""
    ours, theirs = _words(sample), _words(holdout)
    for name in sorted(ours.keys() & theirs.keys()):
        pairs = product(ours[name].items(), theirs[name].items())
        if any((word == other) != (code == other_code) for (word, code), (other, other_code) in pairs):
            raise InputError(
                f"the column {name!r:.60} has {listed(list(theirs[name]))}, but in the sample "
                f"{listed(list(ours[name]))}; give it to --categorical"
            )


def _words(sample: Sample) -> dict[str, dict[str, int]]:
    return {note.column: note.codes for note in sample.notes if isinstance(note, WordNote)}


def _require_same_fills(sample: Sample, holdout: Sample) -> None:
    """With other numbers in the gaps, the holdout would test another classifier."""
    ours, theirs = (dict(stated_fills((each.source or {}).get("impute"))) for each in (sample, holdout))
    for name, fill in ours.items():
        if theirs.get(name, fill) != fill:
            raise InputError(
                f"the gaps in {name!r:.60} were filled with {plain(theirs[name])}, but in the sample with "
                f"{plain(fill)}; impute the sample's number"
            )


def _with_features_of(sample: Sample, holdout: Sample) -> Sample:
    if (holdout.features, holdout.dimension) == (sample.features, sample.dimension):
        return holdout
    if (holdout.features is None) != (sample.features is None):
        found, other = ("no names", "has") if holdout.features is None else ("names", "has none")
        raise InputError(f"the columns have {found}, but the sample {other}; name the columns of both, or of neither")
    arranged = with_features(holdout, sample.feature_names)
    if arranged is None:
        raise InputError(
            f"the features are {listed(holdout.feature_names, 12)}, but the sample's are "
            f"{listed(sample.feature_names, 12)}; give both the same columns"
        )
    return arranged

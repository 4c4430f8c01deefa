"""Samples from arrays, data frames and nested lists. `Sample(X, y)` comes here."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import Integers
from certcheck.problem.sample import Sample, require_size
from certcheck.readers.columns import is_intercept_name
from certcheck.readers.frames import column_keys, feature_names, frame_column, require_aligned
from certcheck.readers.labels import label_list, signed_labels
from certcheck.readers.matrix import exact_cells, join_columns, rounding_notes


def python_sample(
    X: Any,
    y: Any,
    sample_weight: Any,
    *,
    positive: Any,
    classes: Sequence[Any] | None,
    features: Sequence[str] | None,
    keep: str | Sequence[str],
) -> Sample:
    features = feature_names(X, features, [keep] if isinstance(keep, str) else keep)
    numerators, denominator = _exact_points(X)
    signs, names = signed_labels(label_list(_column(y, "y", len(numerators))), positive=positive, classes=classes)
    weights, weight_denominator = None, 1
    if sample_weight is not None:
        column = _column(sample_weight, "sample_weight", len(numerators))
        weights, weight_denominator = exact_cells(column, lambda row: f"the weight in row {row + 1}")
    require_aligned(X=X, y=y, sample_weight=sample_weight)
    return as_read(
        Sample.of_integers(
            numerators, denominator, signs, weights, weight_denominator, features=features, classes=names
        )
    )


def as_read(sample: Sample, notes: Sequence[str] = ()) -> Sample:
    """The last step for a user's data: find the intercept's column, and note what the values may stand for."""
    names = sample.features or ()
    named = [name for name in names if is_intercept_name(name) and names.count(name) == 1]
    fixed = tuple(
        name for name in named if set(sample.numerators[:, names.index(name)].tolist()) == {sample.denominator}
    )
    notes = [*notes, *(f"The column of ones {name!r} is the intercept, and is not perturbed." for name in fixed)]
    noted = copy.copy(sample)
    noted.__dict__.update(fixed=fixed, notes=(*notes, *rounding_notes(sample.numerators, sample.denominator)))
    return noted


def _exact_points(X: Any) -> tuple[Integers, int]:
    if hasattr(X, "toarray"):
        require_size(X.shape)
        X = X.toarray()
    if (keys := column_keys(X)) is not None and not _has_one_numpy_type(X):
        return _exact_frame(X, keys)
    cells = _array(X)
    if cells.ndim == 1 and len(cells) and hasattr(cells[0], "__len__") and not isinstance(cells[0], str):
        row = next((row for row, point in enumerate(cells) if _length(point) != len(cells[0])), 0)
        raise InputError(
            f"row {row + 1} of X has length {_length(cells[row])} and row 1 has {len(cells[0])}; make them equally long"
        )
    require_size(cells.shape)
    width = cells.shape[1]
    return exact_cells(cells, lambda at: f"the value in row {at // width + 1}, column {at % width + 1}")


def _length(point: Any) -> int:
    return len(point) if hasattr(point, "__len__") else 0


def _has_one_numpy_type(frame: Any) -> bool:
    kinds = set(getattr(frame, "dtypes", ()))
    return len(kinds) == 1 and isinstance(kinds.pop(), np.dtype)


def _exact_frame(frame: Any, keys: list[Any]) -> tuple[Integers, int]:
    """Column by column, because a common type would round large integers and lengthen float32 values."""
    require_size((len(frame), len(keys)))

    def column(index: int) -> tuple[Integers, int]:
        cells = frame_column(frame, index)
        return exact_cells(cells, lambda row: f"the value in row {row + 1}, column {keys[index]!r}")

    return join_columns([column(index) for index in range(len(keys))])


def _array(values: Any) -> NDArray[Any]:
    if np.ma.is_masked(values):
        raise InputError("the input has masked values; fill them in or drop their rows")
    # NumPy would turn a list that mixes integers and floats into floats, and lose digits.
    if hasattr(values, "__array__"):
        return np.asarray(values)
    try:
        if isinstance(values, list | tuple) and values and hasattr(values[0], "__array__"):
            # As objects, the entries of float32 rows would be lengthened to float64.
            values = [list(np.asarray(row)) if getattr(row, "ndim", 0) else row for row in values]
        return np.array(values, dtype=object)
    except ValueError:
        raise InputError("the rows have different shapes; give each as one flat list of numbers") from None


def _column(values: Any, name: str, rows: int) -> NDArray[Any]:
    column = _array(values)
    if column.shape not in ((rows,), (rows, 1)):
        raise InputError(f"{name} has shape {column.shape} and X has {rows:,} rows; give one value for each row")
    return column.ravel()

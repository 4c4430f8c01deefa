"""Samples from arrays, data frames and nested lists. `Sample(X, y)` comes here."""

import copy
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import Integers
from certcheck.problem.sample import Sample, require_size
from certcheck.readers.categories import is_gap
from certcheck.readers.class_weights import weighted_by_class
from certcheck.readers.columns import is_intercept_name
from certcheck.readers.encoding import Encoding, Features, fill_options
from certcheck.readers.frames import column_keys, feature_names, frame_column, own_names, require_aligned
from certcheck.readers.labels import label_list, signed_labels
from certcheck.readers.matrix import exact_cells, join_columns, rounding_notes
from certcheck.readers.table import listed


def python_sample(
    X: Any,
    y: Any,
    sample_weight: Any,
    class_weight: Any,
    *,
    positive: Any,
    classes: Sequence[Any] | None,
    features: Sequence[str] | None,
    keep: str | Sequence[str],
    categorical: str | Sequence[str],
    impute: Any,
    missing_indicator: str | Sequence[str],
) -> Sample:
    kept, one_hot, marked = (
        [given] if isinstance(given, str) else list(given) for given in (keep, categorical, missing_indicator)
    )
    names = feature_names(X, features, [*kept, *(name for name in one_hot if name in (own_names(X) or ()))])
    if one_hot or marked or impute is not None:
        cells = raw_columns(X)
        names = names or [f"x{number}" for number in range(1, len(cells) + 1)]
        if len(names) != len(cells):
            raise InputError(f"there are {len(names)} names for {len(cells)} columns; give one for each")
        find = partial(_position, names)
        encoding = Encoding.of(set(map(find, one_hot)), impute, set(map(find, marked)), find)
        points = encoded_points(cells, names, encoding, range(len(cells)))
    else:
        numerators, denominator = _exact_points(X)
        points = {"numerators": numerators, "denominator": denominator, "features": names}
    return weighted_by_class(labelled_sample(points, X, y, sample_weight, positive, classes), class_weight)


def _position(names: list[str], name: str) -> int:
    if names.count(name) != 1:
        raise InputError(f"{name!r:.60} is not the name of one column of X; choose from {listed(names, 12)}")
    return names.index(name)


def labelled_sample(
    points: dict[str, Any], X: Any, y: Any, sample_weight: Any, positive: Any, classes: Sequence[Any] | None
) -> Sample:
    """`points` has the arguments of `Sample.of_integers` that come from X."""
    rows = len(points["numerators"])
    signs, names = signed_labels(label_list(_column(y, "y", rows)), positive=positive, classes=classes)
    weights, weight_denominator = None, 1
    if sample_weight is not None:
        column = _column(sample_weight, "sample_weight", rows)
        weights, weight_denominator = exact_cells(column, lambda row: f"the weight in row {row + 1}")
    require_aligned(X=X, y=y, sample_weight=sample_weight)
    return as_read(
        Sample.of_integers(
            **points, labels=signs, weight_numerators=weights, weight_denominator=weight_denominator, classes=names
        )
    )


def raw_columns(X: Any) -> list[NDArray[Any]]:
    if (keys := column_keys(X)) is not None:
        require_size((len(X), len(keys)))
        return [frame_column(X, at) for at in range(len(keys))]
    return list(_cells(X).T)


def encoded_points(
    cells: list[NDArray[Any]], names: list[str], encoding: Encoding, used: Iterable[int]
) -> dict[str, Any]:
    """The source records the options with which a file of this table gives the same features."""
    features, filled = Features(encoding), []
    for at in used:
        gaps = np.array([is_gap(cell) for cell in cells[at].tolist()]) if at in encoding.fills else None
        features.add(at, names[at], cells[at], gaps, partial(_numbers, cells[at], names[at]))
        if gaps is not None and (gaps.any() or at in encoding.marked):
            filled.append((names[at], encoding.fills[at]))
    numerators, denominator = features.joined()
    source = {
        "format": "python",
        "categorical": [names[at] for at in sorted(encoding.categorical)],
        "impute": fill_options(filled),
        "missing_indicator": [names[at] for at in sorted(encoding.marked)],
    }
    described = {"features": features.names, "fixed": features.fixed, "notes": features.notes, "source": source}
    return {"numerators": numerators, "denominator": denominator, **described}


def _numbers(cells: NDArray[Any], name: Any, chosen: Any = slice(None)) -> tuple[Integers, int]:
    rows = np.arange(1, len(cells) + 1)[chosen]
    return exact_cells(cells[chosen], lambda at: f"the value in row {rows[at]}, column {name!r}")


def as_read(sample: Sample, notes: Sequence[str] = ()) -> Sample:
    """The last step for a user's data: find the intercept's column, and note what the values may stand for."""
    names = sample.features or ()
    named = [name for name in names if is_intercept_name(name) and names.count(name) == 1]
    fixed = tuple(
        name for name in named if set(sample.numerators[:, names.index(name)].tolist()) == {sample.denominator}
    )
    notes = [*notes, *sample.notes]
    notes += [f"The column of ones {name!r} is the intercept, and is not perturbed." for name in fixed]
    notes += rounding_notes(sample.numerators, sample.denominator)
    if not fixed and tuple(notes) == sample.notes:
        return sample
    noted = copy.copy(sample)
    noted.__dict__.update(fixed=(*sample.fixed, *fixed), notes=tuple(notes))
    return noted


def _exact_points(X: Any) -> tuple[Integers, int]:
    if (keys := column_keys(X)) is not None and not _has_one_numpy_type(X):
        # Column by column, because a common type would round large integers and lengthen float32 values.
        return join_columns(list(map(_numbers, raw_columns(X), keys)))
    cells = _cells(X)
    width = cells.shape[1]
    return exact_cells(cells, lambda at: f"the value in row {at // width + 1}, column {at % width + 1}")


def _cells(X: Any) -> NDArray[Any]:
    if hasattr(X, "toarray"):
        require_size(X.shape)
        X = X.toarray()
    cells = _array(X)
    if cells.ndim == 1 and len(cells) and hasattr(cells[0], "__len__") and not isinstance(cells[0], str):
        row = next((row for row, point in enumerate(cells) if _length(point) != len(cells[0])), 0)
        raise InputError(
            f"row {row + 1} of X has length {_length(cells[row])} and row 1 has {len(cells[0])}; make them equally long"
        )
    require_size(cells.shape)
    return cells


def _length(point: Any) -> int:
    return len(point) if hasattr(point, "__len__") else 0


def _has_one_numpy_type(frame: Any) -> bool:
    kinds = set(getattr(frame, "dtypes", ()))
    return len(kinds) == 1 and isinstance(kinds.pop(), np.dtype)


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

"""The column names and row indices of data frames (pandas, Polars, Arrow), without importing their libraries."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError
from certcheck.readers.columns import WEIGHT_COLUMN, looks_like_ids
from certcheck.spelling import folded


def column_keys(X: Any) -> list[Any] | None:
    """What a frame calls its columns. None for anything else."""
    if hasattr(X, "column_names"):
        return list(X.column_names)
    if isinstance(X, np.ndarray):
        return list(X.dtype.names) if X.dtype.names and X.ndim == 1 and not np.ma.isMaskedArray(X) else None
    return list(X.columns) if hasattr(X, "__len__") and hasattr(X, "columns") else None


def frame_column(frame: Any, at: int) -> NDArray[Any]:
    if isinstance(frame, list | tuple):
        return np.array([row.iloc[at] for row in frame])
    if hasattr(frame, "iloc"):
        return np.asarray(frame.iloc[:, at])
    return np.asarray(frame.column(at) if hasattr(frame, "column_names") else frame[(column_keys(frame) or [])[at]])


def feature_names(X: Any, given: Sequence[str] | None, keep: Sequence[str]) -> list[str] | None:
    """The names that the caller gave, else the frame's own, of which none may have another role."""
    names = own_names(X)
    if absent := [name for name in keep if name not in (names or ())]:
        raise InputError(f"keep names {absent[0]!r:.60}, which is not a column of X; correct it or leave it out")
    if given is not None:
        if names and list(given) != names and set(given) == set(names):
            raise InputError("features lists X's columns in another order; reorder X, and leave features out")
        return list(given)
    for at, name in enumerate(names or ()):
        is_weight = folded(name) == WEIGHT_COLUMN
        if name not in keep and (is_weight or looks_like_ids(name, frame_column(X, at))):
            role = "the rows' weights; pass it as sample_weight" if is_weight else "row names or IDs; drop it from X"
            raise InputError(
                f"the column {name!r:.60} looks like {role}, "
                f"or make it a feature with certcheck.Sample(X, y, keep=[{name!r:.60}])"
            )
    return names


def own_names(X: Any) -> list[str] | None:
    keys = column_keys(X)
    if isinstance(X, list | tuple) and X and (keys := _index(X[0])) and any(_index(row) != keys for row in X):
        raise InputError("the rows of X are Series with different indices; give pandas.DataFrame(X)")
    # pandas numbers the columns that have no names.
    if keys is None or (all(isinstance(key, Integral) for key in keys) and all(a < b for a, b in pairwise(keys))):
        return None
    return [str(key) for key in keys]


def require_aligned(**arguments: Any) -> None:
    """Rows are paired by position, so refuse pandas objects whose indices would pair them differently."""
    indexed = {name: value.index for name, value in arguments.items() if hasattr(value, "iloc")}
    for (name, index), (other_name, other) in combinations(indexed.items(), 2):
        if index.equals(other):
            continue
        # A frame that was rebuilt from an array has the rows 0, 1, 2, …, which say nothing about the other's rows.
        renumbered = any(list(side) == list(range(len(side))) for side in (index, other))
        if not renumbered or set(index) == set(other):
            raise InputError(
                f"the index of {other_name} differs from that of {name}; pass {other_name}.loc[{name}.index] to pair "
                f"the rows by index, or {other_name}.to_numpy() to pair them by position"
            )


def _index(row: Any) -> list[Any] | None:
    return list(row.index) if hasattr(row, "iloc") else None


def labelled(values: Any) -> list[tuple[Any, Any]]:
    """The labels and values of a mapping or a pandas Series, whose own items() would lengthen float32 values."""
    if hasattr(values, "columns"):
        raise InputError("weights and budgets cannot be a data frame; give one of its rows or columns")
    if hasattr(values, "to_numpy"):
        return list(zip(values.keys(), values.to_numpy(), strict=True))
    return list(values.items())

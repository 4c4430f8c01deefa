"""A weighted, labelled sample in exact numbers."""

import copy
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.columns import is_intercept_name
from certcheck.problem.errors import InputError
from certcheck.problem.frames import column_keys, feature_names, frame_column, require_aligned
from certcheck.problem.labels import label_list, signed_labels
from certcheck.problem.matrix import exact_cells, join_columns, rounding_notes
from certcheck.problem.numbers import Integers, integers, total, wide_enough

MAX_CELLS = 50_000_000


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Sample:
    """Point i is numerators[i] / denominator, with label ±1 and weight weight_numerators[i] / weight_denominator."""

    numerators: Integers
    denominator: int
    labels: NDArray[np.int8]
    weight_numerators: Integers
    weight_denominator: int
    features: tuple[str, ...] | None
    # The names of the labels −1 and +1.
    classes: tuple[str, str]
    # The options with which a file was read, as JSON values; None for a sample made in Python.
    source: Mapping[str, Any] | None
    # What the user should know about how the input was understood.
    notes: tuple[str, ...]
    # The names of the features that cannot be perturbed, such as the intercept's column of ones.
    fixed: tuple[str, ...]

    def __init__(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        positive: Any = None,
        classes: Sequence[Any] | None = None,
        features: Sequence[str] | None = None,
        keep: str | Sequence[str] = (),
    ) -> None:
        """Take an array, a data frame or nested lists of numbers, fractions or numeric strings.

        `positive` is the label that is +1, `classes` gives the labels −1 and +1, and `features` names the columns.
        A frame's column that looks like IDs or weights is refused, unless `keep` names it.
        """
        features = feature_names(X, features, [keep] if isinstance(keep, str) else keep)
        numerators, denominator = _exact_points(X)
        signs, names = signed_labels(label_list(_column(y, "y", len(numerators))), positive=positive, classes=classes)
        weights, weight_denominator = None, 1
        if sample_weight is not None:
            column = _column(sample_weight, "sample_weight", len(numerators))
            weights, weight_denominator = exact_cells(column, lambda row: f"the weight in row {row + 1}")
        require_aligned(X=X, y=y, sample_weight=sample_weight)
        made = Sample.of_integers(
            numerators, denominator, signs, weights, weight_denominator, features=features, classes=names
        )
        self.__dict__.update(made.as_read().__dict__)

    @classmethod
    def of_integers(
        cls,
        numerators: Integers,
        denominator: int,
        labels: NDArray[Any],
        weight_numerators: Integers | None = None,
        weight_denominator: int = 1,
        *,
        features: Sequence[str] | None = None,
        classes: tuple[str, str] = ("-1", "1"),
        source: Mapping[str, Any] | None = None,
        notes: Sequence[str] = (),
        fixed: Sequence[str] = (),
    ) -> "Sample":
        """Make a sample from values that are exact already."""
        require_size(numerators.shape)
        weights = np.ones(len(labels), np.int64) if weight_numerators is None else weight_numerators
        if not labels.shape == weights.shape == numerators.shape[:1] or (np.abs(labels) != 1).any():
            raise InputError("a sample needs one label, +1 or -1, and one weight for each point")
        if denominator < 1 or weight_denominator < 1:
            raise InputError("a sample's denominators must be positive")
        if weights.min() < 0:
            raise InputError(f"the weight in row {np.argmax(weights < 0) + 1} is negative; weights must be 0 or more")
        if features is not None and len(features) != numerators.shape[1]:
            raise InputError(f"there are {len(features)} names for {numerators.shape[1]} features; give one for each")
        sample = object.__new__(cls)
        numerators, denominator = _lowest_terms(numerators, denominator)
        weights, weight_denominator = _lowest_terms(weights, weight_denominator)
        sample.__dict__.update(
            numerators=_frozen(numerators),
            denominator=denominator,
            labels=_frozen(labels.astype(np.int8, copy=False)),
            weight_numerators=_frozen(weights),
            weight_denominator=weight_denominator,
            features=None if features is None else tuple(features),
            classes=classes,
            source=source,
            notes=tuple(notes),
            fixed=tuple(fixed),
        )
        return sample

    def as_read(self, notes: Sequence[str] = ()) -> "Sample":
        """The last step for a user's data: find the intercept's column, and note what the values may stand for."""
        names = self.features or ()
        named = [name for name in names if is_intercept_name(name) and names.count(name) == 1]
        fixed = tuple(
            name for name in named if set(self.numerators[:, names.index(name)].tolist()) == {self.denominator}
        )
        notes = [*notes, *(f"The column of ones {name!r} is the intercept, and is not perturbed." for name in fixed)]
        sample = copy.copy(self)
        sample.__dict__.update(fixed=fixed, notes=(*notes, *rounding_notes(self.numerators, self.denominator)))
        return sample

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"Sample({len(self):,} points, {self.dimension} features, total weight {self.total})"

    @property
    def dimension(self) -> int:
        return int(self.numerators.shape[1])

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self.features or tuple(f"x{number}" for number in range(1, self.dimension + 1))

    @property
    def total(self) -> Fraction:
        return Fraction(total(self.weight_numerators), self.weight_denominator)

    @property
    def weights(self) -> list[Fraction]:
        return [Fraction(weight, self.weight_denominator) for weight in self.weight_numerators.tolist()]

    def point(self, row: int) -> list[Fraction]:
        return [Fraction(value, self.denominator) for value in self.numerators[row].tolist()]

    def weight_of(self, chosen: NDArray[np.bool_]) -> Fraction:
        return Fraction(total(self.weight_numerators[chosen]), self.weight_denominator)

    def changed(self, **changes: Any) -> "Sample":
        """A copy with some of the arguments of `of_integers` replaced."""
        return Sample.of_integers(**(self.__dict__ | changes))

    def rows(self, chosen: Any) -> "Sample":
        """The rows that a mask, a slice or a list of indices picks."""
        picked = {name: getattr(self, name)[chosen] for name in ("numerators", "labels", "weight_numerators")}
        return self.changed(**picked, source=None)

    def same_values(self, other: "Sample") -> bool:
        """Whether the rows agree, in order. Names play no part."""
        fields = ("denominator", "weight_denominator", "labels", "weight_numerators", "numerators")
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in fields)


def _frozen(values: NDArray[Any]) -> NDArray[Any]:
    """A read-only array, so that neither the caller nor the search can change what a proof is about."""
    if values.flags.writeable or not values.flags.owndata:
        values = values.copy()
        values.setflags(write=False)
    return values


def _lowest_terms(numerators: Integers, denominator: int) -> tuple[Integers, int]:
    common = denominator
    if common > 1:
        # A few cells nearly always give the divisor, and one remainder pass is much cheaper than a gcd pass.
        common = math.gcd(common, *numerators.flat[:: numerators.size // 32 + 1].tolist())
    while common > 1 and (left := wide_enough(numerators, common) % common).any():
        common = math.gcd(common, int(left.max()))
    if common > 1:
        numerators = wide_enough(numerators, common) // common
    return integers(numerators), denominator // common


def require_size(shape: tuple[int, ...]) -> None:
    if shape[:1] == (0,):
        raise InputError("the sample has no rows; give at least one point")
    if len(shape) != 2 or shape[1] == 0:
        raise InputError(f"X has shape {shape}; give one row of features for each point, like [[0.5], [0.7]]")
    if shape[0] * shape[1] > MAX_CELLS:
        raise InputError(f"the sample has {shape[0]:,} × {shape[1]:,} cells; the limit is {MAX_CELLS:,}, so subsample")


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

"""A weighted, labelled sample in exact numbers."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError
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
    # The options with which a file was read, as JSON values. A sample made in Python has them only if it was
    # encoded or weighted by class, and its format is then "python".
    source: Mapping[str, Any] | None
    # What the user should know about how the input was understood.
    notes: tuple[str, ...]
    # The names of the features that cannot be perturbed: the intercept's column of ones, and categories.
    fixed: tuple[str, ...]

    def __init__(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        positive: Any = None,
        class_weight: Any = None,
        classes: Sequence[Any] | None = None,
        features: Sequence[str] | None = None,
        keep: str | Sequence[str] = (),
        categorical: str | Sequence[str] = (),
        impute: Any = None,
        missing_indicator: str | Sequence[str] = (),
    ) -> None:
        """Take an array, a data frame or nested lists of numbers, fractions or numeric strings.

        `X` has a row for each point, `y` its label, and `sample_weight` its weight, by default 1.
        `class_weight` multiplies the weights by class: "balanced", or a mapping from labels to factors.
        `positive` is the label that is +1, `classes` gives the labels −1 and +1, and `features` names the columns.
        A frame's column that looks like IDs or weights is refused, unless `keep` names it.
        `categorical` names columns to encode one-hot. `impute` maps columns to the numbers that fill their gaps,
        and `missing_indicator` names those of them whose gaps are also marked, in a further feature.
        """
        from certcheck.readers.samples import python_sample

        naming = {"positive": positive, "classes": classes, "features": features, "keep": keep}
        encoding = {"categorical": categorical, "impute": impute, "missing_indicator": missing_indicator}
        made = python_sample(X, y, sample_weight, class_weight, **naming, **encoding)
        self.__dict__.update(made.__dict__)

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
        one_for_each = (len(numerators),)
        if labels.shape != one_for_each or weights.shape != one_for_each or (np.abs(labels) != 1).any():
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

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"Sample({len(self):,} points, {self.dimension} features, total weight {self.total})"

    @property
    def dimension(self) -> int:
        return int(self.numerators.shape[1])

    @property
    def from_file(self) -> bool:
        return self.source is not None and self.source.get("format") != "python"

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self.features or tuple(f"x{number}" for number in range(1, self.dimension + 1))

    @property
    def has_plain_names(self) -> bool:
        """Whether a list joined by commas can name each feature, or for a category its column."""
        are_distinct = len(set(self.feature_names)) == self.dimension
        names = [name.partition("=")[0] for name in self.feature_names]
        return are_distinct and all(name and name == name.strip() and "," not in name for name in names)

    @property
    def is_weighted(self) -> bool:
        return self.weight_denominator != 1 or bool((self.weight_numerators != 1).any())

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

    def weight_by_class(self, chosen: NDArray[np.bool_]) -> dict[str, Fraction]:
        """The weight of the chosen rows in each class, by the class's name."""
        return {self.classes[sign > 0]: self.weight_of(chosen & (self.labels == sign)) for sign in (-1, 1)}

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
    if common > 1 and numerators.dtype == object:
        common = functools.reduce(math.gcd, numerators.flat, common)
        return integers(numerators // common if common > 1 else numerators), denominator // common
    while common > 1:
        wide = wide_enough(numerators, common)
        quotients = wide // common
        if not (remainder := int((wide - quotients * common).max())):
            return integers(quotients), denominator // common
        common = math.gcd(common, remainder)
    return integers(numerators), denominator


def require_size(shape: tuple[int, ...]) -> None:
    if shape[:1] == (0,):
        raise InputError("the sample has no rows; give at least one point")
    if len(shape) != 2 or shape[1] == 0:
        raise InputError(f"X has shape {shape}; give one row of features for each point, like [[0.5], [0.7]]")
    if shape[0] * shape[1] > MAX_CELLS:
        raise InputError(f"the sample has {shape[0]:,} × {shape[1]:,} cells; the limit is {MAX_CELLS:,}, so subsample")

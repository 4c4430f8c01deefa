"""Named families of weighted points: the parts that Figure 1 and a user's gadget are made of."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.choices import Choice, OneOf
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import (
    INT64_LIMIT,
    Integers,
    Number,
    common_multiple,
    exact,
    integers,
    magnitude,
    non_negative,
    over_common_denominator,
)
from certcheck.problem.sample import Sample

MAX_GADGET_CELLS = 12_000_000
_NO_CHOICE = OneOf([1])


class TooLargeError(InputError):
    """The gadget can be sampled, but not listed."""


@dataclass(frozen=True, kw_only=True)
class Family:
    """A distribution of points, all with the label +1.

    `mass` is the family's share of the gadget. `choice` is its random choice, by default none; with a list of
    choices, one for each part, a uniform part is picked first. `points(outcomes, part)` takes many outcomes at once
    and returns (x, star): a row of the coordinates (u, a) for each outcome, and a value of ⋆ for each. One row or
    one number may stand for all. `hard` says that the vector of every labelling should get these points right.
    """

    mass: Number
    points: Callable[[Integers, int], tuple[Any, Any]]
    choice: Choice | Sequence[Choice] = _NO_CHOICE
    hard: bool = True

    def changed(self, **changes: Any) -> "Family":
        """A copy with another mass, points, choice or hard."""
        return replace(self, **changes)

    @property
    def choices(self) -> Sequence[Choice]:
        return self.choice if isinstance(self.choice, list | tuple) else [self.choice]  # type: ignore[list-item]

    @property
    def size(self) -> int:
        return sum(choice.size for choice in self.choices)


Families = Mapping[str, Family]


class Batch(NamedTuple):
    """Outcomes of one family in one part."""

    name: str
    part: int
    outcomes: Integers


class Table(NamedTuple):
    """A row for every outcome of every family, in order. Points are over `one`, and masses over `whole`."""

    points: Integers
    one: int
    masses: list[int]
    whole: int
    batches: list[Batch]


def listed(case: Case, families: Families) -> Table:
    _require_listable(case, families)
    batches, all_odds, units = [], [], []
    for name, family in families.items():
        mass = non_negative(family.mass, f"the mass of family {name}")
        for part, choice in enumerate(family.choices):
            outcomes, odds = choice.listed()
            batches.append(Batch(name, part, outcomes))
            all_odds.append(odds)
            units.append(Fraction(mass.numerator, mass.denominator * len(family.choices) * sum(odds)))
    factors, whole = over_common_denominator(units)
    masses = [factor * each for factor, odds in zip(factors, all_odds, strict=True) for each in odds]
    return Table(*points_of(case, families, batches), masses, whole, batches)


def points_of(case: Case, families: Families, batches: Sequence[Batch]) -> tuple[Integers, int]:
    """The point of each outcome, as numerators and their denominator."""
    blocks, start = list[tuple[Any, Integers, int]](), 0
    for name, part, outcomes in batches:
        made, rows = families[name].points(outcomes, part), slice(start, start + len(outcomes))
        if not isinstance(made, tuple) or len(made) != 2:
            raise InputError(f"the points of family {name} are {made!r:.60}; return a pair (x, star)")
        blocks.append(((rows, slice(-1)), *_exact_block(made[0], (len(outcomes), case.dimension - 1), name, "x")))
        blocks.append(((rows, -1), *_exact_block(made[1], (len(outcomes),), name, "star")))
        start = rows.stop
    one = common_multiple({denominator for *_, denominator in blocks})
    largest = max((magnitude(values) + 1) * (one // own) for _, values, own in blocks)
    points = np.empty((start, case.dimension), np.int64 if largest < INT64_LIMIT else object)
    for place, values, own in blocks:
        np.multiply(values.astype(points.dtype, copy=False), one // own, out=points[place])
    return points, one


def _exact_block(given: Any, shape: tuple[int, ...], family: str, what: str) -> tuple[Integers, int]:
    if isinstance(given, int | Fraction):
        number = exact(given, f"{what} of family {family}")
        return integers([number.numerator]), number.denominator
    values = given if isinstance(given, np.ndarray) and given.ndim else np.array(given, object, ndmin=1)
    if values.shape not in (shape, shape[1:], (1,)):
        raise InputError(f"family {family} has {what} of shape {values.shape}; give the shape {shape}, or one number")
    if values.dtype.kind in "bi":
        return values.astype(np.int64, copy=False), 1
    cells = values.ravel().tolist()
    # Families repeat a few numbers many times.
    distinct = {id(cell): cell for cell in cells}
    numbers = [_exact_cell(cell, f"{what} of family {family}") for cell in distinct.values()]
    numerators, denominator = over_common_denominator(numbers)
    by_id = dict(zip(distinct, numerators, strict=True))
    return integers([by_id[id(cell)] for cell in cells]).reshape(values.shape), denominator


def _exact_cell(cell: Any, name: str) -> Fraction:
    if isinstance(cell, float | np.floating) and not float(cell).is_integer():
        raise InputError(f"{name} has the float {cell}, whose rounding could break a tie; compute it with Fraction")
    return exact(cell, name)


def sample_of(case: Case, points: Integers, one: int, masses: Any = None, whole: int = 1) -> Sample:
    weights = None if masses is None else integers(masses)
    labels = np.ones(len(points), np.int8)
    return Sample.of_integers(points, one, labels, weights, whole, features=case.instance.features)


def _require_listable(case: Case, families: Families) -> None:
    points = sum(family.size for family in families.values())
    if points * case.dimension > MAX_GADGET_CELLS:
        sizes = ", ".join(f"{_count(each.size)} in step {name}" for name, each in families.items() if each.size > 1)
        raise TooLargeError(
            f"the support is too large to list: {_count(points)} points before equal ones merge ({sizes}), with "
            f"{case.dimension:,} coordinates each, and the limit is {MAX_GADGET_CELLS:,} cells; use a smaller "
            "instance, or sample it with `labelcover reduce --draws N`"
        )


def _count(number: int) -> str:
    return f"{number:,}" if number < 10**24 else f"about 2^{math.log2(number):.0f}"

"""Tables of numbers as integers over one common denominator."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import (
    FEW,
    Integers,
    common_multiple,
    exact,
    integers,
    over_common_denominator,
    plain,
    scalable,
)
from certcheck.readers.decimals import parse_decimals

# Names a cell, from its index in the flattened table, for a message.
Place = Callable[[int], str]
TEXT = np.dtypes.StringDType()

_SMALL_DENOMINATORS = np.arange(3.0, 33.0)


def exact_cells(cells: NDArray[Any], place: Place) -> tuple[Integers, int]:
    """The numerators, in the shape of `cells`, and their denominator."""
    native = cells if cells.dtype.isnative else cells.astype(cells.dtype.newbyteorder("="))
    numerators, denominator = _exact_flat(native.ravel(), place)
    return numerators.reshape(cells.shape), denominator


def _exact_flat(cells: NDArray[Any], place: Place) -> tuple[Integers, int]:
    if cells.dtype.kind in "biu":
        return integers(cells.astype(object) if cells.dtype == np.uint64 else cells).copy(), 1
    if cells.dtype == object:
        return _objects(cells, place)
    if cells.dtype == np.float64 and (short := _short_decimals(cells)):
        return short
    if cells.dtype == np.float64 and len(cells) < FEW and np.isfinite(cells).all():
        return _ratios([Decimal(repr(cell)) for cell in cells.tolist()])
    if cells.dtype.kind not in "fUT":
        raise InputError(f"{place(0)} has the type {cells.dtype}; convert it to real numbers")
    if len(cells) < FEW:
        return _one_by_one(cells, range(len(cells)), place)
    decimals = parse_decimals(cells)
    numerators, denominator = decimals.over_power_of_ten()
    others = np.flatnonzero(~decimals.parsed)
    if len(others):
        rest = _one_by_one(cells[others], others.tolist(), place)
        (numerators, values), denominator = _rescaled([(numerators, denominator), rest])
        numerators = numerators.astype(np.result_type(numerators, values))
        numerators[others] = values
    return numerators, denominator


def _objects(cells: NDArray[Any], place: Place) -> tuple[Integers, int]:
    """Nested lists nearly always hold one type of number, which has a faster way than cell by cell."""
    values = cells.tolist()
    kinds = set(map(type, values))
    if kinds <= {int, bool}:
        return integers([*map(int, values)]), 1
    if kinds <= {int, Fraction}:
        return _ratios(values)
    if kinds <= {int, float, np.float64} and (int not in kinds or all(abs(value) < 1e15 for value in values)):
        return _exact_flat(cells.astype(np.float64), place)
    if kinds == {str} and "".join(values).isprintable():
        return _exact_flat(np.strings.strip(cells.astype(TEXT)), place)
    if len(kinds) == 1 and isinstance(values[0], np.integer | np.floating):
        return _exact_flat(np.array(values), place)
    return _one_by_one(cells, range(len(cells)), place)


def _one_by_one(cells: NDArray[Any], indices: Iterable[int], place: Place) -> tuple[Integers, int]:
    values = []
    for at, cell in zip(indices, cells.tolist() if cells.dtype.kind == "U" else cells, strict=True):
        try:
            values.append(exact(cell, "a cell"))
        except InputError as error:
            raise InputError(str(error).replace("a cell", place(at), 1)) from None
    return _ratios(values)


def _ratios(values: Sequence[Fraction | Decimal | int]) -> tuple[Integers, int]:
    numerators, denominator = over_common_denominator(values)
    return integers(numerators), denominator


def _short_decimals(cells: NDArray[np.float64]) -> tuple[Integers, int] | None:
    """No two decimals of at most 15 digits round to one double, so one that round-trips is the shortest."""
    largest = float(np.abs(cells).max(initial=0))
    if not largest < 1e15:
        return None
    scale = 10 ** (15 - len(str(int(largest))))
    scaled = np.rint(cells * scale)
    return (scaled.astype(np.int64), scale) if (scaled / scale == cells).all() else None


def _rescaled(parts: Sequence[tuple[Integers, int]]) -> tuple[list[Integers], int]:
    common = common_multiple(denominator for _, denominator in parts)

    def times(values: Integers, factor: int) -> Integers:
        return values if factor == 1 else scalable(values, factor) * factor

    return [times(values, common // denominator) for values, denominator in parts], common


def join_columns(columns: Sequence[tuple[Integers, int]]) -> tuple[Integers, int]:
    """Columns that each have their own denominator, as one table."""
    scaled, common = _rescaled(columns)
    return np.column_stack(scaled), common


def rounding_notes(numerators: Integers, denominator: int) -> list[str]:
    """Point out an early cell that is the float nearest to a small fraction. Only a hint, so floats may screen."""
    if not 10**7 <= denominator < 10**100:
        return []
    cells = [cell for cell in dict.fromkeys(numerators.flat[:1024].tolist()) if abs(cell) < 16 * denominator][:96]
    multiples = np.array([cell / denominator for cell in cells])[:, None] * _SMALL_DENOMINATORS
    distances = np.abs(multiples - np.rint(multiples))
    near = distances < np.abs(multiples) * 2.0**-23
    for at in np.flatnonzero(near.any(axis=1)).tolist():
        written = Fraction(cells[at], denominator)
        meant = written.limit_denominator(int(_SMALL_DENOMINATORS[-1]))
        if meant != written and written in (exact(kind(meant), "") for kind in (float, np.float32)):
            return [
                f"{plain(written)} is taken as that decimal. If it stands for {meant}, write {meant} "
                f"(in Python, Fraction({meant.numerator}, {meant.denominator})), since ties depend on it."
            ]
    return []

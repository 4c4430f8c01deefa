"""Tables of numbers as integers over one common denominator."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.numbers import Integers, exact, integers, over_common_denominator

# Names a cell, from its index in the flattened table, for a message.
Place = Callable[[int], str]


def exact_cells(cells: NDArray[Any], place: Place) -> tuple[Integers, int]:
    """The numerators, in the shape of `cells`, and their denominator."""
    if cells.dtype.kind in "biu":
        return integers(cells.astype(object) if cells.dtype == np.uint64 else cells).copy(), 1
    if cells.dtype == np.float64 and (short := _short_decimals(cells)):
        return short
    numerators, denominator = over_common_denominator([exact(cell, place(at)) for at, cell in enumerate(cells.flat)])
    return integers(numerators).reshape(cells.shape), denominator


def _short_decimals(cells: NDArray[np.float64]) -> tuple[Integers, int] | None:
    """No two decimals of at most 15 digits round to one double, so one that round-trips is the shortest."""
    largest = float(np.abs(cells).max(initial=0))
    if not largest < 1e15:
        return None
    scale = 10 ** (15 - len(str(int(largest))))
    scaled = np.rint(cells * scale)
    return (scaled.astype(np.int64), scale) if (scaled / scale == cells).all() else None

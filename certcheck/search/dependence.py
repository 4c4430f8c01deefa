"""Least squares on a growing set of columns."""

import math

import numpy as np

from certcheck.search.kernels.blocks import Floats


class Span:
    """Gram–Schmidt. Products go through einsum, which keeps off the BLAS threads."""

    def __init__(self, length: int, most: int) -> None:
        self._names: list[int] = []
        # Orthonormal columns, one to a row, and each as a combination of those that were added.
        self._units, self._recipes = np.empty((most, length)), np.zeros((most, most))

    def fit(self, column: Floats) -> tuple[dict[int, float], float, float]:
        """The nearest combination of the added columns, and the root mean squares of the column and of what is left."""
        count, left = len(self._names), column
        units, overlaps = self._units[:count], np.zeros(count)
        size = _length(column)
        for _ in range(2):
            more = np.einsum("ji,i->j", units, left)
            left, overlaps = left - np.einsum("ji,j->i", units, more), overlaps + more
            # Only after much has cancelled do rounding errors call for a second pass.
            if (length := _length(left)) > size / 100:
                break
        factors = np.einsum("ji,j->i", self._recipes[:count, :count], overlaps)
        self._last, root = (left, length, factors), math.sqrt(len(column))
        return dict(zip(self._names, factors.tolist(), strict=True)), size / root, length / root

    def add_last(self, name: int) -> None:
        """Add the column that was fitted last."""
        (left, length, factors), count = self._last, len(self._names)
        if count < len(self._units):
            self._units[count], self._recipes[count, : count + 1] = left / length, np.append(-factors, 1) / length
            self._names.append(name)


def _length(column: Floats) -> float:
    return math.sqrt(np.einsum("i,i", column, column))

"""Small learners to try in the distinguisher. Each takes points and 0/1 labels, and returns a predictor."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Predictor = Callable[[Array], Any]


def memorize(X: Array, y: Array) -> Predictor:
    """Repeats the labels that it has seen, and says 0 elsewhere."""
    seen = {point.tobytes(): label for point, label in zip(X, y.tolist(), strict=True)}
    return lambda points: [seen.get(point.tobytes(), 0) for point in points]


def least_squares(X: Array, y: Array) -> Predictor:
    weights = np.linalg.lstsq(X, 2 * y - 1)[0]
    return lambda points: points @ weights > 0


def elimination(X: Array, y: Array) -> Predictor:
    """A parity, by Gaussian elimination. An example that contradicts the earlier ones is skipped."""
    rows = np.column_stack([X > 0, y > 0])
    pivots: dict[int, int] = {}
    for at, row in enumerate(rows):
        if row[:-1].any():
            pivots[column := int(row.argmax())] = at
            others = rows[:, column] & (np.arange(len(rows)) != at)
            rows[others] ^= row
    members = [column for column, at in pivots.items() if rows[at, -1]]
    return lambda points: (points[:, members] > 0).sum(axis=1) % 2


BUILT_IN = {"memorize": memorize, "least-squares": least_squares, "elimination": elimination}

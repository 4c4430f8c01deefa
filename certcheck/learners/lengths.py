"""L_p norms in floating point."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def row_lengths(rows: NDArray[np.float64], p: float) -> Any:
    """The norm along the last axis. Dividing first keeps a high power from overflowing."""
    largest = np.maximum(np.abs(rows).max(axis=-1, keepdims=True), 1e-300)
    return np.linalg.norm(rows / largest, p, axis=-1) * largest[..., 0]

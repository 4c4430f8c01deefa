"""A first classifier for a large sample, where a smooth stand-in for the error is close to the error itself."""

from collections.abc import Callable

import numpy as np

from certcheck.search.geometry import Geometry, Vector
from certcheck.search.kernels.blocks import Ints

_MOST_CELLS = 1 << 18
_MOST_STEPS = 60
# With fewer points than this near the boundary, for each coordinate, the steps follow noise.
_FEWEST_NEAR = 10


def smooth_start(geometry: Geometry, weights: Ints, stopped: Callable[[], bool]) -> Vector:
    """Gauss–Newton steps on a sigmoid loss. The vector grows as the loss falls, which sharpens the sigmoid."""
    chosen = np.sort(geometry.order[: max(1, _MOST_CELLS // geometry.dimension)])
    rows, masses = geometry.rows[chosen], weights[chosen] / (weights.max() or 1)
    vector: Vector = np.zeros(geometry.stride)
    best, least = vector, np.inf
    for _ in range(_MOST_STEPS):
        # The norm is taken as linear near the vector, so a point is right where its score on this row is positive.
        shifted = rows - geometry.norm_gradient(vector) if geometry.margin else rows
        # einsum keeps off the BLAS threads, which stall for seconds on a busy machine.
        scores = np.einsum("ij,j->i", shifted, vector)
        if (error := masses[scores <= 0].sum()) < least:
            best, least = vector, error
        nearness = 1 / np.cosh(np.clip(scores, -60, 60) / 2) ** 2
        if stopped() or not least or nearness.sum() < _FEWEST_NEAR * geometry.dimension:
            break
        weighted = shifted * (masses * nearness)[:, None]
        curvature = np.einsum("ij,ik->jk", weighted, shifted)
        vector = vector + 2 * np.linalg.lstsq(curvature, weighted.sum(axis=0), rcond=1e-12)[0]
    return geometry.on_sphere(best)

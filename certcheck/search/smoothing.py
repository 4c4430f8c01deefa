"""A first classifier for a large sample, where local search is slow and a smooth stand-in for the error is not."""

from collections.abc import Callable

import numpy as np

from certcheck.search.geometry import Geometry, Vector
from certcheck.search.kernels.blocks import Ints

# The fit uses this many cells, or this many points for each coordinate if that is more, up to a limit.
_USUAL_CELLS, _POINTS_PER_AXIS, _MOST_CELLS = 1 << 18, 200, 1 << 22
_MOST_STEPS, _MOST_STEPS_WITHOUT_GAIN = 60, 8
_MOST_DIRECTIONS = 8


def smooth_start(geometry: Geometry, weights: Ints, stopped: Callable[[], bool]) -> Vector:
    """Gauss–Newton steps on a sigmoid loss. The vector grows as the loss falls, which sharpens the sigmoid."""
    dimension = geometry.dimension
    count = min(max(_USUAL_CELLS // dimension, _POINTS_PER_AXIS * dimension), _MOST_CELLS // dimension)
    chosen = np.sort(geometry.order[:count])
    columns, masses = geometry.rows[chosen, :dimension].T.copy(), weights[chosen] / (weights.max() or 1)
    vector: Vector = np.zeros(geometry.stride)
    best, least, last_gain = vector, np.inf, 0
    for step in range(_MOST_STEPS):
        # The norm is taken as linear near the vector, so a point is right where its score less that term is positive.
        slopes = (geometry.norm_gradient(vector) if geometry.margin else 0 * vector)[:dimension]
        scores = _scores(columns, slopes, vector[:dimension])
        if (error := masses[scores <= 0].sum()) < least:
            best, least, last_gain = vector, error, step
        if stopped() or not least or step - last_gain > _MOST_STEPS_WITHOUT_GAIN:
            break
        pulls = masses / np.cosh(np.clip(scores, -60, 60) / 2) ** 2
        vector = vector.copy()
        vector[:dimension] += 2 * _raising_direction(columns, slopes, pulls)
    return geometry.on_sphere(best)


def _scores(columns: Vector, slopes: Vector, vector: Vector) -> Vector:
    # einsum keeps off the BLAS threads, which stall for seconds on a busy machine.
    scores: Vector = np.einsum("ji,j->i", columns, vector) - slopes @ vector
    return scores


def _raising_direction(columns: Vector, slopes: Vector, pulls: Vector) -> Vector:
    """The vector whose scores are nearest to 1, in least squares weighted by `pulls`, by conjugate gradients."""

    def summed(factors: Vector) -> Vector:
        sums: Vector = np.einsum("ji,i->j", columns, factors) - slopes * factors.sum()
        return sums

    solution, residual = np.zeros(len(columns)), summed(pulls)
    direction, size = residual, residual @ residual
    for _ in range(min(len(columns), _MOST_DIRECTIONS)):
        change = summed(pulls * _scores(columns, slopes, direction))
        if not (curvature := direction @ change) > 1e-200:
            break
        solution, residual = solution + size / curvature * direction, residual - size / curvature * change
        direction, size = residual + residual @ residual / size * direction, residual @ residual
    return solution

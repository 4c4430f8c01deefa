"""Good classifiers for a large sample, where local search is slow and a smooth stand-in for the error is not."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from certcheck.search.blas import one_blas_thread
from certcheck.search.geometry import Geometry, Vector
from certcheck.search.kernels.blocks import Ints

# The fit uses this many cells, or this many points for each coordinate if that is more, up to a limit.
_USUAL_CELLS, _POINTS_PER_AXIS, _MOST_CELLS = 1 << 20, 200, 1 << 22
# A fit has fewer steps where they are dear, so that it takes about this much work.
_LEAST_STEPS, _MOST_STEPS, _FIT_WORK = 20, 80, 400_000_000
# A wrong point's pull fades beyond the reach, which shrinks from step to step. These are its first and last values, and
# the most that the boundary is blurred by, as parts of the median distance from the boundary.
_LONGEST_REACH, _SHORTEST_REACH, _USUAL_BLUR = 1.0, 0.01, 0.03
_BLUR_PER_REACH = 0.25
# A restart may blur by up to this many times more and for longer, which lets it travel further.
_WIDEST_BLUR = 12
# Points beyond this many blurs on the right side, or reaches on the wrong side, are left out of a step.
_BLURS, _REACHES = 6.0, 8.0
_CORNER_BLUR = 0.03
_STRIDE, _MOMENTUM = 1.5, 0.6
# A step moves at most this many coordinates.
_MOST_AXES = 400


class Smoother:
    """Newton steps on a loss that begins like the hinge loss, and ends like the error itself."""

    def __init__(self, geometry: Geometry, weights: Ints, stopped: Callable[[], bool]) -> None:
        self._geometry, self._stopped, dimension = geometry, stopped, geometry.dimension
        count = min(max(_USUAL_CELLS // dimension, _POINTS_PER_AXIS * dimension), _MOST_CELLS // dimension)
        chosen = np.sort(geometry.order[:count])
        self._rows, self._masses = geometry.rows[chosen], weights[chosen] / (weights.max() or 1)
        self._sides = geometry.sides[2 * chosen] * bool(geometry.margin)
        self._steps = min(_MOST_STEPS, max(_LEAST_STEPS, _FIT_WORK // (self._rows.size * (2 + dimension // 60))))
        self.work = 0

    def fit(self, start: Vector | None, draw: np.random.Generator) -> Vector:
        """From a least-squares fit; or from `start`, with a random reach and with the points reweighted at first."""
        with one_blas_thread(), np.errstate(all="ignore"):
            if start is not None:
                reach = _LONGEST_REACH * _USUAL_BLUR ** draw.random()
                blur = _USUAL_BLUR * _WIDEST_BLUR ** draw.random() ** 2
                return self._annealed(start, reach, blur, draw.exponential(size=len(self._rows)))
            ridge = 100 * self._geometry.costs**2 * bool(self._geometry.margin) * self._masses.mean()
            # A sharp boundary suits the first try. A wide blur often leads to another optimum.
            blur = _USUAL_BLUR * (_WIDEST_BLUR if self.work else 1)
            start = self._direction(self._rows, self._masses, self._masses, ridge)
            return self._annealed(start, _LONGEST_REACH, blur, 1.0)

    def _annealed(self, vector: Vector, first_reach: float, most_blur: float, jitter: Vector | float) -> Vector:
        geometry, velocity = self._geometry, np.zeros(len(vector))
        best = vector = geometry.on_sphere(vector)
        least, spread = np.inf, 0.0
        blur_per_reach = min(1.0, _BLUR_PER_REACH * (most_blur / _USUAL_BLUR) ** 0.6)
        for step, part in enumerate(np.geomspace(first_reach, _SHORTEST_REACH, self._steps)):
            slacks = self._rows @ vector - self._sides
            if (error := self._masses @ (slacks <= 0)) < least and np.isfinite(slacks).all():
                best, least = vector, error
            spread = spread or float(np.median(np.abs(slacks))) or 1.0
            reach, blur = part * spread, min(blur_per_reach * part, most_blur) * spread
            near = np.flatnonzero((slacks < _BLURS * blur) & (slacks > -_REACHES * reach))
            if self._stopped() or not least or not len(near):
                break
            masses, slacks = self._masses * (1 + max(0.0, 1 - 1.5 * step / self._steps) * (jitter - 1)), slacks[near]
            pulls = masses[near] / (1 + np.exp(slacks / blur)) / (1 + (np.minimum(slacks, 0) / reach) ** 2)
            # A point far on the wrong side pulls alike wherever it is, so it resists a long step less.
            stiffness = pulls / np.maximum(1, 1 - slacks / blur / 2)
            velocity = _MOMENTUM * velocity + self._step(vector, near, pulls, stiffness, _STRIDE * blur)
            vector = geometry.on_sphere(vector + velocity) if geometry.margin else vector + velocity
            self.work += 80_000 + self._rows.size // 4 + 5 * len(self._rows)
        return geometry.on_sphere(best)

    def _step(self, vector: Vector, near: Ints, pulls: Vector, stiffness: Vector, length: float) -> Vector:
        if not self._geometry.margin:
            return length * self._direction(self._rows[near], pulls, stiffness, 0 * vector)
        slopes, curvatures = self._geometry.norm_gradient(vector, blur=_CORNER_BLUR * min(length, 1))
        rows = self._rows[near] - np.outer(self._sides[near], slopes)
        ridge = length * (pulls @ self._sides[near]) * curvatures
        return length * self._direction(rows, pulls, stiffness, ridge, slopes)

    def _direction(
        self, rows: Vector, pulls: Vector, stiffness: Vector, ridge: Vector, normal: Vector | None = None
    ) -> Vector:
        """Newton's direction, with no move along the sphere's `normal`."""
        gradient, direction = pulls @ rows, np.zeros(len(ridge))
        axes: slice | Ints = slice(self._geometry.dimension)
        if self._geometry.dimension > _MOST_AXES:
            axes = np.argsort(-(gradient**2) / (stiffness @ rows**2 + ridge + 1e-300))[:_MOST_AXES]
        rooted = rows[:, axes] * np.sqrt(stiffness)[:, None]
        hessian = rooted.T @ rooted
        if normal is not None:
            hessian += 100 * pulls.sum() * np.outer(normal[axes], normal[axes])
        hessian[np.diag_indices(len(hessian))] += ridge[axes] + 1e-10 * hessian.diagonal() + 1e-100
        self.work += rows.size * (2 + len(hessian) // 60) + len(hessian) ** 3 // 40
        with suppress(np.linalg.LinAlgError):
            direction[axes] = np.linalg.solve(hessian, gradient[axes])
        return direction

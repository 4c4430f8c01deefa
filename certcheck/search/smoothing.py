"""Good classifiers for a large sample, where local search is slow and a smooth stand-in for the error is not."""

import threading
from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from certcheck.search.geometry import Geometry, Vector
from certcheck.search.kernels.blocks import Ints

# The fit uses this many cells, or this many points for each coordinate if that is more, up to a limit.
_USUAL_CELLS, _POINTS_PER_AXIS, _MOST_CELLS = 1 << 20, 200, 1 << 22
_STEPS = 40
# The sigmoid's width at first and at last, as parts of the median distance from the boundary.
_HOTTEST, _COLDEST = 0.5, 0.01
# Points further than this many widths from the boundary have no pull.
_REACH = 7.0
_STRIDE, _MOMENTUM = 1.5, 0.5
# A step moves at most this many coordinates.
_MOST_AXES = 400
# The limit on BLAS threads is global, so only one fit at a time may set it.
_one_at_a_time = threading.Lock()


class Smoother:
    """Gauss–Newton steps on a sigmoid of each point's margin, which is sharpened from step to step."""

    def __init__(self, geometry: Geometry, weights: Ints, stopped: Callable[[], bool]) -> None:
        self._geometry, self._stopped, dimension = geometry, stopped, geometry.dimension
        count = min(max(_USUAL_CELLS // dimension, _POINTS_PER_AXIS * dimension), _MOST_CELLS // dimension)
        chosen = np.sort(geometry.order[:count])
        self._rows, self._masses = geometry.rows[chosen], weights[chosen] / (weights.max() or 1)
        self._sides = geometry.sides[2 * chosen] * bool(geometry.margin)
        self.work = 0

    def fit(self, start: Vector | None, draw: np.random.Generator) -> Vector:
        """From a least-squares fit; or from `start`, reheated by a random amount and with the points reweighted."""
        # BLAS threads gain little here, and stall for seconds on a busy machine.
        with _one_at_a_time, threadpool_limits(1, "blas"), np.errstate(all="ignore"):
            if start is None:
                ridge = 100 * self._geometry.costs**2 * bool(self._geometry.margin) * self._masses.mean()
                return self._annealed(self._direction(self._rows, self._masses, ridge), _HOTTEST, 1.0)
            return self._annealed(start, _HOTTEST * 0.1 ** draw.random(), draw.exponential(size=len(self._rows)))

    def _annealed(self, vector: Vector, heat: float, jitter: Vector | float) -> Vector:
        geometry, velocity = self._geometry, np.zeros(len(vector))
        best = vector = geometry.on_sphere(vector)
        least, spread = np.inf, 0.0
        for step, width in enumerate(np.geomspace(heat, _COLDEST, _STEPS)):
            slacks = self._rows @ vector - self._sides
            if (error := self._masses @ (slacks <= 0)) < least and np.isfinite(slacks).all():
                best, least = vector, error
            spread = spread or float(np.median(np.abs(slacks))) or 1.0
            distances = np.abs(slacks) / (width * spread)
            near = np.flatnonzero(distances < _REACH + distances.min())
            if self._stopped() or not least or not len(near):
                break
            masses = self._masses * (1 + max(0.0, 1 - 1.5 * step / _STEPS) * (jitter - 1))
            pulls = masses[near] / np.cosh((distances[near] - distances.min()) / 2) ** 2
            velocity = _MOMENTUM * velocity + self._step(vector, near, pulls, _STRIDE * width * spread)
            vector = geometry.on_sphere(vector + velocity) if geometry.margin else vector + velocity
            self.work += 100_000 + self._rows.size // 3 + 10 * len(slacks)
        return geometry.on_sphere(best)

    def _step(self, vector: Vector, near: Ints, pulls: Vector, rise: float) -> Vector:
        """The change that comes nearest to raising the margin of each near point by `rise`."""
        if not self._geometry.margin:
            return rise * self._direction(self._rows[near], pulls, 0 * vector)
        slopes, curvatures = self._geometry.norm_gradient(vector, blur=0.03 * min(rise, 1))
        rows = self._rows[near] - np.outer(self._sides[near], slopes)
        return rise * self._direction(rows, pulls, rise * (pulls @ self._sides[near]) * curvatures, slopes)

    def _direction(self, rows: Vector, pulls: Vector, ridge: Vector, normal: Vector | None = None) -> Vector:
        """Weighted least squares for scores of 1, with no move along the sphere's `normal`."""
        gradient, direction = pulls @ rows, np.zeros(len(ridge))
        axes = np.arange(self._geometry.dimension)
        if len(axes) > _MOST_AXES:
            axes = np.argsort(-(gradient**2) / (pulls @ rows**2 + ridge + 1e-300))[:_MOST_AXES]
        rooted = rows[:, axes] * np.sqrt(pulls)[:, None]
        hessian = rooted.T @ rooted
        if normal is not None:
            hessian += 100 * pulls.sum() * np.outer(normal[axes], normal[axes])
        hessian[np.diag_indices(len(axes))] += ridge[axes] + 1e-10 * hessian.diagonal() + 1e-100
        self.work += rows.size * (3 + len(axes) // 60) + len(axes) ** 3 // 40
        try:
            direction[axes] = np.linalg.solve(hessian, gradient[axes])
        except np.linalg.LinAlgError:
            return direction
        return direction

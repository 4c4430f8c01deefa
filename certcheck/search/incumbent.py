"""The best classifier so far, and the bound that running kernels are out to prove."""

import threading
import weakref
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from certcheck.checker.bounds import witness_error
from certcheck.checker.groups import Group
from certcheck.problem.errors import ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import total
from certcheck.search.geometry import Geometry, Vector
from certcheck.search.kernels.space import HAND_BACK, INCUMBENT, STOP, TARGET, TOLERANCE
from certcheck.search.unsearched import constant_witness

# Shares are this fine, as a part of the lightest point. Finer ones lengthen certificates and prove little more.
_SHARES_PER_POINT = 120
_SHARE_BITS = 50


class Incumbent:
    """Holds only classifiers whose error the checker has counted. Errors are in the units of `Points.weights`."""

    def __init__(self, geometry: Geometry, stopped: Callable[[], bool]) -> None:
        self.geometry, self.stopped = geometry, stopped
        self.best: tuple[int, Halfspace] | None = None
        self.targets: weakref.WeakSet[Target] = weakref.WeakSet()
        # Ctrl-C calls `stop` in a thread that may hold the first already.
        self._lock, self._rounding = threading.RLock(), threading.Lock()
        self._tried: set[bytes] = set()
        weights, negative = geometry.points.weights, geometry.points.strict[::2]
        constant_errors = total(weights[negative]), total(weights[~negative])
        self.total_weight = sum(constant_errors)
        self.error = min(constant_errors) if geometry.problem.intercept else self.total_weight

    @property
    def witness(self) -> tuple[Fraction, Halfspace]:
        """The best classifier and its error, in the sample's weights."""
        if self.best is None:
            constant = constant_witness(self.geometry.problem)
            return witness_error(self.geometry.problem, constant), constant
        return self.best[0] * self.geometry.points.unit, self.best[1]

    def offer(self, witness: Halfspace) -> int:
        """Count the error, and keep the classifier if that is the least so far."""
        try:
            error = int(witness_error(self.geometry.problem, witness) / self.geometry.points.unit)
        except ProofError:
            return self.total_weight + 1
        with self._lock:
            if error < self.error:
                self.best = error, witness
                self._improve(error)
        return error

    def _improve(self, error: int) -> None:
        with self._lock:
            self.error = min(self.error, error)
            for target in self.targets:
                target.publish()

    def offer_vector(self, vector: Vector) -> None:
        """Find an exact classifier that is right wherever the vector seems to be."""
        # A thread that has found the same one must not go on before it counts.
        with self._rounding:
            self._round(vector)

    def seeming_error(self, vector: Vector) -> int:
        """The error as floating point sees it."""
        return total(self.geometry.points.weights[~self._judged(vector)[1]])

    def _judged(self, vector: Vector) -> tuple[Vector, NDArray[np.bool_]]:
        """Each point's slack, and whether it seems right."""
        geometry = self.geometry
        sides = geometry.sides[::2]
        slacks = geometry.rows @ vector - (sides if geometry.margin else 0)
        needed = -2 * TOLERANCE if geometry.margin else np.where(sides > 0, 2 * TOLERANCE, -2 * TOLERANCE)
        return slacks, slacks >= needed

    def _round(self, vector: Vector) -> None:
        geometry = self.geometry
        slacks, right = self._judged(vector)
        hoped = total(geometry.points.weights[~right])
        if hoped >= self.error or not right.any() or not np.isfinite(vector).all() or right.tobytes() in self._tried:
            return
        self._tried.add(right.tobytes())
        least = float(slacks[right].min())
        if self.offer(geometry.rounded(vector, min(max(least / 2, 1e-13), 0.01))) <= hoped:
            return
        if self.offer(geometry.simplest(vector)) <= hoped:
            return
        # FLINT is slow to import, and most runs never get here.
        from certcheck.search import exact

        chosen = np.flatnonzero(right)
        found = exact.decide(geometry.points, (2 * chosen[slacks[chosen].argsort()]).tolist(), self.stopped)
        if isinstance(found, list):
            self.offer(geometry.halfspace(found))

    def stop(self) -> None:
        with self._lock:
            for target in self.targets:
                target.signals[STOP] = 1

    def target(self, bound: int | None = None) -> "Target":
        with self._lock:
            target = Target(self, self.error if bound is None else bound)
            self.targets.add(target)
        return target


class Ceiling(Incumbent):
    """A group's best classifier. It only caps the bound that is tried, so floating point may judge it."""

    def __init__(self, whole: Incumbent, group: Group) -> None:
        super().__init__(whole.geometry.restricted(group), whole.stopped)
        # Stopping the whole search stops the group's kernels too.
        self.targets, self._lock = whole.targets, whole._lock
        self.vector: Vector = np.zeros(self.geometry.stride)

    def offer(self, witness: Halfspace) -> int:
        self.offer_vector(self.geometry.vector(witness))
        return self.error

    def offer_vector(self, vector: Vector) -> None:
        error = self.seeming_error(vector)
        if error < self.error or not self.vector.any():
            self.vector = vector.copy()
        self._improve(error)


class Target:
    """A bound to prove, which only ever falls, and the weights and signals that its kernels share."""

    def __init__(self, incumbent: Incumbent, bound: int) -> None:
        self.incumbent, self._bound = incumbent, bound
        # A point that outweighs the incumbent is as good as hard, however heavy it is.
        weights = incumbent.geometry.points.weights
        weights = np.minimum(weights, incumbent.error + 1) if int(weights.max()) > incumbent.error else weights
        lightest = int(weights.min()) or int(weights.max()) or 1
        self._resolution = 1 if lightest >= _SHARES_PER_POINT else -(-_SHARES_PER_POINT // lightest)
        self._shift = max(0, (total(weights) * self._resolution).bit_length() - _SHARE_BITS)
        wide = weights.astype(object) if self._shift else weights
        self.weights = (wide * self._resolution >> self._shift).astype(np.int64)
        self.share_unit = Fraction(1 << self._shift, self._resolution)
        self.signals = np.zeros(4, np.int64)
        self.signals[STOP] = incumbent.stopped()
        self.publish()

    @property
    def bound(self) -> int:
        return min(self._bound, self.incumbent.error)

    def settle_for(self, bound: int) -> None:
        self._bound = min(self._bound, bound)
        self.publish()

    def hand_back(self, work: int) -> None:
        """Have the running kernels give up their open nodes once they have done this much work; at 0, no longer."""
        self.signals[HAND_BACK] = work

    @property
    def is_handing_back(self) -> bool:
        return bool(self.signals[HAND_BACK])

    def in_shares(self, bound: int) -> int:
        """The least sum of shares that is above bound − 1."""
        return ((bound - 1) * self._resolution >> self._shift) + 1

    def publish(self) -> None:
        self.signals[TARGET], self.signals[INCUMBENT] = self.in_shares(self.bound), self.in_shares(self.incumbent.error)

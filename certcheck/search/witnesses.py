"""The search for better classifiers, which give the upper bound."""

import math
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from certcheck.search import runs
from certcheck.search.geometry import Vector
from certcheck.search.incumbent import Incumbent

if TYPE_CHECKING:
    from certcheck.search.smoothing import Smoother

FIRST_CLIMB_PER_CELL = 100
# Past either of these, a smooth fit gives a better first classifier than local search does.
_SMOOTH_POINTS_PER_AXIS, _SMOOTH_CELLS = 300, 20_000
# Before this much work, a fresh start is not worth what it costs.
_RESTART_WORK = 30_000_000
_MOST_STEP_WORK = 500_000_000
_FRESH_FITS = 2
_GAIN_DIVISOR = 150
_HEAT, _CHAIN_CHANCE = 0.55, 0.8


class WitnessSearch:
    """Local search goes on from the best classifier, and in every other turn from a new smooth fit."""

    def __init__(self, incumbent: Incumbent) -> None:
        self._incumbent, geometry = incumbent, incumbent.geometry
        self._walk = np.zeros(geometry.stride)
        self._smooth: Vector | None = None
        self._best: tuple[int, Vector] | None = None
        self.work = self._turns = self._fits = 0
        # When the error last fell by a part that is worth having.
        self.work_at_gain, self._error_at_gain = 0, incumbent.error
        many_points = len(geometry.points) > _SMOOTH_POINTS_PER_AXIS * geometry.dimension
        self.starts_smooth = many_points or geometry.rows.size > _SMOOTH_CELLS

    @property
    def vector(self) -> Vector:
        """The incumbent's direction. A constant has none, so then it is the walk's."""
        best = self._incumbent.best
        if best is None:
            return self._walk.copy()
        if self._best is None or self._best[0] != best[0]:
            self._best = best[0], self._incumbent.geometry.vector(best[1])
        return self._best[1]

    @cached_property
    def _smoother(self) -> "Smoother":
        from certcheck.search.smoothing import Smoother

        return Smoother(self._incumbent.geometry, self._incumbent.target().weights, self._incumbent.stopped)

    @property
    def _can_climb(self) -> bool:
        """One step of local search looks at every point again for each that it rejects, and cannot be cut short."""
        return len(self._incumbent.geometry.points) * self._errors <= _MOST_STEP_WORK or not self.starts_smooth

    @property
    def _errors(self) -> int:
        """About how many points the incumbent gets wrong."""
        return len(self._incumbent.geometry.points) * self._incumbent.error // (self._incumbent.total_weight or 1)

    def start_at(self, vector: Vector) -> None:
        before = self._incumbent.error
        self._incumbent.offer_vector(vector)
        if self._incumbent.error < before or not self._walk.any():
            self._walk = vector

    def improve(self, work_limit: int, enough: int) -> None:
        """One turn. An error as low as `enough` ends it."""
        self._turns += 1
        if (self._turns == 1 and self.starts_smooth) or not self._can_climb:
            self.start_at(self._fit())
        elif self._turns % 2 and self.work > _RESTART_WORK:
            self._restart(work_limit, enough)
        else:
            self._climb(self._walk, work_limit // (3 if self.work > _RESTART_WORK else 1), enough)
        if self._incumbent.error * _GAIN_DIVISOR < self._error_at_gain * (_GAIN_DIVISOR - 1):
            self.work_at_gain, self._error_at_gain = self.work, self._incumbent.error

    def _restart(self, work_limit: int, enough: int) -> None:
        incumbent, until = self._incumbent, self.work + work_limit
        fits, climbing = [self._fit()], 2 * work_limit // 3
        while self.work < until - climbing and not incumbent.stopped():
            fits.append(self._fit())
        vector = min(fits, key=incumbent.seeming_error).copy()
        incumbent.offer_vector(vector)
        self._climb(vector, climbing, enough)
        if incumbent.seeming_error(vector) <= incumbent.seeming_error(self._walk):
            self._walk = vector

    def _fit(self) -> Vector:
        """After the first few, each fit starts from an earlier one, or from the walk."""
        incumbent, smoother = self._incumbent, self._smoother
        draw, before = np.random.default_rng([incumbent.geometry.seed, self.work]), smoother.work
        self._fits += 1
        start = self._smooth if draw.random() < _CHAIN_CHANCE else self._walk
        vector = smoother.fit(None if self._fits <= _FRESH_FITS else start, draw)
        self.work += smoother.work - before + 1
        # Accepting a slightly worse fit lets the chain leave a local optimum.
        slack = 1 + Fraction(_HEAT * draw.random() / math.sqrt(1 + self._errors))
        if self._smooth is None or incumbent.seeming_error(vector) <= slack * incumbent.seeming_error(self._smooth):
            self._smooth = vector.copy()
        return vector

    def _climb(self, vector: Vector, work_limit: int, enough: int) -> None:
        if self._incumbent.error > enough:
            self.work += runs.climb(self._incumbent.target(), vector, work_limit, self._turns, enough)

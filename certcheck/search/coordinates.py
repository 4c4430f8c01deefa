"""Coordinates in which floating point sees a sample well, and the exact way back to those of `Points`."""

import math
from fractions import Fraction
from operator import mul
from typing import Any

import numpy as np

from certcheck.checker.points import Points
from certcheck.problem.numbers import Integers, magnitude, over_common_denominator, wide_enough
from certcheck.search.dependence import Span
from certcheck.search.kernels.lanes import LANES

_CELLS_AT_ONCE = 1 << 16
# A column whose range is this many times its usual spread is scaled to its usual cells, which are those this near.
_SPIKY, _USUAL = 1 << 12, 1 << 4
_SPREAD_SAMPLE = 64
# A row with a huge cell is shrunk by the root of that cell, or further if the cell would still have more bits.
_ROW_BITS = 14
# A column this many margins wide needs so small a weight that the ball hardly limits it. The same must hold, though
# less so, for what is left of it beside the free columns.
_VAST, _VAST_RESIDUAL = 10**7, 10**5
# A column is dependent if the free ones leave less than this part of it.
_DEPENDENT = 1e-5
# Each round of taking other columns out of a dependent one gains this many decimal places.
_PLACES, _MOST_ROUNDS = 9, 5
# An anchor is shrunk to about this many times the size of what it leaves of the columns that follow it.
_ANCHOR_SIZE = 10**5
# Dependence is not looked for beyond this many products of floats, nor removed beyond this many exact ones per cell.
_MOST_PRODUCTS, _EXACT_PRODUCTS_PER_CELL, _EXACT_PRODUCTS = 2 * 10**9, 3, 10**6


class Coordinates:
    """Coordinate j is (column axes[j] of `Points`, less its combination of others, less centres[j]) / scales[j].

    The first `bounded` count in the norm. An *anchor* is a vast column that bounded ones nearly repeat, as timestamps
    do. It is shrunk, and they with it, which changes the norm of a useful classifier very little.
    """

    def __init__(self, points: Points, intercept: bool) -> None:
        self._points, self._intercept, self._negative = points, intercept, points.strict[::2]
        dimension = len(points.literals) - 1
        self.margin, self.stride = int(points.literals[-1, 0]), -(-dimension // LANES) * LANES
        self.rows = np.zeros((len(points), self.stride))
        self.centres: list[Any] = [0] * dimension
        self.scales: list[Any] = [1] * dimension
        self._combinations: dict[int, dict[int, Fraction]] = {}
        # Columns less their combinations, as integers over a denominator.
        self._changed: dict[int, tuple[Integers, int]] = {}
        # For a spiky column: the points with huge cells, which are 0 in `rows` so far, those cells, and their scale.
        self._huge: dict[int, tuple[Integers, list[int], int]] = {}
        # A few coordinates at a time, because long digits take a Python integer for each cell.
        step = max(1, _CELLS_AT_ONCE // len(points))
        for first in range(0, dimension, step):
            self._place(first, self._columns(slice(first, min(first + step, dimension))), 1)
        limited = points.bounded if self.margin else 0
        free = [*range(dimension - 1, limited - 1, -1)]
        freed = self._separate(free, limited)
        shrinkage = self._anchor(freed, limited)
        freed -= shrinkage.keys()
        self.distorts_norm = bool(freed or shrinkage)
        self.axes = sorted(range(dimension), key=lambda axis: axis in freed or axis >= limited)
        self.bounded = limited - len(freed) if self.margin else dimension - intercept
        self._shrink_rows()
        self._weigh(shrinkage)
        if freed:
            self.rows[:, :dimension] = self.rows[:, self.axes]
            self.centres, self.scales = ([values[axis] for axis in self.axes] for values in (self.centres, self.scales))
        self._changed.clear()

    def to_points(self, weights: list[int], divisor: int) -> tuple[list[int], int]:
        """From the weights of the centred columns, over a divisor. Without an intercept every centre is 0."""
        values: list[Any] = [weight for _, weight in sorted(zip(self.axes, weights, strict=True))]
        values[-1] -= sum(map(mul, weights, self.centres))
        if not self._combinations:
            return values, divisor
        for axis, combination in reversed(self._combinations.items()):
            for other, factor in combination.items():
                values[other] -= factor * values[axis]
        numerators, denominator = over_common_denominator(values)
        return numerators, denominator * divisor

    def from_points(self, weights: list[int]) -> list[Any]:
        """A positive multiple of the vector with these weights in `Points`."""
        values: list[Any] = list(weights)
        for axis, combination in self._combinations.items():
            for other, factor in combination.items():
                values[other] += factor * values[axis]
        values = [values[axis] for axis in self.axes]
        values[-1] += sum(map(mul, values, self.centres))
        return list(map(mul, values, self.scales))

    def _columns(self, axes: slice) -> Integers:
        literals = self._points.literals[axes]
        columns = np.where(self._negative, literals[:, 1::2], literals[:, ::2])
        return wide_enough(columns, 2 * max(self._points.reaches))

    def _place(self, first: int, columns: Integers, denominator: int) -> None:
        """Centre and scale the columns from `first` on, which are given over a denominator."""
        axes = np.arange(first, first + len(columns))
        centred = (axes < len(self.scales) - 1) & self._intercept
        least = np.ones(len(axes), columns.dtype)
        least[axes < self._points.bounded] = max(1, self.margin * denominator)
        centres, scales = _extent(columns, centred, least)
        for axis in range(first, first + len(columns)) if self._huge else ():
            self._huge.pop(axis, None)
        for row in _suspects(columns, least, scales):
            usual = _usual_cells(columns[row], centred[row], int(least[row]), int(scales[row]))
            if usual is not None:
                own = slice(row, row + 1)
                centres[own], scales[own] = _extent(columns[own, usual], centred[own], least[own])
                cells = (columns[row, ~usual] - centres[row]).tolist()
                self._huge[first + row] = np.flatnonzero(~usual), cells, int(scales[row])
                columns = columns.copy()
                columns[row, ~usual] = centres[row]
        scaled, own = ((columns - centres[:, None]) / scales[:, None]).astype(float), slice(first, first + len(axes))
        self.rows[:, own] = np.where(self._negative, -scaled, scaled).T
        self.centres[own], self.scales[own] = centres.tolist(), scales.tolist()
        if denominator > 1:
            self.centres[first] = Fraction(self.centres[first], denominator)
            self.scales[first] = Fraction(self.scales[first], denominator)

    def _separate(self, free: list[int], limited: int) -> set[int]:
        """Take the free columns out of every column that nearly depends on them. Return the vast ones, now free too."""
        vast = [axis for axis in range(limited) if self.scales[axis] > _VAST * self.margin]
        count, dimension, most = len(self.rows), len(self.scales), len(free) + len(vast)
        if most == self._intercept or count * most * dimension > _MOST_PRODUCTS or count <= most:
            return set()
        usual, freed = np.ones(count, np.bool_), set()
        for far, _, _ in self._huge.values():
            usual[far] = False
        if 2 * usual.sum() < count:
            usual[:] = True
        span, products = Span(int(usual.sum()), most), _EXACT_PRODUCTS + _EXACT_PRODUCTS_PER_CELL * self.rows.size
        vast.sort(key=lambda axis: -self.scales[axis])
        for axis in dict.fromkeys([*free[: self._intercept], *sorted(free), *vast, *range(limited)]):
            for _ in range(_MOST_ROUNDS):
                factors, size, left = span.fit(self.rows[usual, axis])
                is_vast = axis < limited and self.scales[axis] > _VAST * self.margin
                enough = _VAST_RESIDUAL * self.margin / self.scales[axis] if is_vast else 0
                if left > max(_DEPENDENT * size, enough):
                    if is_vast or axis >= limited:
                        span.add_last(axis)
                        freed |= {axis} if is_vast else set()
                    break
                change = self._decimal_factors(axis, factors)
                products -= count * len(change)
                if not change or products < 0 or (axis < limited and self.scales[axis] <= self.margin):
                    break
                combination = self._combinations.setdefault(axis, {})
                combination |= {other: combination.get(other, 0) + factor for other, factor in change.items()}
                self._combine(axis)
        return freed

    def _decimal_factors(self, axis: int, factors: dict[int, float]) -> dict[int, Fraction]:
        """In the units of `Points`, and short where the true ones are. Centring takes care of the intercept."""
        decimals = {}
        for other, factor in factors.items():
            if abs(factor) > 10**-_PLACES and not (self._intercept and other == len(self.scales) - 1):
                ratio = Fraction(self.scales[axis]) / self.scales[other]
                unit = Fraction(10) ** (math.floor(log10(ratio)) - _PLACES)
                decimals[other] = round(Fraction(factor) * ratio / unit) * unit
        return decimals

    def _exact(self, axis: int) -> tuple[Integers, int]:
        return self._changed.get(axis) or (self._columns(slice(axis, axis + 1))[0], 1)

    def _combine(self, axis: int) -> None:
        self._changed.pop(axis, None)
        terms = [(Fraction(1), *self._exact(axis))]
        terms += [(-factor, *self._exact(other)) for other, factor in self._combinations[axis].items()]
        factors, denominator = over_common_denominator([factor / below for factor, _, below in terms])
        pairs = [(factor, column) for factor, (_, column, _) in zip(factors, terms, strict=True)]
        bound = 2 * sum(abs(factor) * (magnitude(column) + 1) for factor, column in pairs) + self.margin * denominator
        combined: Any = sum(wide_enough(column, bound) * factor for factor, column in pairs)
        self._changed[axis] = combined, denominator
        self._place(axis, combined[None], denominator)

    def _anchor(self, freed: set[int], limited: int) -> dict[int, Fraction]:
        """The anchors, and what each is multiplied by."""
        followers = [axis for axis in self._combinations if axis < limited and axis not in freed]
        shrinkage: dict[int, Fraction] = {}
        for anchor in sorted(freed):
            own = [axis for axis in followers if self._combinations[axis].get(anchor)]
            if own and freed.isdisjoint(self._combinations.get(anchor, ())):
                ratio = Fraction(self.scales[anchor]) / (_ANCHOR_SIZE * max(self.scales[axis] for axis in own))
                shrinkage[anchor] = Fraction(1, 10 ** max(0, round(log10(ratio))))
        self._followed = {axis: dict(self._combinations[axis]) for axis in followers}
        for axis, combination in self._followed.items():
            if anchors := shrinkage.keys() & combination:
                self._combinations[axis] |= {other: combination[other] * (1 - shrinkage[other]) for other in anchors}
                self._combine(axis)
        return shrinkage

    def _shrink_rows(self) -> None:
        self.shifts, self.reach = np.zeros(len(self.rows), np.int64), 1.0
        if not self._huge:
            return
        for far, cells, scale in self._huge.values():
            bits = np.array([cell.bit_length() - scale.bit_length() for cell in cells])
            self.shifts[far] = np.maximum(self.shifts[far], np.maximum(bits // 2, bits - _ROW_BITS))
        self.rows *= (0.5**self.shifts)[:, None]
        for axis, (far, cells, scale) in self._huge.items():
            scaled = [cell / (scale << shift) for cell, shift in zip(cells, self.shifts[far].tolist(), strict=True)]
            self.rows[far, axis] = np.where(self._negative[far], -1, 1) * scaled
            self.reach = max(self.reach, *map(abs, scaled))

    def _weigh(self, shrinkage: dict[int, Fraction]) -> None:
        """Set each bounded coordinate's factor in the norm, and `Ties.anchors` and `Ties.shears`."""
        bounded = self.axes[: self.bounded]
        self.costs, self.shears = np.zeros(self.stride), np.zeros((len(shrinkage), self.stride))
        self.costs[: self.bounded] = [
            max(self.margin / (self.scales[axis] * shrinkage.get(axis, 1)), 1e-100) if self.margin else 1
            for axis in bounded
        ]
        self.anchors = np.array([bounded.index(anchor) for anchor in shrinkage], np.int64)
        for shear, anchor in zip(self.shears, shrinkage, strict=True):
            shear[: self.bounded] = [self._followed.get(axis, {}).get(anchor, axis == anchor) for axis in bounded]
            shear *= self.costs


def log10(value: Fraction | int) -> float:
    """Also beyond the range of floats."""
    return math.log10(value.numerator) - math.log10(value.denominator)


def _extent(columns: Integers, centred: Any, least: Integers) -> tuple[Integers, Integers]:
    low, high = columns.min(axis=1), columns.max(axis=1)
    centres = (low + high) // 2 * centred
    return centres, np.maximum(np.maximum(high - centres, centres - low), least)


def _suspects(columns: Integers, least: Integers, scales: Integers) -> list[int]:
    """A quick test that passes every spiky column: half of a sample of its cells lie close together."""
    if not (wide := scales // _SPIKY >= least).any():
        return []
    sample = np.sort(columns[:, :: max(1, columns.shape[1] // _SPREAD_SAMPLE)], axis=1)
    half = sample.shape[1] // 2
    narrowest = (sample[:, half:] - sample[:, : sample.shape[1] - half]).min(axis=1)
    return list(np.flatnonzero(wide & (narrowest <= scales // (_SPIKY // _USUAL))).tolist())


def _usual_cells(column: Integers, centred: bool, least: int, scale: int) -> Any:
    """Which cells are not huge, or None if the column is not spiky. A repeated code for a missing value counts once."""
    values = np.unique(column)
    centre = values[(len(values) - 1) // 2] if centred else 0
    distances = np.sort(np.abs(values - centre))
    distances = distances[distances > 0]
    spread = max(int(distances[(len(distances) - 1) // 2]), least)
    if spread * _SPIKY > scale:
        return None
    usual = np.abs(column - centre) <= _USUAL * spread
    return usual if 2 * usual.sum() > len(column) else None

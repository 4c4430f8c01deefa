"""A problem in well-scaled floating point, and the way from its vectors back to exact classifiers."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from certcheck.checker.points import Points
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import magnitude, over_common_denominator, wide_enough
from certcheck.search.kernels.lanes import LANES
from certcheck.search.kernels.space import TOLERANCE

Vector = NDArray[np.float64]

# Strict literals are tightened by this share of the margin: far above the tolerance, far below real gaps.
_STRICTNESS = 100 * TOLERANCE
_CELLS_AT_ONCE = 1 << 16


class Geometry:
    """Coordinate j of the search's vector u is w_j·scales[j]/margin, for w as in `Points` and centred points."""

    def __init__(self, problem: MarginProblem, points: Points, seed: int = 0) -> None:
        self.problem, self.points, self.seed = problem, points, seed
        self.dimension = dimension = len(points.literals) - 1
        self.stride = -(-dimension // LANES) * LANES
        self.margin = int(points.literals[-1, 0])
        features = dimension - problem.intercept
        self.bounded = points.bounded if self.margin else features
        longest = magnitude(points.literals)
        self.short_literals = np.ascontiguousarray(points.literals, np.int64) if longest < 2**52 else None
        self.rows = np.zeros((len(points), self.stride))
        self.centres: list[int] = []
        self.scales: list[int] = []
        # A few coordinates at a time, because long digits take a Python integer for each cell.
        step = max(1, _CELLS_AT_ONCE // len(points))
        for first in range(0, dimension, step):
            self._scale_columns(np.arange(first, min(first + step, dimension)), longest)
        self.depths = 1 / np.sqrt(np.einsum("ij,ij->i", self.rows, self.rows) + 0.01)
        self.costs, self.inverse_costs = np.zeros((2, self.stride))
        self.costs[: self.bounded] = [
            max(self.margin / s, 1e-100) if self.margin else 1 for s in self.scales[: self.bounded]
        ]
        self.inverse_costs[: self.bounded] = 1 / self.costs[: self.bounded]
        if self.margin:
            self.sides = points.strict * _STRICTNESS + 1
            self.sides[1::2] -= 2
        else:
            # An intercept can always move the boundary off the points.
            self.sides = (points.strict | problem.intercept).astype(float)
        self.p = float(problem.norm) if self.margin else math.inf
        self.q = 1.0 if self.p == math.inf else math.inf if self.p == 1 else self.p / (self.p - 1)
        self.simplex = self.p == math.inf or not self.bounded
        # Rounded multipliers can cancel an intercept and nothing else.
        self.needs_exact_multipliers = not self.margin or self.bounded < features
        largest = max(self.inverse_costs.tolist())
        self.sensitivity = 1 / (1 + largest * max(1, self.bounded) ** (1 / self.p))

    def _scale_columns(self, axes: NDArray[np.int64], longest: int) -> None:
        intercept, labels = self.problem.intercept, np.where(self.points.strict[::2], -1, 1)
        columns = wide_enough(self.points.literals[axes, ::2], 2 * longest) * labels
        low, high = columns.min(axis=1), columns.max(axis=1)
        centres = (low + high) // 2 * ((axes < self.dimension - 1) & intercept)
        scales = np.maximum(np.maximum(high - centres, centres - low), 1)
        scales[axes < self.bounded] = np.maximum(scales[axes < self.bounded], np.array(self.margin, scales.dtype))
        self.rows[:, axes] = (((columns - centres[:, None]) / scales[:, None]).astype(float) * labels).T
        self.centres += centres.tolist()
        self.scales += scales.tolist()

    @cached_property
    def order(self) -> NDArray[np.int64]:
        """Spreads any run of the sample, which may be sorted, evenly: ranks of multiples of the golden ratio."""
        return (np.arange(self.seed % 2**20, self.seed % 2**20 + len(self.points)) * 0.6180339887498949 % 1).argsort()

    @cached_property
    def _units(self) -> tuple[list[int], list[Fraction]]:
        """For each coordinate of `Points`, its feature, and the weight in the file's units that 1 stands for."""
        problem = self.problem
        budget = problem.budget or (Fraction(1),) * problem.sample.dimension
        features = sorted(range(len(budget)), key=lambda feature: not budget[feature])
        units = [1 / share for share in budget if share] if problem.budget else list(budget)
        common = math.lcm((problem.gamma * problem.sample.denominator).denominator, *(u.denominator for u in units))
        units += [Fraction(1, common)] * (len(budget) - len(units))
        return features, units + [Fraction(1, common * problem.sample.denominator)] * problem.intercept

    def halfspace(self, coordinates: Sequence[Fraction]) -> Halfspace:
        """The classifier with these exact coordinates of `Points`."""
        features, units = self._units
        values = [value * unit if unit != 1 else value for value, unit in zip(coordinates, units, strict=True)]
        weights = [value for _, value in sorted(zip(features, values, strict=False))]
        sample = self.problem.sample
        classes = None if sample.classes == ("-1", "1") else sample.classes
        model = Halfspace(weights, values[-1] if self.problem.intercept else None, sample.features, classes)
        if self.margin:
            return model
        # Without a margin any multiple will do, and a power of ten keeps decimals short.
        numerators, denominator = self.problem.budgeted_weights(model)
        excess = Fraction(sum(map(abs, numerators)) or denominator, denominator)
        return model.scaled(Fraction(10) ** -math.ceil(_log10(excess) + 1e-9))

    def rounded(self, vector: Vector, slack: float) -> Halfspace:
        """Short decimals so close to `vector` that no score moves by `slack`. No weight grows."""
        margin, step = self.margin or 1, math.log10(slack / self.dimension)
        features = self.dimension - self.problem.intercept
        length = self._length(vector) if self.margin else 0
        values = (vector / max(1, length * (1 + 1e-14))).tolist()
        coordinates = [_truncated(values[j], margin, self.scales[j], step) for j in range(features)]
        if self.problem.intercept:
            coordinates.append(_truncated(values[features], margin, 1, step) - self._offset(coordinates))
        return self.halfspace(coordinates)

    def simplest(self, vector: Vector) -> Halfspace:
        """Small fractions near `vector`. Vertices at exact ties often are."""
        coordinates = [
            (Fraction(value) * (self.margin or 1) / scale).limit_denominator(100_000)
            for value, scale in zip(vector.tolist(), self.scales, strict=False)
        ]
        if self.problem.intercept:
            coordinates[-1] -= self._offset(coordinates)
        return self.halfspace(coordinates)

    def _offset(self, coordinates: list[Fraction]) -> Fraction:
        numerators, denominator = over_common_denominator(coordinates)
        return Fraction(sum(n * centre for n, centre in zip(numerators, self.centres, strict=False)), denominator)

    def vector(self, model: Halfspace) -> Vector:
        """The model's direction, on the sphere."""
        features, units = self._units
        values = [model.weights[feature] for feature in features] + [model.intercept or Fraction(0)]
        numerators, _ = over_common_denominator([value / unit for value, unit in zip(values, units, strict=False)])
        if self.problem.intercept:
            numerators[-1] += sum(n * centre for n, centre in zip(numerators, self.centres, strict=True))
        scaled = [numerator * scale for numerator, scale in zip(numerators, self.scales, strict=True)]
        largest, vector = max(map(abs, scaled)) or 1, np.zeros(self.stride)
        vector[: self.dimension] = [value / largest for value in scaled]
        return self.on_sphere(vector)

    def on_sphere(self, vector: Vector) -> Vector:
        """Just inside it; or, without a margin, so long that most right points have a score above 1."""
        return vector * ((1 - 1e-9) / (self._length(vector) or 1) if self.margin else 1e3 / (np.abs(vector).max() or 1))

    def norm_gradient(self, vector: Vector) -> Vector:
        length = self._length(vector)
        slopes = np.sign(vector) * self.costs * (np.abs(vector * self.costs) / (length or 1)) ** min(self.q - 1, 100)
        return slopes * length / (slopes @ vector or 1)

    def _length(self, vector: Vector) -> float:
        sizes = np.abs(vector * self.costs)
        largest = float(sizes.max())
        return largest * float(((sizes / largest) ** self.q).sum()) ** (1 / self.q) if largest else 0.0


def _log10(value: Fraction) -> float:
    return math.log10(value.numerator) - math.log10(value.denominator)


def _truncated(value: float, multiplier: int, divisor: int, log_step: float) -> Fraction:
    """value·multiplier/divisor, cut towards 0 at the decimal place that a change of 10**log_step in value reaches."""
    top, bottom = value.as_integer_ratio()
    places = max(0, math.ceil(math.log10(divisor) - math.log10(multiplier) - log_step))
    size = abs(top) * multiplier * 10**places // (bottom * divisor)
    return Fraction(size if top > 0 else -size, 10**places)

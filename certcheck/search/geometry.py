"""A problem in well-scaled floating point, and the way from its vectors back to exact classifiers."""

import copy
import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from certcheck.checker.groups import Group
from certcheck.checker.points import Points
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import over_common_denominator
from certcheck.search.coordinates import Coordinates, log10
from certcheck.search.digits import Digits
from certcheck.search.kernels.space import TOLERANCE
from certcheck.search.lifting import Lifting
from certcheck.search.unsearched import named_witness

Vector = NDArray[np.float64]

# Strict literals are tightened by this fraction of the margin: far above the tolerance, far below real gaps.
_STRICTNESS = 100 * TOLERANCE
_ROUNDEST_Q = 16
_FINE = 10**12
_ZERO = Fraction(0)


class Geometry:
    """The literals and the ball for the search's vector u, which is in `Coordinates`."""

    def __init__(self, problem: MarginProblem, points: Points, seed: int = 0) -> None:
        # The search never holds the checker's arrays: compiled code would not see that they are read-only.
        self.problem, self.points, self.seed = problem, _copy(points), seed
        points = self.points
        self.group: Group | None = None
        self.dimension = dimension = len(points.literals) - 1
        self.coordinates = coordinates = Coordinates(points, problem.intercept)
        self.margin, self.bounded, self.stride = coordinates.margin, coordinates.bounded, coordinates.stride
        self._lifting = problem.cuts and Lifting(problem.cuts, problem.budget, points.bounded, self.margin)
        self.rows, self.shifts, self.costs = coordinates.rows, coordinates.shifts, coordinates.costs
        self.heights = 0.5**self.shifts
        self.depths = 1 / np.sqrt(np.vecdot(self.rows, self.rows) + 0.01)
        self.inverse_costs = np.zeros(self.stride)
        self.inverse_costs[: self.bounded] = 1 / self.costs[: self.bounded]
        self.negative_costs = (
            self._lifting.negative_costs(self.costs, coordinates.axes) if self._lifting else self.costs
        )
        if self.margin:
            self.sides = points.strict * _STRICTNESS + 1
            self.sides[1::2] -= 2
        else:
            # An intercept can always move the boundary off the points.
            self.sides = (points.strict | problem.intercept).astype(float)
        self.sides *= self.heights.repeat(2)
        self.p = float(problem.norm) if self.margin else math.inf
        self.q = 1.0 if self.p == math.inf else math.inf if self.p == 1 else self.p / (self.p - 1)
        self.simplex = self.p == math.inf or not self.bounded
        # Rounded multipliers can cancel an intercept and nothing else.
        self.needs_exact_multipliers = (
            not self.margin or self.bounded < dimension - problem.intercept or bool(coordinates.anchors.size)
        )
        largest = max(self.inverse_costs.tolist())
        self.sensitivity = 1 / (1 + largest * max(1, self.bounded) ** (1 / self.p))

    def restricted(self, group: Group) -> "Geometry":
        """A group's points, in the same coordinates. Whatever is kept for each point must be cut down here."""
        part = copy.copy(self)
        part.group, part.points = group, _copy(group.points(self.points))
        part.rows, part.depths = self.rows[group.members], self.depths[group.members]
        part.sides = self.sides.reshape(-1, 2)[group.members].ravel()
        part.shifts, part.heights = self.shifts[group.members], self.heights[group.members]
        for name in ("order", "digits"):
            vars(part).pop(name, None)
        return part

    @cached_property
    def digits(self) -> Digits:
        cancelling = self.bounded if self.margin else 0
        return Digits.of(self.points, self.coordinates.axes, cancelling, int(self.shifts.max()))

    @cached_property
    def order(self) -> NDArray[np.int64]:
        """Spreads any run of the sample, which may be sorted, evenly: ranks of multiples of the golden ratio."""
        multiples = np.arange(self.seed % 2**20, self.seed % 2**20 + len(self.points)) * 0.6180339887498949
        return (multiples - np.floor(multiples)).argsort()

    @cached_property
    def _units(self) -> tuple[list[int], list[int], int]:
        """For each unlifted coordinate of `Points`: its feature, and the weight that 1 stands for, over one divisor."""
        problem, sample = self.problem, self.problem.sample
        budget = problem.budget or (1,) * sample.dimension
        features = sorted(range(len(budget)), key=lambda feature: not budget[feature])
        ratios = [reach.as_integer_ratio() for reach in budget if reach]
        if self.margin:
            common = self.margin * problem.gamma.denominator // (problem.gamma.numerator * sample.denominator)
        else:
            common = math.lcm(*(top for top, _ in ratios))
        units = [sample.denominator * common // top * bottom for top, bottom in ratios]
        units += [sample.denominator] * (len(budget) - len(units)) + [1] * problem.intercept
        return features, units, sample.denominator * common

    def halfspace(self, coordinates: Sequence[Fraction]) -> Halfspace:
        """The classifier with these exact coordinates of `Points`."""
        return self._halfspace(*over_common_denominator(coordinates))

    def _halfspace(self, coordinates: list[int], divisor: int) -> Halfspace:
        features, units, common = self._units
        if self._lifting:
            coordinates, divisor = self._lifting.folded(coordinates, divisor)
        pairs, denominator = zip(coordinates, units, strict=True), divisor * common
        values = [Fraction(value * unit, denominator) if value else _ZERO for value, unit in pairs]
        weights = [value for _, value in sorted(zip(features, values, strict=False))]
        model = named_witness(self.problem, weights, values[-1] if self.problem.intercept else None)
        if self.margin:
            return model
        # Without a margin any multiple will do, and a power of ten keeps decimals short.
        numerators, denominator = self.problem.budgeted_weights(model)
        excess = Fraction(sum(map(abs, numerators)) or denominator, denominator)
        return model.scaled(Fraction(10) ** -math.ceil(log10(excess) + 1e-9))

    def rounded(self, vector: Vector, slack: float) -> Halfspace:
        """Short decimals so close to `vector` that no score moves by `slack`. It stays in the ball."""
        margin, length = self.margin or 1, self._length(vector) if self.margin else 0
        if self.margin and length < 0.5:
            # Free coordinates do the work, and no stretch to the sphere has given the right points room.
            vector, length, slack = 2 * vector, 2 * length, max(slack, 0.01 * float(self.heights.min()))
        scales = self.coordinates.scales
        step = math.log10(slack / self.dimension / self.coordinates.reach) + math.log10(margin)
        values = (vector / max(1, length * (1 + 1e-14))).tolist()
        places = [max(0, math.ceil(log10(scale) - step)) for scale in scales]
        most, coordinates = max(places), []
        for value, scale, own in zip(values, scales, places, strict=False):
            top, bottom = abs(value).as_integer_ratio()
            size = top * margin * 10**own // (bottom * scale) * 10 ** (most - own)
            coordinates.append(size if value > 0 else -size)
        coordinates, divisor = self.coordinates.to_points(coordinates, 10**most)
        if self.margin and self.coordinates.distorts_norm:
            # The float ball is not quite the true one, so go to the true sphere.
            weights = [_FINE * value for value in coordinates[: self.points.bounded]]
            if size := self.points.norm.dual.ceiling(weights):
                factor = _FINE**2 * divisor // size
                coordinates, divisor = [value * factor for value in coordinates], divisor * _FINE
        return self._halfspace(coordinates, divisor)

    def simplest(self, vector: Vector) -> Halfspace:
        """Small fractions near `vector`. Vertices at exact ties often are."""
        coordinates = [
            (Fraction(value) * (self.margin or 1) / scale).limit_denominator(100_000)
            for value, scale in zip(vector.tolist(), self.coordinates.scales, strict=False)
        ]
        return self._halfspace(*self.coordinates.to_points(*over_common_denominator(coordinates)))

    def vector(self, model: Halfspace) -> Vector:
        """The model's direction, on the sphere."""
        features, units, _ = self._units
        values = [model.weights[feature] for feature in features] + [model.intercept or Fraction(0)]
        numerators, _ = over_common_denominator(values)
        multiple = math.lcm(*units)
        whole = [numerator * (multiple // unit) for numerator, unit in zip(numerators, units, strict=False)]
        scaled = self.coordinates.from_points(self._lifting.lifted(whole) if self._lifting else whole)
        largest, vector = max(map(abs, scaled)) or 1, np.zeros(self.stride)
        vector[: self.dimension] = [value / largest for value in scaled]
        return self.on_sphere(vector)

    def on_sphere(self, vector: Vector) -> Vector:
        """Just inside it; or, without a margin, so long that most right points have a score above 1."""
        return vector * ((1 - 1e-9) / (self._length(vector) or 1) if self.margin else 1e3 / (np.abs(vector).max() or 1))

    def norm_gradient(self, vector: Vector, blur: float) -> tuple[Vector, Vector]:
        """At a vector on the sphere: the norm's slopes, and curvatures for each coordinate that are at least its own.

        The ball's corners are rounded off, over `blur` times the size of an average coordinate.
        """
        q = min(self.q, _ROUNDEST_Q)
        curvatures = self.costs**2 * np.hypot(vector * self.costs, blur / max(1, self.bounded)) ** (q - 2)
        curvatures /= curvatures @ vector**2 or 1
        return curvatures * vector, curvatures * max(1, q - 1)

    def _length(self, vector: Vector) -> float:
        sizes = np.abs(vector * self.costs)
        largest = float(sizes.max())
        return largest * float(((sizes / largest) ** self.q).sum()) ** (1 / self.q) if largest else 0.0


def _copy(points: Points) -> Points:
    arrays = points.literals.copy(), points.strict.copy()
    return Points(*arrays, points.bounded, points.norm, points.weights.copy(), points.unit, points.first_rows)

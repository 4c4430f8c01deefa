"""A problem as the online learners need it, in the unit ball, and the way back to exact classifiers."""

import math
from dataclasses import replace
from decimal import ROUND_DOWN, Context
from fractions import Fraction

import numpy as np

from certcheck.learners.kernels.updates import Vector
from certcheck.learners.lengths import row_lengths
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import magnitude, total, wide_enough
from certcheck.problem.sample import Sample

_MASS_BITS = 52
_NEARLY_ONE = 1 + 1e-12
# Points this near the margin count as mistakes, so that rounding a classifier loses no point.
_SLACK = 1e-10
_INSIDE = 1 - _SLACK / 1000


def rows_with_weight(sample: Sample) -> Sample:
    if not sample.total:
        raise InputError("every weight is zero, so there is nothing to learn from; give some row a positive weight")
    return sample.rows(sample.weight_numerators > 0)


class BallProblem:
    """Coordinates: the features that can be perturbed (or one column of zeros), the others, then the intercept."""

    def __init__(self, problem: MarginProblem, nu: Fraction) -> None:
        self.problem, self.relaxed = problem, replace(problem, gamma=(1 - nu) * problem.gamma)
        sample = rows_with_weight(problem.sample)
        budget = problem.budget or (Fraction(1),) * sample.dimension
        self._moving = [feature for feature, factor in enumerate(budget) if factor]
        self._fixed = [feature for feature, factor in enumerate(budget) if not factor]
        self.bounded = len(self._moving) or 1

        cells = wide_enough(sample.numerators, 2 * magnitude(sample.numerators))
        centres = (cells.min(axis=0) + cells.max(axis=0)) // 2 * problem.intercept
        reaches = np.abs(cells - centres).max(axis=0)
        unit_columns = ((cells - centres) / np.maximum(reaches, 1)).astype(float)
        self._centres = [Fraction(centre, sample.denominator) for centre in centres.tolist()]
        sizes = [Fraction(reach, sample.denominator) for reach in reaches.tolist()]

        largest = max([problem.gamma, *(sizes[j] / budget[j] for j in self._moving)])
        moving = np.zeros((len(sample), self.bounded))
        for place, j in enumerate(self._moving):
            moving[:, place] = unit_columns[:, j] * float(sizes[j] / budget[j] / largest)
        radius = largest * Fraction(row_lengths(moving, float(problem.norm)).max())
        # Points that fill the ball reasonably well stay as they are, so that the paper's constants apply.
        self._scale = Fraction(1) if 1 / 4 < radius <= _NEARLY_ONE else radius
        if problem.gamma >= self._scale:
            self._scale = problem.gamma * Fraction(101, 100)
        self._units = [1 / budget[j] for j in self._moving] + [self._scale / (sizes[j] or 1) for j in self._fixed]
        self.gamma = max(problem.gamma / self._scale, Fraction(1, 10**40))
        self.margin = float((1 - nu) * self.gamma) * (1 + _SLACK) + _SLACK * float(nu * self.gamma)

        ones = np.ones((len(sample), int(problem.intercept)))
        table = np.hstack([moving * float(largest / self._scale), unit_columns[:, self._fixed], ones])
        # Sorted and merged, so that the order of the rows, and weights against repeats, make no difference.
        distinct, places = np.unique(np.column_stack([table, sample.labels]), axis=0, return_inverse=True)
        self.points, self.labels = distinct[:, :-1], distinct[:, -1]
        self.columns = np.ascontiguousarray((self.points * self.labels[:, None]).T)
        shift = max(0, total(sample.weight_numerators).bit_length() - _MASS_BITS)
        masses = np.maximum(sample.weight_numerators >> shift, 1).astype(float)
        self.mass = np.bincount(places.ravel(), masses).astype(np.int64)
        self.mass_unit = Fraction(1 << shift, sample.weight_denominator)

    @property
    def inside_ball(self) -> bool:
        """Whether the points as given, divided by their budgets, lie in the unit ball, up to rounding."""
        sample, columns = self.problem.sample, [np.zeros(len(self.problem.sample))]
        for feature, unit in zip(self._moving, self._units, strict=False):
            column = sample.numerators[:, feature]
            reach = magnitude(column)
            if reach * unit > sample.denominator:
                return False
            columns.append((column / (reach or 1)).astype(float) * float(reach * unit / sample.denominator))
        return bool(row_lengths(np.column_stack(columns), float(self.problem.norm)).max() <= _NEARLY_ONE)

    def halfspace(self, vector: Vector) -> Halfspace:
        """The unit vector in the sample's units: in the ball exactly, and with as few digits as cost no point."""
        models = [self._rounded(vector * _INSIDE, digits) for digits in (3, 6, 10, 17)]
        models.append(models[-1].normalized(self.problem.norm, self.problem.budget))
        return min(filter(self.problem.contains, models), key=self.relaxed.error)

    def unrounded(self, vector: Vector) -> Halfspace:
        """A vector of the ball in the sample's units, at its own length and with all its digits."""
        return self._rounded(vector * _INSIDE, 17)

    def constant(self) -> Halfspace:
        """The better constant classifier, or the zero vector where there is no intercept."""
        vector = np.zeros(len(self.columns))
        vector[-1] = math.copysign(2, self.mass @ self.labels) * self.problem.intercept
        return self._rounded(vector, 3)

    def _rounded(self, vector: Vector, digits: int) -> Halfspace:
        context, sample = Context(prec=digits, rounding=ROUND_DOWN), self.problem.sample

        def cut(value: Fraction) -> Fraction:
            return Fraction(context.divide(value.numerator, value.denominator))

        values = [Fraction(value) for value in vector.tolist()[not self._moving :]]
        weights = [Fraction(0)] * sample.dimension
        for feature, value, unit in zip(self._moving + self._fixed, values, self._units, strict=False):
            weights[feature] = cut(value * unit)
        offset = sum(weight * centre for weight, centre in zip(weights, self._centres, strict=True))
        intercept = cut(values[-1] * self._scale) - offset if self.problem.intercept else None
        return Halfspace(weights, intercept, sample.features, None if sample.classes == ("-1", "1") else sample.classes)

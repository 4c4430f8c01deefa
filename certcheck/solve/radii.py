"""Robust radii within feature bounds, where a feature stops lowering the score once it meets its bound."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from certcheck.checker.attack import Target
from certcheck.problem.boxes import Interval
from certcheck.problem.numbers import magnitude, over_common_denominator, wide_enough


def radii_within(target: Target, bounds: Sequence[Interval]) -> list[Fraction | float]:
    """For each row, the least r with Σ_j min(r·rate_j, most_j) = its signed score; or math.inf if none turns it."""
    problem, model, sample = target.problem, target.model, target.problem.sample
    weights, _ = over_common_denominator([*model.weights, model.intercept or Fraction(0)])
    ends = [end or Fraction(0) for interval in bounds for end in interval]
    factors = problem.budget or (Fraction(1),) * sample.dimension
    (scale, *whole), _ = over_common_denominator([Fraction(1, sample.denominator), *factors, *ends])
    budget, ends_whole = whole[: sample.dimension], whole[sample.dimension :]
    # Scores, rates and the most that each feature can take off are all in one unit.
    reach = 2 * (magnitude(sample.numerators) + sample.denominator) * scale + max(map(abs, whole))
    points = wide_enough(sample.numerators, (reach * (sum(map(abs, weights)) + 1)) ** 2) * scale
    sizes = np.array([abs(weight) for weight in weights[:-1]], points.dtype)
    rates = sizes * np.array(budget, points.dtype)
    falls = (sample.labels > 0)[:, None] == np.array([weight > 0 for weight in weights[:-1]])
    lows, highs = (np.array(ends_whole[side::2], points.dtype) for side in (0, 1))
    most = np.where(falls, points - lows, highs - points) * sizes
    has_end = np.where(falls, *([interval[side] is not None for interval in bounds] for side in (0, 1))) & (rates > 0)
    left = (points @ np.array(weights[:-1], points.dtype) + weights[-1] * scale * sample.denominator) * sample.labels
    slopes = np.full(len(sample), rates.sum(), points.dtype)
    # A row that wins ties is not turned by a score of 0, so for it a feature that just meets its bound is spent.
    wins_ties = (sample.labels == model.ties).astype(np.int64)
    rows = np.flatnonzero(~target.misclassified)
    while len(rows):
        spent = has_end[rows] & (most[rows] * slopes[rows, None] - left[rows, None] * rates < wins_ties[rows, None])
        has_end[rows] &= ~spent
        left[rows] -= (most[rows] * spent).sum(axis=1)
        slopes[rows] -= (rates * spent).sum(axis=1)
        rows = rows[spent.any(axis=1)]
    return [
        Fraction(0) if wrong else Fraction(score, slope) if slope else math.inf
        for wrong, score, slope in zip(target.misclassified.tolist(), left.tolist(), slopes.tolist(), strict=True)
    ]

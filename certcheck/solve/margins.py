"""The margins at which a curve is proved."""

import math
from fractions import Fraction

import numpy as np

from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import magnitude

_MOST_DEFAULT_STEPS = 12


def default_margins(problem: MarginProblem) -> list[Fraction]:
    """Round steps from 0 to about where the margin swallows half of the points. The problem's own margin is ignored."""
    reach = _typical_margin(problem) or Fraction(1)
    power = Fraction(10) ** (math.floor(math.log10(reach.numerator) - math.log10(reach.denominator)) - 2)
    step = next(digit * power for digit in (10, 20, 25, 50, 100, 200) if _MOST_DEFAULT_STEPS * digit * power >= reach)
    return [index * step for index in range(math.ceil(reach / step) + 1)]


def _typical_margin(problem: MarginProblem) -> Fraction:
    """The greatest mean margin of any halfspace, or a part of the spread where the classes' means nearly coincide."""
    sample = problem.sample
    weights = (sample.weight_numerators / (magnitude(sample.weight_numerators) or 1)).astype(float)
    if not weights.any():
        return Fraction(0)
    weights /= weights.sum()
    positive = sample.labels > 0
    totals = weights[positive].sum(), weights[~positive].sum()
    signed = weights * sample.labels
    if problem.intercept:
        signed = signed / np.where(positive, *totals) / 2 if all(totals) else 0 * signed
    means, spreads = [Fraction(0)], [Fraction(0)]
    for column, budget in zip(sample.numerators.T, problem.budget or (Fraction(1),) * sample.dimension, strict=True):
        if budget and (size := magnitude(column)):
            values, unit = (column / size).astype(float), Fraction(size, sample.denominator) / budget
            values -= weights @ values if problem.intercept else 0
            means.append(Fraction(abs(signed @ values)) * unit)
            spreads.append(Fraction(math.sqrt(weights @ values**2)) * unit)
    largest = max(means) or Fraction(1)
    length = np.linalg.norm([float(mean / largest) for mean in means], float(problem.norm))
    return max(largest * Fraction(float(length)), max(spreads) / 4)

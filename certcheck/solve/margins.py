"""The margins at which a curve is proved."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import magnitude, non_negative

MAX_MARGINS = 1000
_MOST_DEFAULT_STEPS = 12


def as_margins(given: Any) -> list[Fraction]:
    """Numbers and ranges START:STOP:STEP, in a list or joined by commas. They come back rising, each once."""
    items = given.split(",") if isinstance(given, str) else given if np.iterable(given) else [given]
    margins: set[Fraction] = set()
    for item in items:
        margins.update(_range(item) if isinstance(item, str) and ":" in item else [non_negative(item, "gamma")])
        _require_few(len(margins))
    if not margins:
        raise InputError("gamma is an empty list; give at least one margin")
    return sorted(margins)


def _range(text: str) -> list[Fraction]:
    parts = [non_negative(part, f"a part of the range {text!r:.60}") for part in text.split(":")]
    if len(parts) != 3 or not parts[2] or parts[0] > parts[1]:
        raise InputError(f"gamma is {text!r:.60}; write a rising range as START:STOP:STEP, like 0:0.2:0.05")
    start, stop, step = parts
    count = (stop - start) // step + 1
    _require_few(count)
    return [start + index * step for index in range(count)]


def _require_few(count: int) -> None:
    if count > MAX_MARGINS:
        raise InputError(f"gamma has more than {MAX_MARGINS:,} margins, which is the limit; use a larger step")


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
    shares = weights[positive].sum(), weights[~positive].sum()
    signed = weights * sample.labels
    if problem.intercept:
        signed = signed / np.where(positive, *shares) / 2 if all(shares) else 0 * signed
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

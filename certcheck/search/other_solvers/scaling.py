"""A problem's numbers as a floating-point solver wants them: centred, of size about 1, and short."""

from collections.abc import Sequence
from decimal import Context, Inexact
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Integers, magnitude, plain
from certcheck.search.other_solvers.common import InexpressibleError, merged_rows

# PuLP writes no more than this.
DIGITS = 12
_EXACT_POWERS = {10**places for places in range(19)}


class ScaledProblem:
    """The score of x is Σ u_j·(x_j − centre_j)/divisor_j + b, in units of `unit`, with u in the unit ball."""

    def __init__(self, problem: MarginProblem) -> None:
        self.problem, self.rows = problem, merged_rows(problem)
        sample, self._context, self.rounded = problem.sample, Context(prec=DIGITS), 0
        table = sample.numerators[list(self.rows)].astype(object)
        middles = (table.min(axis=0) + table.max(axis=0)) // 2 * problem.intercept
        table -= middles
        self.centres = [Fraction(middle, sample.denominator) for middle in middles]
        spreads = [Fraction(spread, sample.denominator) for spread in abs(table).max(axis=0)]
        self.budget = _budget(problem, spreads)
        self.unit = _power_of_ten(
            max(problem.gamma, *(s / factor for s, factor in zip(spreads, self.budget, strict=True)))
        )
        factors = [1 / (factor * self.unit * sample.denominator) for factor in self.budget]
        self.points = np.column_stack(list(map(self._short_column, table.T, factors)))
        self.labels = sample.labels[list(self.rows)]
        self.margin = self._short(*(problem.gamma / self.unit).as_integer_ratio())
        self.weights = [self._short(*weight.as_integer_ratio()) for weight in self.rows.values()]
        if not np.isfinite(self.weights).all():
            raise InexpressibleError("the rows' weights are too large for floating point; rescale them, or use SMT-LIB")

    def halfspace(self, u: Sequence[Fraction], b: Fraction) -> Halfspace:
        weights = [entry / factor for entry, factor in zip(u, self.budget, strict=True)]
        intercept = b * self.unit - sum(w * centre for w, centre in zip(weights, self.centres, strict=True))
        return Halfspace(weights, intercept if self.problem.intercept else None)

    def notes(self) -> list[str]:
        rounding = "Rounding: none; every coordinate, weight and margin is exact."
        if self.rounded:
            rounding = f"Rounding: {self.rounded:,} coordinates, weights or margins have been cut to {DIGITS} digits."
        divisors, centres = (", ".join(map(plain, values)) for values in (self.budget, self.centres))
        back = f"The halfspace has the weights w = u / ({divisors})"
        if self.problem.intercept:
            back += f" and the intercept {plain(self.unit)} * b - <w, ({centres})>"
        return [rounding, f"Scores are in units of {plain(self.unit)}. {back}."]

    def _short_column(self, column: Integers, factor: Fraction) -> Any:
        top, bottom = factor.as_integer_ratio()
        if magnitude(column) * top < 10**DIGITS and bottom in _EXACT_POWERS:
            # Nothing is cut, and one division of exact floats gives the float nearest to the decimal.
            return (column * top).astype(float) / bottom
        return [self._short(cell * top, bottom) for cell in column.tolist()]

    def _short(self, numerator: int, denominator: int) -> float:
        self._context.clear_flags()
        value = self._context.divide(numerator, denominator)
        self.rounded += bool(self._context.flags[Inexact])
        return float(value)


def _budget(problem: MarginProblem, spreads: list[Fraction]) -> list[Fraction]:
    if not problem.gamma:
        # Any scaling of the columns leaves the problem as it is.
        return [_power_of_ten(spread) for spread in spreads]
    budget = problem.budget or (Fraction(1),) * len(spreads)
    if any(spread and not factor for spread, factor in zip(spreads, budget, strict=True)):
        raise InexpressibleError(
            "a budget of 0 leaves a weight unbounded, which no big-M model can state; use SMT-LIB (.smt2, or z3)"
        )
    return [factor or Fraction(1) for factor in budget]


def _power_of_ten(size: Fraction) -> Fraction:
    """The least one that is at least `size`. Dividing by it adds no digits."""
    power = Fraction(1)
    while power < size:
        power *= 10
    while 0 < size <= power / 10:
        power /= 10
    return power

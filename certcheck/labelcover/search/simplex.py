"""The linear program behind a lemma, solved exactly by the dual simplex method.

With w = p − n, it maximises ⟨c + a, p⟩ + ⟨a − c, n⟩ over z = (p, n) ≥ 0 with Σz ≤ 1 and ⟨w, x⟩ ≥ γ' at the assumed
points. Points enter only when they are violated, so the tableau's size depends on the dimension alone. Its entries
are integers over one denominator, and the lexicographic rule keeps it from cycling.
"""

import copy
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from certcheck.labelcover.checker.lemma import Question
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import Integers, over_common_denominator


class Program:
    """Row 0 of the tableau is the objective and the others are z. Column 0 is constant, and the others are slacks."""

    def __init__(self, question: Question) -> None:
        self.problem, self.rows = question.gadget.problem(relaxed=True), np.flatnonzero(question.hypothesis.assumed)
        sample, pairs = self.problem.sample, list(zip(question.linear, question.absolute, strict=True))
        self.rounded = (sample.numerators[self.rows] / sample.denominator).astype(float)
        gains, self.scale = over_common_denominator([a + sign * c for sign in (1, -1) for c, a in pairs])
        self.size = len(gains)
        self.tableau, self.denominator = np.identity(self.size + 1, object), 1
        self.tableau[0] = [0, *gains]
        # For each column, the row of the sample whose slack it is, or None.
        self.slack_of: list[int | None] = [None] * (self.size + 1)
        # The entries of z that a split has set to 0.
        self.zeros: list[int] = []
        # After an infeasible end: the violated row, or None, and its slack in terms of the columns.
        self.blocked: tuple[int | None, Integers] | None = None
        if max(gains) > 0:
            self._pivot(self._ball(), max(range(self.size), key=lambda at: (gains[at], at)) + 1, None)

    def restricted(self, entry: int) -> "Program":
        child = copy.copy(self)
        child.slack_of, child.zeros = list(self.slack_of), [*self.zeros, entry]
        return child

    @property
    def bound(self) -> Fraction:
        """It holds after every pivot, and falls."""
        return Fraction(self.tableau[0, 0], self.denominator * self.scale)

    @property
    def parts(self) -> Integers:
        """p and n, as two rows over the denominator."""
        return self.tableau[1:, 0].reshape(2, -1)

    @property
    def vector(self) -> Halfspace:
        weights = [Fraction(weight, self.denominator) for weight in self.parts[0] - self.parts[1]]
        return Halfspace.of_fractions(weights, features=self.problem.sample.features)

    def solve(self, stopped: Callable[[], bool]) -> Literal["optimal", "infeasible", "stopped"]:
        while not stopped():
            if (violated := self._violated()) is None:
                return "optimal"
            row, slack = violated
            columns = [column for column in range(1, self.size + 1) if slack[column] > 0]
            if not columns:
                self.blocked = violated
                return "infeasible"
            self._pivot(slack, self._entering(columns, slack), row)
        return "stopped"

    def leaf(self) -> dict[str, Any]:
        """The multipliers that prove `bound`, or that no w is left."""
        row, weights = (None, self.tableau[0]) if self.blocked is None else self.blocked
        unit = Fraction(self.problem.gamma.denominator * self.problem.sample.denominator, self.denominator * self.scale)
        pairs = [(row, self.denominator), *zip(self.slack_of[1:], -weights[1:], strict=True)]
        used = {row: weight * unit for row, weight in pairs if row is not None and weight}
        return {"rows": list(used), "multipliers": [str(multiplier) for multiplier in used.values()]}

    def _violated(self) -> tuple[int | None, Integers] | None:
        variables = self.tableau[1:]
        slacks = [variables[variables[:, 0].argmin()], self._ball(), *(-variables[entry] for entry in self.zeros)]
        if (worst := min(slacks, key=lambda slack: slack[0]))[0] < 0:
            return None, worst
        weights = ((self.parts[0] - self.parts[1]) / self.denominator).astype(float)
        row = int(self.rows[(self.rounded @ weights).argmin()])
        if self._point(row)[0] >= 0:
            # Floats only propose. Rounding may hide a violated point.
            wrong = self.rows[self.problem.wrong(self.vector)[self.rows]]
            if not len(wrong):
                return None
            row = int(wrong[0])
        return row, self._point(row)

    def _ball(self) -> Integers:
        slack: Integers = -self.tableau[1:].sum(axis=0)
        slack[0] += self.denominator
        return slack

    def _point(self, row: int) -> Integers:
        """⟨w, x⟩ − γ', times the denominators of x and γ'."""
        sample, margin = self.problem.sample, self.problem.gamma
        point = sample.numerators[row].astype(object) * margin.denominator
        slack: Integers = np.concatenate([point, -point]) @ self.tableau[1:]
        slack[0] -= margin.numerator * sample.denominator * self.denominator
        return slack

    def _entering(self, columns: list[int], slack: Integers) -> int:
        """The least ratio in the objective's row. Ties go to the least ratio in the rows of z, in turn."""
        for at, line in enumerate(self.tableau):
            ratios = [Fraction(line[column] if at else -line[column], slack[column]) for column in columns]
            least = min(ratios)
            columns = [column for column, ratio in zip(columns, ratios, strict=True) if ratio == least]
            if len(columns) == 1:
                break
        return columns[0]

    def _pivot(self, slack: Integers, column: int, row: int | None) -> None:
        leaving, pivot = self.tableau[:, column], slack[column]
        tableau = (self.tableau * pivot - np.outer(leaving, slack)) // self.denominator
        tableau[:, column] = leaving
        self.tableau, self.denominator = tableau if pivot > 0 else -tableau, abs(pivot)
        self.slack_of[column] = row

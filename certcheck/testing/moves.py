"""Small random changes to a sample, for a search that climbs. They know the last model, and nothing of its learner."""

import math

import numpy as np
from numpy.typing import NDArray

from certcheck.learners.fitting import as_array
from certcheck.learners.lengths import row_lengths
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.sample import Sample
from certcheck.solve.certify import CertifyResult

Mask = NDArray[np.bool_]

_LEAST_PLACES, _MOST_PLACES = 3, 15
# How often a move picks among the rows on which it is likely to matter, and not among all.
_GUIDED = 0.7


class Moves:
    """Makes neighbours of one judged sample. Their points are short decimals in the unit ball."""

    def __init__(self, judged: CertifyResult, random: np.random.Generator) -> None:
        problem = judged.problem
        self.sample, self.random = problem.sample, random
        self.gamma, self.p = float(problem.gamma), float(problem.norm)
        places = math.ceil(math.log10(100 / (self.gamma or 1)))
        self.unit = 10 ** min(_MOST_PLACES, max(_LEAST_PLACES, places))
        self.points = as_array(self.sample.numerators, self.sample.denominator).astype(float)
        # The rows that the best halfspace gives up make the denominator of the ratio.
        self.given_up = problem.wrong(judged.witness)
        self.missed = problem.wrong(judged.model, normalize=True) & ~self.given_up
        self.witness = judged.witness

    def neighbour(self) -> Sample:
        """Another sample, with both labels, since most learners refuse a single class."""
        while True:
            sample = self._moved()
            if sample.labels.min() < sample.labels.max() and not sample.same_values(self.sample):
                return sample

    def _moved(self) -> Sample:
        """One move, and now and then several."""
        self.X, self.y = self.points.copy(), self.sample.labels.copy()
        moves = (self._repeat, self._relabel, self._mirror, self._shift, self._stretch, self._onto_margin, self._reset)
        for _ in range(self.random.geometric(0.6)):
            moves[self.random.choice(len(moves), p=(0.3, 0.1, 0.05, 0.15, 0.15, 0.15, 0.1))]()
        return Sample.of_integers(self._cells(), self.unit, self.y)

    def _row(self, likely: Mask | None = None) -> int:
        if likely is not None and likely.any() and self.random.random() < _GUIDED:
            return int(self.random.choice(np.flatnonzero(likely)))
        return int(self.random.integers(len(self.y)))

    def _rows(self, likely: Mask | None = None) -> Mask:
        """One row, or one with its copies, or all the likely ones."""
        row, draw = self._row(likely), self.random.random()
        if draw < 0.2 and likely is not None and likely.any():
            return likely
        if draw < 0.7:
            signed = self.X * self.y[:, None]
            return np.asarray((signed == signed[row]).all(axis=1))
        return np.arange(len(self.y)) == row

    def _repeat(self) -> None:
        source, target = self._row(self.missed), self._row(~self.missed)
        self.X[target], self.y[target] = self.X[source], self.y[source]

    def _relabel(self) -> None:
        self.y[self._row(self.given_up)] *= -1

    def _mirror(self) -> None:
        row = self._row()
        self.X[row], self.y[row] = -self.X[row], -self.y[row]

    def _shift(self) -> None:
        rows = self._rows()
        step = self.random.normal(size=self.X.shape[1]) * 10 ** self.random.uniform(-2, 0)
        self.X[rows] += self.y[rows, None] * step

    def _stretch(self) -> None:
        self.X[self._rows(self.given_up)] *= math.exp(self.random.normal(0.3, 1))

    def _onto_margin(self) -> None:
        """To where the best halfspace only just gets them right, which leaves another the least room."""
        rows, (weights, intercept) = self._rows(~self.given_up), _floats(self.witness)
        wanted = self.y[rows] * (self.gamma + self.random.choice([0, 1, 3]) / self.unit)
        if weights.any():
            self.X[rows] += np.outer(wanted - self.X[rows] @ weights - intercept, weights / (weights @ weights))

    def _reset(self) -> None:
        """One coordinate goes to a value at which ties arise."""
        rows, value = self._rows(), self.random.choice([0, 0, self.gamma, -self.gamma, 1, -1])
        self.X[rows, self.random.integers(self.X.shape[1])] = value * self.y[rows]

    def _cells(self) -> NDArray[np.int64]:
        cells = np.round(np.clip(self.X, -1, 1) * self.unit)
        if self.p < math.inf:
            lengths = row_lengths(cells / self.unit, self.p) * (1 + 1e-12)
            cells = np.trunc(cells / np.maximum(lengths, 1)[:, None])
        return cells.astype(np.int64)


def _floats(model: Halfspace) -> tuple[NDArray[np.float64], float]:
    return np.array(model.weights, float), float(model.intercept or 0)

"""The points of Figure 1, for given random choices. Both the listed gadget and the oracle are made of these."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.labelcover.model.case import Case
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import Integers, wide_enough
from certcheck.problem.sample import Sample


class Figure:
    """Points are rows of numerators over `one`. Coordinate (u, a) is at u·|Σ_U| + a, and ⋆ comes last."""

    def __init__(self, case: Case) -> None:
        self.case, self.instance = case, case.instance
        self.one = math.lcm(case.instance.k, (2 * case.gamma).denominator)
        self._two_gamma, self._one_kth = int(2 * case.gamma * self.one), self.one // case.instance.k
        labels = range(case.instance.sigma_u)
        self.features = (*(f"u{vertex}_{label}" for vertex in range(case.instance.k) for label in labels), "star")

    def step_1(self) -> Integers:
        return self._points(np.zeros((1, self.case.dimension - 1), bool), 0, np.zeros(1, int))

    def step_2(self) -> Integers:
        return self._points(np.ones((1, self.case.dimension - 1), bool), self._two_gamma, None)

    def step_3(self, chosen: NDArray[np.bool_]) -> Integers:
        """Each row of `chosen` is the indicator of a set T of left vertices."""
        return self._points(chosen.repeat(self.instance.sigma_u, axis=1), self.one, -chosen.sum(axis=1))

    def step_4a(self, part: int, subsets: Integers) -> Integers:
        """Each row of `subsets` lists a set S of elements of U × Σ_V, padded with −1."""
        return self._points(self.indicators(part, subsets), -self.one, (subsets >= 0).sum(axis=1))

    def step_4b(self, part: int, subsets: Integers) -> Integers:
        return self._points(self.indicators(part, subsets), self.one, np.zeros(len(subsets), int))

    def step_4c(self, part: int, positive: NDArray[np.bool_]) -> Integers:
        """Each row of `positive` has a sign for each (block, symbol) that the part reaches."""
        return self._points(2 * positive[:, self.instance.slots[part]].astype(np.int8) - 1, self.one, None)

    def reached(self, part: int) -> int:
        return int(self.instance.slots[part].max()) + 1

    def indicators(self, part: int, subsets: Integers) -> NDArray[np.bool_]:
        """The coordinates (u, a) that the part projects into each subset."""
        inside = np.zeros((len(subsets), self.case.dimension - 1), bool)
        for elements in subsets.T:
            inside |= elements[:, None] == self.instance.cells[part]
        return inside

    def _points(self, pattern: NDArray[Any], scale: int, kths: Integers | None) -> Integers:
        """pattern·scale, and at ⋆ 2γ + kths/k, or 0 without `kths`."""
        points = wide_enough(np.zeros((len(pattern), self.case.dimension), np.int64), 2 * self.one)
        points[:, :-1] = pattern.astype(np.int8)
        points *= scale
        if kths is not None:
            points[:, -1] = kths.astype(points.dtype) * self._one_kth + self._two_gamma
        return points

    def sample(self, points: Integers, weights: Integers | None = None, weight_denominator: int = 1) -> Sample:
        labels = np.ones(len(points), np.int8)
        return Sample.of_integers(points, self.one, labels, weights, weight_denominator, features=self.features)

    def vector(self, labelling: Sequence[int]) -> Halfspace:
        """The vector w* of section 4.3."""
        labels, weight = range(self.instance.sigma_u), Fraction(1, 2 * self.instance.k)
        weights = [weight * (label == chosen) for chosen in labelling for label in labels]
        return Halfspace.of_fractions([*weights, Fraction(1, 2)], features=self.features)

"""Between a classifier's weights and the coordinates of `Points`, where a feature that bounds cut has two."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from certcheck.problem.boxes import Cuts
from certcheck.search.kernels.blocks import Floats

# A stretch is rounded to this many parts, which keeps decimals decimal.
_STRETCH_STEPS = 10**6
# Far above rounding errors, and well within the slack that a conflict keeps.
_SURCHARGE = 1e-4


class Lifting:
    """The search lets the two coordinates have any signs, as no pair does better than its difference."""

    def __init__(self, cuts: Cuts, budget: Sequence[Fraction] | None, bounded: int, margin: int) -> None:
        self._margin = margin
        moving = [feature for feature, factor in enumerate(budget or ()) if factor]
        self._first = np.searchsorted(moving, cuts.features).tolist() if budget else cuts.features
        self._second = slice(bounded - len(cuts.features), bounded)

    def negative_costs(self, costs: Floats, axes: list[int]) -> Floats:
        """A little more for a pair's coordinates. At a tie the simplex method would use both, whose columns are nearly
        opposite if the feature is wide, and its basis would be nearly singular.
        """
        paired = np.flatnonzero(np.isin(axes, [*self._first, *range(self._second.start, self._second.stop)]))
        dearer = costs.copy()
        dearer[paired] *= 1 + _SURCHARGE
        return dearer

    def lifted(self, weights: list[int]) -> list[int]:
        coordinates = list(weights)
        for place in self._first:
            coordinates[place] = max(weights[place], 0)
        coordinates[self._second.start : self._second.start] = [max(-weights[place], 0) for place in self._first]
        return coordinates

    def folded(self, coordinates: list[int], divisor: int) -> tuple[list[int], int]:
        """The differences, over a divisor. They are right wherever the pairs are, once they are as long again."""
        weights = list(coordinates)
        del weights[self._second]
        for place, negative_part in zip(self._first, coordinates[self._second], strict=True):
            weights[place] -= negative_part
        before, after = sum(map(abs, coordinates[: self._second.stop])), sum(map(abs, weights[: self._second.start]))
        if after == before:
            return weights, divisor
        if not after:
            # Only free weights are left. The pairs gained at most the margin less 1/2, so the rest gave at least 1/2.
            return [weight * 4 * self._margin for weight in weights], divisor
        stretch = _STRETCH_STEPS * divisor // after
        if stretch * after >= before * _STRETCH_STEPS:
            return [weight * stretch for weight in weights], divisor * _STRETCH_STEPS
        return [weight * before for weight in weights], divisor * after

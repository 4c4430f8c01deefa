"""The one rule for statements about every w.

Let ‖w‖₁ ≤ 1, and ⟨w, x⟩ ≥ margin at some points x. For multipliers λ ≥ 0 on those points, and g = c + Σλx,

    ⟨c, w⟩ + ⟨a, |w|⟩ ≤ max(0, max_i (|g_i| + a_i)) − margin·Σλ.

Where the sign s_i of w_i is known, s_i·g_i stands for |g_i|.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import ProofError
from certcheck.problem.numbers import Integers, magnitude, over_common_denominator, wide_enough
from certcheck.problem.sample import Sample

# A multiplier, and the rows of the sample that it is for: one row, or one for each of several objectives.
Term = tuple[Fraction, NDArray[np.intp]]


class Hypothesis:
    """‖w‖₁ ≤ 1, and w gets the `assumed` rows of a sample right at `margin`. Every label is +1."""

    def __init__(self, sample: Sample, assumed: NDArray[np.bool_], margin: Fraction) -> None:
        self.sample, self.assumed, self.margin = sample, assumed, margin
        self._largest_cell = magnitude(sample.numerators) + 1

    def maximum(self, terms: Sequence[Term], linear: Integers, absolute: Integers, signs: Any = None) -> Fraction:
        """A bound on ⟨linear, w⟩ + ⟨absolute, |w|⟩, for all rows of these integers. A sign of 0 is unknown."""
        if any(multiplier.numerator < 0 or not self.assumed[rows].all() for multiplier, rows in terms):
            raise ProofError("a multiplier is negative, or is for a point that the hypothesis does not name")
        factors, denominator = over_common_denominator([multiplier for multiplier, _ in terms])
        one = denominator * self.sample.denominator
        bound = one * (magnitude(linear) + magnitude(absolute) + 1) + sum(factors) * self._largest_cell
        combined = wide_enough(linear, bound) * one
        for factor, (_, rows) in zip(factors, terms, strict=True):
            combined = combined + wide_enough(self.sample.numerators[rows], bound) * factor
        gains = abs(combined) if signs is None else np.where(signs, combined * signs, abs(combined))
        largest = max(0, int((gains + wide_enough(absolute, bound) * one).max()))
        above, below = self.margin.as_integer_ratio()
        return Fraction(largest * below - above * sum(factors) * self.sample.denominator, one * below)

"""A problem's points as the proof rules see them: merged, and scaled to integers."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.margin import MarginProblem
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import Integers, integers, magnitude, over_common_denominator, wide_enough
from certcheck.problem.sample import Sample


@dataclass(frozen=True, eq=False)
class Points:
    """Literal 2i says that point i is right, and 2i + 1 that it is wrong.

    Literal l is ⟨w, a⟩ + ⟨b, c⟩ ≥ r, or > r if strict[l], where column l of `literals` holds a, c and r in that order.
    w has `bounded` entries and lies in the dual unit ball; b is free.
    """

    literals: Integers
    strict: NDArray[np.bool_]
    bounded: int
    norm: Norm
    weights: Integers
    # The sample's weight that 1 in `weights` stands for.
    unit: Fraction
    # For each point, the first row of the sample that equals it.
    first_rows: NDArray[np.intp]

    @classmethod
    def of(cls, problem: MarginProblem) -> "Points":
        sample = problem.sample
        first_rows, weights = _merge(sample)
        divisor = math.gcd(*weights) or 1
        budget = problem.budget or (Fraction(1),) * sample.dimension
        bounded = [feature for feature, share in enumerate(budget) if share]
        free = [feature for feature, share in enumerate(budget) if not share]
        (*factors, margin), _ = over_common_denominator(
            [*(1 / budget[feature] for feature in bounded), problem.gamma * sample.denominator]
        )
        bound = max((magnitude(sample.numerators) + 1) * max(factors, default=1), margin)
        columns = wide_enough(sample.numerators[first_rows], bound).T[bounded + free]
        labels = sample.labels[first_rows].astype(columns.dtype)
        right = np.empty((sample.dimension + problem.intercept + 1, len(labels)), columns.dtype)
        right[: sample.dimension] = columns * np.array(factors + [1] * len(free), columns.dtype)[:, None] * labels
        right[sample.dimension : -1] = labels
        right[-1] = margin
        return cls(
            literals=np.stack([right, -right], axis=2).reshape(len(right), -1),
            strict=np.stack([labels < 0, labels > 0], axis=1).ravel(),
            bounded=len(bounded),
            norm=problem.norm,
            weights=integers([weight // divisor for weight in weights]),
            unit=Fraction(divisor, sample.weight_denominator),
            first_rows=first_rows,
        )

    def __len__(self) -> int:
        return len(self.weights)


def _merge(sample: Sample) -> tuple[NDArray[np.intp], list[int]]:
    """Only equal points with equal labels merge: (x, y) and (−x, −y) differ at ties."""
    table = np.ascontiguousarray(np.column_stack([sample.numerators, sample.labels]))
    keys = map(tuple, table.tolist()) if table.dtype == object else table.view(f"V{table[0].nbytes}").ravel().tolist()
    first_row: dict[object, int] = {}
    weights: dict[int, int] = {}
    for row, (key, weight) in enumerate(zip(keys, sample.weight_numerators.tolist(), strict=True)):
        first = first_row.setdefault(key, row)
        weights[first] = weights.get(first, 0) + weight
    return np.array(list(weights), np.intp), list(weights.values())

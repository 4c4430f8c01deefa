"""A problem's points as the proof rules see them: merged, and scaled to integers."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.margin import MarginProblem
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import FEW, Integers, integers, over_common_denominator, scalable
from certcheck.problem.sample import Sample

# Any large odd number.
_MIXER = 0x2545F4914F6CDD1D


@dataclass(frozen=True, eq=False)
class Points:
    """Literal 2i says that point i is right, and 2i + 1 that it is wrong.

    Literal l is ⟨w, a⟩ + ⟨b, c⟩ ≥ r, or > r if strict[l], where column l of `literals` holds a, c and r in that order.
    w has `bounded` entries and lies in the dual unit ball; b is free.

    A feature whose boxes are cut by bounds has two entries: one for the positive part of its weight, in the feature's
    place, and one for the negative part, after the other bounded ones. Each holds the row's gain from the cut.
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

    def __post_init__(self) -> None:
        for array in (self.literals, self.strict, self.weights, self.first_rows):
            array.setflags(write=False)

    @classmethod
    def of(cls, problem: MarginProblem) -> "Points":
        sample = problem.sample
        first_rows, weights = _merge(sample)
        divisor = int(np.gcd.reduce(weights)) or 1
        budget = problem.budget or (1,) * sample.dimension
        bounded = [feature for feature, factor in enumerate(budget) if factor]
        free = [feature for feature, factor in enumerate(budget) if not factor]
        inverses = [1 if factor == 1 else 1 / Fraction(factor) for factor in budget if factor]
        cuts = problem.cuts
        cut_units = (
            [] if cuts is None else [Fraction(sample.denominator, cuts.denominator) / budget[j] for j in cuts.features]
        )
        (margin, *whole), _ = over_common_denominator([problem.gamma * sample.denominator, *inverses, *cut_units])
        factors, cut_factors = whole[: len(inverses)], whole[len(inverses) :]
        rows = sample.numerators if len(first_rows) == len(sample) else sample.numerators[first_rows]
        columns = scalable(rows, max(factors, default=1), margin).T[bounded + free]
        if set(factors) != {1}:
            columns[: len(bounded)] *= np.array(factors, columns.dtype)[:, None]
        labels = sample.labels[first_rows]
        positive = labels > 0
        if cuts is not None:
            # No gain is above the margin, for which `columns` has room.
            table = scalable(cuts.numerators[first_rows], max(cut_factors))
            gains = (table * np.array(cut_factors * 2, table.dtype)).T.astype(columns.dtype)
            columns = _lifted(
                columns, len(bounded), np.searchsorted(bounded, cuts.features), np.where(positive, gains, -gains)
            )
        np.negative(columns, out=columns, where=~positive)
        literals = np.empty((len(columns) + problem.intercept + 1, 2 * len(labels)), columns.dtype)
        right, wrong = literals[:, 0::2], literals[:, 1::2]
        right[: len(columns)], right[len(columns) : -1], right[-1] = columns, labels, margin
        np.negative(right, out=wrong)
        strict = np.empty(2 * len(labels), np.bool_)
        strict[0::2], strict[1::2] = ~positive, positive
        return cls(
            literals=literals,
            strict=strict,
            bounded=len(columns) - len(free),
            norm=problem.norm,
            weights=integers(weights // divisor),
            unit=Fraction(divisor, sample.weight_denominator),
            first_rows=first_rows,
        )

    def restricted(self, members: Integers, weights: Integers) -> "Points":
        """Only the points `members`, numbered from 0, with other weights in the same unit."""
        chosen = np.column_stack([2 * members, 2 * members + 1]).ravel()
        return replace(
            self,
            literals=self.literals.take(chosen, axis=1),
            strict=self.strict[chosen],
            weights=weights,
            first_rows=self.first_rows[members],
        )

    @cached_property
    def reaches(self) -> list[int]:
        """The largest size in each row of `literals`, where every entry has its negative beside it."""
        return list(self.literals.max(axis=1).tolist())

    def __len__(self) -> int:
        return len(self.weights)


def _lifted(columns: Integers, bounded: int, places: Integers, shifts: Integers) -> Integers:
    """Shift the columns at `places` by the first half of `shifts`, and add their negatives, shifted by the second."""
    lifted = np.concatenate([columns[:bounded], shifts[len(places) :] - columns[places], columns[bounded:]])
    lifted[places] += shifts[: len(places)]
    return lifted


def _merge(sample: Sample) -> tuple[NDArray[np.intp], Integers]:
    """Only equal points with equal labels merge: (x, y) and (−x, −y) differ at ties."""
    rows = np.arange(len(sample))
    suspects = _possible_repeats(sample.numerators)
    table = np.ascontiguousarray(np.concatenate([sample.numerators[suspects], sample.labels[suspects, None]], axis=1))
    if table.dtype == object:
        keys = [tuple(row) for row in table.tolist()]
    else:
        # Each row as one string of bytes.
        keys = table.view(f"V{table.itemsize * table.shape[1]}").ravel().tolist()
    first_row: dict[object, int] = {}
    firsts = rows.copy()
    firsts[suspects] = list(map(first_row.setdefault, keys, rows[suspects].tolist()))
    if len(first_row) == len(keys):
        return rows, sample.weight_numerators
    first_rows = rows[firsts == rows]
    masses = scalable(sample.weight_numerators, len(sample))
    weights = np.zeros(len(sample), masses.dtype)
    np.add.at(weights, firsts, masses)
    return first_rows, weights[first_rows]


def _possible_repeats(table: Integers) -> NDArray[np.bool_] | slice:
    """Equal rows have equal fingerprints, which may wrap around."""
    if len(table) < 4 * FEW:
        return slice(None)
    if table.dtype == object:
        table = np.fromiter(map(hash, table.flat), np.int64, table.size).reshape(table.shape)
    fingerprints = table @ np.full(table.shape[1], _MIXER).cumprod()
    ordered = np.sort(fingerprints)
    return np.isin(fingerprints, ordered[1:][ordered[1:] == ordered[:-1]])

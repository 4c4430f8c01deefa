"""What rows must satisfy to serve as a holdout. Independence cannot be checked, but its plain failures can."""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction

import numpy as np

from certcheck.checker.binomial import is_lower_limit
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import common_multiple, scalable
from certcheck.problem.sample import Sample

# Copied rows are refused once they are this part of the smaller table, and are this unlikely to be chance.
_COPIED_SHARE = Fraction(1, 20)
_CHANCE = Fraction(1, 10**6)


def require_holdout(holdout: Sample, sample: Sample) -> None:
    for name, rows in (("sample", sample), ("holdout", holdout)):
        if rows.is_weighted:
            raise InputError(
                f"the {name} has weighted rows, but confidence limits count independent draws; "
                "leave out the weights and class weights, or the holdout"
            )
    if (holdout.dimension, holdout.features, holdout.classes) != (sample.dimension, sample.features, sample.classes):
        raise InputError("the holdout's features or classes are not the sample's; make them agree")
    _require_new_rows(holdout, sample)


def _require_new_rows(holdout: Sample, sample: Sample) -> None:
    """Data with few values repeats by chance. But then a row that occurs just twice often has both in one table."""
    remedy = "hold out rows that played no part in fitting the model or in choosing the problem"
    keys = _row_keys([holdout, sample])
    held, seen = Counter(keys[: len(holdout)]), Counter(keys[len(holdout) :])
    if dict(held) == dict(seen):
        raise InputError(f"the holdout is the sample itself; {remedy}")
    split_pairs = sum(count == 1 and seen[key] == 1 for key, count in held.items())
    if split_pairs < _COPIED_SHARE * min(len(holdout), len(sample)):
        return
    pairs = sum(count == 2 for count in (held + seen).values())
    chance_of_a_split = Fraction(2 * len(holdout) * len(sample), len(keys) * (len(keys) - 1))
    if is_lower_limit(chance_of_a_split, split_pairs, pairs, _CHANCE):
        shared = sum(count for key, count in held.items() if key in seen)
        raise InputError(
            f"{shared:,} of the holdout's {len(holdout):,} rows are also in the sample, too many for chance; {remedy}"
        )


def _row_keys(samples: list[Sample]) -> list[Hashable]:
    """For each row of the samples in turn, a key that only rows with the same point and label share."""
    denominator = common_multiple(sample.denominator for sample in samples)
    tables = []
    for sample in samples:
        factor = denominator // sample.denominator
        tables.append(np.column_stack([scalable(sample.numerators, factor) * factor, sample.labels]))
    table = np.ascontiguousarray(np.concatenate(tables))
    if table.dtype == object:
        return list(map(tuple, table.tolist()))
    return list(map(bytes, table))

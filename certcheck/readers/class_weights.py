"""Weights by class, which multiply the rows' own weights."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import integers, non_negative, over_common_denominator, plain
from certcheck.problem.sample import Sample
from certcheck.problem.wording import brief
from certcheck.readers.pairs import named_values, pairs_text
from certcheck.readers.table import listed
from certcheck.spelling import label_key, label_name


def weighted_by_class(sample: Sample, given: Any) -> Sample:
    """`given` is None, "balanced", a mapping from labels to weights, or text like "bad=5,good=1"."""
    if given is None:
        return sample
    source = sample.source or {"format": "python"}
    if source.get("class_weight"):
        raise InputError(f"the sample has the class weights {source['class_weight']} already; give class_weight once")
    is_balanced = isinstance(given, str) and given.strip() == "balanced"
    factors = _balanced(sample) if is_balanced else _stated(sample, given)
    numerators, denominator = over_common_denominator(factors)
    weights = sample.weight_numerators.astype(object) * np.array(numerators, object)[(sample.labels > 0).astype(int)]
    stated = "balanced" if is_balanced else pairs_text(zip(sample.classes, map(plain, factors), strict=True))
    shown = " and ".join(f"{brief(factor)} for {name!r}" for name, factor in zip(sample.classes, factors, strict=True))
    return sample.changed(
        weight_numerators=integers(weights),
        weight_denominator=sample.weight_denominator * denominator,
        source={**source, "class_weight": stated},
        notes=[*sample.notes, f"The class weights are {shown}."],
    )


def _balanced(sample: Sample) -> list[Fraction]:
    """Each class gets half of the total weight, which stays the same."""
    totals = [sample.weight_of(sample.labels == sign) for sign in (-1, 1)]
    if not all(totals):
        empty = sample.classes[totals.index(Fraction(0))]
        raise InputError(f"the class {empty!r} has no weight, so the classes cannot be balanced; omit class_weight")
    return [sample.total / 2 / total for total in totals]


def _stated(sample: Sample, given: Any) -> list[Fraction]:
    if not (isinstance(given, Mapping | str) or hasattr(given, "items")):
        raise InputError(f"class_weight is {given!r:.60}; give 'balanced', or a weight for each label in a dictionary")
    factors: dict[int, Fraction] = {}
    for label, weight in named_values(given, "class_weight", "'balanced', or LABEL=WEIGHT, like bad=5,good=1"):
        found = [at for at, name in enumerate(sample.classes) if name == label_name(label)]
        found = found or [at for at, name in enumerate(sample.classes) if label_key(name) == label_key(label)]
        if len(found) != 1:
            raise InputError(f"class_weight names {label!r:.60}, but the classes are {listed(sample.classes)}; use one")
        if found[0] in factors:
            raise InputError(f"class_weight gives {label!r:.60} twice; give each class once")
        factors[found[0]] = non_negative(weight, f"the weight of the class {label!r:.60}")
    return [factors.get(at, Fraction(1)) for at in (0, 1)]

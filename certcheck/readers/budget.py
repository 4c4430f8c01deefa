"""Budgets: how far each feature may move, as a multiple of the margin."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import non_negative
from certcheck.problem.sample import Sample
from certcheck.readers.frames import labelled


def as_budget(given: Any, sample: Sample) -> tuple[Fraction, ...] | None:
    """Take a value for each feature, a mapping from names, or text like "range,year=0". None means all ones."""
    names = sample.feature_names
    entries = budget_entries(given)
    budget = _ranges(sample) if "range" in entries else [Fraction(name not in sample.fixed) for name in names]
    if entries:
        stated = _by_position([_named_entry(entry) for entry in entries if entry != "range"], sample)
    elif hasattr(given, "items"):
        stated = _by_position(labelled(given), sample)
    elif given is None:
        stated = {}
    elif isinstance(given, Sequence | np.ndarray) and np.shape(np.array(given, object)) == (len(names),):
        stated = dict(enumerate(given))
    else:
        raise InputError(f"budget needs {len(names)} values, one for each feature; or name them, like {names[0]}=2")
    for position, value in stated.items():
        name = names[position]
        budget[position] = non_negative(value, f"the budget of {name}")
        if budget[position] and name in sample.fixed:
            raise InputError(
                f"the budget of {name} is {value}, but that column of ones is the intercept; "
                "give it 0, or rename the column to perturb it"
            )
    return None if all(factor == 1 for factor in budget) else tuple(budget)


def budget_entries(given: Any) -> list[str]:
    """The parts of a budget that is text, or a list of such texts. Empty for any other budget."""
    texts = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(text, str) for text in texts):
        return []
    entries = [entry.strip() for text in texts for entry in text.split(",")]
    is_text = isinstance(given, str) or any("=" in entry or entry == "range" for entry in entries)
    return entries if is_text else []


def _named_entry(entry: str) -> tuple[str, str]:
    name, _, value = entry.rpartition("=")
    if not name:
        raise InputError(f"the budget has {entry!r:.60}; write 'range', or NAME=FACTOR, like age=2,year=0")
    return name.strip(), value


def _ranges(sample: Sample) -> list[Fraction]:
    ends = zip(sample.numerators.max(axis=0).tolist(), sample.numerators.min(axis=0).tolist(), strict=True)
    return [Fraction(high - low, sample.denominator) for high, low in ends]


def _by_position(pairs: list[tuple[Any, Any]], sample: Sample) -> dict[int, Any]:
    if sample.features is None and [name for name, _ in pairs] == list(range(sample.dimension)):
        # A Series with pandas' own numbering.
        return dict(pairs)
    stated: dict[int, Any] = {}
    names = sample.feature_names
    for name, value in pairs:
        position = names.index(str(name)) if names.count(str(name)) == 1 else _numbered(name, sample)
        if position in stated:
            raise InputError(f"the budget gives {names[position]} twice; give each feature once")
        stated[position] = value
    return stated


def _numbered(name: Any, sample: Sample) -> int:
    """Text like "2" is the second feature. Where the file's second column might be another, names must be used."""
    source = sample.source or {}
    may_differ = (source and sample.features) or any(source.get(option) for option in ("drop", "label", "weight"))
    is_number = isinstance(name, str) and name.isdecimal() and 1 <= int(name) <= sample.dimension
    if is_number and not (may_differ and sample.has_plain_names):
        return int(name) - 1
    choices = ", ".join(sample.feature_names[:20])
    raise InputError(f"the budget names {name!r:.60}, which is not the name of one feature; choose from {choices}")

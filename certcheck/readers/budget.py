"""Budgets: how far each feature may move, as a multiple of the margin."""

from collections.abc import Sequence
from decimal import Context
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import non_negative
from certcheck.problem.sample import Sample
from certcheck.readers.categories import categories_of
from certcheck.readers.columns import is_intercept_name
from certcheck.readers.frames import labelled
from certcheck.readers.pairs import split_list

# Stands for every feature that the budget does not name.
_REST = "*"
_DEVIATION_DIGITS = 3


def as_budget(given: Any, sample: Sample) -> tuple[Fraction, ...] | None:
    """Take a value for each feature, a mapping from names, or text like "std,year=0". None means all ones."""
    names = sample.feature_names
    if entries := budget_entries(given):
        pairs = [(_REST, entry) if entry in _MEASURES else _named_entry(entry) for entry in entries]
    else:
        pairs = labelled(given) if hasattr(given, "items") else []
    defaults = [value for name, value in pairs if name == _REST and _REST not in names]
    if len(set(map(str, defaults))) > 1:
        raise InputError(f"the budget gives the other features both {defaults[0]} and {defaults[1]}; keep one")
    if pairs or given is None or hasattr(given, "items"):
        stated = by_position([pair for pair in pairs if not (defaults and pair[0] == _REST)], sample)
    elif isinstance(given, Sequence | np.ndarray) and np.shape(np.array(given, object)) == (len(names),):
        stated = dict(enumerate(given))
    else:
        example = next((name for name in names if name not in sample.fixed), names[0])
        raise InputError(f"budget needs {len(names)} values, one for each feature; or name them, like {example}=2")
    default, fixed, budget = defaults[0] if defaults else 1, set(sample.fixed), []
    for position, name in enumerate(names):
        value = stated.get(position, 0 if name in fixed else default)
        if isinstance(value, str) and value in _MEASURES:
            budget.append(_MEASURES[value](sample.numerators[:, position].tolist(), sample.denominator))
        else:
            budget.append(non_negative(value, f"the budget of {name}"))
        if budget[-1] and name in fixed:
            raise InputError(f"the budget of {name} is {value}, but {_why_fixed(name)}")
    return None if all(factor == 1 for factor in budget) else tuple(budget)


def _why_fixed(name: str) -> str:
    if is_intercept_name(name):
        return "that column of ones is the intercept; give it 0, or rename the column to perturb it"
    return "a category cannot be perturbed; give it 0, or leave it out"


def budget_entries(given: Any) -> list[str]:
    """The parts of a budget that is text, or a list of such texts. Empty for any other budget."""
    texts = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(text, str) for text in texts):
        return []
    entries = [entry.strip() for text in texts for entry in split_list(text) or [""]]
    is_text = isinstance(given, str) or any("=" in entry or entry in _MEASURES for entry in entries)
    return entries if is_text else []


def _named_entry(entry: str) -> tuple[str, str]:
    name, _, value = entry.rpartition("=")
    if not name:
        raise InputError(f"the budget has {entry!r:.60}; write 'range', 'std' or NAME=FACTOR, like age=2,year=0")
    return name.strip(), value.strip()


def _range(values: list[int], denominator: int) -> Fraction:
    return Fraction(max(values) - min(values), denominator)


def _deviation(values: list[int], denominator: int) -> Fraction:
    """The standard deviation of the rows, unweighted. No float is involved, so that every machine gets the same."""
    spread = len(values) * sum(value * value for value in values) - sum(values) ** 2
    root = Context(prec=40).sqrt(spread)
    return Fraction(Context(prec=_DEVIATION_DIGITS).divide(root, len(values) * denominator))


_MEASURES = {"range": _range, "std": _deviation}


def by_position(pairs: list[tuple[Any, Any]], sample: Sample, what: str = "the budget") -> dict[int, Any]:
    if sample.features is None and [name for name, _ in pairs] == list(range(sample.dimension)):
        # A Series with pandas' own numbering.
        return dict(pairs)
    stated: dict[int, Any] = {}
    names, columns = sample.feature_names, categories_of(sample)
    for name, value in pairs:
        if name in columns and name not in names:
            name = f"{name}={columns[name][0]}"
        position = names.index(str(name)) if names.count(str(name)) == 1 else _numbered(name, sample, what)
        if position in stated:
            raise InputError(f"{what} gives {names[position]} twice; give each feature once")
        stated[position] = value
    return stated


def _numbered(name: Any, sample: Sample, what: str) -> int:
    """Text like "2" is the second feature. Where the file's second column might be another, names must be used."""
    source = sample.source or {}
    may_differ = (sample.from_file and sample.features) or any(
        source.get(option) for option in ("drop", "label", "weight")
    )
    is_number = isinstance(name, str) and name.isdecimal() and 1 <= int(name) <= sample.dimension
    if is_number and not (may_differ and sample.has_plain_names) and not categories_of(sample):
        return int(name) - 1
    choices = ", ".join(sample.feature_names[:20])
    raise InputError(f"{what} names {name!r:.60}, which is not the name of one feature; choose from {choices}")

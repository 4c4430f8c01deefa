"""Categories as features. Each value of a column is a feature named column=value, which is 0 or 1 and stays fixed."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import exact, plain
from certcheck.problem.sample import Sample, require_size
from certcheck.readers.table import MISSING, listed
from certcheck.spelling import label_name

GAP = "(missing)"
# In a model: the weight of every category that it does not list.
OTHER = "(other)"

_DECIMAL = re.compile(r"[-+]?(\d{1,99}(\.\d{0,99})?|\.\d{1,99})", re.ASCII)
# How R, patsy and pandas.get_dummies name a category's weight.
_SPELLINGS = ("{0}{1}", "factor({0}){1}", "{0}[T.{1}]", "{0}[{1}]", "C({0})[T.{1}]", "C({0})[{1}]", "{0}_{1}")


def is_gap(cell: Any) -> bool:
    """None, NaN, or pandas' NA or NaT."""
    is_nan = isinstance(cell, float | np.floating) and bool(np.isnan(cell))
    return is_nan or cell is None or type(cell).__name__ in ("NAType", "NaTType")


def category_name(cell: Any) -> str:
    """One name for a cell as a file has it and as pandas reads it: 1.0 is 1, TRUE is true, and None is missing."""
    text = "" if is_gap(cell) else label_name(cell)
    if text.casefold() in MISSING or text == "None":
        return GAP
    if text in (GAP, OTHER):
        raise InputError(f"a category is named {text}, which has a meaning of its own here; rename it")
    if text.casefold() in ("true", "false"):
        return text.casefold()
    return plain(exact(text, "a category")) if _DECIMAL.fullmatch(text) else text


def categories_of(sample: Sample) -> dict[str, list[str]]:
    """The categories of each column that has them."""
    found: dict[str, list[str]] = {}
    for name in sample.fixed:
        column, equals, category = name.partition("=")
        if equals:
            found.setdefault(column, []).append(category)
    return found


def with_features(sample: Sample, names: Sequence[str]) -> Sample | None:
    """The sample with these features in this order, if they are its own and categories that none of its rows has."""
    position = {name: at for at, name in enumerate(sample.feature_names)}
    columns = categories_of(sample)
    added = [name for name in names if name not in position]
    are_categories = all("=" in name and name.partition("=")[0] in columns for name in added)
    if not are_categories or not len(set(names)) == len(names) == sample.dimension + len(added):
        return None
    require_size((len(sample), len(names)))
    padded = np.hstack([sample.numerators, np.zeros((len(sample), 1), sample.numerators.dtype)])
    numerators = padded[:, [position.get(name, -1) for name in names]]
    return sample.changed(numerators=numerators, features=names, fixed=[*sample.fixed, *added])


def joined_features(sample: Sample, other: Sample) -> list[str]:
    """The sample's features, with the other's categories sorted in among its own."""
    ours, theirs = categories_of(sample), categories_of(other)
    names = []
    for name in sample.feature_names:
        column, _, category = name.partition("=")
        if name not in sample.fixed or column not in ours:
            names.append(name)
        elif category == ours[column][0]:
            names += [f"{column}={value}" for value in sorted({*ours[column], *theirs.get(column, ())})]
    return names


def categorical_columns(model: Halfspace, columns: Sequence[str]) -> list[str]:
    """The columns for whose categories the model has weights, under certcheck's names or patsy's."""
    terms = [name for name in model.features or () if name not in columns and ("=" in name or "[" in name)]
    return [
        column
        for column in columns
        if any(term.startswith((f"{column}=", f"{column}[", f"C({column})[")) for term in terms)
        and column not in (model.features or ())
    ]


def for_categories_of(sample: Sample, model: Halfspace) -> Halfspace:
    """The model with a weight for exactly those categories that the sample has."""
    columns = categories_of(sample)
    if not columns or model.features is None or len(set(model.features)) < len(model.features):
        return model
    weights = dict(zip(model.features, model.weights, strict=True))
    for column, categories in columns.items():
        own = {name.partition("=")[2]: weights.pop(name) for name in list(weights) if name.startswith(f"{column}=")}
        own = own or _spelled_otherwise(column, categories, weights, sample)
        if own and OTHER not in own and (unknown := [category for category in categories if category not in own]):
            raise InputError(
                f"the column {column!r:.60} has {listed(unknown)}, for which the model has no weight; "
                "give a reference level the weight 0, leave out those rows, or give an encoder "
                "handle_unknown='ignore' or 'infrequent_if_exist'"
            )
        weights |= {f"{column}={name}": own[name if name in own else OTHER] for name in categories if own}
    return Halfspace.of_fractions(
        list(weights.values()), model.intercept, list(weights), model.classes, model.ties, digits=model.digits
    )


def _spelled_otherwise(
    column: str, categories: list[str], weights: dict[str, Fraction], sample: Sample
) -> dict[str, Fraction]:
    """Take the column's weights out of `weights`. The first category may lack one: it is the reference level."""
    terms = weights.keys() - set(sample.feature_names)
    for spelling in _SPELLINGS:
        found = {
            category: weights.pop(term)
            for category in categories
            for term in terms & {spelling.format(column, written) for written in _as_written(category)}
        }
        if found:
            start = spelling.partition("{1}")[0].format(column)
            unused = [term for term in terms if term.startswith(start) and weights.get(term) == 0]
            for term in unused if "[" in start else ():
                del weights[term]
            names_reference = bool(unused) or 0 in found.values()
            return found if names_reference else _with_reference(found, categories)
    return {}


def _with_reference(found: dict[str, Fraction], categories: list[str]) -> dict[str, Fraction]:
    """R, patsy and pandas leave out the first level. Any other without a weight may be new to the model."""
    levels = [category for category in categories if category != GAP]
    rest = [level for level in levels if level not in found]
    if all(map(_DECIMAL.fullmatch, levels)):
        firsts = {min(levels, key=Fraction)}
    else:
        # R sorts without regard to case, and Python with it.
        firsts = {min(levels, key=str.casefold), min(levels)}
    return found | {rest[0]: Fraction(0)} if len(rest) == 1 and rest[0] in firsts else found


def _as_written(category: str) -> list[str]:
    if category in ("true", "false"):
        return [category, category.title(), category.upper()]
    return [category, f"{category}.0"] if category.isdecimal() else [category]

"""The terms of a lemma, as a user writes them."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from fractions import Fraction
from typing import Any

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import exact


def coefficients(given: Any, features: Sequence[str], name: str) -> tuple[Fraction, ...]:
    """From a number for each coordinate, a mapping, or text like "u0_*=1,star=-2". Later entries override."""
    if isinstance(given, str):
        entries = [entry.partition("=")[::2] for entry in given.split(",") if entry.strip()]
    elif given is None or isinstance(given, Mapping) or _is_labelled_series(given):
        entries = [] if given is None else list(given.items())
    elif hasattr(given, "__len__") and len(given) == len(features):
        return tuple(exact(value, f"an entry of {name}") for value in given)
    else:
        raise InputError(f'{name} is {given!r:.60}; give {len(features)} numbers, or a dict like {{"star": 1}}')
    values = dict.fromkeys(features, Fraction(0))
    for pattern, value in entries:
        if not (named := [feature for feature in features if fnmatchcase(feature, str(pattern).strip())]):
            raise InputError(
                f"{name} has {pattern!r:.60}, which names no coordinate; write NAME=VALUE, where NAME is one of "
                f"{features[0]} to {features[-2]}, star, or a pattern like u0_*"
            )
        values |= dict.fromkeys(named, exact(value, f"the value of {pattern} in {name}"))
    return tuple(values.values())


def coefficients_text(values: Sequence[Fraction], features: Sequence[str]) -> str:
    return ",".join(f"{name}={value}" for name, value in zip(features, values, strict=True) if value) or "*=0"


def family_names(given: str | Sequence[str]) -> list[str]:
    """Sorted, from a list or from text with commas."""
    names = given.split(",") if isinstance(given, str) else given
    return sorted({str(name).strip() for name in names} - {""})


def _is_labelled_series(given: Any) -> bool:
    """pandas' own numbering names nothing."""
    return hasattr(given, "items") and [label for label, _ in given.items()] != list(range(len(given)))

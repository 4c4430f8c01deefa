"""When two spellings of a label or a feature's name mean the same. The readers and `verify` use one rule."""

import unicodedata
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import exact, plain


def label_key(label: Any) -> Fraction | str:
    """What makes two labels the same: 1, 1.0, "+1" and True are one label, and so are "Yes" and "yes"."""
    return _key(label if isinstance(label, int | str) else label_name(label))


# Reading two labels again and again would be most of the cost of a small sample.
@lru_cache(maxsize=256)
def _key(label: int | str) -> Fraction | str:
    try:
        return exact(label, "label")
    except InputError:
        text = folded(str(label))
        return {"true": Fraction(1), "false": Fraction(0)}.get(text, text)


def folded(name: str) -> str:
    """A name without the differences that people do not mean: case, outer blanks, and how accents are stored."""
    return unicodedata.normalize("NFC", name.strip().casefold())


def label_name(label: Any) -> str:
    if isinstance(label, float | np.floating) and np.isfinite(label):
        return plain(exact(label, "label"))
    return (label.decode(errors="backslashreplace") if isinstance(label, bytes) else str(label)).strip()


def in_default_order(negative: str, positive: str) -> bool:
    """Whether the second label is the greater: as a number if both are numbers, else alphabetically."""
    first, second = label_key(negative), label_key(positive)
    if first == second:
        return negative < positive
    if isinstance(first, Fraction) and isinstance(second, Fraction):
        return first < second
    return str(first) < str(second)

"""The lists of margins that users give for a curve."""

from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import non_negative

MAX_MARGINS = 1000


def as_margins(given: Any) -> list[Fraction]:
    """Numbers and ranges START:STOP:STEP, in a list or joined by commas. They come back rising, each once."""
    items = given.split(",") if isinstance(given, str) else given if np.iterable(given) else [given]
    margins: set[Fraction] = set()
    for item in items:
        margins.update(_range(item) if isinstance(item, str) and ":" in item else [non_negative(item, "gamma")])
        _require_few(len(margins))
    if not margins:
        raise InputError("gamma is an empty list; give at least one margin")
    return sorted(margins)


def _range(text: str) -> list[Fraction]:
    parts = [non_negative(part, f"a part of the range {text!r:.60}") for part in text.split(":")]
    if len(parts) != 3 or not parts[2] or parts[0] > parts[1]:
        raise InputError(f"gamma is {text!r:.60}; write a rising range as START:STOP:STEP, like 0:0.2:0.05")
    start, stop, step = parts
    count = (stop - start) // step + 1
    _require_few(count)
    return [start + index * step for index in range(count)]


def _require_few(count: int) -> None:
    if count > MAX_MARGINS:
        raise InputError(f"gamma has more than {MAX_MARGINS:,} margins, which is the limit; use a larger step")

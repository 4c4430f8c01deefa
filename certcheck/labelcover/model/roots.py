"""The constant C of Lemma 12, which may be irrational and is therefore kept as its square."""

import re
from fractions import Fraction

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import Number, exact

_OVER_ROOT = re.compile(r"(?P<above>[^/]+)/\s*(?:sqrt|√)\s*\(?(?P<square>[^()]+)\)?")


def square_of(c: Number) -> Fraction:
    match = _OVER_ROOT.fullmatch(c.strip()) if isinstance(c, str) else None
    above, square = (exact(match["above"], "C"), exact(match["square"], "C")) if match else (exact(c, "C"), Fraction(1))
    if above <= 0 or square <= 0:
        raise InputError(f"C is {c}; give a value above 0, like 1/8 or 1/sqrt(61)")
    return above**2 / square

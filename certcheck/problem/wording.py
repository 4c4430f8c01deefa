"""Exact values in a few characters, for people to read. Whatever is rounded is marked with ≈."""

from collections import Counter
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from fractions import Fraction
from typing import Literal

from certcheck.problem.counts import counted
from certcheck.problem.numbers import plain

# Round a lower bound down and an upper bound up, so that what is printed stays true.
Direction = Literal["down", "nearest", "up"]

_ROUNDINGS = {"down": ROUND_FLOOR, "nearest": ROUND_HALF_EVEN, "up": ROUND_CEILING}
_LONGEST_EXACT = 12
_MOST_NAMED = 12


def rounded(value: Fraction, direction: Direction = "nearest", digits: int = 6) -> str:
    """The value to so many significant digits, without a mark."""
    context = Context(prec=digits, rounding=_ROUNDINGS[direction])
    number = context.divide(value.numerator, value.denominator).normalize(context)
    return format(number, "f" if abs(number.adjusted()) < 7 else "e")


def brief(value: Fraction, direction: Direction = "nearest") -> str:
    """An integer, a short decimal or a small fraction as it is, like 12.5 or 2/3. Any other number like ≈11.3014."""
    text = plain(value)
    is_short = max(abs(value.numerator), value.denominator) < 100 if "/" in text else len(text) <= _LONGEST_EXACT
    return text if is_short or value.denominator == 1 else _marked(value, direction, 6)


def percent(part: Fraction, total: Fraction = Fraction(1), direction: Direction = "nearest") -> str:
    """Like 12.5% or ≈33.3%. Only the whole is 100%, and only nothing is 0%."""
    share = Fraction(100 * part, total) if total else Fraction(0)
    digits = 3
    while share != 100 and rounded(share, direction, digits) == "100" and digits < _LONGEST_EXACT:
        digits += 1
    return f"{_marked(share, direction, digits)}%"


def _marked(value: Fraction, direction: Direction, digits: int) -> str:
    is_exact = rounded(value, "down", digits) == rounded(value, "up", digits)
    return ("" if is_exact else "≈") + rounded(value, direction, digits)


def named_budgets(names: Sequence[str], budget: Sequence[Fraction]) -> str:
    """Like "age=2, income=0.5, 0 for the other 52 features"."""
    commonest, count = Counter(budget).most_common(1)[0]
    if count == len(budget) > 1:
        return f"{brief(commonest)} for every feature"
    pairs = [(name, factor) for name, factor in zip(names, budget, strict=True) if count < 3 or factor != commonest]
    parts = [f"{name if name.isprintable() else repr(name)}={brief(factor)}" for name, factor in pairs[:_MOST_NAMED]]
    if rest := [factor for _, factor in pairs[_MOST_NAMED:]]:
        parts.append(f"{len(rest):,} more from {brief(min(rest), 'down')} to {brief(max(rest), 'up')}")
    if len(pairs) < len(budget):
        parts.append(f"{brief(commonest)} for the other {counted(count, 'feature')}")
    return ", ".join(parts)

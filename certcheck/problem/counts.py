"""Options that count something."""

from numbers import Integral
from typing import Any

from certcheck.problem.errors import InputError


def require_whole(value: Any, name: str, least: int, most: int | None = None) -> int:
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or value < least or (most is not None and value > most):
        allowed = f"of {least:,} or more" if most is None else f"from {least:,} to {most:,}"
        raise InputError(f"{name} is {value!r:.60}; give a whole number {allowed}")
    return int(value)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"

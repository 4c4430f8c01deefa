"""Options that count something."""

from numbers import Integral
from typing import Any

from certcheck.problem.errors import InputError


def require_whole(value: Any, name: str, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is {value!r:.60}; give a whole number of {least} or more")
    return int(value)

"""A user's function, named as module:function."""

import os
import sys
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from certcheck.problem.errors import InputError


def named_function(name: str) -> Callable[..., Any]:
    """The module may be in the current folder, as it may for `python -m`."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        function = resolve_name(name)
    except Exception as error:
        raise InputError(f"cannot load {name!r:.80}: {error}; write module:function") from error
    if not callable(function):
        raise InputError(f"{name!r:.80} is a {type(function).__name__}; name a function")
    return function

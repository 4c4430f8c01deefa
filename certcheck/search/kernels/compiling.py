"""How kernels are compiled."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba import extending

from certcheck.search.kernels.caching import CodeCache

# For tests: a kernel that reads or writes outside an array raises IndexError.
CHECK_BOUNDS = os.environ.get("CERTCHECK_CHECK_BOUNDS") == "1"

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting is off. Division by zero gives infinity, which ratio tests rely on.
_OPTIONS: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy", "fastmath": {"contract"}}
_config: Any = numba.config


def kernel(function: Function) -> Function:
    """A function that other kernels call."""
    return cast(Function, extending.register_jitable(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A kernel so short, and called so often, that the call itself would show."""
    return cast(Function, extending.register_jitable(forceinline=True, **_OPTIONS)(function))


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's decorator, typed as kernels call the result: without the definition's first argument."""
    return extending.intrinsic(definition)


def compiled(function: Function, signature: tuple[Any, ...], purpose: str = "the learner") -> Function:
    """An entry from Python for these argument types, loaded from the user's cache or compiled into it."""
    with _jit_enabled():
        entry: Any = numba.njit(nogil=True, **_OPTIONS)(function)
        entry._cache = CodeCache(function, purpose, CHECK_BOUNDS)
        entry.compile(signature)
    return cast(Function, entry)


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """Kernels cannot run uncompiled. Afterwards the user's own functions get the user's setting back."""
    previous, _config.DISABLE_JIT = _config.DISABLE_JIT, False
    try:
        yield
    finally:
        _config.DISABLE_JIT = previous

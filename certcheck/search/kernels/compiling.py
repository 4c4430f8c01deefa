"""How kernels are declared and called. Numba is imported only when the cache lacks their machine code."""

import os
import threading
from collections.abc import Callable
from typing import Any, TypeVar

# For tests: a kernel that reads or writes outside an array raises IndexError.
CHECK_BOUNDS = os.environ.get("CERTCHECK_CHECK_BOUNDS") == "1"

Function = TypeVar("Function", bound=Callable[..., Any])

# Every kernel, and whether it is always inlined.
KERNELS: dict[Callable[..., Any], bool] = {}
_loading = threading.Lock()


def kernel(function: Function) -> Function:
    """A function that other kernels call."""
    KERNELS[function] = False
    return function


def inlined(function: Function) -> Function:
    """A kernel so short, and called so often, that the call itself would show."""
    KERNELS[function] = True
    return function


class Intrinsic:
    """An operation of kernels that Python cannot express. The module of the same name in `backend` defines it."""

    def __call__(self, *_arguments: Any) -> Any:
        raise TypeError("only a compiled kernel can call an intrinsic")


def entry(function: Callable[..., int | None], purpose: str) -> Callable[[], Callable[..., int]]:
    """A loader of `function` as machine code, which it takes from the user's cache or compiles into it, once.

    The function takes whole numbers, and the address of a laid-out block for each parameter annotated as one.
    It runs without the GIL.
    """
    loaded: list[Callable[..., int]] = []

    def load() -> Callable[..., int]:
        if not loaded:
            from certcheck.search.kernels import caching, machine

            with _loading:
                if not loaded:
                    code = caching.machine_code(function, purpose)
                    loaded.append(machine.load(code, function.__code__.co_argcount))
        return loaded[0]

    return load

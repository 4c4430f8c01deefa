"""How kernels are compiled, and where the machine code is kept."""

import hashlib
import logging
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels hold no arrays, so reference counting is off. Division by zero gives infinity, which ratio tests rely on.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract"}}


def kernel(function: Function) -> Function:
    """A function that other kernels call."""
    return cast(Function, register_jitable(no_cfunc_wrapper=True, **_OPTIONS)(function))


def compiled(function: Function, signature: tuple[Any, ...], purpose: str = "the learner") -> Function:
    """An entry from Python for these argument types, loaded from the user's cache or compiled into it."""
    folder = _cache_folder(Path(function.__code__.co_filename).parent)
    if folder is None or not any(folder.rglob(f"*.{function.__name__}-*.nbc")):
        again = "this happens once" if folder else "set XDG_CACHE_HOME to a writable folder to do this only once"
        logging.getLogger("certcheck").warning("Compiling %s, which takes under a minute; %s.", purpose, again)
    # Numba reads this setting when a function is decorated; the user's own functions keep their own.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        entry = numba.njit(nogil=True, cache=folder is not None, no_cfunc_wrapper=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = previous
    entry.compile(signature)
    return cast(Function, entry)


def _cache_folder(here: Path) -> Path | None:
    """Named after every kernel's source, because Numba itself notices changes only in the entry's own file."""
    digest = hashlib.sha256(f"{here} {numba.__version__} {sys.version}".encode())
    for source in sorted(here.glob("*.py")):
        digest.update(source.read_bytes())
    folder = Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("certcheck")) / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder

"""How kernels are compiled, and where the machine code is kept."""

import hashlib
import logging
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba import extending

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
    folder = _cache_folder(function)
    if folder is None or not _seal(folder).exists():
        again = "this happens once" if folder else "set XDG_CACHE_HOME to a writable folder to do this only once"
        logging.getLogger("certcheck").warning("Compiling %s, which takes under a minute; %s.", purpose, again)
        for unsealed in _cached_files(folder) if folder else ():
            unsealed.unlink(missing_ok=True)
    with _own_settings(folder):
        entry = numba.njit(nogil=True, cache=folder is not None, **_OPTIONS)(function)
        # A full disk fails only the saving, after the function is ready.
        with suppress(OSError):
            entry.compile(signature)
            if folder:
                _seal(folder).touch()
    return cast(Function, entry)


@contextmanager
def _own_settings(folder: Path | None) -> Iterator[None]:
    """Kernels cannot run uncompiled. Afterwards the user's own functions get the user's settings back."""
    previous = _config.CACHE_DIR, _config.DISABLE_JIT
    _config.CACHE_DIR, _config.DISABLE_JIT = str(folder), False
    try:
        yield
    finally:
        _config.CACHE_DIR, _config.DISABLE_JIT = previous


def _cache_folder(function: Callable[..., Any]) -> Path | None:
    """Named after all the sources beside the function, because Numba notices changes only in its own file."""
    sources = Path(function.__code__.co_filename).parent
    digest = hashlib.sha256(f"{sources} {function.__name__} {numba.__version__} {sys.version}".encode())
    for source in sorted(sources.glob("*.py")):
        digest.update(source.read_bytes())
    folder = Path(_config.CACHE_DIR or platformdirs.user_cache_path("certcheck")) / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def _cached_files(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.nb[ic]"))


def _seal(folder: Path) -> Path:
    """Exists only if the cached files are as they were written. Loading damaged machine code would abort."""
    digest = hashlib.sha256()
    for cached in _cached_files(folder):
        with suppress(OSError):
            digest.update(cached.read_bytes())
    return folder / f"{digest.hexdigest()[:16]}.ok"

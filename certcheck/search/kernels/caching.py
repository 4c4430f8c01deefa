"""Machine code on disk: one object file for each entry, named after everything that the code depends on."""

import hashlib
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import platformdirs

from certcheck.problem.errors import InputError
from certcheck.runtime.files import whole_file
from certcheck.search.kernels import machine
from certcheck.search.kernels.compiling import CHECK_BOUNDS

_DIGEST_BYTES = 32
_log = logging.getLogger("certcheck")


def machine_code(function: Callable[..., Any], purpose: str) -> bytes:
    name = _file_name(function)
    try:
        content = (_folder() / name).read_bytes()
    except (OSError, RuntimeError):
        content = b""
    digest, code = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
    if digest == hashlib.sha256(code).digest():
        return code
    _log.warning("Compiling %s, which takes under a minute; this happens once.", purpose)
    from certcheck.search.kernels.backend.building import object_file

    code = object_file(function)
    try:
        _folder().mkdir(parents=True, exist_ok=True)
        with whole_file(_folder() / name) as stream:
            stream.write(hashlib.sha256(code).digest() + code)
    except (OSError, RuntimeError, InputError) as error:
        remedy = "set NUMBA_CACHE_DIR to a writable folder, or the next run compiles again"
        _log.warning("Cannot keep the compiled code (%s); %s.", error, remedy)
    return code


def _file_name(function: Callable[..., Any]) -> str:
    """The code calls nothing in Numba or Python, so their versions do not matter."""
    facts = function.__module__, function.__qualname__, CHECK_BOUNDS, machine.processor(), llvmlite.__version__
    digest, here = hashlib.sha256(repr(facts).encode()), Path(__file__).parent
    for folder in dict.fromkeys((here, here / "backend", Path(function.__code__.co_filename).parent)):
        for source in sorted(folder.glob("*.py")):
            digest.update(source.read_bytes())
    return f"{digest.hexdigest()[:32]}.nbc"


def _folder() -> Path:
    """Raises RuntimeError if it needs a home folder and the user has none."""
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen) if chosen else platformdirs.user_cache_path("certcheck").expanduser()

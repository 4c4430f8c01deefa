"""Machine code on disk: one file for each entry, named after everything that the code depends on."""

import hashlib
import logging
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import numba
import platformdirs
from numba.core import caching, compiler, serialize

from certcheck.problem.errors import InputError
from certcheck.runtime.files import whole_file

_DIGEST_BYTES = 32
_config: Any = numba.config
_log = logging.getLogger("certcheck")


class CodeCache(caching.NullCache):
    """Numba's own cache sees changes only in the entry's file, is tied to that file's path, and loads damaged code."""

    def __init__(self, function: Callable[..., Any], purpose: str, variant: object) -> None:
        """`variant` is any setting that changes the code and that the sources do not show."""
        self._function, self._purpose, self._variant = function, purpose, variant

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            content = (_folder() / self._file_name(signature, context)).read_bytes()
        except (OSError, RuntimeError):
            content = b""
        digest, code = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
        if digest == hashlib.sha256(code).digest():
            return compiler.CompileResult._rebuild(context, *pickle.loads(code))
        _log.warning("Compiling %s, which takes under a minute; this happens once.", self._purpose)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        # Such code holds addresses that are valid only in this process.
        if result.library.has_dynamic_globals:
            return
        code = serialize.dumps(result._reduce())
        try:
            _folder().mkdir(parents=True, exist_ok=True)
            with whole_file(_folder() / self._file_name(signature, result.target_context)) as stream:
                stream.write(hashlib.sha256(code).digest() + code)
        except (OSError, RuntimeError, InputError) as error:
            remedy = "set NUMBA_CACHE_DIR to a writable folder, or the next run compiles again"
            _log.warning("Cannot keep the compiled code (%s); %s.", error, remedy)

    def _file_name(self, signature: Any, context: Any) -> str:
        function, processor = self._function, context.codegen().magic_tuple()
        versions = sys.version, numba.__version__, llvmlite.__version__
        facts = function.__module__, function.__qualname__, signature, self._variant, processor, versions
        digest = hashlib.sha256(repr(facts).encode())
        for folder in (Path(__file__).parent, Path(function.__code__.co_filename).parent):
            for source in sorted(folder.glob("*.py")):
                digest.update(source.read_bytes())
        return f"{digest.hexdigest()[:32]}.nbc"


def _folder() -> Path:
    """Raises RuntimeError if it needs a home folder and the user has none."""
    return Path(_config.CACHE_DIR) if _config.CACHE_DIR else platformdirs.user_cache_path("certcheck").expanduser()

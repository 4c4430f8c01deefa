"""Refusing an output path before the work that would fill it."""

import os
from collections.abc import Sequence
from pathlib import Path

from certcheck.problem.errors import InputError
from certcheck.runtime.files import probe_folder


def require_writable(outputs: Sequence[Path], *, inputs: Sequence[Path] = ()) -> None:
    for count, output in enumerate(outputs):
        target = Path(os.path.realpath(output))
        try:
            if str(output) == "-" or (target.exists() and not target.is_file()):
                raise InputError(f"cannot write {output}: it is not a regular file; give a file name")
            if any(_same_file(target, other) for other in inputs):
                raise InputError(f"writing {output} would overwrite an input; choose another name")
            if any(_same_file(target, other) for other in outputs[:count]):
                raise InputError(f"two outputs are both {output}; give each its own name")
            if target.exists() and not os.access(target, os.W_OK):
                raise InputError(f"cannot write {output}: it is read-only; choose another name")
            probe_folder(target.parent)
        except OSError as error:
            raise InputError(f"cannot write {output}: {error.strerror}; choose another place") from error


def _same_file(target: Path, other: Path) -> bool:
    if not os.path.exists(target):
        return str(target) == os.path.realpath(other)
    try:
        return os.path.samestat(target.stat(), os.fstat(0) if str(other) == "-" else other.stat())
    except OSError:
        return False

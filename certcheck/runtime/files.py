"""Writing a file whole or not at all."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from certcheck.problem.errors import InputError

PathLike = str | os.PathLike[str]

# On Windows a file cannot be replaced while any program has it open. A virus scanner soon lets go.
_RETRY_SECONDS = (0.05, 0.2, 0.75)


@contextmanager
def whole_file(path: PathLike, *, rescue: bool = True) -> Iterator[BinaryIO]:
    """Give a stream whose bytes replace `path` only once all are written.

    With `rescue`, if they are written but `path` cannot be replaced, they are kept under a name that the error gives.
    """
    target = Path(os.path.realpath(path))
    draft, remedy = _draft_in(target.parent), "choose another place"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file; give a file name")
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        try:
            _replace(draft, target)
        except OSError:
            remedy = "close any program that has it open"
            if rescue:
                remedy += f". The new content is in {draft.rename(spare_name(target))}"
            raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}; {remedy}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def spare_name(path: PathLike) -> Path:
    """A new name beside `path`, with its suffix."""
    return Path(path).with_stem(f"{Path(path).stem}-{secrets.token_hex(4)}")


def probe_folder(folder: PathLike) -> None:
    """Raise OSError unless a file can be made there. On Windows, tempfile would retry a denied folder for hours."""
    draft = _draft_in(Path(folder))
    draft.touch(exist_ok=False)
    draft.unlink()


def _draft_in(folder: Path) -> Path:
    return folder / f".{secrets.token_hex(8)}.part"


def _replace(draft: Path, target: Path) -> None:
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(seconds)
    return os.replace(draft, target)

"""Opening a certificate. A long proof stays in its file, so that memory stays bounded."""

import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import BinaryIO, cast

from certcheck.checker.certificate import Certificate, read_certificate
from certcheck.checker.proof import Proof
from certcheck.problem.errors import InputError
from certcheck.runtime.files import PathLike
from certcheck.runtime.shared_file import SharedFile

_SHORT_BYTES = 1 << 24
# On Windows nobody can replace or delete a file that we hold open.
_OPEN_FILES_ARE_LOCKED = os.name == "nt"


def load_certificate(path: PathLike) -> Certificate:
    try:
        file = StoredFile(path)
        return read_certificate(file.stream, file.size, str(path), lambda spans: StoredProof(file, spans))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}; check the file name") from error


class StoredFile:
    """A file as it was when it was opened. A short one is read at once, and is not held open."""

    def __init__(self, path: PathLike) -> None:
        self._path = path
        self._shared: SharedFile | None = None
        with ExitStack() as opened:
            original = opened.enter_context(open(path, "rb"))
            self._content = original.read(_SHORT_BYTES + 1)
            self.stream: BinaryIO = io.BytesIO(self._content)
            if len(self._content) > _SHORT_BYTES:
                original.seek(0)
                if _OPEN_FILES_ARE_LOCKED:
                    self.stream = cast(BinaryIO, tempfile.TemporaryFile())  # noqa: SIM115
                    shutil.copyfileobj(original, self.stream)
                else:
                    self.stream = original
                    opened.pop_all()
                self._content, self._shared = b"", SharedFile(self.stream)
        self.size = self.stream.seek(0, os.SEEK_END)
        self.stream.seek(0)
        self._stamp = self._shared and self._shared.stamp()

    def read(self, offset: int, size: int) -> bytes:
        if self._shared is None:
            return self._content[offset : offset + size]
        content = self._shared.read(offset, size)
        if self._shared.stamp() != self._stamp:
            raise InputError(f"{self._path} has changed since it was loaded; load it again")
        return content


class StoredProof(Proof):
    def __init__(self, file: StoredFile, spans: list[tuple[int, int]]) -> None:
        """`spans` are the offset and size of each record."""
        self._file, self._spans = file, spans

    @property
    def size(self) -> int:
        return sum(size for _, size in self._spans)

    def __len__(self) -> int:
        return len(self._spans)

    def __iter__(self) -> Iterator[bytes]:
        return (self._file.read(offset, size) for offset, size in self._spans)

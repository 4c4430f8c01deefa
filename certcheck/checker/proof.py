"""Where the subproofs of one lower bound are kept: in a file, so that memory stays bounded."""

import io
import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from certcheck.checker.subproof import Subproof
from certcheck.problem.errors import InputError

_MEMORY_BYTES = 1 << 24


class SharedFile:
    """A file that several proofs read, closed with the last of them. It outlives its name being replaced."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream, self._lock = stream, threading.Lock()
        weakref.finalize(self, _close, stream)

    def read(self, offset: int, size: int) -> bytes:
        with self._lock:
            self.stream.seek(offset)
            return self.stream.read(size)

    def append(self, record: bytes) -> tuple[int, int]:
        with self._lock:
            span = self.stream.seek(0, io.SEEK_END), self.stream.write(record)
            # Otherwise a full disk would show only at some later read.
            self.stream.flush()
            return span


def _close(stream: IO[bytes]) -> None:
    # A write that failed has been reported, and would fail again here.
    with suppress(OSError):
        stream.close()


class Proof:
    """Iterates over the records of its subproofs, in the order in which the ledger takes them."""

    def __init__(self, file: SharedFile | None = None, spans: list[tuple[int, int]] | None = None) -> None:
        self._file, self._spans = file, spans or []
        # Most proofs are one small subproof that nobody saves, so it is encoded only on demand.
        self._first: Subproof | None = None

    def append(self, subproof: Subproof) -> None:
        if not len(self):
            self._first = subproof
        else:
            self.append_record(subproof.record)

    def append_record(self, record: bytes) -> None:
        try:
            self._file = self._file or SharedFile(tempfile.SpooledTemporaryFile(_MEMORY_BYTES))  # noqa: SIM115
            self._spans.append(self._file.append(record))
        except OSError as error:
            raise InputError(f"cannot keep the proof: {error.strerror}; set TMPDIR to a folder with room") from error

    @property
    def size(self) -> int:
        """The bytes of the records in the file."""
        return sum(size for _, size in self._spans)

    def __len__(self) -> int:
        return len(self._spans) + (self._first is not None)

    def __iter__(self) -> Iterator[bytes]:
        if self._first is not None:
            yield self._first.record
        if self._file is not None:
            yield from (self._file.read(offset, size) for offset, size in self._spans)

    def __reduce__(self) -> tuple[object, tuple[list[bytes]]]:
        """Lets a fitted estimator, or a result from another process, be copied with its certificate."""
        return Proof.of_records, (list(self),)

    @staticmethod
    def of_records(records: list[bytes]) -> "Proof":
        proof = Proof()
        for record in records:
            proof.append_record(record)
        return proof

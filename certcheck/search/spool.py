"""Where a growing proof is kept. Running out of room never costs a bound that the checker has accepted."""

import logging
import tempfile
import threading
from collections.abc import Iterator
from typing import NamedTuple

from certcheck.checker.proof import Proof
from certcheck.checker.subproof import Subproof
from certcheck.problem.errors import InputError
from certcheck.runtime.shared_file import SharedFile

_MEMORY_BYTES = 1 << 24
# What a proof may take of memory once the temporary folder has failed.
_EMERGENCY_BYTES = 1 << 30

_log = logging.getLogger("certcheck")


class _Span(NamedTuple):
    file: SharedFile
    offset: int
    size: int


class Spool:
    """Room for the records of one or more proofs: memory at first, then a temporary file. Threads may share it."""

    def __init__(self, keep: bool = True) -> None:
        """Without `keep`, records are only counted."""
        self.keep = keep
        self._lock = threading.Lock()
        self._file: SharedFile | None = None
        self._disk_failed = False
        self._in_memory = 0

    def store(self, record: bytes) -> bytes | _Span | None:
        """The record itself, its place in the file, or None if there is no room anywhere."""
        with self._lock:
            if self._in_memory + len(record) > _MEMORY_BYTES and (span := self._written(record)):
                return span
            was_full, self._in_memory = self._in_memory > _EMERGENCY_BYTES, self._in_memory + len(record)
            if self._in_memory <= _EMERGENCY_BYTES:
                return record
        if not was_full:
            _log.warning("A proof has outgrown memory too. Its bound is still checked, but can get no certificate.")
        return None

    def _written(self, record: bytes) -> _Span | None:
        if self._disk_failed:
            return None
        try:
            self._file = self._file or SharedFile(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
            return _Span(self._file, self._file.append(record), len(record))
        except OSError as error:
            self._disk_failed = True
            _log.warning(
                "Cannot write to the temporary folder (TMPDIR): %s. The proof stays in memory.", error.strerror
            )
            return None


class SpooledProof(Proof):
    def __init__(self, spool: Spool | None = None) -> None:
        self._spool = spool or Spool()
        # A record, its place in a file, or a subproof that is encoded on demand.
        self._entries: list[bytes | _Span | Subproof] = []
        self._count = self._size = 0
        # Why the records are gone, and the remedy.
        self._loss = None if self._spool.keep else "no certificate was asked for; run again with --certificate"

    def append(self, subproof: Subproof) -> None:
        if self._loss:
            self._count += 1
        elif self._count:
            self.append_record(subproof.record)
        else:
            # Most proofs are one small subproof that nobody saves.
            self._count, self._entries = 1, [subproof]

    def append_record(self, record: bytes) -> None:
        self._count += 1
        self._store(record, len(self._entries))

    def encode(self) -> None:
        """Free the memory of a first subproof that has not been encoded."""
        if self._entries and isinstance(first := self._entries[0], Subproof):
            self._store(first.record, 0)

    def _store(self, record: bytes, place: int) -> None:
        if self._loss:
            return
        self._size += len(record)
        if (entry := self._spool.store(record)) is None:
            self._entries, self._loss = [], "there was no room for it; set TMPDIR to a folder with room, and run again"
        else:
            self._entries[place : place + 1] = [entry]

    @property
    def size(self) -> int:
        """The bytes of the records that have been encoded."""
        return self._size

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[bytes]:
        if self._loss:
            raise InputError(f"the proof was checked but not kept: {self._loss}")
        for entry in self._entries:
            if isinstance(entry, Subproof):
                yield entry.record
            elif isinstance(entry, bytes):
                yield entry
            else:
                yield entry.file.read(entry.offset, entry.size)

    def __reduce__(self) -> tuple[object, ...]:
        return (SpooledProof, (), {"_count": self._count, "_loss": self._loss}) if self._loss else super().__reduce__()

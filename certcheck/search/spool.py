"""Where a growing proof is kept. Running out of room never costs a bound that the checker has accepted."""

import logging
import tempfile
from collections.abc import Iterator

from certcheck.checker.proof import Proof
from certcheck.checker.subproof import Subproof
from certcheck.problem.errors import InputError
from certcheck.runtime.shared_file import SharedFile

_MEMORY_BYTES = 1 << 24
# What a proof may take of memory once the temporary folder has failed.
_EMERGENCY_BYTES = 1 << 30

_log = logging.getLogger("certcheck")


class SpooledProof(Proof):
    """Its first records are in memory, and the rest in a temporary file. Without `keep` they are only counted."""

    def __init__(self, keep: bool = True) -> None:
        # A record, its offset and size in the file, or a subproof that is encoded on demand.
        self._entries: list[bytes | tuple[int, int] | Subproof] = []
        self._file: SharedFile | None = None
        self._disk_failed = False
        self._count = self._size = self._in_memory = 0
        # Why the records are gone, and the remedy.
        self._loss = None if keep else "no certificate was asked for; run again with --certificate"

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
        if self._loss:
            return
        self._size += len(record)
        if self._size > _MEMORY_BYTES and (span := self._written(record)):
            self._entries.append(span)
            return
        self._entries.append(record)
        self._in_memory += len(record)
        if self._in_memory > _EMERGENCY_BYTES:
            self._entries, self._file = [], None
            self._loss = "there was no room for it; set TMPDIR to a folder with room, and run again"
            _log.warning("A proof has outgrown memory too. Its bound is still checked, but can get no certificate.")

    def _written(self, record: bytes) -> tuple[int, int] | None:
        if self._disk_failed:
            return None
        try:
            self._file = self._file or SharedFile(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
            return self._file.append(record), len(record)
        except OSError as error:
            self._disk_failed = True
            _log.warning(
                "Cannot write to the temporary folder (TMPDIR): %s. The proof stays in memory.", error.strerror
            )
            return None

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
            elif self._file:
                yield self._file.read(*entry)

    def __reduce__(self) -> tuple[object, ...]:
        return (SpooledProof, (), vars(self)) if self._loss else super().__reduce__()

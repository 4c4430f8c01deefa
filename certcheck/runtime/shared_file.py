"""An open file that threads and forked processes can read at once."""

import os
import threading
import weakref
from typing import IO


class SharedFile:
    """It is closed with its last user, and outlives its name being replaced."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._lock = stream, threading.Lock()
        weakref.finalize(self, stream.close)

    def read(self, offset: int, size: int) -> bytes:
        # A fork shares the file's position, so reading must not use it. Windows has neither fork nor pread.
        if hasattr(os, "pread"):
            return os.pread(self._stream.fileno(), size, offset)
        with self._lock:
            self._stream.seek(offset)
            return self._stream.read(size)

    def append(self, content: bytes) -> int:
        """The offset of the new bytes. The stream must be unbuffered, so that a full disk shows here."""
        with self._lock:
            offset, written = self._stream.seek(0, os.SEEK_END), 0
            while written < len(content):
                written += self._stream.write(content[written:])
            return offset

    def stamp(self) -> tuple[int, int]:
        """Differs once somebody has written to the file."""
        status = os.fstat(self._stream.fileno())
        return status.st_size, status.st_mtime_ns

"""Standard output and error that never raise, so that their troubles cannot pass for a verdict."""

import codecs
import errno
import io
import os
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

_SIGNS = {"≤": "<=", "≥": ">=", "≈": "~", "≠": "!=", "−": "-", "·": "*", "×": "x", "∞": "inf", "…": "...", "√": "sqrt"}
# The reader has left, as with `| head`, or there never was one. Windows reports a closed pipe as EINVAL.
_NO_READER = (errno.EPIPE, errno.EINVAL, errno.EBADF, errno.ECONNRESET)


class Forgiving:
    """A text stream that takes any character, and after a failed write drops the rest."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = io.StringIO() if stream is None else stream
        # The error that kept text from somebody who wanted it, like a full disk.
        self.loss: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        encoding = self._stream.encoding or "utf-8"
        with self._forgiving():
            self._stream.write(str.encode(text, encoding, "certcheck.spell").decode(encoding))
        return len(text)

    def flush(self) -> None:
        with self._forgiving():
            self._stream.flush()

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno not in _NO_READER:
                self.loss = error
            # Python flushes the stream once more at exit, where a failure would change the status.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            self._stream = io.StringIO()


@contextmanager
def forgiving_streams() -> Iterator[Forgiving]:
    """Guard both streams, and give standard output."""
    # A standard descriptor that is closed would be given to the next file that we write.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    output: Any = Forgiving(sys.stdout)
    errors: Any = Forgiving(sys.stderr)
    with redirect_stdout(output), redirect_stderr(errors):
        try:
            yield output
        finally:
            output.flush()
            errors.flush()


def _spell(error: UnicodeError) -> tuple[str, int]:
    """γ becomes gamma and ≤ becomes <=. Any other character that the encoding lacks becomes its escape."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    character = error.object[error.start]
    words = unicodedata.name(character, "").split()
    if len(words) == 4 and words[0] == "GREEK" and words[2] == "LETTER":
        return words[3].lower() if character.islower() else words[3].title(), error.start + 1
    return _SIGNS.get(character, ascii(character)[1:-1]), error.start + 1


codecs.register_error("certcheck.spell", _spell)

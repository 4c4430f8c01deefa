"""A file's bytes, and those bytes as lines of text."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice

from certcheck.problem.errors import InputError
from certcheck.runtime.files import PathLike

MAX_FILE_BYTES = 1 << 30
_PIECE_BYTES = 1 << 20


def file_name(path: PathLike) -> str:
    return "standard input" if str(path) == "-" else str(path)


def read_bytes(path: PathLike) -> bytes:
    """The whole file, or standard input for "-"."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"the file name is a {type(path).__name__}; give a string or a Path")
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else open(path, "rb") as stream:
            too_large = str(path) != "-" and os.fstat(stream.fileno()).st_size > MAX_FILE_BYTES
            # A pipe has no size, so it is read in pieces up to the limit.
            pieces = islice(iter(lambda: stream.read(_PIECE_BYTES), b""), MAX_FILE_BYTES // _PIECE_BYTES + 1)
            content = b"" if too_large else b"".join(pieces)
    except OSError as error:
        raise InputError(f"cannot read {file_name(path)}: {error.strerror or error}; check the file name") from error
    if too_large or len(content) > MAX_FILE_BYTES:
        raise InputError(f"{file_name(path)} has more than {MAX_FILE_BYTES:,} bytes, which is the limit; subsample it")
    return content


def text_lines(content: bytes) -> Iterator[str]:
    try:
        # UTF-8, or the Unicode encoding that a byte-order mark names.
        for number, line in enumerate(io.TextIOWrapper(io.BytesIO(content), json.detect_encoding(content)), 1):
            if "\0" in line:
                raise InputError(f"line {number} has a NUL byte, so this is binary or damaged; save it as plain text")
            yield line
    except UnicodeError:
        raise InputError("this is not UTF-8 text; unpack it if it is compressed, or save it as UTF-8") from None


def most_lines(content: bytes) -> int:
    return content.count(b"\n") + content.count(b"\r") - content.count(b"\r\n") + 1

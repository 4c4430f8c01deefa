"""A file's bytes, and those bytes as lines of text."""

import gzip
import io
import json
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice

from certcheck.problem.errors import InputError
from certcheck.runtime.files import PathLike

MAX_FILE_BYTES = 1 << 30
_PIECE_BYTES = 1 << 20
# A packed file may grow to this many bytes, or to this many times its size if that is more.
_ALWAYS_UNPACKED_BYTES = 32 << 20
_MOST_EXPANSION = 200


def file_name(path: PathLike) -> str:
    return "standard input" if str(path) == "-" else str(path)


def read_bytes(path: PathLike) -> bytes:
    """The whole file, or standard input for "-", unpacked if it is gzip."""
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
    try:
        return _gunzipped(content) if content.startswith(b"\x1f\x8b") else content
    except InputError as error:
        raise InputError(f"{file_name(path)}: {error}") from None


def _gunzipped(content: bytes) -> bytes:
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            while piece := stream.read(_PIECE_BYTES):
                require_unpackable(unpacked.tell() + len(piece), content)
                unpacked.write(piece)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"gzip cannot unpack it ({error}); copy or pack it again") from None
    return unpacked.getvalue()


def require_unpackable(size: int, packed: bytes) -> None:
    limit = min(MAX_FILE_BYTES, max(_ALWAYS_UNPACKED_BYTES, _MOST_EXPANSION * len(packed)))
    if size > limit:
        raise InputError(
            f"it unpacks to more than {limit:,} bytes, which is the limit for a file of {len(packed):,}; "
            "subsample it, or give it as plain CSV"
        )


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

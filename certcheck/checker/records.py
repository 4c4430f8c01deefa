"""The bytes of a certificate: compressed records, each a JSON object and some arrays of integers."""

import json
import zlib
from collections.abc import Mapping
from typing import Any, BinaryIO, TypeVar

import numpy as np

from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.numbers import Integers, integers, magnitude

MAX_RECORD_BYTES = 1 << 26
MAX_RECORD_INTEGERS = 1 << 24
MAX_JSON_BYTES = 1 << 24
MAX_INTEGER_BYTES = 1 << 14

Kind = TypeVar("Kind")


def field(document: Any, name: str, kind: type[Kind]) -> Kind:
    """A member of an untrusted JSON object. The type must be exact, since in Python True is also an int."""
    value = document.get(name) if isinstance(document, dict) else None
    if type(value) is not kind:
        raise ProofError(f"the field {name!r} is missing or is not of type {kind.__name__}")
    return value


def encode_record(fields: Mapping[str, Any], arrays: Mapping[str, Integers] | None = None) -> bytes:
    arrays = arrays or {}
    widths = {name: magnitude(values).bit_length() // 8 + 1 for name, values in arrays.items()}
    layout = [[name, widths[name], values.size] for name, values in arrays.items()]
    header = json.dumps({**fields, "arrays": layout}, separators=(",", ":")).encode()
    body = b"".join([header, b"\n", *(_byte_planes(values.ravel(), widths[name]) for name, values in arrays.items())])
    packer = zlib.compressobj(1, strategy=zlib.Z_RLE if arrays else zlib.Z_DEFAULT_STRATEGY)
    packed = packer.compress(body) + packer.flush()
    if (
        len(header) > MAX_JSON_BYTES
        or max(len(body), len(packed)) > MAX_RECORD_BYTES
        or sum(values.size for values in arrays.values()) > MAX_RECORD_INTEGERS
        or max(widths.values(), default=1) > MAX_INTEGER_BYTES
    ):
        raise InputError(f"a record of {len(body):,} bytes is too large for a certificate; use a smaller instance")
    return len(packed).to_bytes(4, "little") + packed


def read_record(stream: BinaryIO) -> bytes:
    """The next record, as `encode_record` gave it."""
    prefix = stream.read(4)
    size = int.from_bytes(prefix, "little")
    if size > MAX_RECORD_BYTES:
        raise ProofError(f"a record has {size:,} bytes; the limit is {MAX_RECORD_BYTES:,}")
    packed = stream.read(size)
    if len(prefix) < 4 or len(packed) < size:
        raise ProofError("the file is cut short")
    return prefix + packed


def decode_record(record: bytes) -> tuple[dict[str, Any], dict[str, Integers]]:
    unpacker = zlib.decompressobj()
    try:
        body = unpacker.decompress(record[4:], MAX_RECORD_BYTES + 1)
        if len(body) > MAX_RECORD_BYTES or not unpacker.eof or unpacker.unused_data:
            raise ProofError(f"a record is damaged or unpacks to more than {MAX_RECORD_BYTES:,} bytes")
        end = body.index(b"\n", 0, MAX_JSON_BYTES + 1)
        fields = json.loads(
            body[:end].decode(), parse_float=_no_float, parse_constant=_no_float, object_pairs_hook=_object
        )
    except (zlib.error, ValueError, RecursionError) as error:
        raise ProofError(f"a record is damaged, too long or too deeply nested: {error}") from error
    arrays, offset, room = {}, end + 1, MAX_RECORD_INTEGERS
    for entry in field(fields, "arrays", list):
        if type(entry) is not list or [type(item) for item in entry] != [str, int, int]:
            raise ProofError("an array must be listed by name, width and length")
        name, width, count = entry
        if name in arrays:
            raise ProofError(f"the array {name!r:.40} is listed twice")
        room -= count
        if not 1 <= width <= MAX_INTEGER_BYTES or count < 0 or room < 0 or offset + width * count > len(body):
            raise ProofError(f"the array {name!r:.40} is too large or does not fit its record")
        arrays[name] = _from_byte_planes(np.frombuffer(body, np.uint8, width * count, offset).reshape(width, count))
        offset += width * count
    if offset != len(body):
        raise ProofError("a record has bytes after its last array")
    del fields["arrays"]
    return fields, arrays


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON parsers differ on a repeated name, so that two checkers could read two claims."""
    if len(document := dict(members)) < len(members):
        raise ProofError("a JSON object gives one name twice")
    return document


def _no_float(text: str) -> None:
    raise ProofError(f"the number {text:.40} is not an integer; rationals are written as strings")


def _byte_planes(values: Integers, width: int) -> bytes:
    """All lowest bytes, then all second bytes and so on, which compresses better than whole numbers do."""
    if width <= 8:
        table = np.ascontiguousarray(values, "<i8").view(np.uint8).reshape(-1, 8)[:, :width]
    else:
        joined = b"".join(int(value).to_bytes(width, "little", signed=True) for value in values.tolist())
        table = np.frombuffer(joined, np.uint8).reshape(-1, width)
    return table.T.tobytes()


def _from_byte_planes(planes: Integers) -> Integers:
    width = len(planes)
    if width > 8:
        rows = np.ascontiguousarray(planes.T).view(f"V{width}").ravel().tolist()
        return integers([int.from_bytes(row, "little", signed=True) for row in rows])
    values = planes[-1].view(np.int8).astype(np.int64)
    for plane in planes[-2::-1]:
        values <<= 8
        values |= plane
    return values

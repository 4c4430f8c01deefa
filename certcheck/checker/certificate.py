"""The certificate file: a claim, the samples that it is about, and its evidence. See docs/certificate.md."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from dataclasses import field as default
from fractions import Fraction
from typing import Any, BinaryIO

import numpy as np

from certcheck.checker.proof import Proof
from certcheck.checker.records import MAX_RECORD_BYTES, decode_record, field, read_record
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.numbers import Integers, magnitude, require_short, total
from certcheck.problem.sample import MAX_CELLS, Sample

# Each format only adds to the one before it, so one reader serves them all.
FORMAT_VERSION = 2
MAX_SAMPLE_BYTES = 1 << 30
MAGIC = b"certcheck certificate "
SAMPLE_ARRAYS = ("numerators", "labels", "weight_numerators")
_WORDING = ("detail", "statement", "unmet_conditions")


def without_wording(claim: dict[str, Any]) -> dict[str, Any]:
    """A certificate must outlast any edit of the English in a list of checks, so it holds none of it."""
    checks = claim.get("checks")
    if not isinstance(checks, list) or not all(isinstance(check, dict) for check in checks):
        return claim
    return claim | {"checks": [{key: check[key] for key in check if key not in _WORDING} for check in checks]}


@dataclass(frozen=True, eq=False, repr=False)
class Certificate:
    # What is asserted, as JSON values. claim["kind"] picks the checks.
    claim: dict[str, Any]
    # Witnesses and small proofs, as JSON values.
    evidence: dict[str, Any] = default(default_factory=dict)
    samples: Sequence[Sample] = ()
    # Proofs of lower bounds on OPT.
    proofs: Sequence[Proof] = ()
    version: int = FORMAT_VERSION

    def __post_init__(self) -> None:
        object.__setattr__(self, "claim", without_wording(self.claim))

    def __repr__(self) -> str:
        return f"Certificate(kind={self.claim.get('kind')!r})"

    def save(self, path: str | os.PathLike[str]) -> None:
        from certcheck.runtime.saving import save_certificate

        save_certificate(self, path)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Certificate":
        """Read a file without checking its claim. InputError: not a certificate. ProofError: a damaged one."""
        from certcheck.runtime.stored import load_certificate

        return load_certificate(path)


def read_certificate(
    stream: BinaryIO, size: int, path: str, proof_at: Callable[[list[tuple[int, int]]], Proof]
) -> Certificate:
    """Decode a file of `size` bytes. `proof_at` makes a proof from the offset and size of each of its records."""
    version = _version(stream.readline(len(MAGIC) + 10), path)
    header, _ = decode_record(read_record(stream))
    samples = _read_samples(field(header, "samples", list), stream)
    proofs = [proof_at(_skip_records(count, stream, size)) for count in field(header, "proofs", list)]
    if stream.read(1):
        raise ProofError("the file goes on after its last record")
    return Certificate(field(header, "claim", dict), field(header, "evidence", dict), samples, proofs, version)


def _version(line: bytes, path: str) -> int:
    if not line.startswith(MAGIC):
        raise InputError(f"{path} is not a certcheck certificate; make one with --certificate")
    versions = range(1, FORMAT_VERSION + 1)
    for version in versions:
        if line == b"%s%d\n" % (MAGIC, version):
            return version
    written = line[len(MAGIC) :].strip().decode(errors="replace")
    if written == "" or written in map(str, versions):
        raise ProofError("the first line is damaged; a certificate is binary, so copy it with no change of line ends")
    raise InputError(f"{path} has format version {written!r}, which this release cannot read; upgrade certcheck")


def too_wide(shapes: Sequence[tuple[int, ...]], numerators: Integers, weights: Integers) -> bool:
    """Judged by the longest numbers, so that a file which unpacks to far too much is refused at its first record."""
    cell, weight = (magnitude(values).bit_length() // 8 + 1 for values in (numerators, weights))
    return sum(rows * (columns * cell + weight) for rows, columns in shapes) > MAX_SAMPLE_BYTES


def _read_samples(headers: list[Any], stream: BinaryIO) -> list[Sample]:
    shapes = [(field(header, "rows", int), field(header, "columns", int)) for header in headers]
    if any(min(shape) < 1 for shape in shapes) or sum(rows * columns for rows, columns in shapes) > MAX_CELLS:
        raise ProofError(f"a sample is empty, or the samples have more than {MAX_CELLS:,} cells")
    return [_read_sample(header, shape, shapes, stream) for header, shape in zip(headers, shapes, strict=True)]


def _read_sample(
    header: dict[str, Any], shape: tuple[int, int], shapes: list[tuple[int, int]], stream: BinaryIO
) -> Sample:
    rows, columns = shape
    blocks = []
    while rows:
        _, arrays = decode_record(read_record(stream))
        count = len(arrays.get("labels", ()))
        lengths = [len(values) for values in arrays.values()]
        if tuple(arrays) != SAMPLE_ARRAYS or not 0 < count <= rows or lengths != [count * columns, count, count]:
            raise ProofError("a sample's record does not match its header")
        if too_wide(shapes, arrays["numerators"], arrays["weight_numerators"]) or magnitude(arrays["labels"]) > 1:
            raise ProofError(f"a label is not 1 or -1, or the samples take more than {MAX_SAMPLE_BYTES:,} bytes")
        blocks.append(arrays)
        rows -= count
    numerators, labels, weights = (np.concatenate([block[name] for block in blocks]) for name in SAMPLE_ARRAYS)
    features = None if header.get("features") is None else field(header, "features", list)
    classes = field(header, "classes", list)
    if len(classes) != 2 or not all(type(name) is str for name in classes + (features or [])):
        raise ProofError("a sample needs two class names, and names must be strings")
    try:
        require_short(Fraction(total(weights)), "the total weight")
        return Sample.of_integers(
            numerators.reshape(-1, columns),
            field(header, "denominator", int),
            labels,
            weights,
            field(header, "weight_denominator", int),
            features=features,
            classes=(classes[0], classes[1]),
            source=None if header.get("source") is None else field(header, "source", dict),
        )
    except InputError as error:
        raise ProofError(str(error)) from error


def _skip_records(count: Any, stream: BinaryIO, end: int) -> list[tuple[int, int]]:
    """The offset and size of the next records, which stay in the file until they are checked."""
    if type(count) is not int or count < 0:
        raise ProofError("a proof's length must be an integer of 0 or more")
    spans = []
    for _ in range(count):
        offset = stream.tell()
        size = int.from_bytes(stream.read(4), "little")
        if not 0 < size <= MAX_RECORD_BYTES or stream.seek(offset + 4 + size) > end:
            raise ProofError("the file is cut short, or has an empty or oversized record")
        spans.append((offset, 4 + size))
    return spans

"""Writing a certificate. It is not trusted: whatever it writes, `verify` judges the file."""

from collections.abc import Iterator
from typing import Any

from certcheck.checker.certificate import MAGIC, SAMPLE_ARRAYS, Certificate, too_wide
from certcheck.checker.records import MAX_RECORD_BYTES, encode_record
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import magnitude
from certcheck.problem.sample import Sample
from certcheck.runtime.files import PathLike, whole_file


def save_certificate(certificate: Certificate, path: PathLike) -> None:
    with whole_file(path) as stream:
        stream.writelines(_chunks(certificate))


def _chunks(certificate: Certificate) -> Iterator[bytes]:
    yield b"%s%d\n" % (MAGIC, certificate.version)
    samples = [_sample_header(sample) for sample in certificate.samples]
    proofs = [len(proof) for proof in certificate.proofs]
    yield encode_record(
        {"claim": certificate.claim, "evidence": certificate.evidence, "samples": samples, "proofs": proofs}
    )
    shapes = [sample.numerators.shape for sample in certificate.samples]
    for sample in certificate.samples:
        if too_wide(shapes, sample.numerators, sample.weight_numerators):
            raise InputError("the sample's numbers are too long for a certificate of so many cells; round them")
        width = max(magnitude(sample.numerators), magnitude(sample.weight_numerators)).bit_length() // 8 + 8
        rows = max(1, MAX_RECORD_BYTES // 2 // width // (sample.dimension + 2))
        for first in range(0, len(sample), rows):
            yield encode_record({}, {name: getattr(sample, name)[first : first + rows] for name in SAMPLE_ARRAYS})
    for proof in certificate.proofs:
        yield from proof


def _sample_header(sample: Sample) -> dict[str, Any]:
    return {
        "rows": len(sample),
        "columns": sample.dimension,
        "denominator": sample.denominator,
        "weight_denominator": sample.weight_denominator,
        "features": sample.features,
        "classes": sample.classes,
        "source": sample.source,
    }

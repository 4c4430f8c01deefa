import json
import pickle
import random
import zlib

import numpy as np
import pytest

from certcheck.checker import records
from certcheck.checker.bounds import opt_claim
from certcheck.checker.certificate import Certificate
from certcheck.checker.records import decode_record, encode_record
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.numbers import integers
from certcheck.problem.sample import Sample
from certcheck.verification.kinds import check_certificate
from tests.checker.building import triangle, triangle_bounds


@pytest.fixture
def saved(tmp_path):
    bounds, path = triangle_bounds(), tmp_path / "triangle.cert"
    Certificate(opt_claim(triangle(), bounds), samples=[triangle().sample], proofs=[bounds.proof]).save(path)
    return path


def packed(body):
    compressed = zlib.compress(body)
    return len(compressed).to_bytes(4, "little") + compressed


def unpacked(path):
    """The first line, and the body of each record."""
    line, rest = path.read_bytes().split(b"\n", 1)
    bodies = []
    while rest:
        end = 4 + int.from_bytes(rest[:4], "little")
        bodies.append(zlib.decompress(rest[4:end]))
        rest = rest[end:]
    return line + b"\n", bodies


def check(path, content):
    path.write_bytes(content)
    return check_certificate(Certificate.load(path))


def test_a_saved_certificate_checks_and_saves_the_same_bytes_over_itself(saved):
    before, loaded = saved.read_bytes(), Certificate.load(saved)
    loaded.save(saved)
    assert saved.read_bytes() == before
    assert check_certificate(loaded).claim["lower"] == "2"
    assert check_certificate(pickle.loads(pickle.dumps(loaded))).claim["lower"] == "2"


def test_samples_come_back_exactly(tmp_path):
    sample = Sample([["1e-40", 10**40], [-(2**63), "1/3"]], ["no", "yes"], [10**30, "1/7"], features=["größe", "a\nb"])
    Certificate({"kind": "none"}, {"note": [1]}, [sample, sample]).save(tmp_path / "file")
    loaded = Certificate.load(tmp_path / "file")
    assert loaded.evidence == {"note": [1]} and len(loaded.samples) == 2
    for copy in loaded.samples:
        assert copy.same_values(sample) and (copy.features, copy.classes) == (sample.features, sample.classes)


def test_a_sample_may_fill_several_records_and_compress_to_almost_nothing(tmp_path):
    sample = Sample(np.zeros((50, 100_000), int), [1] * 50)
    Certificate({}, samples=[sample]).save(tmp_path / "file")
    assert len(unpacked(tmp_path / "file")[1]) > 2
    assert Certificate.load(tmp_path / "file").samples[0].same_values(sample)


@pytest.mark.parametrize("bits", [0, 6, 7, 8, 15, 31, 55, 62, 63, 64, 200])
def test_integers_of_every_width_come_back(bits):
    values = [0, 2**bits - 1, 1 - 2**bits]
    for listed in (values, [*values, -(2**bits)], [*values, 2**bits], []):
        assert decode_record(encode_record({}, {"a": integers(listed)}))[1]["a"].tolist() == listed


def test_every_truncation_is_refused(saved):
    content = saved.read_bytes()
    for length in range(len(content)):
        with pytest.raises(InputError if length < len("certcheck certificate ") else ProofError):
            check(saved, content[:length])


def test_damage_in_transit_is_a_rejection(saved):
    content = saved.read_bytes()
    for damaged in (content + b"\0", content.replace(b"\n", b"\r\n"), content[:-1] + bytes([content[-1] ^ 1])):
        with pytest.raises(ProofError):
            check(saved, damaged)


def test_no_changed_byte_crashes_the_checker_or_proves_something_false(saved):
    """Changes are made before compression, so that checksums do not catch them."""
    (line, bodies), draw, rejected = unpacked(saved), random.Random(0), 0
    for _ in range(1000):
        changed, which = [bytearray(body) for body in bodies], draw.randrange(len(bodies))
        at = len(changed[which]) - 1 - int(draw.random() ** 3 * len(changed[which]))
        changed[which][at] = draw.choice(b'\0\1\2\3\xff0129-"')
        try:
            check(saved, line + b"".join(map(packed, changed)))
        except ProofError:
            rejected += 1
            continue
        loaded = Certificate.load(saved)
        if loaded.samples[0].same_values(triangle().sample):
            assert (loaded.claim["lower"], loaded.claim["upper"]) == ("2", "2")
    assert rejected > 700


BAD_RECORDS = {
    "no end of line": b'{"arrays":[]}',
    "not an object": b"[]\n",
    "a float": b'{"arrays":[],"x":0.5}\n',
    "NaN": b'{"arrays":[],"x":NaN}\n',
    "a repeated name": b'{"arrays":[],"x":1,"x":2}\n',
    "a repeated array": b'{"arrays":[["a",1,1],["a",1,1]]}\n12',
    "deep nesting": b"[" * 200_000 + b"\n",
    "a very long integer": b'{"arrays":[],"x":' + b"9" * 5000 + b"}\n",
    "not UTF-8": b'{"arrays":[],"x":"\xff"}\n',
    "an array past the end": b'{"arrays":[["a",2,1]]}\n1',
    "a negative length": b'{"arrays":[["a",1,-1],["b",1,1]]}\n',
    "a width of 0": b'{"arrays":[["a",0,9]]}\n',
    "bytes left over": b'{"arrays":[]}\n1',
}


@pytest.mark.parametrize("name", BAD_RECORDS)
def test_rejects_a_malformed_record(name):
    with pytest.raises(ProofError):
        decode_record(packed(BAD_RECORDS[name]))


@pytest.mark.parametrize("limit", ["MAX_RECORD_BYTES", "MAX_RECORD_INTEGERS", "MAX_JSON_BYTES", "MAX_INTEGER_BYTES"])
def test_what_could_not_be_read_is_not_written(monkeypatch, limit):
    arrays = {"a": integers([2**200] * 50)}
    record = encode_record({}, arrays)
    monkeypatch.setattr(records, limit, 10)
    with pytest.raises(ProofError):
        decode_record(record)
    with pytest.raises(InputError, match="too large"):
        encode_record({}, arrays)


@pytest.mark.parametrize(
    "change",
    [
        {"rows": 10**12},
        {"rows": 2},
        {"columns": 0},
        {"denominator": -8},
        {"weight_denominator": 0},
        {"classes": [1, 2]},
    ],
    ids=str,
)
def test_rejects_a_false_sample_header(saved, change):
    line, (first, *rest) = unpacked(saved)
    header = json.loads(first)
    header["samples"][0] |= change
    with pytest.raises(ProofError):
        check(saved, line + b"".join(map(packed, [json.dumps(header).encode() + b"\n", *rest])))


@pytest.mark.parametrize(
    "change",
    [{"labels": [1, 0, 1]}, {"weight_numerators": [1, -1, 1]}, {"weight_numerators": [1, 10**5000, 1]}],
    ids=["a label of 0", "a negative weight", "an endless weight"],
)
def test_rejects_false_sample_values(saved, change):
    line, (header, sample, proof) = unpacked(saved)
    arrays = decode_record(packed(sample))[1] | {name: integers(values) for name, values in change.items()}
    with pytest.raises(ProofError):
        check(saved, line + packed(header) + encode_record({}, arrays) + packed(proof))


def test_other_files_are_bad_input(saved):
    with pytest.raises(InputError, match="version '3'"):
        check(saved, saved.read_bytes().replace(b"certificate 2", b"certificate 3"))
    with pytest.raises(InputError, match="not a certcheck certificate"):
        check(saved, b"x,y\n1,1\n")
    with pytest.raises(InputError, match="cannot read"):
        Certificate.load(saved.parent)

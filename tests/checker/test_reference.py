"""certcheck's checker against the plain one that follows the format's specification, on real and on damaged proofs."""

import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

import certcheck
from certcheck.checker.proof import Proof
from certcheck.checker.records import decode_record, encode_record
from certcheck.problem.errors import ProofError
from certcheck.verification.kinds import check_certificate
from tests.checker.reference import Rejected, check_file
from tests.degenerate import degenerate_case

NORMS = ["inf", "1", "2"]


def accepts(check, argument, rejection):
    try:
        check(argument)
    except rejection:
        return False
    return True


def damaged(proof, draw):
    """With one number changed a little."""
    records = list(proof)
    which = draw.randrange(len(records))
    fields, arrays = decode_record(records[which])
    name = draw.choice(["bound", *(name for name, values in arrays.items() if len(values))])
    if name == "bound":
        fields["bound"] += 1
    else:
        arrays[name][draw.randrange(len(arrays[name]))] += draw.choice([-2, -1, 1, 2])
    records[which] = encode_record(fields, arrays)
    return Proof.of_records(records)


@pytest.mark.parametrize("norm", NORMS)
def test_the_reference_accepts_saved_certificates(tmp_path, norm):
    for seed in range(40):
        result = certcheck.opt(**degenerate_case(seed, norm), jobs=1)
        result.certificate.save(tmp_path / "a.cert")
        assert check_file((tmp_path / "a.cert").read_bytes()) == (result.lower, result.upper)


@pytest.mark.parametrize("norm", NORMS)
def test_both_checkers_judge_damaged_proofs_alike(tmp_path, norm):
    draw, verdicts = random.Random(norm), Counter()
    for _ in range(5):
        X = [[draw.randint(-4, 4) for _ in range(2)] for _ in range(16)]
        y, weights = [draw.choice([1, -1]) for _ in X], [draw.randint(1, 3) for _ in X]
        honest = certcheck.opt(X, y, sample_weight=weights, gamma="1/4", norm=norm, intercept=True, jobs=1).certificate
        for _ in range(30):
            certificate = replace(honest, proofs=[damaged(honest.proofs[0], draw)])
            certificate.save(tmp_path / "a.cert")
            ours = accepts(check_certificate, certificate, ProofError)
            assert ours == accepts(check_file, (tmp_path / "a.cert").read_bytes(), (Rejected, IndexError))
            verdicts[ours] += 1
    assert verdicts[True] and verdicts[False]


def test_the_reference_rejects_a_forgery_under_python_optimisation(tmp_path):
    honest = certcheck.opt([[1], [1]], [1, -1], gamma=0, jobs=1).certificate
    program = "import sys, tests.checker.reference as r; print(*r.check_file(open(sys.argv[1], 'rb').read()))"

    def checked(certificate):
        certificate.save(tmp_path / "a.cert")
        command = [sys.executable, "-O", "-c", program, tmp_path / "a.cert"]
        return subprocess.run(command, capture_output=True, text=True)

    assert checked(honest).stdout == "1 1\n"
    forged = checked(replace(honest, claim=honest.claim | {"lower": "2", "upper": "2"}))
    assert (forged.returncode, forged.stdout, "Rejected" in forged.stderr) == (1, "", True)

"""Handing a certificate to the verified checker, and reading its answer."""

import sys
from dataclasses import replace

import pytest

from certcheck.checker.proof import Proof
from certcheck.checker.records import decode_record, encode_record
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.numbers import integers
from certcheck.verification import formal
from certcheck.verification.formal import acceptance, check_formally, formal_program
from certcheck.verification.formal_export import export_lines
from tests.cli.running import run
from tests.trust.honest import STORED


@pytest.mark.parametrize(
    ("name", "added", "named"),
    [
        ("curve", {}, "kind 'curve'"),
        ("opt-pin-l3", {}, "norm '3'"),
        ("opt-linf", {"novelty": 0}, "claim's member 'novelty'"),
        ("opt-linf", {"nu": "0"}, "claim's member 'nu'"),
        ("opt-linf", {"witness": {"weights": [], "ties": -1}}, "witness's member 'ties'"),
        ("certify-pass", {"population": {}}, "claim's member 'population'"),
        ("certify-pass", {"model": {"weights": [], "threshold": "1"}}, "model's member 'threshold'"),
    ],
)
def test_what_is_not_covered_is_refused_by_name(stored, name, added, named):
    certificate = replace(stored[name], claim=stored[name].claim | added)
    for attempt in (formal_program, lambda own: next(export_lines(own))):
        with pytest.raises(InputError, match=f"does not cover .*{named}"):
            attempt(certificate)


def test_show_refuses_what_it_cannot_export_whole():
    for arguments, reason in (["curve.cert"], "does not cover"), (["opt-l1.cert", "--limit", 5], "leave out --limit"):
        status, out, err = run("show", STORED / "v1" / arguments[0], "--formal", *arguments[1:])
        assert (status, out) == (2, "") and reason in err


def test_a_missing_program_comes_with_the_way_to_build_it(stored, monkeypatch, tmp_path):
    monkeypatch.setattr(formal, "BUILT", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="make formal"):
        formal_program(stored["opt-linf"])


def test_a_rejection_before_the_end_of_a_long_proof_gives_the_reason(program, stored):
    honest = stored["opt-subproofs"]
    forged = replace(honest, claim=honest.claim | {"total": "0"}, proofs=[Proof([*honest.proofs[0]] * 500)])
    with pytest.raises(ProofError, match="the verified checker rejected it: the total weight"):
        check_formally(forged, program)


def test_multipliers_longer_than_python_writes_are_exported(program, stored):
    honest, records = stored["opt-pin-l2"], []
    for fields, arrays in map(decode_record, honest.proofs[0]):
        longer = integers([multiplier * 10**5000 for multiplier in arrays["long_multipliers"].tolist()])
        records.append(encode_record(fields, arrays | {"long_multipliers": longer}))
    certificate = replace(honest, proofs=[Proof(records)])
    assert "0" * 5000 in "".join(export_lines(certificate))
    check_formally(certificate, program)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
@pytest.mark.parametrize(
    ("old", "new", "status", "error"),
    [
        ("gamma ", "gamma 1", 0, ProofError),
        ("sha256 ", "sha256 0", 0, ProofError),
        ("accepted\n", "", 0, ProofError),
        ("", "", 1, InputError),
        ("", "", 2, InputError),
    ],
)
def test_only_the_certificates_own_claim_and_sample_count(stored, saved, old, new, status, error):
    answer = saved(acceptance(stored["opt-linf"]).replace(old, new), "answer")
    stand_in = saved(f"#!/bin/sh\ncat '{answer}'\nexit {status}\n", "stand-in")
    stand_in.chmod(0o755)
    with pytest.raises(error):
        check_formally(stored["opt-linf"], str(stand_in))

"""verify --formal"""

import json
from dataclasses import replace

import pytest

import certcheck
from certcheck.checker.proof import Proof
from certcheck.verification import formal
from tests.cli.running import run
from tests.trust.honest import STORED


@pytest.mark.parametrize(("name", "status"), [("opt-linf", 0), ("certify-fail", 1), ("opt-bounded", 3)])
def test_it_adds_to_the_json_and_keeps_the_outcome(program, name, status):
    plain, both = (run("verify", STORED / f"v1/{name}.cert", "--json", *option) for option in ([], ["--formal"]))
    assert plain.status == both.status == status
    assert not json.loads(plain.out).get("formal")
    assert json.loads(both.out) == json.loads(plain.out) | {"formal": True}


def test_the_text_names_the_verified_checker_only_if_it_ran(program):
    path = STORED / "v2/opt-groups.cert"
    assert "verified checker" in run("verify", path, "--formal").out
    assert "verified checker" not in run("verify", path).out


def test_a_forgery_that_gets_past_python_is_rejected(program, stored, monkeypatch):
    monkeypatch.setattr("certcheck.checker.groups.Allocation.take", lambda *_: None)
    honest = stored["opt-groups"]
    forged = replace(honest, proofs=[Proof([*honest.proofs[0]] * 2)])
    assert certcheck.verify(forged).valid
    result = certcheck.verify(forged, formal=True)
    assert (result.valid, result.formal) == (False, False) and "the verified checker rejected it" in result.reason


def test_what_is_not_covered_is_an_error_and_no_verdict():
    status, out, err = run("verify", STORED / "v1/opt-l3over2.cert", "--formal")
    assert (status, out) == (2, "") and "does not cover the norm '3/2'" in err


def test_a_missing_program_comes_with_the_way_to_build_it(monkeypatch, tmp_path):
    monkeypatch.setattr(formal, "BUILT", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    status, out, err = run("verify", STORED / "v1/opt-linf.cert", "--formal")
    assert (status, out) == (2, "") and "make formal" in err

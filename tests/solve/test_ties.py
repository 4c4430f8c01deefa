"""Tiny samples on which tolerances, big-M models or parsing through floats give a wrong optimum."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import certcheck
from tests.oracle import oracle_opt

CASES = json.loads((Path(__file__).parents[2] / "cases" / "ties.json").read_bytes())
each_case = pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])


def arguments(case):
    return {name: case[name] for name in ("X", "y", "gamma", "norm", "intercept")} | {
        "sample_weight": case.get("weights"),
        "budget": case.get("budget"),
    }


@each_case
def test_the_oracle_confirms_the_listed_optimum(case):
    assert oracle_opt(**arguments(case)) == Fraction(case["opt"])


@each_case
def test_opt_is_proved_and_its_certificate_verifies(case, tmp_path):
    result = certcheck.opt(**arguments(case), time_limit=20)
    assert result.lower == result.upper == Fraction(case["opt"])
    result.certificate.save(tmp_path / "case.cert")
    assert certcheck.verify(tmp_path / "case.cert").valid

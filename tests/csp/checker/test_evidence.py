"""False evidence is rejected by the rule that it breaks, and malformed evidence never crashes the checker."""

from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest

import certcheck
from certcheck import csp
from certcheck.csp.checker import resolution
from certcheck.csp.checker.predicate import program_bounds
from certcheck.csp.checker.value import check_value
from certcheck.csp.model.names import as_predicate
from certcheck.problem.errors import ProofError
from tests.csp.cases import ALL_SIGNS, COINS, altered

MAKERS = {
    "symmetric": lambda: csp.predicate("MAJ_3", shift="0x7", implies="SAT_3"),
    "table": lambda: csp.predicate("0xd8"),
    "enumeration": lambda: csp.value(COINS),
    "counter": lambda: csp.value(COINS, method="sat"),
    "polynomial": lambda: csp.value(COINS, method="polynomial", degree=3),
    "refutation": lambda: csp.refute(ALL_SIGNS),
    "model": lambda: csp.refute(csp.Instance("AND_2", 2, [[1, -2]])),
    "groups": lambda: csp.reduce(csp.Instance("SAT_2", 2, [[1, 2], [-1, 2]]), route="dnf", group=1),
    "ternary": lambda: csp.reduce(COINS, route="ternary", coins="1010"),
}


@cache
def certificate(name):
    if name == "counter":
        pytest.importorskip("pysat")
    return MAKERS[name]().certificate


def masses(*pairs):
    return [{"orbit": orbit, "mass": mass} for orbit, mass in pairs]


PROGRAM = ("programs", "2", 0)


@pytest.mark.parametrize(
    ("name", "path", "value", "reason"),
    [
        ("symmetric", (*PROGRAM, "distribution"), masses(([2], "1")), "not t-wise uniform"),
        ("symmetric", (*PROGRAM, "distribution"), masses(([0], "1/2"), ([2], "3/2")), "add up to 1"),
        (
            "symmetric",
            (*PROGRAM, "distribution"),
            masses(([0], "1/2"), ([1], "-3/4"), ([2], "3/2"), ([3], "-1/4")),
            "0 or more",
        ),
        ("symmetric", (*PROGRAM, "distribution", 0, "orbit"), [-4], "an orbit"),
        ("symmetric", (*PROGRAM, "polynomial", 0), "1/2", "below the predicate"),
        ("symmetric", (*PROGRAM, "polynomial"), None, "the evidence gives"),
        ("table", (*PROGRAM, "polynomial"), ["1/2"], "7 coefficients"),
        ("enumeration", ("assignment",), [1, 1, 1], "4 signs"),
        ("enumeration", ("upper", "by"), "trivial", "the evidence gives"),
        ("enumeration", ("instance", "constraints", 0), [1, 1, 2], "repeats"),
        ("counter", ("upper", "least_violated"), 3, "not a clause"),
        ("polynomial", ("upper", "polynomial", 0, "coefficient"), "1/4", "below the predicate"),
        ("refutation", ("resolution", "axioms", 0), [1, 2], "not a clause"),
        ("refutation", ("resolution", "chains", 0), [0, 3], "clashes in 2"),
        ("refutation", ("resolution", "chains", 0), [0, 0], "clashes in 0"),
        ("refutation", ("resolution", "chains", 0), [0, 8], "earlier"),
        ("refutation", ("resolution", "chains", 0), [0, -1], "earlier"),
        ("refutation", ("resolution", "chains"), [[0, 1]], "empty clause"),
        ("model", ("assignment",), [1, 1], "violates 1"),
        ("groups", ("fresh",), [[1, 2]], "2 fresh"),
        ("ternary", ("coins",), "1111", "not the one that the reduction gives"),
        ("ternary", ("optimum", "ternary", "lower"), "3", "the proof shows"),
    ],
)
def test_false_evidence(name, path, value, reason):
    assert reason in certcheck.verify(altered(certificate(name), "evidence", path, value)).reason


def paths(document, path=()):
    """Every key of every object, and the first item of every list."""
    keys = list(document) if isinstance(document, dict) else [0][: len(document)] if isinstance(document, list) else []
    for key in keys:
        yield (*path, key)
        yield from paths(document[key], (*path, key))


@pytest.mark.parametrize("name", MAKERS)
def test_no_part_of_a_claim_can_change(name):
    valid = certificate(name)
    assert certcheck.verify(valid).valid
    assert not any(certcheck.verify(altered(valid, "claim", (key,), "other")).valid for key in valid.claim)


@pytest.mark.parametrize("name", MAKERS)
def test_malformed_evidence_proves_nothing_else(name):
    valid = certificate(name)
    proved = certcheck.verify(valid).claim
    for path in paths(valid.evidence):
        for value in (None, True, -1, 10**30, "", "1/0", [], [[]], [None], {}):
            verification = certcheck.verify(altered(valid, "evidence", path, value))
            assert verification.claim == proved if verification.valid else verification.reason


def test_unused_samples_are_rejected():
    assert not certcheck.verify(replace(certificate("table"), samples=certificate("ternary").samples)).valid


def test_the_replay_is_bounded(monkeypatch):
    monkeypatch.setattr(resolution, "MAX_STEPS", 6)
    assert "limits" in certcheck.verify(certificate("refutation")).reason


def test_certificates_written_by_hand():
    sums = [(-3, -1, -1, -1), (-3, -1, 1, 1), (-3, 3, 3, 3)]
    orbits = [[(each + 5) // 2 for each in row] for row in sums]
    program = {"distribution": masses(*zip(orbits, ["1/6", "1/2", "1/3"], strict=True))}
    assert program_bounds(as_predicate("NOTQ_5_4"), 2, program) == (1, 1)
    with pytest.raises(ProofError):
        program_bounds(as_predicate("NOTQ_5_4"), 3, program)
    program = {"distribution": masses(([0], "1/6"), ([3], "5/6")), "polynomial": ["5/6", "1/6", "0"]}
    assert program_bounds(as_predicate("MAJ_5"), 2, program) == (Fraction(5, 6),) * 2
    terms = [{"monomial": monomial, "coefficient": "1/4" if monomial else "3/4"} for monomial in (0, 1, 2, 4)]
    evidence = altered(certificate("polynomial"), "evidence", ("upper", "polynomial"), terms).evidence
    assert check_value(evidence).polynomial_bound == Fraction(3, 4)

from dataclasses import replace
from fractions import Fraction

import pytest

from certcheck.checker.bounds import opt_claim, witness_error
from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Outcome
from certcheck.problem.errors import ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.verification.kinds import check_certificate
from tests.checker.building import problem, triangle, triangle_bounds


def certificate(bounds, **changes):
    return Certificate(opt_claim(triangle(), bounds) | changes, samples=[triangle().sample], proofs=[bounds.proof])


def test_bounds_that_meet_are_proved():
    finding = check_certificate(certificate(triangle_bounds()))
    assert finding.outcome is Outcome.PROVED
    assert finding.statement.startswith("OPT = 2 for halfspaces through the origin, L2 perturbations, margin 0.8")


@pytest.mark.parametrize("lower", [0, 1])
def test_open_bounds_are_undecided(lower):
    finding = check_certificate(certificate(triangle_bounds(lower)))
    assert (finding.outcome, finding.claim["status"]) == (Outcome.UNDECIDED, "bounded")


FALSE_CLAIMS = {
    "a lower bound above the proof's": ({"lower": "3"}, "the proof shows"),
    "a negative lower bound": ({"lower": "-1"}, "the proof shows"),
    "an upper bound below the witness's": ({"upper": "1"}, "the witness errs on 2"),
    "optimal, with open bounds": ({"lower": "1"}, "status"),
    "another total": ({"total": "4"}, "total"),
    "a smaller margin": ({"gamma": "1/100"}, "do not show a conflict"),
    "a negative margin": ({"gamma": "-1"}, "gamma"),
    "another norm": ({"norm": "1", "gamma": "3/5"}, "do not show a conflict"),
    "another class": ({"intercept": True}, "does not cancel"),
    "another budget": ({"budget": ["1", "0"]}, "does not cancel"),
    "a number for a flag": ({"intercept": 0}, "intercept"),
    "an unchecked assertion": ({"verdict": "pass"}, "verdict"),
    "an unknown kind": ({"kind": "records"}, "unknown"),
    "a witness outside the ball": ({"witness": {"weights": ["1", "1/1000000000000"]}}, "not in the class"),
    "a witness with an intercept": ({"witness": {"weights": ["0", "0"], "intercept": "1"}}, "not in the class"),
    "a witness of the wrong length": ({"witness": {"weights": ["1"]}}, "not in the class"),
    "a witness with its own tie rule": ({"witness": {"weights": ["1", "0"], "ties": -1}}, "not in the class"),
    "a witness with other classes": ({"witness": {"weights": ["1", "0"], "classes": ["1", "-1"]}}, "classes"),
}


@pytest.mark.parametrize("name", FALSE_CLAIMS)
def test_rejects(name):
    changes, reason = FALSE_CLAIMS[name]
    with pytest.raises(ProofError, match=reason):
        check_certificate(certificate(triangle_bounds(), **changes))


@pytest.mark.parametrize(
    "value", [None, True, 7, "x", "9" * 5000, [], [[]], {}, {"weights": [None, {}]}], ids=lambda value: repr(value)[:20]
)
def test_a_field_of_any_other_shape_is_a_rejection_and_no_crash(value):
    honest = certificate(triangle_bounds())
    for name in honest.claim:
        if honest.claim[name] != value:
            with pytest.raises(ProofError):
                check_certificate(replace(honest, claim=honest.claim | {name: value}))


def test_a_lower_bound_needs_its_proof():
    with pytest.raises(ProofError, match="the proof shows OPT ≥ 0"):
        check_certificate(replace(certificate(triangle_bounds()), proofs=[triangle_bounds(0).proof]))
    with pytest.raises(ProofError, match="one proof"):
        check_certificate(replace(certificate(triangle_bounds()), proofs=[]))


@pytest.mark.parametrize(
    ("norm", "on_sphere"), [("inf", ["1/2", "-1/2"]), (2, ["3/5", "-4/5"]), (1, [1, -1]), ("3/2", [0, -1])]
)
def test_a_witness_may_touch_the_dual_sphere_and_not_leave_it(norm, on_sphere):
    sample, witness = problem([[1, -1], [0, 1]], [1, 1], 1, norm), Halfspace(on_sphere)
    assert witness_error(sample, witness) == 1
    with pytest.raises(ProofError):
        witness_error(sample, witness.scaled(1 + Fraction(1, 10**40)))

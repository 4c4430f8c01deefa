from fractions import Fraction

import pytest

from certcheck.checker.certificate import Certificate
from certcheck.checker.verdict import OUTCOMES, Promise
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.verification.kinds import check_certificate
from tests.checker.building import triangle, triangle_bounds

# OPT is 2. The first model is optimal, and the second errs on all three points.
BEST, WORST = [5, 0], [-1, 0]


def certificate(weights, lower=2, nu=0, delta=0, epsilon=0, as_given=False, claimed=None):
    promise, bounds = Promise.of(triangle(), Halfspace(weights), nu, delta, epsilon, as_given), triangle_bounds(lower)
    return Certificate(promise.claim(bounds) | (claimed or {}), samples=[triangle().sample], proofs=[bounds.proof])


VERDICTS = {
    "an optimal model": (certificate(BEST), "pass"),
    "a worse model": (certificate(WORST), "fail"),
    "exactly (1 + δ)·OPT": (certificate(WORST, delta="1/2"), "pass"),
    "just above (1 + δ)·OPT": (certificate(WORST, delta="0.49999999999999999999"), "fail"),
    "exactly OPT + ε·total": (certificate(WORST, epsilon="1/3"), "pass"),
    "just above OPT + ε·total": (certificate(WORST, epsilon="0.33333333333333333333"), "fail"),
    "a relaxed margin that just helps": (certificate(WORST, nu="3/8"), "pass"),
    "a relaxed margin that just does not": (certificate(WORST, nu="0.374"), "fail"),
    "a lower bound that is enough": (certificate(BEST, lower=1, delta=1), "pass"),
    "a lower bound that is not": (certificate(BEST, lower=1), "undecided"),
    "failing needs no lower bound": (certificate(WORST, lower=0), "fail"),
    "as given, outside the ball": (certificate(BEST, delta=9, as_given=True), "fail"),
    "as given, too short": (certificate(["1/2", 0], as_given=True), "fail"),
    "scaled, the same vector": (certificate(["1/2", 0]), "pass"),
    "zero weights through the origin": (certificate([0, 0]), "fail"),
}


@pytest.mark.parametrize("name", VERDICTS)
def test_verdict(name):
    honest, verdict = VERDICTS[name]
    finding = check_certificate(honest)
    assert (finding.claim["verdict"], finding.outcome) == (verdict, OUTCOMES[verdict])
    assert finding.statement.startswith(verdict.upper())


@pytest.mark.parametrize(
    "claimed",
    [
        {"verdict": "pass"},
        {"verdict": "pass", "error": "2"},
        {"delta": "-1"},
        {"epsilon": "-1"},
        {"nu": "2"},
        {"nu": "-1"},
        {"model": {"weights": ["1"]}},
        {"model": {"weights": ["-1", "0"], "intercept": "9"}},
        {"model": {"weights": ["-1", "0"], "ties": 0}},
    ],
    ids=str,
)
def test_rejects_a_false_claim(claimed):
    with pytest.raises(ProofError):
        check_certificate(certificate(WORST, claimed=claimed))


def test_an_intercept_outside_the_class_names_the_option():
    with pytest.raises(InputError, match="--intercept"):
        Promise.of(triangle(), Halfspace(BEST, 1), 0, 0, 0, False)


@pytest.mark.parametrize(
    ("weights", "lower", "terms", "least"),
    [
        (WORST, 2, (0, 0, 0, False), Fraction(1, 2)),
        (WORST, 1, (0, 9, "1/6", False), Fraction(3, 2)),
        (BEST, 2, (0, 0, 0, False), 0),
        (WORST, 0, (0, 0, 1, False), 0),
        (WORST, 0, (0, 0, 0, False), None),
        (BEST, 2, (0, 0, 1, True), None),
    ],
)
def test_the_least_delta_that_passes(weights, lower, terms, least):
    assert Promise.of(triangle(), Halfspace(weights), *terms).least_delta(triangle_bounds(lower)) == least

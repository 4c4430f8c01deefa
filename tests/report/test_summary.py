from fractions import Fraction

import numpy as np

import certcheck
from certcheck.report.summary import certify_lines


def test_errors_are_given_by_class_in_short_numbers():
    weights = [1, 2**0.5, 1, 1]
    result = certcheck.certify([1], [[-1], [1], [1], [2]], list("aabb"), gamma=0, sample_weight=weights)
    assert "The model's error by class: ≈1.41421 of ≈2.41421 (≈58.6%) in 'a', 0 of 2 (0%) in 'b'." in certify_lines(
        result
    )


def test_an_undecided_verdict_names_a_delta_that_passes():
    draw = np.random.default_rng(0)
    X, y = draw.integers(-9, 10, (40, 3)), draw.choice([-1, 1], 40)
    terms = {"gamma": 0, "time_limit": 0}
    best = certcheck.opt(X, y, gamma=0)
    partly = certcheck.certify(best.witness, X, y, gamma=0, delta=1)
    result = certcheck.certify(best.witness, X, y, using=partly.certificate, **terms)
    assert result.verdict == "undecided"
    delta = Fraction(certify_lines(result)[-1].removeprefix("They prove a pass at δ = ").rstrip("."))
    assert result.least_delta <= delta < result.least_delta * Fraction(101, 100)
    assert certcheck.certify(best.witness, X, y, using=partly.certificate, delta=delta, **terms).verdict == "pass"

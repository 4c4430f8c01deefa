import math
import signal
from fractions import Fraction

import numpy as np
import pytest

import certcheck
from benchmarks.learning import bounded_hinge as hinge
from certcheck.testing import LearnerError, find_counterexample, find_worst

TERMS = {"gamma": 0.1, "nu": 0.1}


@pytest.mark.parametrize("seed", [0, 1])
def test_hinge_loss_is_driven_to_nine_times_opt(seed, tmp_path):
    worst = find_worst(hinge, **TERMS, points=10, steps=500, time_limit=None, seed=seed)
    assert (worst.ratio, worst.steps, len(worst.counterexample.sample)) == (9, 500, 10)
    assert "A worse one may exist" in worst.describe()
    worst.counterexample.save(tmp_path / "worst.cert")
    claim = certcheck.verify(tmp_path / "worst.cert").claim
    assert (claim["verdict"], Fraction(claim["error"]) / Fraction(claim["upper"])) == ("fail", 9)


@pytest.mark.parametrize("terms", [{}, {"norm": 2, "intercept": True}, {"norm": "3/2", "budget": [1, 2]}])
def test_the_exact_learner_stays_at_one_and_sees_only_points_in_the_ball(terms):
    def exact(X, y):
        assert np.linalg.norm(X, float(Fraction(terms["norm"])) if terms else np.inf, axis=1).max() <= 1
        return certcheck.opt(X, y, gamma=0.1, **terms).witness

    worst = find_worst(exact, gamma=0.1, steps=100, **terms)
    assert (worst.ratio, worst.counterexample, worst.refused) == (1, None, 0)
    assert certcheck.verify(worst.certificate)


@pytest.mark.parametrize(("weight", "reason"), [(0, "OPT is 0"), (2, "outside the unit ball")])
def test_the_search_ends_where_no_factor_covers_the_model(weight, reason):
    worst = find_worst(lambda X, y: [weight], **TERMS, dimension=1, steps=5000)
    assert worst.ratio == math.inf and worst.steps < 5000 and reason in worst.describe()


def test_the_climb_finds_what_random_trials_miss():
    assert not find_counterexample(hinge, **TERMS, delta=5, trials=40, steps=0)
    found = find_counterexample(hinge, **TERMS, delta=5, trials=40)
    assert found.steps and found.counterexample.result.ratio[0] > 6 and "of the climb" in found.describe()


def test_refusals_are_counted_and_ctrl_c_keeps_the_worst_so_far():
    calls = []

    def fit(X, y):
        calls.append(1)
        if len(calls) == 5:
            signal.raise_signal(signal.SIGINT)
        return None if len(calls) in (2, 3) else hinge(X, y)

    worst = find_worst(fit, **TERMS)
    assert (worst.steps, worst.refused, worst.interrupted) == (5, 2, True)


def test_bad_searches_are_refused():
    with pytest.raises(LearnerError, match="ZeroDivisionError"):
        find_worst(lambda X, y: 1 / 0, **TERMS)
    with pytest.raises(certcheck.InputError, match="would not end"):
        find_worst(hinge, **TERMS, time_limit=None)
    with pytest.raises(certcheck.InputError, match="steps"):
        find_counterexample(hinge, **TERMS, generator=lambda _: ([[1]], [1]), steps=5)

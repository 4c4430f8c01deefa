from fractions import Fraction

import numpy as np
import pytest
from sklearn.svm import SVC, LinearSVC

import certcheck
from certcheck.testing import Counterexample, LearnerError, find_counterexample, gadget

TERMS = {"gamma": 0.1, "nu": 0.1, "delta": 0.5}


def hinge(X, y):
    return certcheck.Halfspace(
        LinearSVC(loss="hinge", fit_intercept=False, random_state=0).fit(X, y).coef_[0]
    ).normalized()


def perceptron(X, y):
    w = np.zeros(X.shape[1])
    for x, label in zip(X, y, strict=True):
        w += label * x * (label * (w @ x) <= 0)
    return w


def exact(X, y, **options):
    return certcheck.opt(X, y, gamma=0.1, **options).witness


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_hinge_failure_is_found_shrunk_saved_and_replayed(tmp_path):
    found = find_counterexample(hinge, **TERMS)
    assert found and len(found.counterexample.sample) <= 5 and not found.counterexample.result.promise.outside_ball
    with pytest.raises(AssertionError, match=r"(?s)A better classifier.*X = \[\["):
        found.assert_none()
    found.counterexample.save(tmp_path / "hinge.cert")
    case = Counterexample.load(tmp_path / "hinge.cert")
    assert case.model == found.counterexample.model == hinge(case.X, case.y)
    assert (case.replay(hinge).verdict, case.replay(exact).verdict) == ("fail", "pass")
    case.assert_fixed(exact)
    with pytest.raises(AssertionError):
        case.assert_fixed(hinge)


def test_leaving_the_ball_is_a_failure():
    case = find_counterexample(perceptron, gamma=0.1, delta=100, epsilon=1).counterexample
    assert case.result.promise.outside_ball and len(case.sample) <= 3 and "outside the unit ball" in case.describe()
    assert not find_counterexample(perceptron, gamma=0.1, epsilon=1, as_given=False, trials=8)


@pytest.mark.parametrize(
    "options", [{}, {"norm": 2}, {"norm": 1, "intercept": True}, {"norm": 3}, {"budget": [2, 0, 1]}], ids=str
)
def test_the_exact_learner_has_no_counterexample(options):
    found = find_counterexample(lambda X, y: exact(X, y, **options), gamma=0.1, trials=20, points=16, **options)
    assert (found.counterexample, found.trials, found.undecided, bool(found)) == (None, 20, 0, False)
    found.assert_none()


def test_the_seed_decides_the_counterexample():
    first, again, other = (find_counterexample(perceptron, **TERMS, shrink=False, seed=seed) for seed in (1, 1, 2))
    assert first.counterexample.sample.same_values(again.counterexample.sample)
    assert not first.counterexample.sample.same_values(other.counterexample.sample)
    assert len(first.counterexample.sample) == 30


def test_a_generator_may_give_fractions_and_weights():
    seen = []

    def fit(X, y, sample_weight):
        seen.append((X[0, 0], list(y), list(sample_weight)))
        return exact(X, y, sample_weight=sample_weight)

    assert not find_counterexample(fit, gamma=0.1, generator=lambda _: ([["1/3"], [1]], ["b", "a"], [2, 1]), trials=1)
    assert seen == [(Fraction(1, 3), [1, -1], [2, 1])]


def test_running_out_of_time_is_no_pass():
    with pytest.raises(certcheck.UndecidedError, match="time ran out"):
        find_counterexample(exact, **TERMS, time_limit=0).assert_none()


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (lambda X, y: 1 / 0, "raised ZeroDivisionError"),
        (lambda X, y: X[0] * np.nan, "not a finite number"),
        (lambda X, y: None, "the model is None"),
        (lambda X, y: [0] * 40, "40 weights"),
        (lambda X, y: LinearSVC(), "not fitted"),
        (SVC().fit, "not a linear classifier"),
    ],
)
def test_a_broken_learner_is_an_error_with_its_sample(fit, message):
    with pytest.raises(LearnerError, match=message) as error:
        find_counterexample(fit, **TERMS)
    assert len(error.value.sample) == 30


@pytest.mark.parametrize(
    "bad", [{"trials": 0}, {"points": 1}, {"dimension": []}, {"generator": lambda _: 3}, {"nu": 2}]
)
def test_bad_options_are_named(bad):
    with pytest.raises(certcheck.InputError, match=next(iter(bad))):
        find_counterexample(exact, **TERMS | bad)


def test_only_a_proved_failure_loads(tmp_path):
    certcheck.opt([[1]], [1], gamma=0.1).certificate.save(tmp_path / "opt.cert")
    with pytest.raises(certcheck.InputError, match="not a counterexample"):
        Counterexample.load(tmp_path / "opt.cert")


@pytest.mark.parametrize("gamma", [0, 0.1, "1/3", 0.9])
def test_gadgets_lie_in_the_cube(gamma):
    for seed in range(8):
        sample = gadget(30, gamma=gamma, seed=seed)
        assert sample.numerators.shape == (30, 9) and np.abs(sample.numerators).max() <= sample.denominator


def test_grid_ties_are_tried_and_decided_in_any_norm():
    seen = []

    def optimal(X, y):
        seen.append(np.allclose(X.astype(float), X.astype(float).round(1)))
        return certcheck.opt(X, y, gamma=0.1, norm=3).witness

    found = find_counterexample(optimal, gamma=0.1, norm=3, nu=0, delta=0, points=12, trials=9)
    assert any(seen) and (found.counterexample, found.undecided) == (None, 0)

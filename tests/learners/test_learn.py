import signal
import time
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

import certcheck
from certcheck.learners import FixedStep
from certcheck.learners.agnostic import AgnosticLearner
from certcheck.testing.samples import outliers, planted
from tests.degenerate import degenerate_case

TERMS = {"gamma": "0.1", "nu": "0.1", "delta": "0.1"}


@pytest.mark.parametrize("generator", [planted, outliers])
@pytest.mark.parametrize(
    ("norm", "online"), [("inf", None), (2, None), (3, None), (1, None), ("3/2", None), (2, "alma")]
)
def test_noisy_samples_are_certified(generator, norm, online):
    sample = generator(60, 3, gamma="0.1", norm=norm, seed=5)
    result = certcheck.learn(sample, **TERMS, norm=norm, online=online, time_limit=20)
    assert result.verdict == "pass" and result.problem.contains(result.model)
    assert certcheck.verify(result.certificate, model=result.model, **TERMS, norm=norm, as_given=True)
    assert certcheck.certify(result.model, sample, **TERMS, norm=norm)
    assert bool(result.caveats) == (norm in (1, "3/2")) == (result.theorem2 is None)


def test_a_small_margin_in_many_features_is_certified():
    sample = certcheck.read("cases/heart100.csv")
    assert certcheck.learn(sample, gamma="0.02", nu="0.1", delta="0.1", intercept=True, time_limit=20).error <= 4


def test_the_seed_decides_the_model():
    sample = planted(60, 4, gamma="0.1")
    first, again, other = (certcheck.learn(sample, **TERMS, seed=seed).model for seed in (1, 1, 2))
    assert first == again != other


def test_units_intercept_and_budgets():
    sample = planted(60, 3, gamma="0.1", seed=1)
    X = sample.numerators.astype(object) * [10**6, 1, 7] + [10**15, -40, 0]
    budget = [10**6 * sample.denominator, sample.denominator, 0]
    result = certcheck.learn(X, sample.labels, **TERMS, intercept=True, budget=budget, time_limit=20)
    assert result and result.error <= 6
    assert [word for word in ("intercept", "perturbed", "outside") if word in " ".join(result.caveats)] == [
        "intercept",
        "perturbed",
        "outside",
    ]


def test_weights_decide_which_point_is_given_up():
    for weights, sign in (([5, 1], 1), ([1, 10**30], -1)):
        result = certcheck.learn([[0.5], [0.5]], [1, -1], sample_weight=weights, **TERMS)
        assert result and result.error == 1 and result.model.weights[0] * sign > 0


@pytest.mark.parametrize("norm", ["inf", 1, 2, 3])
def test_degenerate_samples_get_a_valid_certificate(norm):
    for seed in range(25):
        case = degenerate_case(seed, norm)
        if case["gamma"] and any(case["sample_weight"] or [1]):
            result = certcheck.learn(**case, nu="1/2", delta="1/2", time_limit=0.1)
            assert result.problem.contains(result.model) and certcheck.verify(result.certificate).valid


class Own(FixedStep):
    """Being a subclass, it runs in Python."""

    calls = 0

    def update(self, x, y):
        assert y * (self.weights @ x) <= (1 - self.nu) * self.gamma + 1e-9
        Own.calls += 1
        super().update(x, y)


def test_a_learner_in_python_is_fed_its_mistakes_only():
    result = certcheck.learn(planted(40, 3, gamma="0.1", norm=2), **TERMS, norm=2, online=Own, time_limit=20)
    assert result and result.online == "Own" and Own.calls > 0


class Idle:
    mistake_bound = 5

    def __init__(self, dimension, *, gamma, nu, norm):
        self.weights = np.zeros(dimension)

    def update(self, x, y):
        pass


def test_a_useless_learner_fails_and_gets_no_help_from_the_search():
    result = certcheck.learn(planted(20, 2, gamma="0.1"), **TERMS, online=Idle, restarts=3)
    assert (result.verdict, result.restarts, result.error) == ("fail", 3, 20)


@pytest.mark.parametrize(
    ("update", "message"),
    [(lambda self, x, y: self.weights.fill(np.nan), "finite numbers"), (lambda *_: [][0], "raised IndexError")],
)
def test_a_broken_learner_is_an_error(update, message):
    with pytest.raises(certcheck.InputError, match=message):
        certcheck.learn(planted(gamma="0.1"), **TERMS, online=type("Broken", (Idle,), {"update": update}))


def test_ctrl_c_ends_with_the_best_model_so_far():
    interrupting = type("Interrupting", (Idle,), {"update": lambda *_: signal.raise_signal(signal.SIGINT)})
    result = certcheck.learn(planted(gamma="0.1"), **TERMS, online=interrupting, time_limit=None)
    assert result.interrupted and not result


@pytest.mark.parametrize("bad", [{"nu": 0}, {"gamma": 0}, {"restarts": 0}, {"delta": -1}, {"online": 3}])
def test_bad_options_are_named(bad):
    with pytest.raises(certcheck.InputError, match=next(iter(bad))):
        certcheck.learn([[1]], [1], **TERMS | bad)


def test_theorem_2_is_reported_for_the_given_terms():
    half = Fraction(1, 2)
    result = certcheck.learn([[1]], [1], gamma=half, nu=half, delta=half, epsilon="0.1", norm=2)
    assert (result.mistake_bound, result.theorem2.sample_size) == (16, 34_672)


def test_time_is_kept_for_the_last_exact_counts(monkeypatch):
    """On a clock where only rounding a model takes time, as on a large sample, and learning uses all that it gets."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(time, "monotonic", lambda: clock.now)
    real_model = AgnosticLearner.model.fget

    def work(learner, amount, enough, restarts, effort, share):
        learner.least_error = min(learner.least_error, 100) - 1
        clock.now += effort.seconds_left * share

    def model(learner):
        clock.now += 2
        return real_model(learner)

    monkeypatch.setattr(AgnosticLearner, "work", work)
    monkeypatch.setattr(AgnosticLearner, "model", property(model))
    result = certcheck.learn(certcheck.read("cases/iris.csv"), gamma=0.03, nu=0.1, delta=0, time_limit=20, jobs=1)
    assert result.verdict != "pass" and 10 < clock.now <= 20

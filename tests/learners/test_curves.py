from fractions import Fraction

import pytest

import certcheck
from certcheck.learners import learning_curve, theorem2
from certcheck.testing import LearnerError

# A quarter of the weight has the wrong label, so the majority's sign has the error 1/4 and the other 3/4.
POPULATION = certcheck.Sample([[1], [1], [-1]], [1, -1, 1], [3, 1, 0])
TERMS = {"gamma": "1/2", "nu": "1/2", "delta": "1/2", "epsilon": "1/10"}


def majority(X, y):
    assert X.min() == 1
    return [1 if y.sum() >= 0 else -1]


def test_errors_are_those_on_the_population_and_draws_follow_its_weights(tmp_path):
    curve = learning_curve(majority, POPULATION, **TERMS, sizes=[201, 1], repeats=200)
    one, many = curve.points
    assert (curve.lower, curve.upper, bool(curve)) == (Fraction(1, 4), Fraction(1, 4), True)
    assert set(one.errors) == {Fraction(1, 4), Fraction(3, 4)} and 125 < one.met < 175 and one.met + one.missed == 200
    assert (many.size, many.mean, many.met) == (201, Fraction(1, 4), 200)
    assert curve.theorem2_size == theorem2(1, **TERMS).sample_size
    assert certcheck.verify(curve.certificate, data=POPULATION, expect_opt=1)
    assert all(hasattr(curve, key) for key in curve.to_json())
    certcheck.save_plot(curve, tmp_path / "curve.svg")
    assert f"Theorem 2 asks for {curve.theorem2_size:,}" in (tmp_path / "curve.svg").read_text("utf-8")


def test_a_learner_may_refuse_one_class_but_nothing_else():
    def picky(X, y):
        return majority(X, y) if len(set(y)) > 1 else 1 / 0

    curve = learning_curve(picky, POPULATION, gamma="1/2", sizes=[1], repeats=3, intercept=True)
    assert (curve.points[0].refused, curve.points[0].mean, curve.theorem2_size) == (3, None, None)
    assert "ν is 0; ε is 0; the class has an intercept" in curve.describe()
    with pytest.raises(LearnerError):
        learning_curve(lambda X, y: 1 / 0, POPULATION, gamma="1/2", sizes=[100])


def test_a_time_limit_leaves_the_curve_undecided():
    curve = learning_curve(majority, POPULATION, **TERMS, time_limit=0)
    assert (curve.finished, curve.outcome) == (False, 3)

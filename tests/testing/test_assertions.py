import numpy as np
import pytest
from sklearn.svm import SVC, LinearSVC

import certcheck
from certcheck.testing import assert_near_optimal

X, y = [[1, 0], [0.5, 1], [-1, 0], [-0.5, 1], [0.7, 0]], [1, 1, -1, -1, -1]


def test_a_pass_returns_its_proof():
    assert certcheck.verify(assert_near_optimal([1, 0], X, y, gamma=0.1).certificate)


def test_a_failure_shows_both_errors_and_the_better_classifier():
    with pytest.raises(AssertionError, match=r"(?s)model: error 4 of 5.*better classifier: error [12] of 5") as failure:
        assert_near_optimal([0, 1], X, y, gamma=0.1, delta=0.5)
    assert '{"weights": [' in str(failure.value)


def test_undecided_is_neither_a_pass_nor_a_failure_and_a_stored_proof_settles_it(tmp_path):
    with pytest.raises(certcheck.UndecidedError, match="time_limit"):
        assert_near_optimal([1, 0], X, y, gamma=0.1, time_limit=0)
    certcheck.opt(X, y, gamma=0.1).certificate.save(tmp_path / "opt.cert")
    assert assert_near_optimal([1, 0], X, y, gamma=0.1, time_limit=0, using=tmp_path / "opt.cert")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (LinearSVC(), "not fitted"),
        (LinearSVC().fit(X, [0, 1, 2, 0, 1]), "3 classes"),
        (SVC().fit(X, y), "not a linear classifier"),
        ([np.nan, 0], "not a finite number"),
    ],
)
def test_an_unusable_model_is_an_error(model, message):
    with pytest.raises(certcheck.InputError, match=message):
        assert_near_optimal(model, X, y, gamma=0.1, delta=100, intercept=True)

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

import certcheck
from certcheck.learners.estimator import RobustHalfspaceClassifier


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks(
    [RobustHalfspaceClassifier(time_limit=2), RobustHalfspaceClassifier(method="paper", delta=1, time_limit=2)]
)
def test_scikit_learn_checks(estimator, check):
    if sklearn.__version__.startswith("1.6.") and "sample_weight_equivalence" in check.func.__name__:
        pytest.skip("in scikit-learn 1.6 this check gives its two samples different labels")
    check(estimator)


@pytest.fixture
def iris():
    frame = pd.read_csv("cases/iris.csv")
    return frame.iloc[:, :-1], np.where(frame.iloc[:, -1] == frame.iloc[0, -1], "b", "a")


def test_the_fitted_attributes_are_proved(iris):
    model = pickle.loads(pickle.dumps(RobustHalfspaceClassifier(gamma=0.05).fit(*iris)))
    optimum = certcheck.opt(*iris, gamma=0.05, intercept=True).upper
    assert (model.status_, model.lower_, model.upper_, model.error_) == ("optimal", optimum, optimum, optimum)
    assert certcheck.verify(model.certificate_, data=certcheck.Sample(*iris), expect_opt=optimum)
    assert certcheck.certify(model, *iris, gamma=0.05, intercept=True, using=model.certificate_).error == optimum
    assert (model.predict(iris[0]) != iris[1]).sum() == certcheck.attack(model, *iris, gamma=0).error


def test_the_papers_learner_with_named_budgets(iris):
    budget = {iris[0].columns[0]: 0}
    model = RobustHalfspaceClassifier(method="paper", delta=0.5, budget=budget).fit(*iris)
    assert model.status_ == "pass" and model.error_ <= 1.5 * model.lower_
    assert certcheck.verify(model.certificate_, model=model).claim["budget"] == ["0", "1", "1", "1"]


def test_the_time_limit_warns_and_keeps_proved_bounds():
    frame = pd.read_csv("cases/bupa.csv")
    with pytest.warns(ConvergenceWarning, match="≤ OPT ≤"):
        model = RobustHalfspaceClassifier(0.01, time_limit=0.2).fit(frame.iloc[:, :-1], frame.iloc[:, -1])
    assert model.status_ == "bounded" and certcheck.verify(model.certificate_).valid


def test_a_score_of_exactly_zero_gives_the_second_class():
    model = RobustHalfspaceClassifier(fit_intercept=False).fit([[1, 1, -1], [-1, -1, 1]], [0, 1])
    model.halfspace_, model.coef_ = certcheck.Halfspace([-1, -1, 1]), np.array([[-1.0, -1, 1]])
    assert model.decision_function([[0.1, 0.2, 0.3]]) < 0
    assert model.predict([[0.1, 0.2, 0.3]]).tolist() == [1]


def test_negative_n_jobs_count_back_from_every_core():
    assert RobustHalfspaceClassifier(n_jobs=-2).fit([[0], [1]], [0, 1]).error_ == 0


def test_options_of_the_other_method_are_not_ignored_silently():
    with pytest.warns(UserWarning, match="does not use delta"):
        RobustHalfspaceClassifier(delta=0.5).fit([[-1], [1]], [0, 1])


def test_a_tie_is_predicted_whatever_the_columns_are_named():
    fitted = RobustHalfspaceClassifier(fit_intercept=False).fit(pd.DataFrame({"id": [-1, 1]}), [0, 1])
    assert fitted.predict(pd.DataFrame({"id": [0]})).tolist() == [1]

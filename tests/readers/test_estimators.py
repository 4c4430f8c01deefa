import itertools
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier, SGDClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler
from sklearn.svm import SVC, LinearSVC

from certcheck import InputError
from certcheck.problem.margin import MarginProblem
from certcheck.readers.arguments import as_halfspace, as_model_and_sample

DRAW = np.random.default_rng(0)
POINTS = pd.DataFrame((DRAW.normal(size=(80, 3)) * [1, 3, 0.5] + [2, -4, 0]).round(3), columns=["a", "b", "c"])
LABELS = np.where(POINTS.a + POINTS.b / 2 + DRAW.normal(size=80) / 2 > 0, "Yes", "no")
GAMMA = 0.15

ESTIMATORS = [
    LinearSVC(),
    LogisticRegression(),
    LogisticRegression(fit_intercept=False),
    SGDClassifier(random_state=0),
    RidgeClassifier(),
    SVC(kernel="linear"),
    make_pipeline(StandardScaler(), LinearSVC()),
    make_pipeline(StandardScaler(with_mean=False), "passthrough", LogisticRegression()),
    make_pipeline(StandardScaler(with_std=False), LogisticRegression()),
    make_pipeline(MinMaxScaler((-1, 3)), SGDClassifier(random_state=0)),
    make_pipeline(make_pipeline(RobustScaler(), MaxAbsScaler()), MinMaxScaler(), LinearSVC()),
    GridSearchCV(make_pipeline(StandardScaler(), LinearSVC()), {"linearsvc__C": [0.1, 1]}, cv=2),
]


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda estimator: " ".join(repr(estimator).split())[:70])
def test_the_robust_error_is_that_of_the_estimators_own_predict(estimator):
    estimator.fit(POINTS, LABELS)
    corners = itertools.product([-GAMMA, GAMMA], repeat=3)
    fooled = np.any([estimator.predict(POINTS + list(corner)) != LABELS for corner in corners], axis=0)
    for positive in (None, "Yes", "no"):
        model, sample = as_model_and_sample(estimator, POINTS[["c", "a", "b"]], LABELS, positive=positive)
        wrong = MarginProblem.of(sample, GAMMA, "inf", True).wrong(model, normalize=True)
        assert wrong.tolist() == fooled.tolist()


@pytest.mark.parametrize("estimator", [LinearSVC(), LogisticRegression(), SVC(kernel="linear")], ids=repr)
def test_a_score_of_zero_goes_where_the_estimator_sends_it(estimator):
    estimator.fit([[-1.0], [1.0]], [0, 1])
    assert estimator.decision_function([[0.0]])[0] == 0
    model, sample = as_model_and_sample(estimator, [[0]], [1])
    assert model.predict(sample)[0] == 2 * estimator.predict([[0.0]])[0] - 1


def test_scalers_are_folded_in_exactly():
    pipeline = make_pipeline(StandardScaler(), LogisticRegression()).fit([[-2.0], [4.0]], [0, 1])
    pipeline[-1].coef_, pipeline[-1].intercept_ = np.array([[0.1]]), np.array([0.5])
    model = as_halfspace(pipeline)
    assert (model.weights, model.intercept) == ((Fraction(1, 30),), Fraction(1, 2) - Fraction(1, 30))


class Cautious(LogisticRegression):
    def predict(self, X):
        return self.classes_[(self.decision_function(X) > 2).astype(int)]


def with_nan(estimator):
    estimator.coef_[0, 1] = np.nan
    return estimator


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (LinearSVC, "LinearSVC is not fitted"),
        (lambda: LinearSVC, "give a Halfspace"),
        (lambda: make_pipeline(StandardScaler(), LinearSVC()), "not fitted"),
        (lambda: LinearSVC().fit(POINTS, np.arange(80) % 3), "3 classes"),
        (lambda: SVC().fit(POINTS, LABELS), "SVC is not a linear"),
        (lambda: LinearRegression().fit(POINTS, LABELS == "no"), "not a classifier"),
        (lambda: make_pipeline(PCA(), LinearSVC()).fit(POINTS, LABELS), "step PCA"),
        (lambda: make_pipeline(MinMaxScaler(clip=True), LinearSVC()).fit(POINTS, LABELS), "clips"),
        (lambda: with_nan(LinearSVC().fit(POINTS, LABELS)), "weight 2 of the model is 'nan'"),
        (lambda: LinearSVC().fit(POINTS, LABELS == "no"), "make them agree"),
        (lambda: Cautious().fit(POINTS.to_numpy(), LABELS), "predict disagrees"),
    ],
)
def test_what_is_not_a_fitted_binary_linear_classifier_is_refused(make, message):
    with pytest.raises(InputError, match=message):
        as_model_and_sample(make(), POINTS, LABELS)

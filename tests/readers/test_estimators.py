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

import certcheck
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


def with_attribute(estimator, **attributes):
    vars(estimator).update(attributes)
    return estimator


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
        (lambda: Cautious().fit(POINTS.to_numpy(), LABELS), "its own predict"),
        (lambda: GridSearchCV(make_pipeline(Cautious()), {}, cv=2).fit(POINTS, LABELS), "its own predict"),
        (lambda: with_attribute(LinearSVC().fit(POINTS, LABELS), predict=len), "its own predict"),
        (lambda: with_attribute(SVC(kernel="linear").fit(POINTS, LABELS), intercept_=[9.0]), "was changed"),
    ],
)
def test_what_is_not_a_fitted_binary_linear_classifier_is_refused(make, message):
    with pytest.raises(InputError, match=message):
        as_model_and_sample(make(), POINTS, LABELS)


def test_a_subclass_is_read_only_if_it_predicts_as_its_base():
    class Renamed(LogisticRegression):
        pass

    assert as_halfspace(Renamed().fit(POINTS, LABELS)) == as_halfspace(LogisticRegression().fit(POINTS, LABELS))
    with pytest.raises(InputError, match="its own predict"):
        as_halfspace(Cautious().fit(POINTS, LABELS))


def test_an_array_is_matched_by_position():
    X, y = pd.DataFrame({"x2": [-1, 1, -2, 2], "x1": [1, -1, 2, -2]}), [-1, 1, -1, 1]
    assert certcheck.attack(LogisticRegression().fit(X, y), X.to_numpy(), y, gamma=0.1).error == 0


@pytest.mark.parametrize(
    ("scaler", "option"),
    [
        (StandardScaler, "with_std"),
        (StandardScaler, "with_mean"),
        (RobustScaler, "with_scaling"),
        (RobustScaler, "with_centering"),
    ],
)
def test_a_scaler_is_read_as_it_now_transforms(scaler, option):
    pipeline = make_pipeline(scaler(), LogisticRegression()).fit(POINTS, LABELS)
    pipeline[0].set_params(**{option: False})
    model = as_halfspace(pipeline)
    scores = POINTS.to_numpy() @ np.array(model.weights, float) + float(model.intercept)
    assert scores == pytest.approx(pipeline.decision_function(POINTS))


@pytest.fixture(scope="module")
def wide():
    draw = np.random.default_rng(0)
    X, y = draw.normal(size=(30, 784)).round(3), draw.choice([-1, 1], 30)
    return make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y), X, y


def test_a_wide_pipeline_has_the_outcomes_of_the_unrounded_model(wide, tmp_path):
    pipeline, X, y = wide
    radii = y * pipeline.decision_function(X) / np.abs(pipeline[1].coef_ / pipeline[0].scale_).sum()
    gamma = float(np.median(radii))
    attacked = certcheck.attack(pipeline, X, y, gamma=gamma)
    assert attacked.robust.tolist() == (radii > gamma).tolist()
    assert not attacked.radii_exact
    assert "rounded to 40 digits" in attacked.problem.sample.notes[-1]
    as_halfspace(pipeline).save(tmp_path / "model.json")
    assert certcheck.read_model(tmp_path / "model.json").digits == 40
    terms = {"intercept": True, "time_limit": 0}
    certified = certcheck.certify(tmp_path / "model.json", X, y, gamma=gamma, epsilon=1, **terms)
    curve = certcheck.curve(X, y, model=pipeline, gamma=[0, gamma], **terms)
    assert (certified.error, curve.errors) == (15, [0, 15])
    for result in (attacked, certified, curve):
        assert certcheck.verify(result.certificate, model=pipeline).valid


def test_rounding_never_decides_a_tie(wide):
    pipeline, X, y = wide
    model = as_halfspace(pipeline)
    score = sum(w * Fraction(str(x)) for w, x in zip(model.weights, X[0], strict=True)) + model.intercept
    radius = abs(score) / sum(map(abs, model.weights))
    with pytest.raises(InputError, match="row 1 is so near the margin"):
        certcheck.certify(pipeline, X, y, gamma=radius * (1 + Fraction(1, 10**45)), intercept=True)
    # At the scaler's mean the unrounded score is exactly 0.
    centred = make_pipeline(StandardScaler(), LogisticRegression(fit_intercept=False)).fit(X, y)
    with pytest.raises(InputError, match="row 1 is so near the margin"):
        certcheck.attack(centred, [centred[0].mean_], [1], gamma=1)

import itertools
import shlex
from decimal import Context, Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.frozen import FrozenEstimator
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    RobustScaler,
    StandardScaler,
)
from sklearn.svm import LinearSVC

import certcheck
from certcheck import InputError
from certcheck.problem.margin import MarginProblem
from certcheck.readers.arguments import as_model_and_sample, as_model_and_samples
from tests.cli.running import run

pytestmark = pytest.mark.filterwarnings("ignore:Found unknown categories")


def table(rows, seed, jobs):
    draw = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "id": range(rows),
            "job": draw.choice(np.array([*jobs, np.nan], object), rows, p=[0.4, 0.3, 0.1, 0.05, 0.15]),
            "age": np.where(draw.random(rows) < 0.15, np.nan, draw.integers(20, 70, rows)),
            "zone": draw.choice([1, 2, 10], rows),
            "owner": draw.random(rows) < 0.5,
            "debt": draw.normal(5, 2, rows).round(2),
        }
    )
    risk = X.debt - X.age.fillna(30) / 10 + 2 * (X.job == "clerk") - X.zone / 8 + draw.normal(size=rows)
    return X, pd.Series(np.where(risk > 1, "bad", "good"), name="risk")


X, Y = table(90, 0, ["clerk", "cook, head", "Pilot", "pilot"])
NEW_X, NEW_Y = table(40, 1, ["clerk", "cook, head", "Pilot", "diver"])
NUMBERS, WORDS = ["debt", "age"], ["job", "zone", "owner"]
MEDIAN = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
IGNORING = OneHotEncoder(handle_unknown="ignore")


def columns(numbers=MEDIAN, words=IGNORING, **options):
    return make_column_transformer((numbers, NUMBERS), (words, WORDS), sparse_threshold=0, **options)


def pipeline(*steps, last=None):
    return clone(make_pipeline(*(steps or [columns()]), last or LogisticRegression(max_iter=1000)))


KINDS = {
    "usual": pipeline(),
    "drop first": pipeline(columns(words=OneHotEncoder(drop="first", handle_unknown="ignore"))),
    "drop if binary": pipeline(columns(words=OneHotEncoder(drop="if_binary", handle_unknown="ignore"))),
    "infrequent": pipeline(columns(words=OneHotEncoder(min_frequency=12, handle_unknown="infrequent_if_exist"))),
    "infrequent, ignored": pipeline(columns(words=OneHotEncoder(max_categories=3, handle_unknown="ignore"))),
    "infrequent, dropped": pipeline(
        columns(words=OneHotEncoder(max_categories=2, drop="if_binary", handle_unknown="infrequent_if_exist"))
    ),
    "imputed words": pipeline(
        make_column_transformer(
            (make_pipeline(SimpleImputer(strategy="most_frequent"), IGNORING), ["job"]),
            (make_pipeline(SimpleImputer(strategy="constant", fill_value="none given"), IGNORING), ["job"]),
            (SimpleImputer(), make_column_selector("age|debt")),
        )
    ),
    "encoded indicator": pipeline(
        make_column_transformer(
            (make_pipeline(SimpleImputer(strategy="most_frequent", add_indicator=True), IGNORING), ["job"]),
            (MEDIAN, NUMBERS),
        )
    ),
    "indicator": pipeline(columns(make_pipeline(SimpleImputer(add_indicator=True), RobustScaler()))),
    "scaled, then imputed": pipeline(columns(make_pipeline(MinMaxScaler(), SimpleImputer(strategy="constant")))),
    "scaled at the end": pipeline(columns(SimpleImputer()), StandardScaler(), MaxAbsScaler(), last=LinearSVC()),
    "passthrough": pipeline(
        make_column_transformer(
            ("drop", ["id", "job"]), (MEDIAN, [2]), ("passthrough", ["debt"]), (MEDIAN, []), remainder="passthrough"
        )
    ),
    "nested": pipeline(
        make_column_transformer((columns(), [*WORDS, *NUMBERS])).set_params(
            transformer_weights={"columntransformer": 0.5}
        )
    ),
    "fixed": FixedThresholdClassifier(pipeline(), threshold=0.3),
    "fixed, last": pipeline(last=FixedThresholdClassifier(LogisticRegression(), threshold=0.8, pos_label="bad")),
    "fixed, auto": FixedThresholdClassifier(pipeline()),
    "fixed score": FixedThresholdClassifier(pipeline(last=LinearSVC()), threshold=0.4, pos_label="bad"),
    "fixed, huber": FixedThresholdClassifier(
        pipeline(last=SGDClassifier("modified_huber", alpha=0.1, random_state=0)), threshold=0.7
    ),
    "fixed, log loss": FixedThresholdClassifier(
        pipeline(last=SGDClassifier("log_loss", alpha=0.1, random_state=0)), threshold=0.6
    ),
    "fixed, LDA": FixedThresholdClassifier(pipeline(last=LinearDiscriminantAnalysis()), threshold=0.2),
    "tuned": TunedThresholdClassifierCV(pipeline(), cv=2),
    "tuned for bad": TunedThresholdClassifierCV(pipeline(), cv=2, scoring=make_scorer(f1_score, pos_label="bad")),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_pipeline_predicts_as_its_halfspace_also_beside_the_boundary(kind):
    estimator = clone(KINDS[kind]).fit(X, Y)
    rows, labels = (pd.concat(parts, ignore_index=True) for parts in ([X, NEW_X], [Y, NEW_Y]))
    model, sample = as_model_and_sample(estimator, rows, labels)
    scores, denominator = model.scores(sample)
    slope = model.weights[sample.features.index("debt")]
    boundary = rows.debt - [float(Fraction(int(score), denominator) / slope) for score in scores]
    predicted = []
    for moved in (rows, rows.assign(debt=boundary - 1e-8), rows.assign(debt=boundary + 1e-8)):
        model, sample = as_model_and_sample(estimator, moved, labels)
        predicted.append(np.array(sample.classes)[(model.predict(sample) > 0).astype(int)])
        assert predicted[-1].tolist() == estimator.predict(moved).tolist()
    assert (predicted[1] != predicted[2]).all()


@pytest.fixture(scope="module")
def fitted():
    return clone(KINDS["fixed"]).fit(X, Y)


def test_numbers_move_in_raw_units_from_their_imputed_value_and_categories_stay(fitted):
    filled = X.fillna({"age": X.age.median()})
    corners = itertools.product([-2, 2], [-0.5, 0.5])
    moved = [filled.assign(age=filled.age + age, debt=filled.debt + debt) for age, debt in corners]
    fooled = np.any([fitted.predict(rows) != Y for rows in moved], axis=0)
    attacked = certcheck.attack(fitted, X, Y, gamma=0.5, budget={"age": 4})
    assert attacked.robust.tolist() == (~fooled).tolist()
    with pytest.raises(InputError, match="a category cannot be perturbed"):
        certcheck.attack(fitted, X, Y, gamma=0.5, budget="job=1")


def test_an_array_goes_through_a_pipeline_by_position():
    points = X[["id", "age", "zone"]].to_numpy()
    estimator = pipeline(make_column_transformer((IGNORING, [2]), (MEDIAN, [1]))).fit(points, Y)
    model, sample = as_model_and_sample(estimator, points, Y)
    assert sample.features == ("x2", "x3=1", "x3=10", "x3=2")
    assert (model.predict(sample) > 0).tolist() == (estimator.predict(points) == "good").tolist()


def thresholded(threshold, intercept=0.0, **options):
    inner = LogisticRegression().fit([[-1.0], [1.0]], [0, 1])
    inner.coef_, inner.intercept_ = np.array([[1.0]]), np.array([intercept])
    return FixedThresholdClassifier(FrozenEstimator(inner), threshold=threshold, **options).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize(("label", "prediction"), [(None, 1), (0, -1)])
def test_a_response_at_the_threshold_gives_the_positive_label(label, prediction):
    estimator = thresholded(0.5, pos_label=label)
    model, sample = as_model_and_sample(estimator, [[0]], [1])
    assert model.digits is None
    assert model.predict(sample)[0] == prediction == 2 * estimator.predict([[0.0]])[0] - 1


def test_an_irrational_cut_is_enclosed():
    logit = Fraction(Context(prec=200).ln(Decimal(3)))
    # The intercept cancels the logit's first 16 digits, and 40 must be left.
    model = certcheck.as_halfspace(thresholded(0.75, float(logit)))
    assert abs(model.intercept / (Fraction(repr(float(logit))) - logit) - 1) < Fraction(1, 10**39)
    assert certcheck.attack(thresholded(0.75), [[2]], [1], gamma=2 - logit - Fraction(1, 10**35)).error == 0
    assert certcheck.attack(thresholded(0.75), [[2]], [1], gamma=2 - logit + Fraction(1, 10**35)).error == 1
    with pytest.raises(InputError, match="row 1 is so near the margin"):
        certcheck.attack(thresholded(0.75), [[2]], [1], gamma=2 - logit)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (pipeline(columns(KNNImputer())), "step KNNImputer"),
        (pipeline(columns(words=OrdinalEncoder(encoded_missing_value=-1))), "step OrdinalEncoder"),
        (pipeline(columns(make_pipeline(SimpleImputer(), FunctionTransformer(np.abs)))), "step FunctionTransformer"),
        (pipeline(make_column_transformer((SimpleImputer(missing_values=10), ["zone"]))), "takes 10 in the column"),
        (pipeline(make_column_transformer((MEDIAN, ["age"]), (SimpleImputer(), ["age"]))), "different values"),
        (pipeline(make_column_transformer((MEDIAN, ["zone"]), (IGNORING, ["zone"]))), "a number and as categories"),
        (pipeline(make_column_transformer((make_pipeline(MEDIAN, IGNORING), ["zone"]))), "follows a scaler"),
        (pipeline(columns(words=OneHotEncoder())), "'job' has 'diver', for which the model has no weight"),
        (pipeline(columns(words=OneHotEncoder(min_frequency=12, handle_unknown="warn"))), "'job' has 'diver'"),
        (FixedThresholdClassifier(pipeline(), threshold=1.0), "strictly between 0 and 1"),
        (FixedThresholdClassifier(KINDS["fixed"], threshold=0.1), "inside another threshold"),
    ],
)
def test_anything_else_is_refused_by_name(estimator, message):
    estimator = clone(estimator).fit(X, Y)
    with pytest.raises(InputError, match=message):
        as_model_and_sample(estimator, NEW_X, NEW_Y)


def test_spellings_that_a_file_would_merge_are_followed_as_they_are(fitted):
    padded = X.assign(job=X.job.replace("clerk", " clerk"))
    model, sample = as_model_and_sample(fitted, padded, Y)
    assert (model.predict(sample) > 0).tolist() == (fitted.predict(padded) == "good").tolist()
    with pytest.raises(InputError, match="tells 'clerk' from ' clerk'"):
        as_model_and_sample(fitted, pd.concat([X, padded]), pd.concat([Y, Y]))


def test_a_question_mark_that_is_not_imputed_is_a_category():
    asked = X.fillna({"job": "?"})
    words = make_pipeline(SimpleImputer(strategy="most_frequent"), IGNORING)
    estimator = pipeline(make_column_transformer((words, ["job"]), (MEDIAN, NUMBERS))).fit(asked, Y)
    for rows in (asked, X, X[X.job.notna()]):
        model, sample = as_model_and_sample(estimator, rows, Y[rows.index])
        assert (model.predict(sample) > 0).tolist() == (estimator.predict(rows) == "good").tolist()
    with pytest.raises(InputError, match=r"both as the category '\(missing\)'"):
        certcheck.as_halfspace(estimator)


def test_two_tables_get_each_others_categories(fitted):
    model, sample, other = as_model_and_samples(fitted, (X, Y), (NEW_X[X.columns[::-1]], NEW_Y))
    assert {"job=diver", "job=pilot"} < set(sample.features) == set(other.features)
    for rows, frame in ((sample, X), (other, NEW_X)):
        assert (model.predict(rows) > 0).tolist() == (fitted.predict(frame) == "good").tolist()


@pytest.mark.parametrize("kind", ["fixed", "indicator"])
def test_a_referee_needs_only_the_raw_file(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    estimator = clone(KINDS[kind]).fit(X, Y)
    terms = {"gamma": 0.1, "intercept": True, "budget": "std", "epsilon": 1}
    certcheck.certify(estimator, X, Y, **terms).certificate.save("c.cert")
    certcheck.as_halfspace(estimator).save("model.json")
    raw = pd.concat([Y, X[X.columns[::-1]]], axis=1)
    raw.to_csv("raw.csv", index=False)
    with pytest.raises(InputError, match="read the data with --label risk --drop id --categorical job,zone") as error:
        certcheck.verify("c.cert", data="raw.csv")
    reading = shlex.split(str(error.value).partition("read the data with")[2])
    stated = ["--gamma", "0.1", "--intercept", "--budget", "std", "--epsilon", "1"]
    assert run("verify", "c.cert", "--data", "raw.csv", "--model", "model.json", *reading, *stated).status == 0
    assert run("verify", "c.cert", "--model", "model.json").status == 0

    options = {"label": "risk", "drop": "id", "categorical": WORDS}
    mismatch = certcheck.verify("c.cert", data="raw.csv", model=estimator, impute={"age": 0}, **options, **terms)
    assert not mismatch.valid
    assert "job=" not in mismatch.matching_options
    assert run("verify", "c.cert", *shlex.split(mismatch.matching_options)).status == 0

    raw.assign(job=X.job.replace("pilot", "Pilot")).to_csv("raw.csv", index=False)
    assert run("verify", "c.cert", "--data", "raw.csv", *reading).status == 1


def test_the_advice_covers_bounds_and_gaps_that_only_the_holdout_has(fitted, tmp_path):
    complete = X.age.notna()
    rows, labels, terms = X[complete], Y[complete], {"gamma": 0.1, "intercept": True, "epsilon": 1, "time_limit": 0}
    files = {"data": tmp_path / "raw.csv", "holdout": tmp_path / "new.csv"}
    rows.assign(risk=labels).to_csv(files["data"], index=False)
    NEW_X.assign(risk=NEW_Y).to_csv(files["holdout"], index=False)
    result = certcheck.certify(fitted, rows, labels, holdout=(NEW_X, NEW_Y), bounds={"age": (18, None)}, **terms)
    result.certificate.save(tmp_path / "c")
    options = {"drop": "id", "categorical": WORDS, "impute": "age=0"}
    advice = certcheck.verify(tmp_path / "c", **files, **options).matching_options
    assert "--bounds age=18:" in advice
    assert run("verify", tmp_path / "c", *shlex.split(advice)).status == 0


def test_a_sample_with_other_fills_is_not_the_pipelines(fitted):
    sample = certcheck.Sample(X.drop(columns="id"), Y, categorical=WORDS, impute={"age": 0})
    with pytest.raises(InputError, match="filled with 0, but the pipeline fills them with"):
        certcheck.attack(fitted, sample, gamma=1)


def test_reordered_columns_do_not_match_terms_by_position():
    frame = X[["debt", "zone"]]
    certificate = certcheck.attack([1, 2], frame, Y, gamma=1, budget=[1, 3]).certificate
    reordered = certcheck.Sample(frame[["zone", "debt"]], Y)
    assert certcheck.verify(certificate, data=reordered, model={"weights": {"debt": 1, "zone": 2}}).valid
    assert not certcheck.verify(certificate, data=reordered, model=[1, 2]).valid
    assert not certcheck.verify(certificate, data=reordered, budget=[1, 3]).valid
    assert MarginProblem.of(reordered, 1, budget={"zone": 3}).budget == (3, 1)

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from certcheck import Halfspace, InputError, Sample, as_halfspace, read_model
from certcheck.readers.arguments import as_model_and_sample


@pytest.fixture
def model_file(tmp_path):
    def write(text):
        (tmp_path / "model").write_text(text)
        return tmp_path / "model"

    return write


LIBLINEAR = "solver_type L2R_LR\nnr_class 2\nlabel 2 4\nnr_feature 2\nbias 10\nw\n0.5 \n-1.25 \n0.03 \n"


def test_liblinear_gives_a_positive_score_to_its_first_label(model_file):
    assert read_model(model_file(LIBLINEAR)) == Halfspace([0.5, -1.25], 0.3, classes=[4, 2], ties=-1)
    two_columns = "solver_type MCSVM_CS\nnr_class 2\nlabel -1 1\nnr_feature 2\nbias -1\nw\n1 -1\n2 -2\n"
    assert read_model(model_file(two_columns)) == Halfspace([1, 2], classes=[1, -1], ties=-1)


@pytest.mark.parametrize(
    "text",
    [
        '"","Estimate","Std. Error","z value","Pr(>|z|)"\n"(Intercept)",-1.5,1,2,0.1\n"`a b`",2e-04,1,2,0.1\n',
        '"","x"\n"(Intercept)",-1.5\n"`a b`",2e-04\n',
        '"";"x"\n"(Intercept)";-1,5\n"`a b`";2e-04\n',
        '"x"\n"(Intercept)" -1.5\n"`a b`" 2e-04\n',
        '"Estimate" "Std. Error"\n"(Intercept)" -1.5 1\n"`a b`" 2e-04 1\n',
        '"","term","estimate","std.error"\n"1","(Intercept)",-1.5,1\n"2","`a b`",2e-04,1\n',
        ",0\n(Intercept),-1.5\na b,0.0002\n",
        "(Intercept),-1.5\na b,0.0002\n",
    ],
)
def test_tables_of_coefficients(model_file, text):
    model, _ = as_model_and_sample(model_file(text), pd.DataFrame({"a b": [1, 2]}), [0, 1])
    assert (model.weights, model.intercept) == ((Fraction(1, 5000),), -1.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LIBLINEAR.replace("nr_class 2\nlabel 2 4", "nr_class 3\nlabel 1 2 3"), "separates two"),
        (LIBLINEAR.replace("label 2 4\n", ""), "that of a classifier"),
        (LIBLINEAR.removesuffix("0.03 \n"), "2 lines after w do not fit"),
        ('"","x"\n"(Intercept)",1\n"age",NA\n', "estimate of 'age' is NA"),
        ('"","OR"\n"(Intercept)",1\n"age",2\n', "odds ratios"),
        ('"","x"\n"age",1\n"age",2\n', "several rows"),
        ("(Intercept),one\nage,2\n", "not JSON"),
    ],
)
def test_other_files_are_refused(model_file, text, message):
    with pytest.raises(InputError, match=message):
        read_model(model_file(text))


def test_rs_factors_have_a_reference_level(model_file):
    path = model_file('"","x"\n"(Intercept)",1\n"jobb",2\n"jobc",3\n"ownerTRUE",4\n')
    frame = pd.DataFrame({"job": list("abcd"), "owner": [True, False] * 2})
    model, _ = as_model_and_sample(path, Sample(frame[:3], [0, 1, 0], categorical=["job", "owner"]))
    assert (model.weights, model.intercept) == ((0, 2, 3, 0, 4), 1)
    with pytest.raises(InputError, match="has 'a', 'd', for which the model has no weight"):
        as_model_and_sample(path, Sample(frame, [0, 1, 0, 1], categorical=["job", "owner"]))


@pytest.mark.parametrize(
    ("terms", "jobs", "weights"),
    [
        ("jobb,2\njobc,3", "bcd", None),
        ("jobb,2\njobc,3\njobd,0", "bcd", (2, 3, 0)),
        ("jobb,2\njobc,0", "abc", None),
        ("jobB,2\njobc,3", "aBc", (2, 0, 3)),
        ("job10,2\njob11,3", [9, 10, 11], (2, 3, 0)),
    ],
)
def test_only_the_first_level_is_taken_for_the_reference(model_file, terms, jobs, weights):
    sample = Sample(pd.DataFrame({"job": list(jobs)}), [0, 1, 0], categorical=["job"])
    path = model_file(f"(Intercept),1\n{terms}\n")
    if weights is None:
        with pytest.raises(InputError, match="give a reference level the weight 0"):
            as_model_and_sample(path, sample)
    else:
        assert as_model_and_sample(path, sample)[0].weights == weights


DRAW = np.random.default_rng(0)
FRAME = pd.DataFrame({"a": DRAW.normal(size=60), "b": DRAW.normal(size=60), "job": DRAW.choice(list("xyz"), 60)})
FRAME["y"] = (FRAME.a + (FRAME.job == "x") + DRAW.normal(size=60) > 0.5).astype(int)
NUMBERS = FRAME[["a", "b"]]


@pytest.mark.parametrize(
    ("model", "X"),
    [
        (sm.Logit(FRAME.y, sm.add_constant(NUMBERS)), NUMBERS),
        (sm.Logit(FRAME.y, sm.add_constant(NUMBERS)), sm.add_constant(NUMBERS)),
        (sm.Probit(FRAME.y.to_numpy(), sm.add_constant(NUMBERS.to_numpy(), prepend=False)), NUMBERS.to_numpy()),
        (sm.GLM(FRAME.y, NUMBERS, family=sm.families.Binomial()), NUMBERS[["b", "a"]]),
        (smf.logit("y ~ a + job", FRAME), FRAME[["job", "a"]]),
        (smf.probit("y ~ 0 + C(job) + b", FRAME), FRAME[["job", "b"]]),
    ],
)
def test_statsmodels_results_predict_alike(model, X):
    results = model.fit(disp=0)
    halfspace, sample = as_model_and_sample(results, X, FRAME.y)
    assert (halfspace.predict(sample) > 0).tolist() == (results.predict() > 0.5).tolist()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sm.Logit(FRAME.y, NUMBERS), "not a fitted result"),
        (lambda: sm.OLS(FRAME.y, NUMBERS).fit(), "OLS is not a Logit"),
        (lambda: sm.Logit(FRAME.y, NUMBERS, offset=FRAME.b).fit(disp=0), "has an offset"),
        (lambda: sm.GLM(FRAME.y, NUMBERS, family=sm.families.Binomial(sm.families.links.CLogLog())).fit(), "CLogLog"),
        (lambda: smf.logit("y ~ a * b", FRAME).fit(disp=0), "lacks the model's features 'a:b'"),
    ],
)
def test_other_statsmodels_results_are_refused(make, message):
    with pytest.raises(InputError, match=message):
        as_model_and_sample(make(), NUMBERS, FRAME.y)


def test_a_formulas_reference_level_is_that_of_its_fit():
    frame = FRAME.assign(job=pd.Categorical(FRAME.job, list("zxy")))
    results = smf.logit("y ~ a + job", frame).fit(disp=0)
    for rows in (frame, frame[frame.job != "z"]):
        halfspace, sample = as_model_and_sample(results, rows[["a", "job"]], rows.y)
        assert (halfspace.predict(sample) > 0).tolist() == (results.predict(rows) > 0.5).tolist()
    with pytest.raises(InputError, match="has 'new', for which the model has no weight"):
        as_model_and_sample(results, FRAME[["a", "job"]].replace("z", "new"), FRAME.y)


def test_a_square_head_must_say_that_it_has_a_row_for_each_class():
    rows, bias = np.array([[1, 2], [4, 8]]), [0, 1]
    assert as_halfspace({"weight": rows, "bias": bias}) == Halfspace([3, 6], 1, ties=-1)
    for head in ((rows, bias), {"weights": rows, "bias": bias}):
        with pytest.raises(InputError, match="2 × 2"):
            as_halfspace(head)


def test_weights_and_an_intercept():
    for pair in (([1, 2], 3), (np.array([[1, 2]]), np.array([3])), ((1, 2), np.float32(3))):
        assert as_halfspace(pair) == Halfspace([1, 2], 3)
    assert as_halfspace((1, 2)) == Halfspace([1, 2])
    with pytest.raises(InputError, match="2 intercepts"):
        as_halfspace(([1, 2], [3, 4]))


def test_two_logits_predict_as_their_argmax_also_at_a_tie():
    weight, bias = np.array([[1, 0, 2], [3, -1, 2]], np.float32), np.array([0.5, -0.5], np.float32)
    X = DRAW.integers(-2, 3, (50, 3))
    logits = X @ weight.T + bias
    assert (logits[:, 0] == logits[:, 1]).any()
    for head in ((weight, bias), {"weight": weight, "bias": bias}):
        assert as_halfspace(head).predict(Sample(X, [0, 1] * 25)).tolist() == (2 * logits.argmax(axis=1) - 1).tolist()
    with pytest.raises(InputError, match="a row for each class"):
        as_halfspace((weight.T, bias))

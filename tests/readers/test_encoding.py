import io
import json
import shlex
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import certcheck
from certcheck import Halfspace, InputError, Sample, read
from certcheck.problem.margin import MarginProblem
from tests.cli.running import run

CSV = "age,job,zone,label\n30,clerk,01,bad\nNA,Cook,2.0,good\n52,?,1,good\n41,cook,2,good\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "loans.csv").write_text(CSV)
    return tmp_path / "loans.csv"


def test_categories_are_fixed_features_and_gaps_are_filled(path):
    sample = read(path, categorical="job,zone", impute="age=1/3", missing_indicator="age")
    jobs = ("job=(missing)", "job=Cook", "job=clerk", "job=cook")
    assert sample.features == ("age", "age=(missing)", *jobs, "zone=1", "zone=2")
    assert sample.point(1) == [Fraction(1, 3), 1, 0, 1, 0, 0, 0, 1]
    assert MarginProblem.of(sample, 1).budget == (1, 0, 0, 0, 0, 0, 0, 0)
    assert "In 'zone', '01', '1' are one category, '1'." in sample.notes
    frame = pd.read_csv(io.StringIO(CSV))
    options = {"categorical": ["job", "zone"], "impute": {"age": "1/3"}, "missing_indicator": "age"}
    from_frame = Sample(frame.drop(columns="label"), frame.label, **options)
    assert from_frame.same_values(sample)
    assert from_frame.features == sample.features


def test_drop_missing_drops_the_gaps_that_are_not_imputed(path):
    assert len(read(path, categorical="job", impute="age=0", drop_missing=True)) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"impute": "age=0", "drop_missing": True, "drop": "zone", "categorical": "zone"}, "given to two of"),
        ({"categorical": "job"}, "--impute age=NUMBER"),
        ({"categorical": "job", "impute": "age=median"}, "imputed in 'age' is 'median'"),
        ({"categorical": "job", "impute": "age=0,1=2"}, "twice"),
        ({"categorical": "job", "impute": "age=0,job=1"}, "a category of their own"),
        ({"categorical": "job", "impute": "age=0,label=1"}, "not a feature"),
        ({"categorical": "job", "impute": "age"}, "write COLUMN=NUMBER"),
        ({"categorical": "job", "missing_indicator": "age"}, "give its column to --impute"),
    ],
)
def test_a_doubtful_encoding_is_refused(path, options, message):
    with pytest.raises(InputError, match=message):
        read(path, **options)


X, THREE = [[0], [1], [2], [3]], ["a", "b", "c", "b"]


def test_one_label_against_the_rest(path):
    sample = Sample(X, THREE, positive="B")
    assert (sample.classes, sample.labels.tolist()) == (("not b", "b"), [-1, 1, -1, 1])
    path.write_text("x,label\n0,a\n1,b\n2,c\n")
    assert "The class 'not b' has the labels 'a', 'c'." in read(path, positive="b").notes
    with pytest.raises(InputError, match="not among"):
        Sample(X, THREE, positive="d")
    with pytest.raises(InputError, match="--positive"):
        Sample(X, THREE)


@pytest.mark.parametrize(
    ("classes", "error"), [(None, 0), ([False, True], 0), ([0, 1], 0), (["other", "c"], 0), (["c", "other"], 4)]
)
def test_a_models_classes_say_which_side_the_one_label_is_on(classes, error):
    model = Halfspace([1], -2.5, classes=classes)
    assert certcheck.attack(model, X, list("abac"), positive="c", gamma=0).error == error


def test_the_label_0_against_the_rest_needs_clear_classes():
    with pytest.raises(InputError, match="do not say which is which"):
        certcheck.attack(Halfspace([1], classes=[0, 1]), X, [0, 1, 2, 2], positive=0, gamma=0)


@pytest.mark.parametrize(
    ("given", "weights"),
    [
        ("balanced", ["3", "3/5", "3/5", "9/5"]),
        ({"bad": 0.1}, ["1/10", "1", "1", "3"]),
        ("GOOD=1/3,bad=2", ["2", "1/3", "1/3", "1"]),
    ],
)
def test_class_weights_multiply_the_rows_weights(given, weights):
    labels = ["bad", "good", "good", "good"]
    result = certcheck.opt(X, labels, gamma=0, sample_weight=[1, 1, 1, 3], class_weight=given)
    assert list(map(str, result.problem.sample.weights)) == weights


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("fair", "write 'balanced'"),
        ("c=1", "the classes are"),
        ("a=1,A=2", "twice"),
        ("a=-1", "0 or more"),
        (2, "give"),
    ],
)
def test_bad_class_weights_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        certcheck.opt(X, list("abab"), gamma=0, class_weight=given)


def test_class_weights_are_a_term_that_the_referee_must_give(path, tmp_path):
    reading = ["--drop", "age,job"]
    asked = ["opt", path, *reading, "--gamma", "1", "--intercept", "--class-weight", "balanced"]
    assert "Its error by class: " in run(*asked, "--certificate", tmp_path / "c").out
    assert sum(map(Fraction, json.loads(run(*asked, "--json").out)["errors_by_class"].values())) == 2
    rejected = run("verify", tmp_path / "c", "--data", path, *reading)
    assert rejected.status == 1
    assert "--class-weight balanced" in rejected.out
    assert run("verify", tmp_path / "c", "--data", path, *reading, "--class-weight", "bad=2,good=2/3").status == 0


def test_the_printed_reader_options_can_be_pasted(path, tmp_path):
    reading = ["--categorical", "job,zone", "--impute", "age=1/3", "--missing-indicator", "age"]
    run("opt", path, *reading, "--gamma", "1", "--budget", "std", "--certificate", tmp_path / "c")
    other = ["--categorical", "job", "--impute", "age=0"]
    rejected = json.loads(run("verify", tmp_path / "c", "--data", path, *other, "--json").out)
    assert run("verify", tmp_path / "c", *shlex.split(rejected["matching_options"])).status == 0


def test_budgets_of_standard_deviations_and_a_default():
    frame = pd.DataFrame({"age": [20, 30, 50, 65], "debt": [0.001, 0.002, 0.002, 0.004], "job": list("abab")})
    sample = Sample(frame, [0, 1, 0, 1], categorical="job")

    def budget(given):
        return MarginProblem.of(sample, 1, budget=given).budget

    deviations = [Fraction(f"{np.std(frame[name].to_numpy()):.3g}") for name in ("age", "debt")]
    assert budget("std") == (*deviations, 0, 0)
    assert budget("*=0,age=2") == budget({"age": 2, "*": 0}) == (2, 0, 0, 0)
    assert budget("*=3,age=std") == (deviations[0], 3, 0, 0)
    assert budget("range,job=0") == (45, Fraction(3, 1000), 0, 0)
    with pytest.raises(InputError, match="both std and range"):
        budget("std,range")

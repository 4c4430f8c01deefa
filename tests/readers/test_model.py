import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from certcheck import Halfspace, InputError, Sample, attack, read, read_model
from certcheck.readers.arguments import as_model_and_sample

WEIGHTS = (Fraction(1, 10), Fraction(-2))


@pytest.mark.parametrize(
    "content",
    [
        '{"weights": [0.1, -2], "intercept": "1/3"}',
        '\ufeff{"Weights": ["1/10", -2e0],\r\n "bias": "1/3", "metadata": {"threshold": [0.7]}, "features": null}',
        '{"coef_": [[0.1, -2]], "intercept_": ["1/3"]}',
        '{"kind": "opt", "status": "optimal", "witness": {"weights": [0.1, -2], "intercept": "1/3"}}',
    ],
)
def test_spellings_of_one_model(content, saved):
    assert read_model(saved(content)) == Halfspace(WEIGHTS, Fraction(1, 3))


@pytest.mark.parametrize(
    "content", ["[0.1, -2]", "0.1 -2", "0.1, -2\n", "0.1;−2;\n;;\n", '"0.1","-2"', "0.1\t  -2", "1.0e-01\n-2.0e+00\n"]
)
def test_weights_alone(content, saved):
    assert read_model(saved(content)) == Halfspace(WEIGHTS)


def test_a_saved_model_reads_back(tmp_path):
    model = Halfspace(["0.10000000000000000000001", "1/3"], -4, ["é", "b"], ["no", "yes"], -1)
    model.save(tmp_path / "model.json")
    assert read_model(tmp_path / "model.json") == model
    np.save(tmp_path / "weights.npy", np.array([0.1, -2], np.float32))
    assert read_model(tmp_path / "weights.npy") == Halfspace(WEIGHTS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "file is empty"),
        ('{"weights": [1, 2],}', "line 1, column"),
        ('{"weights": [1, NaN]}', "weight 2 of the model is 'NaN'"),
        ('{"weights": []}', "empty"),
        ('{"weights": [[1, 2], [3, 4], [5, 6]]}', "several classes"),
        ('{"weights": [1], "intercpt": 1}', "write 'intercept'"),
        ('{"weights": [1], "threshold": 1}', "fold it"),
        ('{"weights": [1], "scaler_mean": [50], "scaler_scale": [30]}', "'scaler_mean', 'scaler_scale'"),
        ('{"weights": [1], "decision_threshold": 0.99}', "'decision_threshold'"),
        ('{"coefficients": [1, 0], "feature_order": ["b", "a"]}', "'feature_order'"),
        ('{"model": {"weights": [1]}, "kind": "logistic", "cutoff": 0.9}', "'cutoff'"),
        ('{"kind": "opt", "witness": {"weights": [1], "cutoff": 0.9}}', "'cutoff'"),
        ('{"weights": [1], "intercept": true}', "intercept is True"),
        ('{"weights": {"a": 1, "b": 2}, "features": ["a", "c"]}', "make them agree"),
        ('{"weights": [1], "digits": 0.5}', "digits is 1/2"),
        ("1 2\n3 4\n", "table of 2 rows"),
        ('{"weights": [1], "b": 1, "bias": 2}', "twice"),
        ('{"weights": [1], "weights": [2]}', "two values"),
        ('{"weights": [1, 2], "features": "ab"}', "give a list"),
        ('{"slope": [1]}', "no weights"),
        ("0,5\n1,5\n", "'0,5'"),
        (pickle.dumps([1]), "pickle"),
        ("[" * 100_000, "nested"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_models_are_named(content, message, saved):
    with pytest.raises(InputError, match=message):
        read_model(saved(content))


FRAME, LABELS = pd.DataFrame({"a": [1, 0], "B": [0, 1]}), ["no", "yes"]


@pytest.mark.parametrize(
    "model",
    [Halfspace([2, 1], features=["b", "a"]), {"weights": {"B": 2, "a": 1}}, pd.Series({"B": 2, "a": 1}), [1, 2]],
)
def test_named_features_are_matched_by_name(model):
    aligned, sample = as_model_and_sample(model, FRAME, LABELS)
    assert (aligned.weights, aligned.features) == ((1, 2), sample.features)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Halfspace([1, 2], features=["a", "c"]), "lacks the model's features 'c'"),
        (Halfspace([1], features=["a"]), "no weight for 'B'"),
        (Halfspace([1, 2, 3], features=["a", "a", "B"]), "same name"),
        (Halfspace([1, 2], classes=["no", "maybe"]), "make them agree"),
        ([1, 2, 3], "3 weights and the sample has 2"),
        (None, "give a Halfspace"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(model, message):
    with pytest.raises(InputError, match=message):
        as_model_and_sample(model, FRAME, LABELS)


def test_the_models_classes_decide_the_positive_label(saved):
    model = Halfspace([1, -1], classes=["YES", "no"])
    for data in ((FRAME, LABELS), (Sample(FRAME, LABELS),), (read(saved("1,0,no\n0,1,yes\n")),)):
        aligned, sample = as_model_and_sample(model, *data)
        assert (aligned.weights, aligned.classes, sample.labels.tolist()) == ((1, -1), sample.classes, [1, -1])
    assert sample.source["positive"] == "no"


def test_a_chosen_positive_label_turns_the_model_round(saved):
    model = Halfspace([1, -1], 0, classes=["yes", "no"])
    chosen = read(saved("1,0,no\n0,1,yes\n"), positive="yes")
    for aligned, sample in (
        as_model_and_sample(model, chosen),
        as_model_and_sample(model, FRAME, LABELS, positive="yes"),
    ):
        assert (aligned.weights, aligned.ties, sample.labels.tolist()) == ((-1, 1), -1, [-1, 1])


def test_names_show_that_a_libsvm_file_lacks_its_last_feature(saved):
    path = saved("1 2:5\n-1 2:-5\n")
    aligned, sample = as_model_and_sample(Halfspace([-9, 1, -9], features=["a", "b", "c"]), read(path))
    assert (sample.point(0), aligned.predict(sample).tolist()) == ([0, 5, 0], [1, -1])
    assert read(path, dimension=sample.source["dimension"]).same_values(sample)


def test_more_weights_than_a_libsvm_file_has_features_need_an_option(saved):
    path = saved("1 1:2 2:-1\n-1 1:-2 2:1\n")
    with pytest.raises(InputError, match=r"trailing intercept.*--dimension 3.*--zero-based"):
        as_model_and_sample([0, 1, 0], read(path))
    assert as_model_and_sample([0, 1, 0], read(path, zero_based=True))[1].point(0) == [0, 2, -1]
    assert as_model_and_sample([0, 1, 0], read(path, dimension=3))[1].point(0) == [2, -1, 0]
    assert as_model_and_sample({"weights": {"x1": 1, "x2": 0, "intercept": 7}}, read(path))[0] == Halfspace([1, 0], 7)


def test_a_series_keeps_its_labels_and_its_type():
    model = Halfspace(pd.Series({"B": 0.1, "a": 1}, dtype="float32"), 0)
    assert as_model_and_sample(model, FRAME, LABELS)[0].weights == (1, Fraction(1, 10))
    assert Halfspace({"b": 2, "a": 1}, features=["a", "b"]).weights == (1, 2)


def test_numbered_weights_keep_their_numbers():
    numbered = pd.DataFrame([[1, 0], [0, 1]])
    assert as_model_and_sample(pd.Series([1, -1]).sort_values(), numbered, LABELS)[0].weights == (1, -1)
    assert as_model_and_sample(pd.Series([1, -1]), numbered[[1, 0]], LABELS)[0].weights == (-1, 1)


@pytest.mark.parametrize("labels", [[1, 0], ["x2", "x1"], ["f10", "f2"], ["1", "3"], ["age", "x1"]], ids=str)
def test_labels_out_of_order_are_not_matched_by_position(labels):
    with pytest.raises(InputError, match="no names to match"):
        as_model_and_sample(pd.Series([1, 2], labels), FRAME.to_numpy(), LABELS)


def test_made_up_names_are_not_matched_against_a_models():
    model = Halfspace([1, 2], features=["x2", "x1"])
    result = attack(model, FRAME.to_numpy(), LABELS, gamma=1, budget={"x1": 0})
    assert (result.model.weights, result.problem.budget) == ((1, 2), (1, 0))


def test_predict_refuses_other_columns():
    with pytest.raises(InputError, match="same order"):
        Halfspace([1, 2], features=["B", "a"]).predict(Sample(FRAME, LABELS))


DOSES, SICK = pd.DataFrame({"const": 1, "dose": [20, 30, 70, 80]}), [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("model", "X"),
    [
        ({"weights": {"const": -50, "dose": 1}}, DOSES),
        ({"weights": {"const": -50, "dose": 1}}, DOSES[["dose"]]),
        ({"weights": {"const": -50, "x1": 1}}, DOSES.to_numpy()),
        ({"weights": {"const": -50, "dose": 1}}, DOSES[["dose"]].to_numpy()),
        ({"weights": {"dose": 1, "(Intercept)": -50}}, DOSES),
        ({"weights": {"dose": 1}, "intercept": -50}, DOSES),
        ({"weights": [1], "intercept": -50}, DOSES),
        ([-50, 1], DOSES),
    ],
)
def test_a_column_of_ones_is_the_intercept_and_is_not_attacked(model, X):
    assert attack(model, X, SICK, gamma=1).radii == [30, 20, 20, 30]


def test_an_intercepts_weight_needs_a_column_of_ones():
    with pytest.raises(InputError, match="not all ones"):
        attack({"weights": {"const": -50, "dose": 1}}, DOSES[["dose", "const"]].to_numpy(), SICK, gamma=1)


def test_a_deeply_nested_model_is_refused(saved):
    # Whether this depth exhausts the stack depends on the version of Python.
    with pytest.raises(InputError, match=r"nested too deeply|weight 1 of the model"):
        read_model(saved('{"weights": [' + "[" * 700 + "1" + "]" * 700 + ", 0.5]}"))


def test_a_frame_or_a_mapping_is_not_read_as_its_labels():
    with pytest.raises(InputError, match="data frame"):
        Halfspace(pd.DataFrame([[5, 7]]))
    with pytest.raises(InputError, match="mappings"):
        Halfspace([1], classes={"yes": 1, "no": -1})


def test_labelled_weights_need_data_with_names():
    with pytest.raises(InputError, match="the data has no names to match them with"):
        as_model_and_sample({"weights": {"age": 1, "dose": 0}}, [[1, 2], [3, 4]], [0, 1])

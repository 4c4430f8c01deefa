"""Which column plays which role, in files and in data frames."""

import numpy as np
import pandas as pd
import pytest

from certcheck import InputError, Sample, read

X, Y = [[5, 0], [2, 2], [7, 0], [0, 1], [2, 0], [0, 2]], [0, 0, 0, 1, 1, 1]
CLEAN = Sample(X, Y)
FRAME = pd.DataFrame(X, columns=["u", "v"])
TABLE = FRAME.assign(sick=Y)


def with_first(name, values, table=TABLE):
    return pd.concat([pd.DataFrame({name: values}), table], axis=1)


@pytest.mark.parametrize(
    "text",
    [
        TABLE.set_axis([0, 1, 1, 2, 3, 3]).to_csv(),
        TABLE.set_axis([f"St. {name}" for name in "abcdef"]).to_csv(),
        TABLE.set_axis(pd.MultiIndex.from_arrays([list("aabbcc"), range(6)])).to_csv(),
        with_first("Unnamed: 0", range(6)).to_csv(),
        with_first("Unnamed: 0.1", range(6), with_first("Unnamed: 0", range(6))).to_csv(index=False),
        with_first("row.names", range(1, 7)).to_csv(index=False),
    ],
)
def test_row_names_are_left_out_with_a_note(text, saved):
    sample = read(saved(text))
    assert sample.same_values(CLEAN)
    assert "as row names" in sample.notes[1]
    assert read(saved(text), label="sick", drop="v").features == ("u",)


@pytest.mark.parametrize("name", ["id", "ID", "index", "PassengerId", "patient_id", "ID number", "level_0", "X", "No."])
def test_ids_must_be_dropped_or_kept(name, saved):
    table = with_first(name, range(1, 7))
    path = saved(table.to_csv(index=False))
    with pytest.raises(InputError, match=f"'{name}'.*--drop.*--keep"):
        read(path)
    assert read(path, drop=name).same_values(CLEAN)
    with pytest.raises(InputError, match=f"'{name}'.*keep="):
        Sample(table.iloc[:, :3], Y)
    assert read(path, keep=name).same_values(Sample(table.iloc[:, :3], Y, keep=name))


@pytest.mark.parametrize("name", ["acid", "body_mass_index", "day", "x", "valid"])
def test_other_names_are_features(name, saved):
    assert read(saved(with_first(name, range(6)).to_csv(index=False))).features == (name, "u", "v")


@pytest.mark.parametrize(
    "text",
    [
        TABLE.to_csv(header=False),
        TABLE.set_axis(np.arange(6) / 4).to_csv(),
        TABLE.rename(columns={"v": ""}).to_csv(index=False),
    ],
)
def test_a_doubtful_unnamed_column_is_refused(text, saved):
    with pytest.raises(InputError, match=r"--drop \d.*--keep \d"):
        read(saved(text))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("sick,u,smoker\n0,5,1\n1,6,0\n", "--label smoker or --label sick"),
        (",sick,u,smoker\n0,No,5,yes\n1,Yes,6,no\n", "--label smoker or --label sick"),
        ("0,5,1.0\n1,6,0.0\n", "--label 3 or --label 1"),
        ("u,Class,smoker\n5,a,1\n6,b,0\n", "--label smoker or --label Class"),
        ("u,true_label,v\n5,a,1\n6,b,2\n7,c,3\n", "--label v or --label true_label"),
        ("class,x,y\na,1,0\nb,2,1\n", "--label y or --label class"),
    ],
)
def test_two_columns_that_could_be_the_labels(text, options, saved):
    with pytest.raises(InputError, match=options):
        read(saved(text))


@pytest.mark.parametrize("text", ["smoker,u,label\n1,5,0\n0,6,1\n0,7,1\n", "x,y,inside\n4,5,0\n3,6,1\n2,7,1\n"])
def test_the_last_column_without_a_rival(text, saved):
    assert read(saved(text)).labels.tolist() == [-1, 1, 1]


def test_label_settles_it(saved):
    path = saved("sick,u,smoker\n0,5,1\n1,6,0\n")
    assert [read(path, label=name).labels.tolist() for name in ("sick", "smoker")] == [[-1, 1], [1, -1]]


@pytest.mark.parametrize("name", ["const", "Intercept", "(Intercept)"])
def test_a_named_column_of_ones_is_fixed(name, saved):
    table = with_first(name, [1.0] * 6)
    assert read(saved(table.to_csv(index=False))).fixed == (name,)
    assert Sample(table.iloc[:, :3], Y).rows([0, 5]).fixed == (name,)
    assert Sample(with_first(name, [1] * 5 + [2], FRAME), Y).fixed == ()


def test_a_frame_s_weights_are_no_feature():
    with pytest.raises(InputError, match="pass it as sample_weight"):
        Sample(FRAME.assign(sample_weight=2), Y)


def test_series_whose_index_disagrees_are_refused():
    y = pd.Series(Y)
    with pytest.raises(InputError, match=r"y\.loc\[X\.index\]"):
        Sample(FRAME, y[::-1])
    with pytest.raises(InputError, match="index of sample_weight differs from that of y"):
        Sample(X, y, pd.Series(range(6))[::-1])
    with pytest.raises(InputError, match="index of y"):
        Sample(FRAME.set_axis(list("abcdef")), y.set_axis(list("bcdefg")))
    assert Sample(FRAME[::-1], y[::-1]).same_values(CLEAN.rows(slice(None, None, -1)))
    assert Sample(FRAME, y.set_axis([9, 4, 7, 20, 1, 0])).same_values(CLEAN)


def test_a_frame_s_names():
    numbered = pd.DataFrame(X)
    assert Sample(numbered, Y).features is None
    assert Sample(numbered[[1, 0]], Y).features == ("1", "0")
    assert Sample(with_first("const", [1] * 6, numbered), Y).fixed == ("const",)
    with pytest.raises(InputError, match="another order"):
        Sample(FRAME, Y, features=["v", "u"])


def test_rows_given_as_series():
    rows = [row for _, row in FRAME.iterrows()]
    assert Sample(rows, Y).same_values(CLEAN)
    assert Sample(rows, Y).features == ("u", "v")
    with pytest.raises(InputError, match="different indices"):
        Sample([*rows[:5], rows[5][::-1]], Y)


def test_a_structured_array():
    sample = Sample(FRAME.to_records(index=False), Y)
    assert sample.same_values(CLEAN)
    assert sample.features == ("u", "v")


def test_an_arrow_table():
    pyarrow = pytest.importorskip("pyarrow")
    table = pyarrow.table({"u": [2**53 + 1, 2], "v": pyarrow.array([0.1, 2], pyarrow.float32()), "y": ["a", "b"]})
    sample = Sample(table.select(["u", "v"]), table["y"])
    assert sample.same_values(Sample([[2**53 + 1, "0.1"], [2, 2]], [-1, 1]))
    assert sample.features == ("u", "v")


def test_print_options_do_not_round_an_array():
    with np.printoptions(legacy="1.13"):
        sample = Sample(np.full((300, 1), 1234567.5, np.float32), [1] * 300)
    assert sample.point(0) == [1234567.5]


def test_byte_order_changes_nothing():
    assert Sample(np.array([[2**63 + 5]], ">u8"), [1]).point(0) == [2**63 + 5]

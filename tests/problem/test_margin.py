import random
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from certcheck import read
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.sample import Sample
from certcheck.verification.advice import budget_text
from tests.checker.building import problem


def test_a_tie_is_right_only_for_the_label_that_a_score_of_zero_gets():
    tied = problem([["1/2"], ["-1/2"]], [1, -1], "1/2")
    assert tied.wrong(Halfspace([1])).tolist() == [False, True]
    assert tied.wrong(Halfspace([1], ties=-1)).tolist() == [True, False]


@pytest.mark.parametrize("scale", [1, 2**31, 2**62, Fraction(1, 10**30)])
def test_counts_agree_with_the_definition(scale):
    draw = random.Random(0)
    for _ in range(60):
        X = [[draw.randint(-3, 3) * scale for _ in range(2)] for _ in range(8)]
        y, w = [draw.choice([1, -1]) for _ in X], [Fraction(draw.randint(1, 4) * sign, 3) for sign in (1, -1)]
        b, gamma = draw.randint(-1, 1) * scale, Fraction(draw.randint(0, 3), 3) * scale
        scores = [w[0] * x[0] + w[1] * x[1] + b for x in X]
        for norm, squared in (("inf", (w[0] - w[1]) ** 2), (2, w[0] ** 2 + w[1] ** 2), (1, max(w[0], -w[1]) ** 2)):
            for normalize, reach in ((False, gamma**2), (True, gamma**2 * squared)):
                right = [s * abs(s) >= reach if t > 0 else s * abs(s) < -reach for s, t in zip(scores, y, strict=True)]
                wrong = problem(X, y, gamma, norm, True).wrong(Halfspace(w, b), normalize=normalize)
                assert (~wrong).tolist() == right


@pytest.mark.parametrize(("gamma", "error"), [("543339720/768398401", 0), ("1311738121/1855077841", 2)])
def test_an_irrational_length_is_not_rounded(gamma, error):
    assert problem([[1, 0], [0, -1]], [1, -1], gamma, 2).error(Halfspace([1, 1]), normalize=True) == error


def test_zero_weights_are_a_constant_only_with_an_intercept():
    X, y, zero = [[1], [2], [3]], [1, 1, -1], Halfspace([0])
    assert problem(X, y, 1, intercept=True).error(zero, normalize=True) == 1
    assert problem(X, y, 1).error(zero, normalize=True) == 3


def test_budgets_stretch_the_ball():
    budgeted = problem([[1, 1]], [1], 1, budget=[2, 0])
    assert budgeted.contains(Halfspace(["1/2", 10**9]))
    assert not budgeted.contains(Halfspace(["0.501", 0]))


def budget(given):
    return MarginProblem.of(Sample([[1, 5], [4, 5]], [1, -1], features=["age", "year"]), 1, budget=given).budget


@pytest.mark.parametrize(
    "given", ["age=3, year=0", "range", "1=3,2=0", {"year": 0, "age": 3}, [3, 0], np.array([3.0, 0])], ids=str
)
def test_ways_to_give_a_budget(given):
    assert budget(given) == (3, 0)


@pytest.mark.parametrize(
    "given",
    ["range,year=0.1", ["year=0.1", "range"], pd.Series({"year": 0.1, "age": 3}, dtype="f4")],
    ids=["text", "list", "series"],
)
def test_a_named_budget_overrides_range(given):
    assert budget(given) == (3, Fraction(1, 10))


@pytest.mark.parametrize("given", [{1: 0}, pd.Series([2, 3]).iloc[::-1]], ids=["mapping", "series"])
def test_an_integer_could_count_from_0_or_1_and_names_no_feature(given):
    with pytest.raises(InputError, match="not the name of one feature"):
        MarginProblem.of(Sample([[1, 5]], [1]), 1, budget=given)


def test_the_intercepts_column_has_no_budget():
    sample = Sample([[1, 5], [1, 7]], [1, -1], features=["const", "age"])
    assert MarginProblem.of(sample, 1).budget == (0, 1)
    assert MarginProblem.of(sample, 1, budget="age=2").budget == (0, 2)
    with pytest.raises(InputError, match="rename the column"):
        MarginProblem.of(sample, 1, budget=[1, 1])


@pytest.mark.parametrize(
    "given",
    ["age", "age=1,age=2", "age=2,1=3", "size=2", "age=-1", "3=1", [1], 2, np.array(2), {1, 2}, [[1], [2]]],
    ids=str,
)
def test_a_bad_budget_is_refused(given):
    with pytest.raises(InputError, match="budget"):
        budget(given)


def test_the_class_must_be_a_flag():
    with pytest.raises(InputError, match="True or False"):
        problem([[1]], [1], intercept="no")


@pytest.mark.parametrize(("header", "text"), [("a,dose (mg),c,y", "dose (mg)=0"), ('a,"dose, mg",c,y', "1=0")])
def test_a_file_takes_numbers_for_features_only_where_names_cannot_serve(header, text, tmp_path):
    (tmp_path / "data.csv").write_text(f"{header}\n1,2,3,0\n4,5,7,1\n")
    sample = read(tmp_path / "data.csv", drop="a")
    assert budget_text([0, 1], sample) == text
    assert MarginProblem.of(sample, 1, budget=text).budget == (0, 1)
    with pytest.raises(InputError, match="not the name"):
        MarginProblem.of(sample, 1, budget="2=0" if "(" in header else "3=0")

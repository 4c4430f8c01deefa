import math
import random
from dataclasses import replace
from fractions import Fraction

import pytest

import certcheck
from certcheck import Halfspace
from tests.degenerate import degenerate_case


def test_radii_and_examples():
    result = certcheck.attack(
        Halfspace([3, 4], -1), [[2, 0], [1, 0], [1, 0], [-1, -1]], [1, 1, -1, -1], gamma=0.5, norm=2
    )
    assert result.radii == [1, Fraction(2, 5), 0, Fraction(8, 5)] and result.radii_exact
    assert (result.error, result.clean_error, result.robust.tolist()) == (2, 1, [True, False, False, True])
    assert [point["example"] for point in result.points] == [None, [Fraction(7, 10), Fraction(-2, 5)], [1, 0], None]


def test_an_irrational_radius_is_rounded_down():
    result = certcheck.attack([1, 1], [[1, 1]], [1], gamma=1, norm=2)
    assert result.radii == [Fraction("1.41421356237309")] and not result.radii_exact


@pytest.mark.parametrize(
    ("norm", "weights", "length"),
    [("inf", [1, 2], 3), (1, [1, 2], 2), (2, [5, 12], 13), ("3/2", [3, 4, 5], 6), (3, [9, 16, 25], 36)],
)
@pytest.mark.parametrize("ties", [1, -1])
def test_exactly_at_the_radius_only_the_label_that_loses_ties_falls(norm, weights, length, ties):
    x = [Fraction(length, 7 * weights[0])] + [0] * (len(weights) - 1)
    result = certcheck.attack(Halfspace(weights, ties=ties), [x, [-v for v in x]], [1, -1], gamma="1/7", norm=norm)
    assert result.radii == [Fraction(1, 7)] * 2 and result.robust.tolist() == [ties > 0, ties < 0]


def test_margins_that_round_to_the_same_double():
    for gamma, error in (("543339720/768398401", 0), ("1311738121/1855077841", 1)):
        assert certcheck.attack([1, 1], [[1, 0]], [1], gamma=gamma, norm=2).error == error


def test_a_feature_that_cannot_move_gives_an_infinite_radius():
    result = certcheck.attack([0, 1], [[5, 1], [5, 1]], [1, -1], gamma=9, budget=[1, 0])
    assert result.radii == [math.inf, 0] and result.to_json()["points"][0]["radius"] == "inf"


@pytest.mark.parametrize("norm", ["inf", 1, "3/2", 2, "7/3", 4])
def test_the_examples_and_radii_agree_with_the_definition(norm):
    for seed in range(40):
        case, draw = degenerate_case(seed, norm), random.Random(seed)
        del case["intercept"], case["sample_weight"]
        model = Halfspace([draw.randint(-3, 3) for _ in case["X"][0]], draw.randint(-1, 1), ties=draw.choice([1, -1]))
        result = certcheck.attack(model, **case)
        assert certcheck.verify(result.certificate, model=model, gamma=case["gamma"], norm=norm, budget=case["budget"])
        for point, x, y in zip(result.points, case["X"], case["y"], strict=True):
            if point["robust"]:
                assert point["radius"] >= case["gamma"] * Fraction(10**14 - 1, 10**14)
                continue
            score = sum(w * value for w, value in zip(model.weights, point["example"], strict=True)) + model.intercept
            assert point["radius"] <= case["gamma"] and (y * score < 0 or (score == 0 and y != model.ties))
            budget = case["budget"] or [1] * len(x)
            moves = [(abs(new - old), share) for new, old, share in zip(point["example"], x, budget, strict=True)]
            assert all(move <= share * case["gamma"] for move, share in moves)


@pytest.mark.parametrize(
    ("evidence", "claim", "reason"),
    [
        (["3/10", "41/100"], {}, "longer than"),
        (["0", "1/10"], {}, "does not change the prediction in row 2"),
        (["3/10"], {}, "one number for each feature"),
        ([None, "1"], {}, "not a finite number"),
        (["3/10", "2/5"], {"error": "0"}, "'error'"),
        (["3/10", "2/5"], {"clean_error": "1"}, "'clean_error'"),
        (["3/10", "2/5"], {"gamma": "2"}, "row 1"),
        (["3/10", "2/5"], {"intercept": False}, "intercept true"),
    ],
)
def test_the_checker_rejects(evidence, claim, reason):
    honest = certcheck.attack(Halfspace([3, 4], -1), [[2, 0], [1, 0]], [1, 1], gamma=0.5, norm=2).certificate
    checked = certcheck.verify(replace(honest, claim=honest.claim | claim, evidence={"perturbation": evidence}))
    assert not checked.valid and reason in checked.reason


def test_python_saves_the_examples_too(tmp_path):
    certcheck.attack([1], [[1], [3]], [1, 1], gamma=2, intercept=True, output=tmp_path / "examples.csv")
    assert (tmp_path / "examples.csv").read_text().splitlines()[1:] == ["1,0,1,-1,1", "2,1,3,3,1"]


def test_the_examples_as_an_array_and_a_frame():
    sample = certcheck.Sample([[1, 5], [3, 5]], [1, 1], features=["a", "b"])
    result = certcheck.attack([1, 0], sample, gamma="3/2")
    assert result.examples_array().tolist() == [[-0.5, 5], [3, 5]]
    assert result.examples_frame().to_dict("list") == {"a": [-0.5, 3], "b": [5, 5]}


def test_budgets_are_named():
    sample = certcheck.Sample([[1] * 9], [1], features=list("abcdefghi"))
    statement = certcheck.attack([1] * 9, sample, gamma=1, budget={"c": 2}, bounds={"b": (0, None)}).describe()
    assert "with budgets (c=2, 1 for the other 8 features) within bounds (b from 0)" in statement

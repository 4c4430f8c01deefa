import json
import math
import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import certcheck
from certcheck import Halfspace, InputError
from certcheck.checker.records import decode_record
from certcheck.problem.errors import ProofError
from certcheck.verification.kinds import check_certificate
from tests.boxed import boxed_case, corners, oracle_opt_in_boxes
from tests.cli.running import run

# At γ = 1/2 these can all be right only if they cannot leave the square 0:4.
X, Y = [[0, 4], [0, 2], [0, 3], [4, 0], [3, 4], [0, 0]], [1, 1, 1, -1, -1, -1]
PROBLEM = {"gamma": "1/2", "intercept": True}


@pytest.mark.parametrize("seed", range(60))
def test_opt_is_that_over_the_boxes_corners(seed):
    case = boxed_case(seed)
    result = certcheck.opt(**case, jobs=1)
    assert result.lower == result.upper == oracle_opt_in_boxes(**case)
    terms = {name: case[name] for name in ("gamma", "intercept", "budget", "bounds")}
    assert certcheck.verify(result.certificate, **terms)


@pytest.mark.parametrize("seed", range(60))
def test_an_attack_agrees_with_the_corners(seed):
    case, draw = boxed_case(seed), random.Random(seed)
    model = Halfspace([draw.randint(-3, 3) for _ in case["X"][0]], draw.randint(-3, 3), ties=draw.choice([1, -1]))

    def is_robust(x, y, gamma):
        box = corners(x, gamma, case["budget"], case["bounds"])
        least = min(y * (sum(map(Fraction.__mul__, model.weights, z)) + model.intercept) for z in box)
        return least > 0 or (least == 0 and y == model.ties)

    result, hair = certcheck.attack(model, **case), Fraction(1, 10**9)
    assert certcheck.verify(result.certificate)
    for point, x, y in zip(result.points, case["X"], case["y"], strict=True):
        assert point["robust"] == is_robust(x, y, case["gamma"])
        if point["radius"] == math.inf:
            assert is_robust(x, y, 10**6)
        else:
            assert not is_robust(x, y, point["radius"] + hair)
            assert point["radius"] == 0 or is_robust(x, y, point["radius"] - hair)
        box = np.array(corners(x, case["gamma"], case["budget"], case["bounds"]))
        assert point["robust"] or ((box.min(axis=0) <= point["example"]) & (point["example"] <= box.max(axis=0))).all()


def test_every_command_keeps_within_the_bounds():
    assert (certcheck.opt(X, Y, **PROBLEM).upper, certcheck.opt(X, Y, **PROBLEM, bounds=(0, 4)).upper) == (1, 0)
    best = certcheck.opt(X, Y, **PROBLEM, bounds=(0, 4))
    assert best.bounds == [(0, 4), (0, 4)] and "within bounds (from 0 to 4 for every feature)" in best.describe()
    assert certcheck.certify(best.witness, X, Y, **PROBLEM, bounds=(0, 4), as_given=True).error == 0
    assert certcheck.certify(best.witness, X, Y, **PROBLEM).error > 0
    curve = certcheck.curve(X, Y, gamma="0:2:0.5", intercept=True, bounds=(0, 4), model=best.witness)
    optima = [oracle_opt_in_boxes(X, Y, gamma=p.gamma, intercept=True, bounds=[(0, 4)] * 2) for p in curve.points]
    assert [point.lower for point in curve.points] == optima and certcheck.verify(curve.certificate)
    assert certcheck.cross_check(best, "z3") and certcheck.cross_check(best, "milp").status == "not_applicable"


def test_zero_weights_without_an_intercept_miss_every_margin():
    assert certcheck.certify([0], [[0], [1]], [1, 1], gamma=1, bounds=(0, 1)).error == 2
    assert certcheck.opt([[0], [1]], [1, 1], gamma=1, bounds=(0, 1)).upper == 0


def test_a_proof_over_groups_holds_within_bounds():
    draw = np.random.default_rng(0)
    points, labels = draw.integers(0, 4, (600, 6)), draw.choice([-1, 1], 600)
    result = certcheck.certify([1] * 6, points, labels, gamma="1/10", bounds=(0, 3), delta=1, intercept=True, jobs=1)
    assert result.verdict == "pass" and certcheck.verify(result.certificate)
    assert "subproofs" in decode_record(next(iter(result.proved.proof)))[0]


def test_digits():
    points, labels = load_digits(return_X_y=True)
    chosen = np.isin(labels, (3, 8))
    result = certcheck.opt(points[chosen], labels[chosen], gamma=1, intercept=True, bounds=(0, 16))
    assert result.lower == result.upper == 5
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(points[chosen], labels[chosen])
    attack = certcheck.attack(model, points[chosen], labels[chosen], gamma=1, bounds=(0, 16))
    examples = attack.examples_array()
    assert attack.error == (model.predict(examples) != labels[chosen]).sum() == 182
    assert (examples.min(), examples.max()) == (0, 16)


def test_a_wide_feature_that_is_cut_needs_no_exact_arithmetic(monkeypatch):
    monkeypatch.setattr("certcheck.search.exact.decide", lambda *_: pytest.fail("the simplex method stalled"))
    points, labels = load_breast_cancer(return_X_y=True)
    result = certcheck.opt(points, labels, gamma=0.002, intercept=True, bounds="range", jobs=1)
    assert result.lower == result.upper == 3


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ((0, None), [(0, None)] * 3),
        ([-np.inf, 9.5], [(None, Fraction(19, 2))] * 3),
        ({"b": (1, 7)}, [(None, None), (1, 7), (None, None)]),
        ({"*": (0, 9), "c": "1:"}, [(0, 9), (0, 9), (1, None)]),
        ("b=:8, 0:9", [(0, 9), (None, 8), (0, 9)]),
        (["range", "a=-1/2:3"], [(Fraction(-1, 2), 3), (2, 5), (3, 6)]),
        ((0, np.array([3, 5, 7])), [(0, 3), (0, 5), (0, 7)]),
        ([(0, 3), (0, 5), (None, None)], [(0, 3), (0, 5), (None, None)]),
        (":", None),
    ],
)
def test_the_forms_of_bounds(given, expected):
    sample = certcheck.Sample([[1, 2, 3], [2, 5, 6]], [1, -1], features=list("abc"))
    assert certcheck.opt(sample, gamma=1, bounds=given, time_limit=0).bounds == expected


def test_common_bounds_leave_out_what_cannot_move_and_equal_ones_fix_a_feature():
    result = certcheck.opt([[2020, 1, 0], [2021, 0, 0]], [1, -1], gamma=1, budget=[0, 1, 1], bounds="0:1,x3=0:0")
    assert (result.bounds, result.budget) == ([(None, None), (0, 1), (0, 0)], [0, 1, 0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bounds": (0, 4), "norm": 2}, "need the norm inf"),
        ({"bounds": (0, 3)}, "row 4 has 4 for 'x1', outside its bounds 0:3"),
        ({"bounds": {"x2": ("1/10", None)}}, "row 4 has 0 for 'x2'"),
        ({"bounds": (4, 0)}, "low end first"),
        ({"bounds": (np.inf, None)}, "not a finite number"),
        ({"bounds": (0, np.nan)}, "not a finite number"),
        ({"bounds": 4}, r"give \(low, high\)"),
        ({"bounds": {"x1": 4}}, "a low and a high end"),
        ({"bounds": "x3=0:1"}, "bounds names 'x3'"),
        ({"bounds": "x1=0:4,x1=0:5"}, "twice"),
        ({"bounds": "0:4,0:5"}, "2 entries for all"),
        ({"bounds": "0-4"}, "LOW:HIGH"),
        ({"bounds": ""}, "LOW:HIGH"),
        ({"bounds": ((0, 4), (0, 4))}, "2 × 2"),
        ({"bounds": [(0, 4)] * 3}, "each of the 2 features"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        certcheck.opt(X, Y, gamma=1, **options)


def test_what_was_proved_without_bounds_is_not_used_with_them(tmp_path):
    without = certcheck.opt(X, Y, **PROBLEM)
    with pytest.raises(InputError, match="has bounds None"):
        certcheck.certify([1, 1], X, Y, **PROBLEM, bounds=(0, 4), using=without.certificate)
    with pytest.raises(InputError, match="feature bounds"):
        certcheck.export(X, Y, **PROBLEM, bounds=(0, 4), output=tmp_path / "model.lp")


@pytest.mark.parametrize(
    ("bounds", "reason"),
    [
        ([["0", "4"], ["0", "4"]], "do not show a conflict|witness errs"),
        ([["0", "3"], ["0", "4"]], "outside its bounds"),
        ([["-9", "9"]], "2 pairs"),
        ([["-9", "9"], ["-9"]], "2 pairs"),
        ([["-9", "9"], ["-9", 9]], "'bounds'"),
        ([["-9", "9"], ["-9", "18/2"]], "'bounds'"),
        ([[None, None]] * 2, "'bounds'"),
        ("0:4", "'bounds'"),
    ],
)
def test_the_checker_rejects(bounds, reason):
    honest = certcheck.opt(X, Y, **PROBLEM).certificate
    with pytest.raises(ProofError, match=reason):
        check_certificate(replace(honest, claim=honest.claim | {"bounds": bounds}))


def test_the_checker_rejects_bounds_that_are_dropped_or_under_another_norm():
    honest = certcheck.opt(X, Y, **PROBLEM, bounds=(0, 4)).certificate
    for change, reason in (({"bounds": None}, "witness errs"), ({"norm": "2"}, "need the norm inf")):
        assert reason in certcheck.verify(replace(honest, claim=honest.claim | change)).reason


@pytest.mark.parametrize("command", ["opt", "certify", "attack", "curve"])
def test_a_referee_must_state_the_bounds(tmp_path, command):
    data, model, stored = tmp_path / "data.csv", tmp_path / "model.json", tmp_path / "stored.cert"
    data.write_text("a,b,label\n" + "".join(f"{a},{b},{y}\n" for (a, b), y in zip(X, Y, strict=True)))
    certcheck.opt(X, Y, **PROBLEM, bounds=(0, 4)).witness.save(model)
    terms = ["--gamma", "1/2", "--intercept", *["--model", model] * (command != "opt")]
    made = run(command, data, *terms, "--bounds", "0:4", "--bounds", "a=0:", "--certificate", stored, "--json")
    assert made.status == 0 and json.loads(made.out)["bounds"] == [["0", None], ["0", "4"]]
    silent = run("verify", stored, "--data", data, *terms)
    assert silent.status == 1 and "--bounds a=0:,b=0:4" in silent.out
    assert run("verify", stored, "--data", data, *terms, "--bounds", "0:4").status == 1
    assert run("verify", stored, "--data", data, *terms, "--bounds", "a=0:,b=0:4").status == 0

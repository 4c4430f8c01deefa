"""Each exported file is loaded by the solver's own reader, and its optimum compared with the oracle's."""

import json
import random
from fractions import Fraction

import highspy
import numpy as np
import pytest
import z3

import certcheck
from tests.cli.running import run
from tests.degenerate import degenerate_case
from tests.oracle import oracle_opt

NORMS = ["inf", "1", "2"]
LINE = {"X": [[0], [1], [2]], "y": [1, -1, 1], "gamma": "0.1", "intercept": True}


def z3_optimum(path):
    optimizer = z3.Optimize()
    optimizer.from_file(str(path))
    assert optimizer.check() == z3.sat
    return optimizer.model().eval(optimizer.objectives()[0], model_completion=True).as_fraction()


def z3_answer(path):
    solver = z3.Solver()
    solver.from_file(str(path))
    return str(solver.check())


def highs_optimum(path):
    highs = highspy.Highs()
    highs.silent()
    assert highs.readModel(str(path)) != highspy.HighsStatus.kError
    highs.run()
    assert highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return pytest.approx(highs.getObjectiveValue(), abs=1e-4)


def ordinary_case(seed, norm):
    draw = random.Random(f"{seed} {norm}")
    width, scale, offset = draw.randint(1, 3), Fraction(10) ** draw.choice([-9, 0, 0, 9]), draw.choice([0, 1000])
    X = [[Fraction(draw.randint(-999, 999), 1000) for _ in range(width)] for _ in range(7)]
    return {
        "X": [[(value + offset * (seed % 2)) * scale for value in x] for x in [*X, X[0]]],
        "y": [draw.choice([1, -1]) for _ in range(8)],
        "gamma": draw.choice([0, Fraction(1, 7), Fraction(3, 7)]) * scale,
        "norm": norm,
        "intercept": seed % 2 == 1,
        "sample_weight": draw.choice([None, [draw.choice([0, 1, 2, "1/3"]) for _ in range(8)]]),
        "budget": draw.choice([None, [draw.choice([2, "1/3"]) for _ in range(width)]]),
    }


@pytest.mark.parametrize("norm", NORMS)
def test_smtlib_is_exact_at_ties(tmp_path, norm):
    for seed in range(25):
        case = degenerate_case(seed, norm)
        assert z3_optimum(certcheck.export(**case, output=tmp_path / "a.smt2").output) == oracle_opt(**case), case


@pytest.mark.parametrize("suffix", [".lp", ".mps"])
@pytest.mark.parametrize("norm", NORMS)
def test_highs_finds_the_optimum_of_ordinary_samples(tmp_path, norm, suffix):
    for seed in range(10):
        case = ordinary_case(seed, norm)
        path = certcheck.export(**case, output=tmp_path / f"a{suffix}").output
        assert highs_optimum(path) == float(oracle_opt(**case)), case


@pytest.mark.parametrize("label", [1, -1])
def test_the_big_m_leaves_room_for_a_constant_classifier(tmp_path, label):
    path = certcheck.export([[0], [1], [2]], [label, -label, label], gamma=5, intercept=True, output=tmp_path / "a.lp")
    assert highs_optimum(path.output) == 1


@pytest.mark.parametrize(("gamma", "opt"), [("12.999", 0), ("13.001", 1)])
def test_the_polytope_is_close_to_the_l2_ball(tmp_path, gamma, opt):
    assert (
        highs_optimum(certcheck.export([[3, -4, 12]], [1], gamma=gamma, norm=2, output=tmp_path / "a.lp").output) == opt
    )


@pytest.mark.parametrize(
    ("norm", "point", "length"), [("inf", [3, -4], 4), (3, [1, -1], 2 ** (1 / 3)), ("3/2", [1, -1], 2 ** (2 / 3))]
)
def test_a_decision_query_is_sat_up_to_the_points_length(tmp_path, norm, point, length):
    for factor, at_most, answer in ((0.99, 0, "sat"), (1.01, 0, "unsat"), (1.01, 1, "sat")):
        options = {"gamma": round(length * factor, 2), "norm": norm, "at_most": at_most}
        path = certcheck.export([point], [1], **options, output=tmp_path / "a.smt2").output
        assert z3_answer(path) == answer and "minimize" not in path.read_text()


def test_the_header_says_what_was_rounded(tmp_path):
    assert "Rounding: none" in certcheck.export(**LINE, output=tmp_path / "a.lp").output.read_text()
    thirds = certcheck.export([["1/3"], ["2/3"], ["1/2"]], [1, -1, 1], gamma=0.1, output=tmp_path / "a.mps")
    assert "Rounding: 2 coordinates" in thirds.output.read_text()


@pytest.mark.parametrize(
    ("suffix", "optimum"), [(".smt2", z3_optimum), (".lp", highs_optimum), (".mps", highs_optimum)]
)
def test_names_stay_comments(tmp_path, suffix, optimum):
    name = 'größe *\\ |\r\nEnd\nENDATA\n(assert false) "' + "x" * 3000
    sample = certcheck.Sample(LINE["X"], [name, "a\n(exit)", name], features=[name])
    path = certcheck.export(sample, gamma="0.1", intercept=True, output=tmp_path / f"a{suffix}").output
    assert optimum(path) == 1 and path.read_bytes().isascii()


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("a.txt", {}, "smt2, .lp or .mps"),
        ("a.lp", {"norm": 3}, "use SMT-LIB"),
        ("a.mps", {"budget": [0]}, "use SMT-LIB"),
        ("a.lp", {"sample_weight": ["1e400", 1, 1]}, "too large"),
        ("a.lp", {"at_most": 1}, "at_most"),
        ("a.smt2", {"norm": "1.001"}, "degree 1001"),
        ("a.smt2", {"X": np.zeros((3, 700_000), int)}, "limited to"),
    ],
)
def test_a_refusal_keeps_the_old_file(tmp_path, name, changes, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(certcheck.InputError, match=message):
        certcheck.export(**LINE | changes, output=tmp_path / name)
    assert (tmp_path / name).read_text() == "old"


def test_the_command(tmp_path):
    data, output = tmp_path / "line.csv", tmp_path / "line.SMT2"
    data.write_text("x,y\n0,1\n1,-1\n2,1\n")
    status, out, _ = run("export", data, "--gamma", "0.1", "--intercept", "--output", output, "--json")
    assert (status, json.loads(out)["exact"], z3_optimum(output)) == (0, True, 1)
    assert run("export", data, "--gamma", "0.1", "--output", tmp_path / "line.txt").status == 2

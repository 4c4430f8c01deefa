import json
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pulp
import pytest

from certcheck.checker.bounds import Bounds
from certcheck.checker.proof import Proof
from certcheck.problem.errors import CertcheckError, InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.solve.cross_check import cross_check
from certcheck.solve.opt import OptResult
from tests.checker.building import problem, triangle
from tests.cli.running import run

SOLVERS = [("z3", None), *(("milp", name) for name in pulp.listSolvers(onlyAvailable=True))]


def claimed(problem, lower, upper=None):
    """A result with the given bounds, true or not, made without the search."""
    witness = Halfspace([0] * problem.sample.dimension)
    return OptResult(problem, Bounds(Fraction(lower), Fraction(upper or lower), witness, Proof()), False)


@pytest.mark.parametrize(("method", "solver"), SOLVERS)
@pytest.mark.parametrize(
    ("question", "opt"),
    [
        (triangle([2, 3, "7/2"]), 5),
        (problem([[100, 0], [101, 1], [100, 1], [101, 0]], [1, 1, -1, -1], "1/7", intercept=True, budget=[2, 1]), 1),
        (problem([[1, 0, 0], [0, 1, 0], [-1, -1, 0]], [1, 1, -1], 1, 1), 0),
        (problem([["1e-9"], ["2e-9"], ["3e-9"]], [1, -1, -1], 0, 3, intercept=True), 0),
    ],
    ids=["l2 and weights", "intercept and budgets", "an l1 tie", "tiny and margin 0"],
)
def test_solvers_agree_and_their_witness_recounts(method, solver, question, opt):
    second = cross_check(claimed(question, opt), method, solver)
    assert second and second.reported == second.recounted == question.error(second.witness) == opt
    assert question.contains(second.witness)
    assert json.loads(json.dumps(second.to_json()))["reported"] == str(opt)


def test_a_floating_point_solver_that_misses_a_narrow_gap_disagrees():
    result = claimed(problem([[-1], [0], ["1e-9"], [1]], [-1, -1, 1, 1], intercept=True), 0)
    second = cross_check(result, "milp")
    assert (second.status, second.reported, bool(second)) == ("disagrees", 1, False)
    assert "floating point" in second.describe() and "OPT = 0 stands" in second.describe()
    assert cross_check(result, "z3")


def test_an_optimum_that_is_too_good_does_not_survive_the_recount():
    second = cross_check(claimed(problem([["0.4999999999"]], [1], "1/2"), 1), "milp")
    assert (second.status, second.reported, second.recounted) == ("disagrees", 0, 1)


def test_open_bounds_agree_with_any_optimum_between_them():
    assert "within the proved bounds" in cross_check(claimed(triangle(), 1, 3), "z3").describe()


@pytest.mark.parametrize("method", ["z3", "milp"])
def test_a_witness_below_the_lower_bound_is_a_fault_and_not_a_footnote(method):
    with pytest.raises(CertcheckError, match="refutes"):
        cross_check(claimed(triangle(), 3), method)


@pytest.mark.parametrize(("method", "solver"), SOLVERS)
@pytest.mark.parametrize("seconds", [0, 0.05])
def test_a_time_limit_is_inconclusive(method, solver, seconds):
    draw = np.random.default_rng(0)
    noise = problem(draw.integers(-99, 99, (120, 6)), draw.choice([1, -1], 120), 1)
    assert cross_check(claimed(noise, 0, 120), method, solver, seconds).status == "inconclusive"


def test_a_problem_that_the_solver_cannot_state_is_reported():
    second = cross_check(claimed(replace(triangle(), budget=(Fraction(0), Fraction(1))), 0, 3), "milp")
    assert second.status == "not_applicable" and "z3" in second.describe()


@pytest.mark.parametrize(("method", "solver"), [("sat", None), ("z3", "HiGHS"), ("milp", "abacus")])
def test_an_unknown_method_or_solver_is_bad_input(method, solver):
    with pytest.raises(InputError):
        cross_check(claimed(triangle(), 2), method, solver)


def test_exporting_loads_no_compiler():
    script = "import sys, certcheck.report.export; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("method", ["z3", "milp"])
def test_the_command(tmp_path, method):
    data = tmp_path / "line.csv"
    data.write_text("x,y\n0,1\n1,-1\n2,1\n")
    status, out, _ = run("opt", data, "--gamma", "0.1", "--intercept", "--cross-check", method, "--json")
    assert (status, json.loads(out)["lower"], json.loads(out)["cross_check"]["status"]) == (0, "1", "agrees")

from fractions import Fraction

import numpy as np
import pytest

import certcheck
from certcheck.problem.margin import MarginProblem
from certcheck.search.other_solvers.milp import Milp

IRIS = np.loadtxt("cases/iris.csv", delimiter=",", skiprows=1)


@pytest.mark.parametrize("weight", ["1e-7", "1e-400", "1e25"])
def test_the_scale_of_the_weights_does_not_matter(weight):
    sample = certcheck.Sample(IRIS[:, :-1], IRIS[:, -1], [weight] * 100)
    assert Milp(MarginProblem.of(sample, "0.03", "inf", True)).solve("HiGHS", 60).error == 4 * Fraction(weight)


@pytest.mark.parametrize("weights", [["1", "1.0000001", "9"], ["1.0000001", "1", "9"], ["2e-8", "1e-8", "1"]])
def test_weights_that_differ_by_little_are_told_apart(weights):
    milp = Milp(MarginProblem.of(certcheck.Sample([[0], [0], [5]], [1, -1, 1], weights), "0.1", "inf", True))
    exported = milp.text(".lp")
    assert milp.solve("HiGHS", 60).error == min(map(Fraction, weights))
    assert milp.text(".lp") == exported


def test_a_temporary_folder_that_fails_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    with pytest.raises(certcheck.InputError, match="set TMPDIR"):
        Milp(MarginProblem.of(certcheck.Sample([[0], [1]], [1, -1]), "0.1")).text(".lp")

import threading
from collections import Counter
from fractions import Fraction
from math import prod

import pytest

import certcheck
from certcheck import csp
from certcheck.csp import refuting, values
from certcheck.csp.model.counting import polynomial_bound
from tests.cli.running import run

CYCLE = "cases/csp/parity-cycle.csp"


@pytest.mark.parametrize(
    ("command", "module", "step"), [(csp.value, values, "enumerated"), (csp.refute, refuting, "least_leaves")]
)
def test_a_step_that_does_not_look_up_is_left_behind(command, module, step, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(module, step, lambda _: released.wait())
    result = command(CYCLE, time_limit=0.01)
    released.set()
    assert (result.outcome, result.notes) == (3, ("The search was stopped.",))
    assert certcheck.verify(result.certificate).valid


@pytest.mark.parametrize(("variables", "scale"), [(6, 1), (100_000, 1), (6, 2**61)])
def test_the_polynomial_bound_with_many_variables_and_long_coefficients(variables, scale):
    rows = csp.generate("MAJ_5", variables=6, constraints=40).instance.constraints.tolist()
    rows = [[literal + (variables - 6) * (1 if literal > 0 else -1) for literal in row] for row in rows]
    polynomial = {subset: Fraction((subset % 7 - 3) * scale, 5) for subset in range(32)}
    sums = Counter()
    for row in rows:
        for subset, coefficient in polynomial.items():
            chosen = [literal for place, literal in enumerate(row) if subset >> place & 1]
            sums[frozenset(map(abs, chosen))] += coefficient * prod(1 if literal > 0 else -1 for literal in chosen)
    expected = (sums.pop(frozenset()) + sum(map(abs, sums.values()))) / 40
    assert polynomial_bound(csp.Instance("MAJ_5", variables, rows), polynomial) == expected


def test_threads_do_not_change_the_distinguishers_runs():
    terms = {"route": "parity", "learner": "elimination", "variables": 8, "constraints": 40, "draws": 9, "trials": 7}
    alone, together = (csp.distinguish("XOR_3", **terms, jobs=jobs) for jobs in (1, 3))
    assert [run.to_json() for run in alone.planted.runs] == [run.to_json() for run in together.planted.runs]


@pytest.mark.parametrize(
    ("line", "report"),
    [
        (f"csp reduce {CYCLE} --route parity", "The route parity"),
        (f"csp refute {CYCLE}", "Resolution refutes"),
        ("csp distinguish XOR_2 --route parity --learner memorize --variables 4 --constraints 9 --draws 1", "Measured"),
        ("learn cases/iris.csv --gamma 0.1 --nu 0.5 --delta 1 --intercept", "PASS"),
    ],
)
def test_a_full_disk_does_not_cost_the_report(line, report, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    status, out, err = run(*line.split(), "--output", tmp_path / "file")
    assert status == 2 and report in out and "No space left" in err

import json
import subprocess
import sys

import pytest

from tests.cli.running import run
from tests.csp.cases import ALL_SIGNS, COINS, CYCLE

DISTINGUISH = "distinguish XOR_3 --route parity --variables 6 --constraints 60 --draws 30 --trials 2 --learner"


@pytest.mark.parametrize(
    ("arguments", "status", "keys", "text"),
    [
        (["predicate", "MAJ_5"], 0, {"val_lower": "1/2", "val_upper": "5/6", "var0": 3}, "VAL_upper = 5/6"),
        (["predicate", "0xf"], 0, {"var0": "inf"}, "VAR_0 = ∞"),
        (["predicate", "SAT_3", "--implies", "XOR_3"], 1, {"implies": {"XOR_3": False}}, "does NOT imply"),
        (["value", ALL_SIGNS], 0, {"value": "7/8", "assignment": [-1, -1, -1]}, "VAL = 7/8"),
        (["value", COINS, "--method", "polynomial"], 3, {"value": None, "upper": "3/4"}, "1/2 ≤ VAL ≤ 3/4"),
        (["refute", ALL_SIGNS], 0, {"lines": 15, "width": 3, "block": [1, 2, 3]}, "Constant size"),
        (["refute", CYCLE, "--method", "block"], 3, {"status": "undecided"}, "No set of variables"),
        (["reduce", CYCLE, "--route", "parity", "--assignment", "-+-+-+"], 0, {"value": "3/4"}, "OPT_parity = 1"),
        (["reduce", ALL_SIGNS, "--route", "dnf", "--group", "3"], 0, {"group": 3}, "The last 2"),
    ],
)
def test_commands_and_their_certificates(tmp_path, arguments, status, keys, text):
    shown = run("csp", *arguments, "--certificate", tmp_path / "proof")
    assert shown.status == status and text in shown.out
    assert keys.items() <= json.loads(run("csp", *arguments, "--json").out).items()
    assert run("verify", tmp_path / "proof").status == status
    assert run("show", tmp_path / "proof").status == 0


def test_files(tmp_path):
    instance, cnf, witness = tmp_path / "planted.csp", tmp_path / "planted.cnf", tmp_path / "witness.json"
    size = ["--variables", 6, "--constraints", 20, "--planted", "satisfying"]
    assert run("csp", "generate", "MAJ_3", *size, "--output", instance).status == 0
    assert run("csp", "export", instance, "--output", cnf).status == 0
    assert cnf.read_text().startswith("p cnf 6 60\n") and run("csp", "refute", cnf).status == 1
    assert run("csp", "reduce", instance, "--route", "intersection", "--witness", witness).status == 0
    assert len(json.loads(witness.read_text())["halfspaces"]) == 3
    assert run("csp", "export", instance, "--output", instance).status == 2


def test_experiments():
    assert "(30, 1/5)-scattered" in run("csp", "scatter", 100, "--beta", "0.2").out
    named = run("csp", *DISTINGUISH.split(), "certcheck.csp.learners:elimination", "--json")
    assert named.status == 0 and json.loads(named.out)["planted"]["rate"] == "1"
    assert "accepted 2 of 2 planted" in run("csp", *DISTINGUISH.split(), "elimination").out


def test_checking_loads_no_solver_and_searching_no_compiler(tmp_path):
    run("csp", "predicate", "MAJ_5", "--certificate", tmp_path / "proof")
    script = (
        "import sys, certcheck; assert certcheck.verify(sys.argv[1]); assert not {'flint', 'pysat'} & {*sys.modules};"
        "assert certcheck.csp.predicate('XOR_3') and certcheck.csp.value(sys.argv[2]);"
        "assert 'numba' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "proof", COINS], check=False).returncode == 0

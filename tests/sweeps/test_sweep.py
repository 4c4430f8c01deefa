import csv
import json
import shutil
import sys
from pathlib import Path

import pytest

import certcheck
from tests.cli.running import run
from tests.local_cluster import local_client

IRIS = Path("cases/iris.csv").resolve()
USERS_CODE = """
import os, pathlib, signal, sys

def line(size):
    return [[x] for x in range(-size, size + 1) if x], [-1] * size + [1] * size

def fit(X, y, sign):
    print("a learner may talk")
    return [sign]

def echo(value):
    with open("calls", "a") as calls:
        calls.write(f"{value}\\n")
    if value == "raises":
        raise RuntimeError("no luck")
    if value == "exits":
        sys.exit(4)
    if value == "crashes":
        os._exit(9)
    if value == "interrupts" and not os.path.exists("interrupted"):
        pathlib.Path("interrupted").touch()
        os.kill(os.getppid(), signal.SIGINT)
        signal.pause()
    return {"answer": value}
"""
LEARNING = {"data": {"function": "mine:line"}, "size": 3, "learner": "mine:fit", "sign": [1, -1], "gamma": 1.5}


@pytest.fixture(autouse=True)
def users_folder(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(USERS_CODE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    sys.modules.pop("mine", None)


def table(*columns):
    with open("out.csv", encoding="utf-8-sig", newline="") as stream:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(stream)]


def echo(*values, **options):
    return certcheck.sweep({"command": "mine:echo", "value": values}, output="out.csv", jobs=1, **options)


def calls():
    return Path("calls").read_text().splitlines()


def test_a_grid_of_commands_files_generators_and_learners():
    shutil.copy(IRIS, "iris.csv")
    Path("grid.toml").write_text("""
        intercept = true
        [[grid]]
        data = "iris.csv"
        gamma = [0.03, "0"]
        norm = [inf, 2]
        [[grid]]
        data = {function = "mine:line", size = 3}
        learner = [{function = "mine:fit", sign = 1}, {function = "mine:fit", sign = -1}]
        gamma = 0.99999999999999999999
        [[grid]]
        command = "curve"
        data = {function = "mine:line", size = 3}
        gamma = "0.5,1"
        [[grid]]
        command = "csp value"
        instance = {function = "csp generate", name = "SAT_3", variables = 5, constraints = 1}
    """)
    status, out, _ = run("sweep", "grid.toml", "--output", "out.csv", "--certificates", "proofs", "--json", "--jobs", 1)
    assert (status, json.loads(out)["counts"]["proved"], json.loads(out)["cells"]) == (1, 7, 8)
    in_l2 = str(certcheck.opt(certcheck.read(IRIS), gamma=0.03, norm=2, intercept=True).upper)
    assert table("command", "gamma", "norm", "upper", "verdict")[:-1] == [
        ("opt", "0.03", "inf", "4", ""),
        ("opt", "0.03", "2", in_l2, ""),
        ("opt", "0", "inf", "1", ""),
        ("opt", "0", "2", "1", ""),
        ("certify", "0.99999999999999999999", "inf", table("upper")[4][0], "pass"),
        ("certify", "0.99999999999999999999", "inf", table("upper")[5][0], "fail"),
        ("curve", "0.5", "inf", "0", ""),
        ("curve", "1", "inf", "1", ""),
    ]
    assert table("value")[-1] == ("1",)
    assert certcheck.verify(Path("proofs", table("certificate")[0][0]), data="iris.csv", expect_opt=4)

    assert certcheck.sweep("grid.toml", output="out.csv", certificates="proofs").resumed == 8
    Path("iris.csv").write_text("x,label\n1,1\n-1,-1\n")
    assert certcheck.sweep("grid.toml", output="out.csv", jobs=1).resumed == 4
    assert table("upper")[:4] == [("0",)] * 4


def test_a_failing_cell_is_recorded_and_tried_again():
    result = echo("raises", "exits", "crashes", "fine")
    assert (result.outcome, result.counts["error"]) == (1, 3)
    assert table("outcome", "message", "answer") == [
        ("error", "RuntimeError: no luck", ""),
        ("error", "SystemExit: 4", ""),
        ("error", "ChildProcessError: the process ended with status 9", ""),
        ("done", "", "fine"),
    ]
    echo("raises", "fine")
    assert calls()[4:] == ["raises"]
    Path("out.csv").write_text(Path("out.csv").read_text().replace("done", "edited"))
    assert echo("raises", "fine").resumed == 0
    assert table("value") == [("raises",), ("fine",), ("exits",), ("crashes",)]


def test_ctrl_c_keeps_the_finished_cells_and_the_sweep_resumes():
    first = echo("one", "interrupts", "three")
    assert (first.interrupted, first.outcome, table("value")) == (True, 3, [("one",)])
    assert echo("one", "interrupts", "three")
    assert calls() == ["one", "interrupts", "interrupts", "three"]


def test_text_stays_text_and_numbers_stay_numbers():
    texts = ["=1+1", "@a", "-x", "+1", "1-2", "007", " =a"]
    values = [*texts, 'é,"\n', -3, "3/8", "1/3"]
    echo(*values)
    written = Path("out.csv").read_bytes()
    assert table("answer", "answer_exact") == [
        *((f"'{text}", "") for text in texts),
        *((text, "") for text in ('é,"\n', "-3", "0.375")),
        ("0.33333333333333333", "'1/3"),
    ]
    assert echo(*values).resumed == len(values)
    assert Path("out.csv").read_bytes() == written


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gamma = 1/4", "not TOML"),
        ("data = 'a.csv'", "opt needs gamma"),
        ("gamma = 1", "opt needs data"),
        ("data = 'a.csv'\ngamma = 1\nnrom = 2", "takes the setting 'nrom'"),
        ("data = 'a.csv'\ngamma = []", "empty list"),
        ("data = 'a.csv'\ngamma = 2024-01-02", "gamma is datetime"),
        ("data = 'a.csv'\ngamma = 1\nlearner = 'mine:absent'", "cannot load 'mine:absent'"),
        ("command = 'solve'", "'solve' is unknown"),
        ("grid = 3", "not a list of tables"),
        ("\n".join(f"key{n} = [1, 2, 3]" for n in range(20)), "the limit is 100,000"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_grid_is_refused_before_any_work(text, message):
    Path("grid.toml").write_text(text)
    status, _, err = run("sweep", "grid.toml", "--output", "out.csv")
    assert status == 2
    assert message in err
    assert not Path("out.csv").exists()


def test_another_file_is_not_overwritten():
    shutil.copy(IRIS, "out.csv")
    with pytest.raises(certcheck.InputError, match="not a table as sweep writes it"):
        echo(1)
    assert Path("out.csv").read_bytes() == IRIS.read_bytes()


def test_a_cluster_runs_the_cells_and_notices_edited_code():
    with local_client(workers=1) as client:
        grid = {"grid": [LEARNING, {"command": "mine:echo", "value": "exits"}]}
        certcheck.sweep(grid, output="out.csv", scheduler=client.scheduler.address)
        assert table("sign", "error", "outcome") == [("1", "2", "proved"), ("-1", "6", "failed"), ("", "", "error")]
        Path("mine.py").write_text(USERS_CODE.replace("[sign]", "[-sign]"))
        certcheck.sweep(grid, output="out.csv", scheduler=client)
        assert table("error") == [("6",), ("2",), ("",)]


def test_two_sweeps_on_one_file_lose_no_rows():
    started = []

    def start_another(*_):
        if not started:
            started.append(echo("c", "d"))

    assert echo("a", "b", progress=start_another) and started[0]
    assert sorted(table("answer")) == [("a",), ("b",), ("c",), ("d",)]


def test_a_table_that_cannot_be_replaced_costs_no_cell(caplog):
    def spoil(*_):
        Path("out.csv").write_text("saved;by;a;spreadsheet\n")

    with pytest.raises(certcheck.InputError, match="All rows are in out-"):
        echo("a", "b", progress=spoil)
    assert Path("out.csv").read_text().startswith("saved;by")
    next(Path().glob("out-*.csv")).replace("out.csv")
    assert echo("a", "b").resumed == 2


def test_the_table_has_the_keys_that_are_no_part_of_the_claim():
    shutil.copy(IRIS, "iris.csv")
    Path("model.json").write_text('{"weights": [0, 0, 0, 0], "intercept": 1}')
    grid = {"data": "iris.csv", "model": "model.json", "gamma": 0.03, "intercept": True}
    (row,) = certcheck.sweep(grid, output="out.csv").rows
    assert (row["constant_error"], float(row["ratio.lower"]) > 1, "Read 100 rows" in row["data.notes"]) == (
        "50",
        True,
        True,
    )


def leaves(document, prefix=""):
    for key, value in document.items():
        if isinstance(value, dict) and value:
            yield from leaves(value, f"{prefix}{key}.")
        elif key == "checks":
            yield from (f"checks.{check['name']}.detail" for check in value)
        else:
            yield prefix + key


def test_every_json_key_gets_a_column_and_keeps_it():
    Path("cycle.csp").write_text("p csp XOR_2 2 1\n1 2 0\n")
    grids = [
        {"command": "learn", "data": str(IRIS), "gamma": 0.1, "nu": 0.5, "delta": 1, "restarts": 1000},
        {"command": "csp reduce", "instance": "cycle.csp", "route": "parity"},
    ]
    reports = [
        run("learn", IRIS, "--gamma", 0.1, "--nu", 0.5, "--delta", 1, "--json"),
        run("csp", "reduce", "cycle.csp", "--route", "parity", "--json"),
    ]
    for grid in grids:
        certcheck.sweep(grid, output="out.csv", jobs=1)
    header = Path("out.csv").read_text("utf-8-sig").splitlines()[0].split(",")
    assert {key for report in reports for key in leaves(json.loads(report.out))} - set(header) == set()
    learnt = json.loads(reports[0].out)
    weights, restarts, finished = table("model.weights", "restarts", "result.restarts")[-1]
    assert (json.loads(weights), restarts, finished) == (learnt["model"]["weights"], "1000", str(learnt["restarts"]))


def test_editing_code_that_an_argument_names_runs_the_cell_again():
    sizes = {"variables": 3, "constraints": 4, "draws": 1, "trials": 1}
    grid = {"command": "csp distinguish", "name": "XOR_2", "route": "parity", "learner": "mine:guess", **sizes}
    resumed = []
    for label in (0, 0, 1):
        Path("mine.py").write_text(f"def guess(X, y):\n    return lambda points: [{label}] * len(points)\n")
        resumed.append(certcheck.sweep(grid, output="out.csv", jobs=1).resumed)
    assert resumed == [0, 1, 0]

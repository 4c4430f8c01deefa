import json
import logging
import subprocess
import sys
from pathlib import Path

import pytest

import certcheck
from tests.cli.running import run

CASES = Path(__file__).parents[2] / "cases"
IRIS = [CASES / "iris.csv", "--gamma", "0.03", "--intercept"]
MODEL = ["--model", CASES / "iris-model.json"]


@pytest.fixture
def line(tmp_path):
    """Four points on a line, of which two contradict each other."""
    path = tmp_path / "line.csv"
    path.write_text("x,label\n1,1\n0.1,1\n-0.1,-1\n0.2,-1\n")
    return path


def test_opt_says_what_it_proved_and_read():
    status, out, err = run("opt", *IRIS)
    assert (status, out.split(" for ")[0]) == (0, "OPT = 4")
    assert all(said in out for said in ("with an intercept", "margin 0.03", "100 points", "'1' is +1 (50 rows)"))
    assert "OPT" not in err


def test_the_json_of_opt_is_a_model_that_passes(tmp_path):
    status, out, _ = run("opt", *IRIS, "--json")
    assert (status, *map(json.loads(out).get, ("status", "lower", "upper", "total"))) == (0, "optimal", "4", "4", "100")
    (tmp_path / "best.json").write_text(out)
    assert run("certify", *IRIS, "--model", tmp_path / "best.json", "--as-given").status == 0


def test_certify_passes_and_fails():
    assert run("certify", *IRIS, *MODEL, "--delta", "0.5").status == 0
    status, out, _ = run("certify", *IRIS, *MODEL, "--json")
    report = json.loads(out)
    assert (status, report["verdict"], report["constant_error"]) == (1, "fail", "50")
    assert int(report["upper"]) < int(report["error"])
    assert "A better halfspace" in run("certify", *IRIS, *MODEL).out


def test_certify_says_when_a_constant_would_pass_too(line, tmp_path):
    (tmp_path / "model.json").write_text("[1]")
    status, out, _ = run("certify", line, "--model", tmp_path / "model.json", "--gamma", "0.05", "--epsilon", "1/2")
    assert status == 0
    assert "constant classifier has error 2, and would pass too" in out


def test_a_stored_certificate_replaces_the_search(tmp_path):
    run("opt", *IRIS, "--certificate", tmp_path / "iris.cert")
    status, out, _ = run("certify", *IRIS, *MODEL, "--delta", "0.5", "--using", tmp_path / "iris.cert")
    assert (status, "error/OPT = " in out) == (0, True)


def test_open_bounds_exit_3_and_verify_so(tmp_path):
    arguments = ["--gamma", "0.02", "--intercept", "--time-limit", "0", "--certificate", tmp_path / "open.cert"]
    status, out, _ = run("opt", CASES / "heart.csv", *arguments, "--json")
    assert (status, json.loads(out)["status"]) == (3, "bounded")
    status, out, _ = run("verify", tmp_path / "open.cert", "--json")
    assert (status, json.loads(out)["valid"]) == (3, True)


def test_verify_exits_as_the_command_did_and_says_what_it_compared(tmp_path):
    stored = tmp_path / "fail.cert"
    assert run("certify", *IRIS, *MODEL, "--label", "label", "--certificate", stored).status == 1
    status, out, _ = run("verify", stored, "--data", IRIS[0], *MODEL)
    assert (status, out.startswith("Valid certificate. FAIL"), "Compared: data, model." in out) == (1, True, True)
    assert "compared with nothing" in run("verify", stored).out


def test_show_decodes_the_sample_and_the_steps(line, tmp_path):
    run("opt", line, "--gamma", "0.05", "--certificate", tmp_path / "line.cert")
    shown = json.loads(run("show", tmp_path / "line.cert").out)
    assert shown["samples"][0]["rows"][3] == {"point": 3, "x": ["0.2"], "y": -1, "weight": "1"}
    last = shown["proofs"][0]["subproofs"][-1]["steps"][-1]
    assert last["step"] == "close"
    assert "right(3)" in json.dumps(shown["proofs"])
    assert json.loads(run("show", tmp_path / "line.cert", "--limit", "1").out)["samples"][0]["rows_left_out"] == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["opt", IRIS[0], "--gamma", "-1"], "gamma is -1"),
        (["opt", IRIS[0], "--gamma", "nan"], "not a finite number"),
        (["opt", *IRIS, "--norm", "0.5"], "norm is"),
        (["opt", *IRIS, "--time-limit", "soon"], "time_limit is"),
        (["opt", *IRIS, "--solver", "CBC"], "--cross-check milp"),
        (["opt", "absent.csv", "--gamma", "1"], "cannot read absent.csv"),
        (["opt", IRIS[0]], "gamma"),
        (["certify", IRIS[0], "--gamma", "0.03", *MODEL], "--intercept"),
        (["certify", CASES / "bupa60.csv", "--gamma", "0.03", *MODEL], "no weight for 'x5'"),
        (["verify", IRIS[0]], "not a certcheck certificate"),
        (["show", IRIS[0]], "not a certcheck certificate"),
    ],
)
def test_bad_input_exits_2(arguments, message):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_outputs_are_refused_before_the_search(line, tmp_path, monkeypatch):
    monkeypatch.setattr(certcheck, "opt", None)
    before, link, out = line.read_text(), tmp_path / "link", tmp_path / "out"
    link.symlink_to(line)
    for outputs, message in (
        (["--certificate", line], "overwrite an input"),
        (["--certificate", link], "overwrite an input"),
        (["--certificate", tmp_path], "not a regular file"),
        (["--certificate", tmp_path / "absent" / "out"], "cannot write"),
        (["--certificate", out, "--plot", out], "two outputs"),
    ):
        status, _, err = run("opt", line, "--gamma", "0", *outputs)
        assert (status, message in err) == (2, True)
    assert (line.read_text(), out.exists()) == (before, False)


@pytest.mark.parametrize(("fault", "expected"), [(KeyboardInterrupt, 3), (ZeroDivisionError, 70), (EOFError, 70)])
def test_a_fault_is_never_a_verdict(fault, expected, monkeypatch):
    def broken(*arguments, **options):
        logging.getLogger("certcheck").warning("compiling")
        raise fault

    monkeypatch.setattr(certcheck, "opt", broken)
    status, out, err = run("opt", *IRIS)
    assert (status, out, err.count("certcheck: compiling")) == (expected, "", 1)


def test_names_stay_text(tmp_path):
    path = tmp_path / "names.csv"
    path.write_text("[bold]\x1b[2Jx,y\n1,[/red]\n-1,\u202eno\n", encoding="utf-8")
    status, out, _ = run("opt", path, "--gamma", "0")
    assert (status, "[bold]" in out, "[/red]" in out) == (0, True, True)
    assert not {"\x1b", "\u202e"} & set(out)


def test_live_bounds_are_for_a_terminal_and_are_erased(monkeypatch):
    real = certcheck.opt

    def with_progress(*arguments, progress, **options):
        if progress:
            progress(1, 9)
        return real(*arguments, **options)

    monkeypatch.setattr(certcheck, "opt", with_progress)
    assert "1 ≤ OPT ≤ 9" not in run("opt", *IRIS).err
    err = run("opt", *IRIS, terminal=True).err
    assert "1 ≤ OPT ≤ 9, upper/lower 9.00" in err
    assert err.endswith("\r\x1b[K")


def test_help_and_verify_load_no_solver(line, tmp_path):
    run("opt", line, "--gamma", "0.05", "--certificate", tmp_path / "line.cert")
    for arguments in (["--help"], ["verify", tmp_path / "line.cert", "--data", line]):
        done = subprocess.run([sys.executable, "-v", "-m", "certcheck", *arguments], capture_output=True, text=True)
        loaded = {entry.split("'")[1] for entry in done.stderr.splitlines() if entry.startswith("import '")}
        assert (done.returncode, "certcheck.cli" in loaded) == (0, True)
        assert not loaded & {"numba", "flint", "z3", "pulp", "sklearn", "certcheck.search", "certcheck.solve"}


def test_version():
    assert run("--version")[:2] == (0, f"certcheck {certcheck.__version__}\n")

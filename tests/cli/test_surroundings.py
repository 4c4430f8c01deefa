"""Signals, broken streams and other solvers cost no result, and never pass for a verdict."""

import errno
import io
import json
import os
import signal
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest

import certcheck
from certcheck.cli import COMMANDS, main
from certcheck.registry import REDUCTIONS
from certcheck.solve import second_solver
from tests.cli.running import run
from tests.trust.honest import STORED

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and /dev/full")

IRIS = ("opt", "cases/iris.csv", "--gamma", "0.03", "--intercept")
PASSES = ["verify", str(STORED / "v1/attack.cert")]


def status_with(output, *arguments):
    with redirect_stdout(output), pytest.raises(SystemExit) as end:
        main([str(argument) for argument in arguments])
    return end.value.code


@pytest.mark.parametrize(
    ("arguments", "redirection", "status"),
    [
        (PASSES, ">/dev/full 2>&1", 2),
        (PASSES, ">&- 2>&-", 0),
        (PASSES, ">/dev/null 2>/dev/full", 0),
        (["opt"], "2>/dev/full", 2),
    ],
)
def test_full_and_closed_streams(arguments, redirection, status):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, "-m", "certcheck", *arguments]
    assert subprocess.run(command).returncode == status


@pytest.mark.parametrize(("number", "status"), [(errno.EPIPE, 0), (errno.EINVAL, 0), (errno.ENOSPC, 2)])
def test_a_broken_output_costs_no_certificate(number, status, tmp_path, capsys):
    class Broken(io.StringIO):
        def write(self, text):
            raise OSError(number, os.strerror(number))

    assert status_with(Broken(), *IRIS, "--certificate", tmp_path / "a.cert") == status
    assert certcheck.verify(tmp_path / "a.cert", expect_opt=4)
    assert ("cannot write to standard output" in capsys.readouterr().err) == bool(status)
    assert status_with(Broken(), "--help") == status


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_help_and_results_in_a_narrow_encoding(encoding):
    output = io.TextIOWrapper(io.BytesIO(), encoding)
    assert {status_with(output, name, "--help") for name in COMMANDS + REDUCTIONS} == {0}
    assert status_with(output, *IRIS, "--time-limit", "0") == 3
    text = output.buffer.getvalue().decode(encoding)
    assert "margin gamma" in text and "0 <= OPT <=" in text


@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM"])
def test_a_signal_ends_the_search_with_proved_bounds(number, monkeypatch, tmp_path):
    def stop(*_):
        assert callable(signal.getsignal(signal.Signals[number]))
        signal.raise_signal(signal.Signals[number])

    monkeypatch.setattr("certcheck.cli.options.live_bounds", lambda: stop)
    # A shell starts a background job with Ctrl-C ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler if number == "SIGINT" else signal.SIG_IGN)
    try:
        done = run("opt", "cases/sonar.csv", "--gamma", "0.02", "--intercept", "--certificate", tmp_path / "a.cert")
    finally:
        signal.signal(signal.SIGINT, before)
    assert (done.status, "Interrupted" in done.out, certcheck.verify(tmp_path / "a.cert").valid) == (3, True, True)
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


def test_one_signal_does_not_stop_the_saving(monkeypatch, tmp_path):
    real = certcheck.Certificate.save
    monkeypatch.setattr(certcheck.Certificate, "save", lambda *both: signal.raise_signal(signal.SIGTERM) or real(*both))
    assert run(*IRIS, "--certificate", tmp_path / "a.cert").status == 0 and certcheck.verify(tmp_path / "a.cert")


def test_the_result_is_out_before_the_cross_check(monkeypatch, tmp_path):
    output, seen = io.StringIO(), []

    def cross_check(*_):
        seen.extend([output.getvalue(), certcheck.verify(tmp_path / "a.cert").valid])
        raise KeyboardInterrupt

    monkeypatch.setattr("certcheck.solve.cross_check.ask_solver", cross_check)
    assert status_with(output, *IRIS, "--cross-check", "z3", "--certificate", tmp_path / "a.cert") == 0
    assert seen[0].startswith("OPT = 4") and seen[1] and "it was interrupted" in output.getvalue()


@pytest.mark.parametrize(("deed", "status"), [("time.sleep(600)", "inconclusive"), ("os._exit(9)", "not_applicable")])
def test_a_solver_that_hangs_or_dies_costs_no_result(deed, status, monkeypatch, tmp_path):
    Path(tmp_path, "unruly.py").write_text(f"import os, time\ndef service(greeting):\n    return lambda _: {deed}\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(second_solver, "solver_service", __import__("unruly").service)
    del sys.modules["unruly"]
    if status == "inconclusive":
        monkeypatch.setattr(second_solver, "_GRACE_SECONDS", -59.5)
    done = run(*IRIS, "--cross-check", "z3", "--json")
    assert (done.status, json.loads(done.out)["upper"], json.loads(done.out)["cross_check"]["status"]) == (
        0,
        "4",
        status,
    )

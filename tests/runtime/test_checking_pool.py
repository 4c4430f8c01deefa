"""Checking in other processes. test_ledger.py runs its cases there too."""

import sys
from dataclasses import fields

import numpy as np
import pytest

import certcheck
from certcheck.checker import bounds, records, stream
from certcheck.checker.certificate import Certificate
from certcheck.checker.ledger import SubproofChecker
from certcheck.problem.errors import ProofError
from certcheck.runtime import checking_pool
from certcheck.runtime.processes import Processes
from tests.checker.building import points, triangle, triangle_bounds
from tests.checker.test_ledger import IF_RIGHT, IF_WRONG, POINTS, TOP

PROOF = [TOP, IF_WRONG, IF_RIGHT]


@pytest.fixture
def checked_here(monkeypatch):
    seen, check = [], SubproofChecker.check
    monkeypatch.setattr(SubproofChecker, "check", lambda self, part: seen.append(part) or check(self, part))
    return seen


def test_other_processes_do_the_checking(checked_here):
    assert stream.proved_lower_bound(POINTS, PROOF, 2) == 2
    assert not checked_here


def test_the_record_of_a_dead_process_is_checked_here(checked_here, monkeypatch):
    def kill_first(self):
        process, new = start(self)
        if not killed:
            killed.append(process)
            process.kill()
        return process, new

    start, killed = Processes._process, []
    monkeypatch.setattr(Processes, "_process", kill_first)
    assert stream.proved_lower_bound(POINTS, PROOF, 2) == 2
    assert 1 <= len(checked_here) <= 2


def test_points_that_are_too_many_to_send_are_checked_here(checked_here, monkeypatch):
    monkeypatch.setattr(
        checking_pool, "encode_record", lambda *_: records.encode_record({"": " " * records.MAX_JSON_BYTES})
    )
    assert stream.proved_lower_bound(POINTS, PROOF, 2) == 2
    assert len(checked_here) == 3


def test_no_module_of_the_current_folder_is_run(checked_here, monkeypatch, tmp_path):
    (tmp_path / "json.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [entry for entry in sys.path if entry not in ("", ".")])
    assert stream.proved_lower_bound(POINTS, PROOF, 2) == 2
    assert not checked_here and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "options",
    [
        {"gamma": "1/4", "norm": "inf", "intercept": True},
        {"gamma": "1/4", "norm": "3/2", "budget": [0, 2]},
        {"gamma": "1e-30", "norm": 2, "weights": [10**30, 1, "1/3", 2]},
    ],
)
def test_another_process_gets_the_same_points(options):
    here = points([[0, 1], [1, 0], [0, 1], [1, 2]], [1, 1, 1, -1], **options)
    there = checking_pool._points(checking_pool._points_record(here))
    for field in fields(here):
        assert np.array_equal(getattr(here, field.name), getattr(there, field.name)), field.name
    assert there.strict.dtype == np.bool_


def test_no_more_than_two_records_for_each_process_are_read_ahead():
    proof = iter([TOP] * 10)
    with pytest.raises(ProofError, match="not open"):
        stream.proved_lower_bound(POINTS, proof, 3)
    # The second is refused when the eighth has been read.
    assert len(list(proof)) == 2


@pytest.mark.parametrize(("bytes_per_process", "here"), [(1, False), (10**6, True)])
def test_verify_uses_the_cores_only_for_a_long_proof(checked_here, monkeypatch, tmp_path, bytes_per_process, here):
    proved, problem = triangle_bounds(), triangle()
    Certificate(bounds.opt_claim(problem, proved), {}, [problem.sample], [proved.proof]).save(tmp_path / "a.cert")
    monkeypatch.setattr("certcheck.verification.verify.cores", lambda: 2)
    monkeypatch.setattr(bounds, "_BYTES_PER_PROCESS", bytes_per_process)
    assert certcheck.verify(tmp_path / "a.cert", expect_opt=2).valid
    assert bool(checked_here) == here

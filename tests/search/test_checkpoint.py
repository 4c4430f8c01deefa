import errno
import io
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import certcheck
from certcheck.checker.ledger import SubproofChecker
from certcheck.checker.points import Points
from certcheck.checker.records import decode_record, encode_record, read_record
from certcheck.checker.subproof import Subproof
from certcheck.problem.margin import MarginProblem
from certcheck.search import runs
from certcheck.search.attempt import Attempt, run_task
from certcheck.search.checkpoint import Checkpoint, problem_key
from certcheck.search.geometry import Geometry
from certcheck.search.incumbent import Incumbent
from tests.cli.running import run

SAMPLE = certcheck.read("cases/haberman.csv")
PROBLEM = MarginProblem.of(SAMPLE, "0.01", intercept=True)
OPT, SHORT_TASK = 71, 300_000
KILLED_RUN = f"""
import os, signal, sys
from certcheck.cli import main
from certcheck.search import runs
from certcheck.search.checkpoint import Checkpoint
prove, record = runs.prove, Checkpoint.record
runs.prove = lambda target, roots, budget, *rest: prove(target, roots, {SHORT_TASK}, *rest)
def record_then_die(self, attempt, subproof):
    record(self, attempt, subproof)
    if attempt is self._main and len(attempt.proof) == 5:
        os.kill(os.getpid(), signal.SIGKILL)
Checkpoint.record = record_then_die
main(sys.argv[1:])
"""
COMMAND = ["opt", "cases/haberman.csv", "--gamma", "0.01", "--intercept", "--checkpoint"]


@pytest.fixture(scope="module")
def killed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("killed")
    assert subprocess.run([sys.executable, "-c", KILLED_RUN, *COMMAND, folder]).returncode == -signal.SIGKILL
    return folder


@pytest.fixture
def log(killed, tmp_path):
    (path,) = shutil.copytree(killed, tmp_path / "copy").iterdir()
    return path


def parts(path):
    """The first line, and then each record."""
    stream = io.BytesIO(content := path.read_bytes())
    found = [stream.readline()]
    while stream.tell() < len(content):
        found.append(read_record(stream))
    return found


def main_subproofs(path):
    records = parts(path)[1:]
    trees = [decode_record(record)[0].get("tree") for record in records]
    return [record for tree, record in zip(trees, records[1:], strict=False) if tree == trees[-2]]


def resumed(folder):
    result = certcheck.opt(SAMPLE, gamma="0.01", intercept=True, checkpoint=folder)
    assert certcheck.verify(result.certificate, expect_opt=OPT)
    return list(result.proved.proof)


def test_a_killed_run_keeps_every_finished_subproof(log):
    stored, before = main_subproofs(log), log.read_bytes()
    assert len(stored) == 5
    assert resumed(log.parent)[:5] == stored
    assert log.read_bytes() == before


def test_a_finished_run_needs_no_search(log, monkeypatch):
    first = resumed(log.parent)
    monkeypatch.setattr(runs, "prove", None)
    assert resumed(log.parent) == first


def test_the_command_line_resumes(log):
    status, out, _ = run(*COMMAND, log.parent)
    assert (status, out[:8]) == (0, f"OPT = {OPT}")


def test_a_torn_tail_costs_only_its_subproof(log, caplog):
    stored, content = main_subproofs(log), log.read_bytes()
    for lost in (1, len(stored[-1]) - 2, len(stored[-1]) + 3):
        for other in log.parent.iterdir():
            other.unlink()
        log.write_bytes(content[:-lost])
        assert resumed(log.parent)[:4] == stored[:4]
    assert not caplog.records


@pytest.mark.parametrize("damage", ["bit", "conflict"])
def test_a_stored_subproof_is_checked_again(log, caplog, damage):
    stored = main_subproofs(log)
    flipped = stored[4][:-9] + bytes([stored[4][-9] ^ 1]) + stored[4][-8:]
    honest = Subproof.from_record(stored[4])
    lone_literal = {name: np.append(getattr(honest, name), 1) for name in ("sizes", "literals", "multipliers")}
    forged = flipped if damage == "bit" else replace(honest, **lone_literal).record
    log.write_bytes(log.read_bytes().replace(stored[4], forged))
    proof = resumed(log.parent)
    assert proof[:4] == stored[:4]
    assert forged not in proof
    assert "refused 1 of the subproofs" in caplog.text


def test_forged_notes_prove_nothing(log):
    notes = [
        encode_record({"witness": {"weights": ["9", "9", "9"], "intercept": "0"}}),
        encode_record({"tree": "forged", "bound": 200, "proved": 200}) + main_subproofs(log)[0],
    ]
    log.write_bytes(log.read_bytes() + b"".join(notes))
    assert len(resumed(log.parent)) > 1


def test_other_files_are_neither_used_nor_changed(log, caplog):
    other = replace(PROBLEM, gamma=PROBLEM.gamma * 2)
    misnamed = log.with_name(f"{problem_key(other)[:32]}-000001-0.log")
    shutil.copy(log, misnamed)
    log.with_name(f"{problem_key(other)[:32]}-000002-0.log").write_bytes(b"certcheck checkpoint 3\n")
    before = {path: path.read_bytes() for path in log.parent.iterdir()}
    assert certcheck.opt(SAMPLE, gamma=other.gamma, intercept=True, checkpoint=log.parent)
    assert before == {path: path.read_bytes() for path in before}
    assert ["not a checkpoint of this release" in line for line in caplog.messages] == [True]


def test_the_key_tells_problems_apart():
    samples = [SAMPLE.changed(labels=-SAMPLE.labels), SAMPLE.changed(weight_denominator=2), SAMPLE.rows(slice(1, None))]
    samples += [SAMPLE.changed(numerators=SAMPLE.numerators.astype(object) * 10**30 + shift) for shift in (1, 3)]
    problems = [PROBLEM, replace(PROBLEM, intercept=False), MarginProblem.of(SAMPLE, "0.01", 2, True)]
    problems += [replace(PROBLEM, sample=sample) for sample in samples]
    assert len({problem_key(problem) for problem in problems}) == len(problems)


def test_two_runs_may_share_a_folder(log):
    with ThreadPoolExecutor(2) as threads:
        proofs = list(threads.map(resumed, [log.parent] * 2))
    assert [proof[:5] for proof in [*proofs, resumed(log.parent)]] == [main_subproofs(log)] * 3


def opened(folder):
    points = Points.of(PROBLEM)
    incumbent, checker = Incumbent(Geometry(PROBLEM, points), lambda: False), SubproofChecker(points)
    return Checkpoint(folder, incumbent, checker), incumbent, checker


def advance(checkpoint, checker, attempt, tasks):
    while tasks and (task := attempt.next_task(1)):
        done, tasks = run_task(runs.prove, checker, attempt.target, task, SHORT_TASK, True), tasks - 1
        attempt.enter(done)
        checkpoint.record(attempt, done.checked[0].subproof)


def test_subproofs_outlive_a_better_incumbent_and_rungs_are_kept(tmp_path):
    checkpoint, incumbent, checker = opened(tmp_path)
    with checkpoint:
        main, low, high = Attempt(incumbent.target()), Attempt(incumbent.target(30)), Attempt(incumbent.target(OPT - 1))
        for attempt, tasks in ((main, 1), (low, 1000), (high, 2)):
            checkpoint.resume(attempt)
            advance(checkpoint, checker, attempt, tasks)
        incumbent.offer(certcheck.opt(SAMPLE, gamma="0.01", intercept=True).witness)
    assert Subproof.from_record(next(iter(main.proof))).bound > OPT

    checkpoint, incumbent, _ = opened(tmp_path)
    with checkpoint:
        assert incumbent.error == OPT
        assert checkpoint.best_proof().proved == 30
        for earlier, later in ((main, Attempt(incumbent.target())), (high, Attempt(incumbent.target(40)))):
            checkpoint.resume(later)
            assert (list(later.proof), later.ledger.open) == (list(earlier.proof), earlier.ledger.open)
            assert later.target.bound == earlier.target.bound


def test_a_full_disk_does_not_end_the_search(tmp_path, monkeypatch, caplog):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("certcheck.search.checkpoint._SYNC_SECONDS", -1)
    monkeypatch.setattr(os, "fsync", full)
    resumed(tmp_path)
    assert ["saves no more" in line for line in caplog.messages] == [True]


def test_a_file_in_the_folders_place_is_refused(log):
    with pytest.raises(certcheck.InputError, match="give a writable folder"):
        resumed(log)


def test_a_folder_that_denies_writing_is_refused_after_one_try(tmp_path, monkeypatch):
    tries, real_open = [], os.open

    def denied(path, *rest, **options):
        if str(tmp_path) not in str(path):
            return real_open(path, *rest, **options)
        tries.append(path)
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "open", denied)
    with pytest.raises(certcheck.InputError, match="Access is denied; give a writable folder"):
        resumed(tmp_path)
    assert len(tries) == 1


def test_a_checkpoint_renames_nothing(log, monkeypatch):
    """Windows refuses to rename over a file that another run is reading."""
    for name in ("replace", "rename"):
        monkeypatch.setattr(os, name, None)
    assert resumed(log.parent)[:5] == main_subproofs(log)

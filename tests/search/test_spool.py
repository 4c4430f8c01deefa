import errno
import multiprocessing
import os
import pickle
import tempfile

import pytest

import certcheck
from certcheck.search import spool
from certcheck.search.spool import SpooledProof
from tests.cli.running import run

RECORDS = [bytes([number]) * 100 for number in range(50)]
HARD = {"gamma": "0.01", "intercept": True}


def spooled(records=RECORDS):
    proof = SpooledProof()
    for record in records:
        proof.append_record(record)
    return proof


@pytest.fixture(autouse=True)
def little_memory(monkeypatch):
    monkeypatch.setattr(spool, "_MEMORY_BYTES", 250)
    # So that a quick problem takes more than one subproof.
    monkeypatch.setattr("certcheck.search.prover._FIRST_WORK", 100_000)


@pytest.fixture
def full_folder(monkeypatch):
    def full(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(spool, "tempfile", type("Full", (), {"TemporaryFile": full}))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forks_read_one_proof_at_once():
    proof = spooled()

    def read():
        os._exit(any(list(proof) != RECORDS for _ in range(300)))

    children = [multiprocessing.get_context("fork").Process(target=read) for _ in range(3)]
    for child in children:
        child.start()
    assert [child.join() or child.exitcode for child in children] == [0, 0, 0]


def test_a_system_without_pread(monkeypatch):
    monkeypatch.delattr(os, "pread", raising=False)
    assert list(spooled()) == RECORDS


def test_a_disk_that_fills_within_a_record_loses_none(monkeypatch, caplog):
    class Small:
        def __init__(self, stream):
            self.seek, self.fileno, self.close, self.stream = stream.seek, stream.fileno, stream.close, stream

        def write(self, content):
            if self.stream.tell() > 1000:
                raise OSError(errno.ENOSPC, "No space left on device")
            return self.stream.write(content[:30])

    real = tempfile.TemporaryFile
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **options: Small(real(**options)))
    proof = spooled()
    assert list(proof) == list(pickle.loads(pickle.dumps(proof))) == RECORDS
    assert caplog.text.count("TMPDIR") == 1


def test_a_full_temporary_folder_costs_neither_bound_nor_certificate(full_folder, caplog):
    result = certcheck.opt(certcheck.read("cases/haberman.csv"), **HARD)
    assert result and certcheck.verify(result.certificate) and "TMPDIR" in caplog.text


def test_with_no_room_anywhere_the_bound_stands_and_no_broken_certificate_is_saved(full_folder, monkeypatch, tmp_path):
    monkeypatch.setattr(spool, "_EMERGENCY_BYTES", 0)
    result = pickle.loads(pickle.dumps(certcheck.opt(certcheck.read("cases/haberman.csv"), **HARD)))
    with pytest.raises(certcheck.InputError, match="set TMPDIR"):
        result.certificate.save(tmp_path / "a.cert")
    assert result.status == "optimal" and not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["opt", "curve"])
def test_a_command_keeps_its_proof_only_for_a_certificate(command, full_folder, tmp_path):
    arguments = (command, "cases/haberman.csv", "--gamma", "0.01", "--intercept")
    without, asked = run(*arguments), run(*arguments, "--certificate", tmp_path / "a.cert")
    assert (without.status, "TMPDIR" in without.err, asked.status, "TMPDIR" in asked.err) == (0, False, 0, True)
    assert certcheck.verify(tmp_path / "a.cert")

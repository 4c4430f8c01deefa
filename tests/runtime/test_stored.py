"""A loaded certificate, while its file is shared, replaced or changed."""

import multiprocessing
import os
import shutil
from pathlib import Path

import pytest

import certcheck
from certcheck.runtime import stored
from tests.trust.honest import STORED

ORIGINAL = STORED / "v1/curve.cert"
pytestmark = pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="uses fork and /proc")


@pytest.fixture(params=["short", "long", "long on Windows"])
def kind(request, monkeypatch):
    if request.param != "short":
        monkeypatch.setattr(stored, "_SHORT_BYTES", 10)
    monkeypatch.setattr(stored, "_OPEN_FILES_ARE_LOCKED", "Windows" in request.param)
    return request.param


@pytest.fixture
def path(tmp_path):
    return shutil.copyfile(ORIGINAL, tmp_path / "a.cert")


def records(certificate):
    return [list(proof) for proof in certificate.proofs]


def test_forks_share_a_certificate(kind, path):
    loaded = certcheck.Certificate.load(path)
    expected = records(loaded)

    def read():
        os._exit(any(records(loaded) != expected for _ in range(3000)))

    children = [multiprocessing.get_context("fork").Process(target=read) for _ in range(3)]
    for child in children:
        child.start()
    assert [child.join() or child.exitcode for child in children] == [0, 0, 0]


def test_it_can_be_saved_over_its_own_file(kind, path):
    loaded = certcheck.Certificate.load(path)
    held = path.resolve() in {link.resolve() for link in Path("/proc/self/fd").iterdir()}
    assert held == (kind == "long")
    loaded.save(path)
    assert certcheck.verify(loaded).valid and certcheck.verify(path).valid


def test_a_file_that_is_overwritten_in_place_is_never_copied_as_the_proof(kind, path, tmp_path):
    loaded = certcheck.Certificate.load(path)
    path.write_bytes(bytes(100_000))
    if kind == "long":
        with pytest.raises(certcheck.InputError, match="has changed"):
            loaded.save(tmp_path / "b.cert")
    else:
        loaded.save(tmp_path / "b.cert")
        assert certcheck.verify(tmp_path / "b.cert").valid

"""The cache, with a kernel small enough to compile many times."""

import errno
import importlib.util
import os
import sys
from pathlib import Path

import pytest

from certcheck.search.kernels import caching, machine
from certcheck.search.kernels.backend import building
from certcheck.search.kernels.compiling import entry
from tests.trust.environment import DAMAGES


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def compiles(tmp_path, monkeypatch, caplog):
    """Runs a kernel from a checkout of this name, and tells whether it had to be compiled."""
    built, object_file = [], building.object_file
    monkeypatch.setattr(building, "object_file", lambda function: built.append(function) or object_file(function))

    def run(checkout="first", neighbour=""):
        folder = tmp_path / checkout
        folder.mkdir(exist_ok=True)
        (folder / "neighbour.py").write_text(neighbour)
        (folder / "doubling.py").write_text("def double(x):\n    return 2 * x\n")
        specification = importlib.util.spec_from_file_location("doubling", folder / "doubling.py")
        module = importlib.util.module_from_spec(specification)
        monkeypatch.setitem(sys.modules, "doubling", module)
        specification.loader.exec_module(module)
        caplog.clear()
        built.clear()
        assert entry(module.double, "the test")()(21) == 42
        assert ("Compiling" in caplog.text) == bool(built)
        return bool(built)

    return run


def test_checkouts_with_equal_sources_share_their_code(cache, compiles):
    assert [compiles("first"), compiles("second"), compiles("second", neighbour="# changed")] == [True, False, True]


@pytest.mark.parametrize("part", range(3), ids=["system", "model", "features"])
def test_each_processor_keeps_its_own_code(cache, compiles, monkeypatch, part):
    compiles()
    code, real = next(cache.iterdir()).read_bytes()[32:], machine.processor()
    with monkeypatch.context() as patch:
        patch.setattr(machine, "processor", lambda: (*real[:part], "?", *real[part + 1 :]))
        patch.setattr(building, "object_file", lambda function: code + b"other")
        assert caching.machine_code(sys.modules["doubling"].double, "the test") == code + b"other"
    assert not compiles()
    assert len(list(cache.iterdir())) == 2


@pytest.mark.parametrize("damage", DAMAGES)
def test_damaged_code_is_replaced(cache, compiles, damage):
    compiles()
    (path,) = cache.iterdir()
    path.write_bytes(DAMAGES[damage](path.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_a_folder_that_denies_writing_is_tried_once(cache, compiles, monkeypatch, caplog):
    tries, real_open = [], Path.open

    def denied(path, mode="r", *rest, **options):
        if path.parent != cache or "r" in mode:
            return real_open(path, mode, *rest, **options)
        tries.append(path)
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(Path, "open", denied)
    assert compiles()
    assert len(tries) == 1 and "set NUMBA_CACHE_DIR" in caplog.text


@pytest.mark.skipif(sys.platform != "linux", reason="uses the password database")
def test_a_user_without_a_home_folder(compiles, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("NUMBA_CACHE_DIR", "")
    monkeypatch.delenv("HOME", raising=False)
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    monkeypatch.chdir(tmp_path)
    assert compiles()
    assert "set NUMBA_CACHE_DIR" in caplog.text
    assert os.listdir() == ["first"]

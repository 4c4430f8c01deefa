import errno
import os
import tempfile

import pytest

from certcheck.cli.outputs import require_writable
from certcheck.problem.errors import InputError, require_extra
from certcheck.runtime import files
from certcheck.runtime.files import whole_file


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    target = tmp_path / "out"
    target.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), whole_file(target) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [target] and target.read_bytes() == b"old"


def test_replacing_keeps_links_and_permissions(tmp_path):
    target, link = tmp_path / "private", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    with whole_file(link) as stream:
        stream.write(b"new")
    assert link.is_symlink() and target.read_bytes() == b"new" and target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", [".", "missing/out", "/", "x" * 300], ids=lambda name: name[:12])
def test_a_bad_place_is_bad_input(tmp_path, name):
    with pytest.raises(InputError, match="cannot write"), whole_file(tmp_path / name):
        pass
    assert not list(tmp_path.iterdir())


def held_open(monkeypatch, times):
    """As on Windows, where a file that some program has open cannot be replaced."""
    real, refusals = os.replace, iter(range(times))

    def replace(source, target):
        if next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr(files, "_RETRY_SECONDS", (0, 0))


def test_a_file_that_is_open_for_a_moment_is_replaced(tmp_path, monkeypatch):
    held_open(monkeypatch, 2)
    with whole_file(tmp_path / "out") as stream:
        stream.write(b"new")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("out", b"new")]


def test_a_file_that_stays_open_costs_neither_version(tmp_path, monkeypatch):
    held_open(monkeypatch, 3)
    (target := tmp_path / "out.cert").write_bytes(b"old")
    with pytest.raises(InputError, match="close any program") as refusal, whole_file(target) as stream:
        stream.write(b"new")
    (spare,) = set(tmp_path.iterdir()) - {target}
    assert (target.read_bytes(), spare.read_bytes(), spare.name in str(refusal.value)) == (b"old", b"new", True)


def test_a_denied_folder_is_tried_once_and_not_by_tempfile(tmp_path, monkeypatch):
    tries = []

    def denied(path, *_, **__):
        tries.append(path)
        raise PermissionError(errno.EACCES, "Access is denied")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="Access is denied"):
        patch.setattr(tempfile, "TemporaryFile", None)
        patch.setattr(os, "open", denied)
        require_writable([tmp_path / "out"])
    assert len(tries) == 1


def test_a_missing_extra_says_how_to_install_it():
    with pytest.raises(InputError, match=r"pip install '\.\[plot\]'"):
        require_extra("certcheck.no_such_module", "plot")

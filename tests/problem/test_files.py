import pytest

from certcheck.problem.errors import InputError, require_extra
from certcheck.problem.files import whole_file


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


def test_a_missing_extra_says_how_to_install_it():
    with pytest.raises(InputError, match=r"pip install '\.\[plot\]'"):
        require_extra("certcheck.no_such_module", "plot")

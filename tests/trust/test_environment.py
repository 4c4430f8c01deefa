"""A full disk and a kill leave the earlier file as it was."""

import shutil
import signal
import subprocess
import sys

import pytest

import certcheck
from tests.trust.honest import STORED

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses file size limits and /dev/full")

EARLIER, LATER = STORED / "v1/attack.cert", STORED / "v1/curve.cert"
# The system stops a write at the limit: with an error as on a full disk, or by default by killing the process.
WRITER = """
import resource, signal, sys, certcheck
certificate = certcheck.Certificate.load(sys.argv[1])
signal.signal(signal.SIGXFSZ, getattr(signal, sys.argv[4]))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[3]),) * 2)
certificate.save(sys.argv[2])
"""


def overwrite(tmp_path, room, reaction):
    target = shutil.copy(EARLIER, tmp_path / "result.cert")
    command = [sys.executable, "-B", "-c", WRITER, LATER, target, str(room), reaction]
    run = subprocess.run(command, capture_output=True, text=True)
    assert target.read_bytes() == EARLIER.read_bytes()
    return run


@pytest.mark.parametrize("room", [0, 700])
def test_a_full_disk(tmp_path, room):
    assert "InputError: cannot write" in overwrite(tmp_path, room, "SIG_IGN").stderr
    assert len(list(tmp_path.iterdir())) == 1


def test_a_kill_during_a_write(tmp_path):
    assert overwrite(tmp_path, 700, "SIG_DFL").returncode == -signal.SIGXFSZ
    (draft,) = tmp_path.glob(".*.part")
    assert draft.stat().st_size == 700 and not certcheck.verify(draft).valid

import signal

import pytest


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file, and give its path."""

    def save(content, name="data"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def pytest_configure():
    """A shell starts a background job with Ctrl-C ignored, and the tests that send it would then never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)

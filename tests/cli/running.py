"""Running the command line inside the test's process."""

import io
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pytest

from certcheck.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


def run(*arguments, terminal=False):
    out, err = io.StringIO(), io.StringIO()
    err.isatty = lambda: terminal
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as end:
        main([str(argument) for argument in arguments])
    return Run(end.value.code, out.getvalue(), err.getvalue())

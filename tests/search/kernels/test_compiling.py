"""Entries as object files: what a process needs to run them, and what they may hold."""

import gc
import math
import os
import subprocess
import sys

import pytest

from certcheck.search.kernels.backend.building import object_file
from certcheck.search.kernels.compiling import entry, kernel

WARM = """
import sys, certcheck
X, y = [[0], [1], [2]], [1, -1, 1]
print(certcheck.opt(X, y, gamma="1/4", intercept=True).lower, certcheck.opt(X, y, gamma="1/4", norm=3).lower)
from certcheck.learners.kernels.run import advance
advance()
print("numba" in sys.modules)
"""


@kernel
def stepped_sum(end, step):
    total = 0
    for term in range(0, end, step):
        total += term
    return total


def twice_stepped_sum(end, step):
    return 2 * stepped_sum(end, step)


def mantissa(number):
    return int(8 * math.frexp(float(number))[0])


def test_a_process_with_a_full_cache_never_imports_numba():
    for _ in range(2):
        output = subprocess.run([sys.executable, "-c", WARM], capture_output=True, text=True, check=True).stdout
    assert output.split() == ["1", "2", "False"]


def test_results_and_exceptions_reach_python(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", os.fspath(tmp_path))
    compiled = entry(twice_stepped_sum, "the test")()
    assert compiled(-(2**40), -(2**39)) == -(2**40)
    with pytest.raises(ValueError, match="must not be zero"):
        compiled(5, 0)
    assert gc.isenabled()


def test_code_that_would_need_numba_to_run_is_refused():
    with pytest.raises(TypeError, match="numba_frexp"):
        object_file(mantissa)

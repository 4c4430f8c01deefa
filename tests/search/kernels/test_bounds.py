"""A share of the tests of the search and the learner, run again in a process whose kernels check every index."""

import os
import random
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
OVERRUNS, LAYOUT = HERE / "overruns.py", HERE.parent / "test_layout.py"
SAMPLED = [
    HERE.parent / "test_runs.py",
    *(HERE.parents[1] / name for name in ("solve/test_properties.py", "learners/test_learn.py")),
]
SEED, SHARE = 0, 0.5


def pytest_collection_modifyitems(items):
    """In the other process this module is a plugin. A test's lot depends only on its name."""
    items[:] = [
        item for item in items if item.path not in SAMPLED or random.Random(f"{SEED} {item.name}").random() < SHARE
    ]


def test_the_search_stays_inside_its_arrays_and_planted_overruns_are_caught():
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "tests.search.kernels.test_bounds",
        OVERRUNS,
        LAYOUT,
        *SAMPLED,
    ]
    environment = os.environ | {"CERTCHECK_CHECK_BOUNDS": "1"}
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr

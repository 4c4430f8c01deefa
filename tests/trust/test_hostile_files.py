import ast
import subprocess
import sys
from pathlib import Path

import pytest

import certcheck
from certcheck.runtime import processes

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_every_reader_ends_in_good_order_even_without_assertions():
    command = [sys.executable, "-O", "-m", "tests.trust.hostile", "600"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize("package", ["problem", "checker", "readers"])
def test_nothing_is_asserted_evaluated_or_unpickled(package):
    never = {"eval", "exec", "__import__", "__debug__", "pickle", "marshal", "joblib", "shelve"}
    for path in Path(certcheck.__file__).with_name(package).rglob("*.py"):
        # The one module that starts processes builds its command from no file's content.
        banned = never if path == Path(processes.__file__) else never | {"subprocess"}
        for node in ast.walk(ast.parse(path.read_bytes())):
            names = {getattr(node, key, None) for key in ("id", "name", "module")}
            assert not isinstance(node, ast.Assert) and not names & banned, f"{path}:{node.lineno}"

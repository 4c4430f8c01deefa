"""What the trusted code imports, and where the reductions live. pyproject.toml has the layers."""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import certcheck

PACKAGE = Path(certcheck.__file__).parent
STORED = Path(__file__).parent / "trust" / "certificates"
TRUSTED = ["problem", "checker", "verification", "labelcover/model", "labelcover/checker", "csp/model", "csp/checker"]

PLAIN_VERIFY = """
import json, sys
from certcheck.cli import main

statuses = []
for path in sys.argv[1:]:
    try:
        main(["verify", path])
    except SystemExit as stop:
        statuses.append(stop.code)
print(json.dumps([statuses, sorted(sys.modules)]))
"""


@pytest.mark.parametrize("folder", TRUSTED)
def test_trusted_code_imports_no_library_but_numpy(folder):
    imported = set()
    for path in (PACKAGE / folder).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    assert imported
    assert {name.split(".")[0] for name in imported} - sys.stdlib_module_names <= {"certcheck", "numpy"}


def test_a_plain_verify_imports_no_reader_no_search_and_no_writer():
    paths = sorted(STORED.glob("*/*.cert"))
    done = subprocess.run([sys.executable, "-c", PLAIN_VERIFY, *paths], capture_output=True, text=True, check=True)
    statuses, modules = json.loads(done.stdout.splitlines()[-1])
    assert done.stdout.count("Valid certificate") == len(statuses) == len(paths) > 0
    unwanted = r"certcheck\.(readers|search|solve|learners|\w+\.search|runtime\.(saving|checking_pool))|numba|z3"
    assert [name for name in modules if re.match(unwanted, name)] == []


def test_only_the_registering_files_name_a_reduction():
    naming = {
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*.py")
        if re.search(r"(?i)label.?cover|\bcsps?\b|gadget", path.read_text(encoding="utf-8"))
    }
    outside = {name for name in naming if not name.startswith(("labelcover/", "csp/"))}
    # `testing` offers Label Cover's gadget as one of its sample generators.
    assert outside == {"__init__.py", "registry.py", "testing/__init__.py", "testing/subject.py"}

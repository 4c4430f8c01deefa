"""Mutation testing of the checker, on a copy of the tree: python -m tests.trust.mutation [FILE ...].

A mutant that no test notices must be listed in survivors.txt, with a reason.
"""

import ast
import copy
import os
import resource
import shutil
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy  # noqa: F401  Loaded once, before the forks.
import pytest

ROOT = Path(__file__).parents[2]
RULES = [f"checker/test_{name}_rule.py" for name in ("close", "force", "harden", "split", "holder", "pin")]
CLAIMS = ["checker/test_bounds.py", "checker/test_verdict.py"]
# The tests that need no search, with those most likely to fail first.
TESTS = {
    "checker/conflicts.py": RULES[::-1],
    "checker/tree.py": [*RULES[:4], "checker/test_ledger.py", RULES[5]],
    "checker/ledger.py": ["checker/test_ledger.py", *RULES],
    "checker/stream.py": ["checker/test_groups_rule.py", "checker/test_ledger.py", "runtime/test_checking_pool.py"],
    "checker/groups.py": ["checker/test_groups_rule.py"],
    "runtime/checking_pool.py": ["runtime/test_checking_pool.py", "checker/test_ledger.py"],
    "checker/screen.py": ["checker/test_screen.py", RULES[4]],
    "checker/points.py": ["checker/test_points.py", "checker/test_point_tables.py", *RULES],
    "checker/subproof.py": [*RULES, "checker/test_ledger.py"],
    "checker/bounds.py": [*CLAIMS, "runtime/test_checking_pool.py"],
    "checker/verdict.py": CLAIMS[::-1],
    "checker/certify.py": [*CLAIMS[::-1], "solve/test_population.py"],
    "checker/population.py": ["solve/test_population.py"],
    "checker/binomial.py": ["checker/test_binomial.py"],
    "checker/holdout.py": ["checker/test_holdout.py"],
    "problem/boxes.py": ["problem/test_boxes.py"],
    "problem/rising.py": ["problem/test_rising.py"],
    "verification/kinds.py": CLAIMS,
    "checker/claims.py": CLAIMS,
    "problem/norm.py": ["problem/test_norm.py", *RULES[4:]],
    "checker/attack.py": ["checker/test_other_claims.py"],
    "checker/curve.py": ["checker/test_other_claims.py"],
    "checker/gap.py": ["checker/test_other_claims.py"],
    "csp/checker/resolution.py": ["csp/checker/test_resolution.py"],
    "labelcover/checker/values.py": ["labelcover/checker/test_values.py"],
    "labelcover/checker/multipliers.py": ["labelcover/checker/test_multipliers.py"],
    "labelcover/checker/lemma.py": ["labelcover/checker/test_lemma.py", "labelcover/test_own_lemma.py"],
    "labelcover/checker/own.py": ["labelcover/test_gadgets.py"],
    "csp/checker/user_route.py": ["csp/checker/test_user_route.py", "csp/test_user_routes.py"],
}
LAST_TESTS = ["checker/test_edges.py", "trust/test_stored.py"]
SWAPS = {
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq,
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd,
}  # fmt: skip
NAMES = {"min": "max", "max": "min", "any": "all", "all": "any"}


def _variants(node):
    """Drop a rejection, a call or one side of a condition; move a boundary; swap an operator."""
    if isinstance(node, ast.If) and isinstance(node.body[0], ast.Raise):
        yield "test", ast.Constant(False)
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        yield "value", ast.Constant(None)
    if isinstance(node, ast.BoolOp):
        for at in range(len(node.values)):
            yield "values", node.values[:at] + node.values[at + 1 :]
    if isinstance(node, ast.Compare):
        for at, operator in enumerate(node.ops):
            if type(operator) in SWAPS:
                yield "ops", [*node.ops[:at], SWAPS[type(operator)](), *node.ops[at + 1 :]]
    if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in SWAPS:
        yield "op", SWAPS[type(node.op)]()
    for key in ("id", "attr"):
        if getattr(node, key, None) in NAMES:
            yield key, NAMES[getattr(node, key)]


def _nodes(node, function=""):
    """Those in functions that decide something: not messages, annotations or descriptions."""
    if isinstance(node, ast.FunctionDef):
        function = node.name
    if isinstance(node, ast.Raise | ast.JoinedStr | ast.arguments) or function in (
        "describe",
        "headline",
        "heading",
        "table",
    ):
        return
    if function:
        yield function, node
    for child in ast.iter_child_nodes(node):
        if child is not getattr(node, "returns", None) and child is not getattr(node, "annotation", None):
            yield from _nodes(child, function)


def mutants(source):
    tree, seen = ast.parse(source), Counter()
    for function, node in _nodes(tree):
        for key, value in _variants(node):
            before, old = copy.copy(node), getattr(node, key)
            setattr(node, key, value)
            texts = [ast.unparse(each.test if key == "test" else each) for each in (before, node)]
            seen[name := f"{function}: {texts[0]} => {texts[1]}"] += 1
            yield name + f" ({seen[name]})" * (seen[name] > 1), ast.unparse(tree)
            setattr(node, key, old)


def passes(tests):
    if not (child := os.fork()):
        resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
        signal.setitimer(signal.ITIMER_PROF, 6)
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        options = ["-x", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", "-k", "not loads_no_solver"]
        os._exit(pytest.main([*options, *(f"tests/{test}" for test in tests)]))
    return os.waitpid(child, 0)[1] == 0


def main(*files):
    lines = Path(__file__).with_name("survivors.txt").read_text().splitlines()
    tally = Counter()
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        for name in ("certcheck", "tests", "cases"):
            shutil.copytree(ROOT / name, Path(folder, name))
        shutil.copy(ROOT / "pyproject.toml", folder)
        os.chdir(folder)
        sys.path[0] = folder
        for name in [name for name in sys.modules if name.split(".")[0] == "tests"]:
            del sys.modules[name]
        for file in files or TESTS:
            path, tests = Path("certcheck", file), [*TESTS[file], *LAST_TESTS]
            source, sys.dont_write_bytecode = path.read_text(), False
            if not passes(tests):
                return f"the tests of {file} fail as it stands"
            # Bytecode goes by the second and the size, so it could hide a mutant.
            sys.dont_write_bytecode = True
            for stale in path.parent.glob(f"__pycache__/{path.stem}.*"):
                stale.unlink()
            for name, text in mutants(source):
                path.write_text(text)
                end = "killed" if not passes(tests) else "explained" if f"{file} {name}" in lines else "SURVIVED"
                tally[end] += 1
                if end == "SURVIVED":
                    print(file, name, flush=True)
            path.write_text(source)
            print(f"# after {file}: {dict(tally)}", flush=True)
    return bool(tally["SURVIVED"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

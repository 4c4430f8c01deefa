"""The public surface: names, and Python's agreement with the command line."""

import ast
import inspect
import json
import pkgutil
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
import typer

import certcheck
from certcheck.cli import COMMANDS, _application
from certcheck.registry import REDUCTIONS
from tests.cli.running import run

IRIS, MODEL = "cases/iris.csv", "cases/iris-model.json"
YES, NO = "cases/labelcover/yes_k4_d4.json", "cases/labelcover/no_k4_d4_injective.json"
CYCLE = "cases/csp/parity-cycle.csp"
# As docs/python.md says, these are arguments of `read`, or calls on the result.
ELSEWHERE = {*inspect.signature(certcheck.read).parameters, "json", "certificate", "plot", "cross_check", "solver"}


NAMESPACES = [certcheck, certcheck.csp, certcheck.labelcover, certcheck.learners, certcheck.testing]


@pytest.mark.parametrize("package", NAMESPACES[:-1])
def test_type_checkers_see_every_public_name(package):
    source = Path(package.__file__).read_text(encoding="utf-8")
    guarded = next(node for node in ast.parse(source).body if isinstance(node, ast.If))
    typed = {alias.asname or alias.name for line in guarded.body for alias in line.names}
    assert typed == {*package._HOMES, *getattr(package, "_PACKAGES", ())} <= set(dir(package))
    assert typed - {"RobustHalfspaceClassifier"} == set(package.__all__)
    assert all(getattr(package, name) is not None for name in typed)


@pytest.mark.parametrize("package", NAMESPACES)
def test_no_submodule_shadows_a_public_name(package):
    submodules = {module.name for module in pkgutil.iter_modules(package.__path__)}
    assert submodules & set(package.__all__) == set(getattr(package, "_PACKAGES", ()))


@pytest.mark.parametrize("package", NAMESPACES)
def test_a_public_function_explains_each_parameter(package):
    unexplained = [
        f"{function.__name__}({name})"
        for function in (getattr(package, name) for name in package.__all__)
        if inspect.isfunction(function)
        for name in inspect.signature(function).parameters
        if not re.search(rf"(?m)`{name}`|^ +(\w+, )*{name}(, \w+)*:", function.__doc__)
    ]
    assert unexplained == []


USERS_PROGRAM = """\
# mypy: strict-equality
import certcheck
from certcheck import learners

result: certcheck.OptResult = certcheck.opt([[1], [-1]], [1, -1], gamma=0.1)
print(result.lower + result.gamma, result.status == "optimal", certcheck.verify(result.certificate).valid)
result.lowr  # attr-defined
certcheck.otp  # attr-defined
learners.Alam  # attr-defined
result.status == "optimum"  # comparison-overlap
certcheck.certify([1], [[1]], [1], gamma=0).verdict == "passed"  # comparison-overlap
certcheck.csp.value("a.csp").lowr  # attr-defined
not_any: int = learners.Alma  # assignment
"""


def test_mypy_finds_the_mistakes_in_a_users_program(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "program.py").write_text(USERS_PROGRAM)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", tmp_path / "program.py"]
    done = subprocess.run(command, cwd=Path(certcheck.__file__).parents[1], capture_output=True, text=True)
    lines = enumerate(USERS_PROGRAM.splitlines(), 1)
    expected = [(str(number), line.split("  # ")[1]) for number, line in lines if "  # " in line]
    assert re.findall(r"(?m):(\d+): error: .*\[([a-z-]+)\]$", done.stdout) == expected, done.stdout + done.stderr


def test_every_command_has_a_function_with_its_options():
    commands = typer.main.get_command(_application([])).commands
    pairs = [(commands[name], getattr(certcheck, name)) for name in COMMANDS if name not in ("show", "report")]
    pairs.append((commands["report"], certcheck.save_report))
    for group in REDUCTIONS:
        pairs += [
            (own, getattr(getattr(certcheck, group), name.replace("-", "_")))
            for name, own in commands[group].commands.items()
        ]
    for command, function in pairs:
        options = {parameter.opts[0].lstrip("-").replace("-", "_") for parameter in command.params}
        if command.name == "verify":
            options -= {name for group in REDUCTIONS for name in import_module(f"certcheck.{group}.terms").TERMS}
        assert options - ELSEWHERE <= inspect.signature(function).parameters.keys(), command.name


def iris():
    return certcheck.read(IRIS)


CALLS = {
    f"opt {IRIS} --gamma 0.03": lambda: certcheck.opt(iris(), gamma=0.03),
    f"certify {IRIS} --model {MODEL} --gamma 0.03 --intercept": lambda: certcheck.certify(
        MODEL, iris(), gamma=0.03, intercept=True
    ),
    f"attack {IRIS} --model {MODEL} --gamma 0.03": lambda: certcheck.attack(MODEL, iris(), gamma=0.03),
    f"curve {IRIS} --gamma 0.03": lambda: certcheck.curve(iris(), gamma=[0.03]),
    f"learn {IRIS} --gamma 0.1 --nu 0.5 --delta 1": lambda: certcheck.learn(iris(), gamma=0.1, nu=0.5, delta=1),
    f"labelcover check {YES}": lambda: certcheck.labelcover.check(YES),
    f"labelcover gap {YES} {NO}": lambda: certcheck.labelcover.gap(YES, NO),
    f"labelcover reduce {YES}": lambda: certcheck.labelcover.reduce(YES),
    f"labelcover value {YES}": lambda: certcheck.labelcover.value(YES),
    f"labelcover decide {YES}": lambda: certcheck.labelcover.decide(YES),
    f"labelcover lemma23 {IRIS}": lambda: certcheck.labelcover.lemma23(iris()),
    "labelcover constants": lambda: certcheck.labelcover.constants(),
    "csp predicate MAJ_3": lambda: certcheck.csp.predicate("MAJ_3"),
    f"csp value {CYCLE}": lambda: certcheck.csp.value(CYCLE),
    f"csp refute {CYCLE}": lambda: certcheck.csp.refute(CYCLE),
    f"csp reduce {CYCLE} --route parity": lambda: certcheck.csp.reduce(CYCLE, route="parity"),
}


@pytest.mark.parametrize("line", CALLS)
def test_a_result_has_the_json_keys_as_attributes_and_the_exit_status(line):
    status, out, _ = run(*line.split(), "--json")
    result = CALLS[line]()
    assert [key for key in json.loads(out) if key != "data" and not hasattr(result, key)] == []
    assert isinstance(result, certcheck.Result)
    for key, value in json.loads(out).items():
        if key in ("kind", "check", "gamma", "norm", "alpha", "nu", "delta", "epsilon", "ell", "q", "intercept"):
            assert str(getattr(result, key)) == str(value), key
    assert (status, status == 0) == (result.outcome, bool(result))
    assert repr(result).startswith(f"<{type(result).__name__}: {result.describe()}")


WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["sklearn", "matplotlib", "z3", "pulp", "pysat", "pysolvers", "distributed"]))
import certcheck
from certcheck import *

result = opt([[1, 0], [2, 0]], [1, -1], gamma=0.1)
print(result.status)
for feature in (
    lambda: certcheck.RobustHalfspaceClassifier,
    lambda: plot(result),
    lambda: cross_check(result, "milp"),
    lambda: opt(read("cases/iris.csv"), gamma=0.03, scheduler=object()),
):
    try:
        feature()
    except InputError as error:
        print(error)
"""


def test_without_the_extras_the_main_job_works_and_the_rest_says_what_to_install():
    done = subprocess.run([sys.executable, "-c", WITHOUT_EXTRAS], capture_output=True, text=True, check=True)
    status, *refusals = done.stdout.splitlines()
    assert status == "optimal"
    for extra, refusal in zip(["sklearn", "plot", "solvers", "cluster"], refusals, strict=True):
        assert f"[{extra}]" in refusal

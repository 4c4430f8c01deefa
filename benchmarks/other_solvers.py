"""General solvers on one thread. Only solving is timed, not building or reading the model."""

import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import highspy
import pulp
import pyscipopt
import z3

from certcheck.problem.margin import MarginProblem
from certcheck.search.other_solvers.common import Proposal
from certcheck.search.other_solvers.milp import Milp
from certcheck.search.other_solvers.smt import solve_with_z3


class Solver(NamedTuple):
    name: str
    version: str
    solve: Callable[[MarginProblem, float], Proposal]
    states_l2: bool


def installed_solvers(exact_scip: str | None) -> list[Solver]:
    """The usual winners come first, so that a cut-off saves the most."""
    scip = pyscipopt.Model()
    scip_version = f"{scip.getMajorVersion()}.{scip.getMinorVersion()}.{scip.getTechVersion()}"
    solvers = [
        Solver("HiGHS", highspy.Highs().version(), partial(_through_pulp, "HiGHS"), False),
        Solver("SCIP", scip_version, _scip, True),
    ]
    for name in [name for name in pulp.listSolvers(onlyAvailable=True) if name in ("PULP_CBC_CMD", "COIN_CMD")][:1]:
        found = re.search(r"Version: (\S+)", _output([pulp.getSolver(name).path, "-quit"]))
        label = found[1] if found else f"from PuLP {version('pulp')}"
        solvers.append(Solver("CBC", label, partial(_through_pulp, name), False))
    if exact_scip:
        banner = _output([exact_scip, "-c", "set exact enable TRUE quit"])
        if "exact/enable = TRUE" in banner:
            solvers.append(Solver("SCIP exact", banner.split()[2], partial(_exact_scip, exact_scip), False))
    return [*solvers, Solver("Z3", z3.get_version_string(), solve_with_z3, True)]


def _through_pulp(name: str, problem: MarginProblem, seconds: float) -> Proposal:
    # CBC is serial unless asked otherwise.
    return Milp(problem).solve(name, seconds, **({"threads": 1} if name == "HiGHS" else {}))


def highs_bounds(problem: MarginProblem, seconds: float) -> tuple[float, float]:
    """The solver's own lower and upper bound, unchecked."""
    solver = highspy.Highs()
    for name, value in {"output_flag": False, "threads": 1, "time_limit": seconds, "mip_rel_gap": 0.0}.items():
        solver.setOptionValue(name, value)
    with tempfile.TemporaryDirectory() as folder:
        solver.readModel(_written(Milp(problem), folder))
    solver.run()
    return solver.getInfo().mip_dual_bound, solver.getInfo().objective_function_value


def scip_bounds(problem: MarginProblem, seconds: float) -> tuple[float, float]:
    """The solver's own lower and upper bound, unchecked."""
    model = _scip_model(problem, seconds)
    model.optimize()
    return model.getDualbound(), model.getPrimalbound()


def _scip_model(problem: MarginProblem, seconds: float) -> pyscipopt.Model:
    model, milp = pyscipopt.Model(), Milp(problem, polygons=False)
    model.hideOutput()
    with tempfile.TemporaryDirectory() as folder:
        model.readProblem(_written(milp, folder))
    if problem.norm.p == 2:
        model.addCons(pyscipopt.quicksum(u * u for u in model.getVars() if u.name.startswith("u")) <= 1)
    model.setParam("limits/time", seconds)
    return model


def _scip(problem: MarginProblem, seconds: float) -> Proposal:
    model = _scip_model(problem, seconds)
    start = time.perf_counter()
    model.optimize()
    spent, finished = time.perf_counter() - start, model.getStatus() == "optimal"
    return Proposal(Fraction(round(model.getObjVal())) if finished else None, [], finished, spent)


def _exact_scip(program: str, problem: MarginProblem, seconds: float) -> Proposal:
    with tempfile.TemporaryDirectory() as folder:
        path = _written(Milp(problem), folder)
        log = _output([program, "-c", f"set exact enable TRUE set limits time {seconds} read {path} optimize quit"])
    finished = "optimal solution found" in log
    spent, bound = (re.search(rf"^{name} *: (\S+)", log, re.M) for name in (r"Solving Time \(sec\)", "Primal Bound"))
    return Proposal(Fraction(bound[1]) if finished else None, [], finished, float(spent[1]) if spent else seconds)


def _written(milp: Milp, folder: str) -> str:
    path = Path(folder, "model.lp")
    path.write_text(milp.text(".lp"))
    return str(path)


def _output(command: list[str]) -> str:
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False).stdout

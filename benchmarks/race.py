"""Time certcheck beside general solvers, and write the table in docs/performance.md."""

import argparse
import json
import platform
import shutil
import statistics
import time
from fractions import Fraction
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import certcheck
from benchmarks.other_solvers import Solver, installed_solvers
from benchmarks.pages import PERFORMANCE, ROOT, machine, write_table
from certcheck.problem.margin import MarginProblem
from certcheck.search.other_solvers.common import Proposal


class Row(NamedTuple):
    name: str
    shape: tuple[int, ...]
    opt: Fraction
    seconds: float
    # By name; a solver that sat out is missing.
    solvers: dict[str, Proposal]

    def solved_by(self, proposal: Proposal) -> bool:
        return proposal.finished and proposal.error == self.opt

    @property
    def best_solver(self) -> float | None:
        return min((proposal.seconds for proposal in self.solvers.values() if self.solved_by(proposal)), default=None)

    @property
    def ratio(self) -> float:
        """Where no solver found the optimum, the shortest run stands in, so this is a lower bound."""
        return (self.best_solver or min(proposal.seconds for proposal in self.solvers.values())) / self.seconds


def race(case: dict[str, Any], solvers: list[Solver], options: argparse.Namespace) -> Row:
    cells = np.loadtxt(ROOT / "cases" / case["file"], delimiter=",", skiprows=1)
    X, y = cells[:, :-1], cells[:, -1].astype(int)
    question = {name: case[name] for name in ("gamma", "norm", "intercept")}
    times = []
    # The first call loads or compiles the kernels, and is not counted.
    for _ in range(1 + options.repeats):
        start = time.perf_counter()
        result = certcheck.opt(X, y, **question, jobs=1)
        times.append(time.perf_counter() - start)
        if not result.lower == result.upper == Fraction(case["opt"]):
            raise SystemExit(f"{case['name']}: the optimum is {case['opt']}, but certcheck gave {result.describe()}")
    row = Row(case["name"], X.shape, result.lower, statistics.median(times[1:]), {})
    run_solvers(row, result.problem, solvers, options)
    return row


def run_solvers(row: Row, problem: MarginProblem, solvers: list[Solver], options: argparse.Namespace) -> None:
    for solver in solvers:
        if solver.states_l2 or problem.norm.p != 2:
            limit = options.time_limit
            if options.cutoff and row.best_solver:
                limit = min(limit, max(1.0, options.cutoff * row.best_solver))
            row.solvers[solver.name] = solver.solve(problem, limit)


def line(row: Row, solvers: list[Solver]) -> str:
    def cell(proposal: Proposal | None) -> str:
        if proposal is None:
            return "–"
        if row.solved_by(proposal):
            return f"**{proposal.seconds:.3g}**" if proposal.seconds == row.best_solver else f"{proposal.seconds:.3g}"
        if proposal.finished and proposal.error is not None:
            return f"{proposal.seconds:.3g} (gave {proposal.error})"
        return f"> {proposal.seconds:.3g}"

    times = [f"{row.seconds:.3g}", *(cell(row.solvers.get(solver.name)) for solver in solvers)]
    ratio = f"{'' if row.best_solver else '> '}{row.ratio:,.1f}"
    return "| " + " | ".join([row.name, " × ".join(map(str, row.shape)), str(row.opt), *times, ratio]) + " |"


def heading(solvers: list[Solver]) -> str:
    names = [
        "case",
        "rows × features",
        "OPT",
        "certcheck",
        *(solver.name for solver in solvers),
        "best other solver ÷ certcheck",
    ]
    return f"| {' | '.join(names)} |\n|---|{'--:|' * (len(names) - 1)}"


def summary(rows: list[Row], solvers: list[Solver], options: argparse.Namespace) -> str:
    ratios = [row.ratio for row in rows]
    cutoff = (
        f", or at {options.cutoff:g} times the best other solver before it (at least 1 s)" if options.cutoff else ""
    )
    software = [
        f"Python {platform.python_version()}",
        f"certcheck {certcheck.__version__}",
        f"Numba {version('numba')}",
    ]
    return (
        f"The ratio's geometric mean is **{statistics.geometric_mean(ratios):,.0f}**, and its least value is "
        f"{min(ratios):,.1f}.\n\n"
        f"Times are seconds on one thread. certcheck's is the median of {options.repeats} warm calls on a float array, "
        "with conversion, proof and exact check. Another solver's is one run, without building the model, "
        f"and is stopped (>) at {options.time_limit:g} s{cutoff}. "
        "A dash marks a solver that cannot state the L2 ball.\n\n"
        f"Measured on {machine()} with "
        f"{', '.join(software + [f'{solver.name} {solver.version}' for solver in solvers])}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tier", default="race", choices=["race", "reach"])
    parser.add_argument("--case", action="append", help="run only this case; may be repeated")
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each solver (default 60)")
    parser.add_argument(
        "--cutoff",
        type=float,
        default=1.5,
        help="stop a solver at this multiple of the best so far; 0 never does (default 1.5)",
    )
    parser.add_argument("--repeats", type=int, default=5, choices=range(1, 100), metavar="N")
    parser.add_argument(
        "--scip", default=shutil.which("scip"), help="a scip program with exact mode (default: on PATH)"
    )
    parser.add_argument(
        "--page", type=Path, help="where the table goes (default: docs/performance.md, for a whole race tier)"
    )
    options = parser.parse_args()
    cases = [case for case in json.loads((ROOT / "cases" / "suite.json").read_bytes()) if "opt" in case]
    if unknown := set(options.case or ()) - {case["name"] for case in cases}:
        parser.error(f"cases/suite.json has no case with a known optimum named {', '.join(sorted(unknown))}")
    solvers, rows = installed_solvers(options.scip), []
    print(heading(solvers), flush=True)
    for case in cases:
        if case["name"] in options.case if options.case else case["tier"] == options.tier:
            rows.append(race(case, solvers, options))
            print(line(rows[-1], solvers), flush=True)
    notes = summary(rows, solvers, options)
    print(f"\n{notes}")
    if options.page or (options.tier == "race" and not options.case):
        table = "\n".join([heading(solvers), *(line(row, solvers) for row in rows), "", notes])
        write_table(options.page or PERFORMANCE, table)


if __name__ == "__main__":
    main()

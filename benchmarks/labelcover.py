"""Time the Label Cover gadgets beside HiGHS and Z3, and write the table in docs/performance.md."""

import argparse
import statistics
import time
from pathlib import Path

from benchmarks.other_solvers import Solver, installed_solvers
from benchmarks.pages import PERFORMANCE, ROOT, machine, write_table
from benchmarks.race import Row, heading, line, run_solvers
from certcheck import labelcover

CASES = ROOT / "cases" / "labelcover"


def race(path: Path, solvers: list[Solver], options: argparse.Namespace) -> Row:
    times = []
    for _ in range(options.repeats):
        start = time.perf_counter()
        result = labelcover.check(path, jobs=1)
        proved = bool(result)
        times.append(time.perf_counter() - start)
        if not proved:
            raise SystemExit(f"{path.stem}: {result.describe()}")
    problem = result.gadget.problem(relaxed=True)
    # Masses of 1e-8 would vanish in a floating-point solver's tolerances, so the solvers get them in units of q/4.
    sample, unit = problem.sample, result.case.q / 4
    scaled = sample.changed(
        weight_numerators=sample.weight_numerators.astype(object) * unit.denominator,
        weight_denominator=sample.weight_denominator * unit.numerator,
    )
    optimum = result.opt_relaxed.lower / unit
    row = Row(path.stem, sample.numerators.shape, optimum, statistics.median(times), {})
    run_solvers(row, problem.of(scaled, problem.gamma), solvers, options)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = sorted(path.stem for path in CASES.glob("*.json"))
    parser.add_argument("--case", action="append", choices=names, help="run only this case; may be repeated")
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each solver (default 60)")
    parser.add_argument("--repeats", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.set_defaults(cutoff=0)
    options = parser.parse_args()
    solvers = [solver for solver in installed_solvers(None) if solver.name in ("HiGHS", "Z3")]
    # The first call loads or compiles the kernels.
    labelcover.check(CASES / "yes_k4_d4.json")
    lines = [heading(solvers)]
    print(lines[0], flush=True)
    for name in options.case or names:
        lines.append(line(race(CASES / f"{name}.json", solvers, options), solvers))
        print(lines[-1], flush=True)
    notes = (
        f"Times are seconds on one thread, and OPT is at (1 − δ)γ in units of q/4. certcheck's time is the median of "
        f"{options.repeats} warm calls of the whole `check`: the gadget, both optima with their proofs, and every row. "
        f"Another solver's is one run on that one optimum, stopped (>) at {options.time_limit:g} s.\n\n"
        f"Measured on {machine()} with {', '.join(f'{solver.name} {solver.version}' for solver in solvers)}."
    )
    if not options.case:
        write_table(PERFORMANCE, "\n".join([*lines, "", notes]), "labelcover")


if __name__ == "__main__":
    main()

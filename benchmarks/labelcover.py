"""Time the Label Cover gadgets beside HiGHS and Z3, and write the table in docs/labelcover.md."""

import argparse
import statistics
import time
from pathlib import Path

from benchmarks.other_solvers import Peer, installed_peers
from benchmarks.pages import ROOT, machine, write_table
from benchmarks.race import Row, heading, line, run_peers
from certcheck import labelcover

CASES = ROOT / "cases" / "labelcover"


def race(path: Path, peers: list[Peer], options: argparse.Namespace) -> Row:
    times = []
    for _ in range(options.repeats):
        start = time.perf_counter()
        result = labelcover.check(path, jobs=1)
        proved = bool(result)
        times.append(time.perf_counter() - start)
        if not proved:
            raise SystemExit(f"{path.stem}: {result.describe()}")
    problem = result.gadget.problem(relaxed=True)
    # Masses of 1e-8 would vanish in a floating-point solver's tolerances, so the peers get them in units of q/4.
    sample, unit = problem.sample, result.case.q / 4
    scaled = sample.changed(
        weight_numerators=sample.weight_numerators.astype(object) * unit.denominator,
        weight_denominator=sample.weight_denominator * unit.numerator,
    )
    optimum = result.opt_relaxed.lower / unit
    row = Row(path.stem, sample.numerators.shape, optimum, statistics.median(times), {})
    run_peers(row, problem.of(scaled, problem.gamma), peers, options)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = sorted(path.stem for path in CASES.glob("*.json"))
    parser.add_argument("--case", action="append", choices=names, help="run only this case; may be repeated")
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each peer (default 60)")
    parser.add_argument("--repeats", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.set_defaults(cutoff=0)
    options = parser.parse_args()
    peers = [peer for peer in installed_peers(None) if peer.name in ("HiGHS", "Z3")]
    # The first call loads or compiles the kernels.
    labelcover.check(CASES / "yes_k4_d4.json")
    lines = [heading(peers)]
    print(lines[0], flush=True)
    for name in options.case or names:
        lines.append(line(race(CASES / f"{name}.json", peers, options), peers))
        print(lines[-1], flush=True)
    notes = (
        f"Times are seconds on one thread, and OPT is at (1 − δ)γ in units of q/4. certcheck's time is the median of "
        f"{options.repeats} warm calls of the whole `check`: the gadget, both optima with their proofs, and every row. "
        f"A peer's is one run on that one optimum, stopped (>) at {options.time_limit:g} s.\n\n"
        f"Measured on {machine()} with {', '.join(f'{peer.name} {peer.version}' for peer in peers)}."
    )
    if not options.case:
        write_table(ROOT / "docs" / "labelcover.md", "\n".join([*lines, "", notes]))


if __name__ == "__main__":
    main()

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
from benchmarks.other_solvers import Peer, installed_peers
from benchmarks.pages import PERFORMANCE, ROOT, machine, write_table
from certcheck.problem.margin import MarginProblem
from certcheck.search.other_solvers.common import Proposal


class Row(NamedTuple):
    name: str
    shape: tuple[int, ...]
    opt: Fraction
    seconds: float
    # By name; a peer that sat out is missing.
    peers: dict[str, Proposal]

    def solved_by(self, proposal: Proposal) -> bool:
        return proposal.finished and proposal.error == self.opt

    @property
    def best_peer(self) -> float | None:
        return min((proposal.seconds for proposal in self.peers.values() if self.solved_by(proposal)), default=None)

    @property
    def ratio(self) -> float:
        """Where no peer found the optimum, the shortest run stands in, so this is a lower bound."""
        return (self.best_peer or min(proposal.seconds for proposal in self.peers.values())) / self.seconds


def race(case: dict[str, Any], peers: list[Peer], options: argparse.Namespace) -> Row:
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
    run_peers(row, result.problem, peers, options)
    return row


def run_peers(row: Row, problem: MarginProblem, peers: list[Peer], options: argparse.Namespace) -> None:
    for peer in peers:
        if peer.states_l2 or problem.norm.p != 2:
            limit = options.time_limit
            if options.cutoff and row.best_peer:
                limit = min(limit, max(1.0, options.cutoff * row.best_peer))
            row.peers[peer.name] = peer.solve(problem, limit)


def line(row: Row, peers: list[Peer]) -> str:
    def cell(proposal: Proposal | None) -> str:
        if proposal is None:
            return "–"
        if row.solved_by(proposal):
            return f"**{proposal.seconds:.3g}**" if proposal.seconds == row.best_peer else f"{proposal.seconds:.3g}"
        if proposal.finished and proposal.error is not None:
            return f"{proposal.seconds:.3g} (gave {proposal.error})"
        return f"> {proposal.seconds:.3g}"

    times = [f"{row.seconds:.3g}", *(cell(row.peers.get(peer.name)) for peer in peers)]
    ratio = f"{'' if row.best_peer else '> '}{row.ratio:,.1f}"
    return "| " + " | ".join([row.name, " × ".join(map(str, row.shape)), str(row.opt), *times, ratio]) + " |"


def heading(peers: list[Peer]) -> str:
    names = ["case", "rows × features", "OPT", "certcheck", *(peer.name for peer in peers), "best peer ÷ certcheck"]
    return f"| {' | '.join(names)} |\n|---|{'--:|' * (len(names) - 1)}"


def summary(rows: list[Row], peers: list[Peer], options: argparse.Namespace) -> str:
    ratios = [row.ratio for row in rows]
    cutoff = f", or at {options.cutoff:g} times the best peer before it (at least 1 s)" if options.cutoff else ""
    software = [
        f"Python {platform.python_version()}",
        f"certcheck {certcheck.__version__}",
        f"Numba {version('numba')}",
    ]
    return (
        f"The ratio's geometric mean is **{statistics.geometric_mean(ratios):,.0f}**, and its least value is "
        f"{min(ratios):,.1f}.\n\n"
        f"Times are seconds on one thread. certcheck's is the median of {options.repeats} warm calls on a float array, "
        "with conversion, proof and exact check. A peer's is one run, without building the model, and is stopped (>) "
        f"at {options.time_limit:g} s{cutoff}. A dash marks a peer that cannot state the L2 ball.\n\n"
        f"Measured on {machine()} with "
        f"{', '.join(software + [f'{peer.name} {peer.version}' for peer in peers])}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tier", default="race", choices=["race", "reach"])
    parser.add_argument("--case", action="append", help="run only this case; may be repeated")
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each peer (default 60)")
    parser.add_argument(
        "--cutoff",
        type=float,
        default=1.5,
        help="stop a peer at this multiple of the best so far; 0 never does (default 1.5)",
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
    peers, rows = installed_peers(options.scip), []
    print(heading(peers), flush=True)
    for case in cases:
        if case["name"] in options.case if options.case else case["tier"] == options.tier:
            rows.append(race(case, peers, options))
            print(line(rows[-1], peers), flush=True)
    notes = summary(rows, peers, options)
    print(f"\n{notes}")
    if options.page or (options.tier == "race" and not options.case):
        table = "\n".join([heading(peers), *(line(row, peers) for row in rows), "", notes])
        write_table(options.page or PERFORMANCE, table)


if __name__ == "__main__":
    main()

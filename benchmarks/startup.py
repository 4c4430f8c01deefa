"""Time a small `opt` as a whole process: against `verify` when warm, and against an earlier checkout when first run."""

import argparse
import compileall
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from benchmarks.pages import PERFORMANCE, ROOT, markdown, write_table

DATA = ROOT / "cases" / "iris.csv"
OPT = ["opt", str(DATA), "--gamma", "0.03", "--intercept"]
# Elapsed and processor seconds.
Times = tuple[float, float]


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(checkout: Path, arguments: list[str], folder: Path, cache: str) -> Times:
    """Python's own bytecode is kept, as it is after `pip install`, but in `folder`."""
    environment = os.environ | {
        "PYTHONPATH": str(checkout),
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(folder / "bytecode"),
        "NUMBA_CACHE_DIR": str(folder / cache),
    }
    command = [sys.executable, "-m", "certcheck", *arguments]
    started, used = time.perf_counter(), processor_seconds()
    subprocess.run(command, env=environment, cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - started, processor_seconds() - used


def medians(runs: Iterable[Times]) -> Times:
    elapsed, used = zip(*runs, strict=True)
    return statistics.median(elapsed), statistics.median(used)


def first_runs(folder: Path, earlier: Path | None) -> tuple[Times, Times | None]:
    """With empty caches. This checkout runs before and after the earlier one, to even out a changing load."""
    before, other = run(ROOT, OPT, folder, "before"), None
    if earlier:
        compileall.compile_dir(earlier / "certcheck", quiet=1)
        other = run(earlier, OPT, folder, "earlier")
    return medians([before, run(ROOT, OPT, folder, "after")]), other


def warm_runs(folder: Path, cache: str, repeats: int) -> tuple[Times, Times]:
    """The medians for `opt` and `verify`, which take turns so that other load falls on both."""
    commands = [*OPT, "--certificate", "iris.cert"], ["verify", "iris.cert", "--data", str(DATA)]
    rounds = [[run(ROOT, command, folder, cache) for command in commands] for _ in range(repeats + 1)][1:]
    opt, verify = map(medians, zip(*rounds, strict=True))
    return opt, verify


def row(name: str, times: Times, others: Times) -> list[str]:
    return [name, *(f"{own:.2f} / {other:.2f} = {own / other:.2f}" for own, other in zip(times, others, strict=True))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--earlier", type=Path, help="a checkout of the release to compare the first run with")
    parser.add_argument("--repeats", type=int, default=15, help="how often each warm process runs")
    parser.add_argument("--write", action="store_true", help="put the table into docs/performance.md")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sys.pycache_prefix = str(folder / "bytecode")
        opt, verify = warm_runs(folder, "warm", options.repeats)
        first, earlier = first_runs(folder, options.earlier and options.earlier.resolve())
        rows = [row("warm `opt` / `verify`", opt, verify), row("first `opt` / warm `opt`", first, opt)]
        if earlier:
            rows.append(row("first `opt` / the earlier release's", first, earlier))
    table = markdown(["processes", "elapsed seconds", "processor seconds"], rows)
    if options.write:
        write_table(PERFORMANCE, table, "startup")


if __name__ == "__main__":
    main()

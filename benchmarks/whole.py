"""Bounds on whole data sets at a time limit, beside those of HiGHS and SCIP, for docs/performance.md."""

import argparse
import math
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import certcheck
from benchmarks.other_solvers import highs_bounds, scip_bounds
from benchmarks.pages import PERFORMANCE, ROOT, markdown, write_table
from benchmarks.reach import timed, warm_up

FOLDER = ROOT / "cases" / "whole"
CASES = [(path.name.partition(".")[0], "inf") for path in sorted(FOLDER.glob("*.csv.gz"))]
CASES += [(name, "2") for name in ("pima", "magic", "satimage")]
HEADING = ["data", "p", "rows × features", "certcheck", "upper/lower", "`verify` ÷ `opt` time", "HiGHS", "SCIP"]


def table(cases: list[tuple[str, str]], seconds: float, others: bool) -> str:
    ratios = []

    def rows() -> Iterator[list[object]]:
        for name, norm in cases:
            sample = certcheck.read(FOLDER / f"{name}.csv.gz")
            terms = {"gamma": "0.01", "norm": norm, "intercept": True}
            result, searched = timed(certcheck.opt, sample, **terms, time_limit=seconds, jobs=1)
            with tempfile.TemporaryDirectory() as folder:
                result.certificate.save(path := Path(folder) / "case.cert")
                verification, verified = timed(certcheck.verify, path, jobs=1)
            if not verification.valid:
                raise SystemExit(f"{name}: {verification.reason}")
            ratios.append(float(result.upper / max(1, result.lower)))
            highs = _shown(*highs_bounds(result.problem, seconds)) if others and norm == "inf" else "–"
            scip = _shown(*scip_bounds(result.problem, seconds)) if others else "–"
            shape, ours = f"{len(sample):,} × {sample.dimension}", f"[{result.lower}, {result.upper}]"
            yield [
                name,
                norm.replace("inf", "∞"),
                shape,
                ours,
                f"{ratios[-1]:.2f}",
                f"{verified / searched:.2f}",
                highs,
                scip,
            ]

    warm_up()
    text = markdown(HEADING, rows())
    return f"{text}\n\nThe geometric mean of upper/lower is **{statistics.geometric_mean(ratios):.2f}**."


def two_jobs(cases: list[tuple[str, str]], seconds: float) -> str:
    """Two jobs in half the time, beside one job."""

    def rows() -> Iterator[list[object]]:
        for name, norm in cases:
            sample = certcheck.read(FOLDER / f"{name}.csv.gz")
            terms = {"gamma": "0.01", "norm": norm, "intercept": True}
            one, two = (certcheck.opt(sample, **terms, time_limit=seconds / jobs, jobs=jobs) for jobs in (1, 2))
            yield [f"{name}, L{norm}", one.lower, two.lower, f"{float(two.lower / max(1, one.lower)):.2f}"]

    warm_up()
    return markdown(["data", f"1 job, {seconds:g} s", f"2 jobs, {seconds / 2:g} s", "ratio"], rows())


def _shown(lower: float, upper: float) -> str:
    """Errors are whole numbers. A solver with no solution gives infinity, or a number that stands for it."""
    return f"[{math.ceil(max(0, lower) - 1e-6)}, {round(upper) if upper < 1e15 else '∞'}]"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these data sets; the manual's table is then left as it is")
    parser.add_argument("--time-limit", type=float, default=30, help="seconds for each solver (default 30)")
    parser.add_argument("--alone", action="store_true", help="run no other solver, and leave the manual's table")
    parser.add_argument("--two-jobs", action="store_true", help="compare the lower bounds of one job and two")
    options = parser.parse_args()
    cases = [case for case in CASES if case[0] in options.names or not options.names]
    if options.two_jobs:
        write_table(PERFORMANCE, two_jobs(cases, options.time_limit), "two jobs")
        return
    text = table(cases, options.time_limit, not options.alone)
    print(text.splitlines()[-1])
    if not options.names and not options.alone:
        write_table(PERFORMANCE, text, "whole")


if __name__ == "__main__":
    main()

"""How large a problem can be proved: time, memory and certificate size, for the tables in docs/performance.md."""

import argparse
import json
import multiprocessing
import resource
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

import certcheck
from benchmarks.pages import PERFORMANCE, ROOT, markdown, write_table
from certcheck.labelcover.model.gadget import Gadget

Value = TypeVar("Value")
Case = dict[str, Any]
SUITE: dict[str, Case] = {case["name"]: case for case in json.loads((ROOT / "cases" / "suite.json").read_bytes())}
HEADING = ["case", "rows × features", "lower", "upper", "seconds", "peak MB", "certificate MB", "verify seconds"]


def synthetic(kind: str, rows: int, features: int, seed: int = 7) -> tuple[Any, Any]:
    """Two overlapping Gaussians; a uniform cube with 8% of labels flipped; or one with a gap of margin 0.012."""
    random = np.random.default_rng(seed)
    direction = random.normal(size=features)
    if kind == "overlapping":
        y = random.choice([-1, 1], rows)
        X = 0.5 + 0.12 * (
            random.normal(size=(rows, features)) + 1.4 * np.outer(y, direction / np.linalg.norm(direction))
        )
        return X.round(4), y
    X = random.uniform(size=(2 * rows, features)).round(4)
    scores = (X - 0.5) @ direction / np.abs(direction).sum()
    kept = np.flatnonzero(np.abs(scores) > (0.012 if kind == "separable" else 0))[:rows]
    return X[kept], np.sign(scores[kept]) * np.where(random.random(rows) < (kind == "flipped") * 0.08, -1, 1)


def question(case: Case) -> tuple[tuple[Any, ...], dict[str, Any]]:
    if "gadget" in case:
        gadget = Gadget(certcheck.labelcover.generate("weak-zero", k=case["gadget"], maps="injective"))
        return (gadget.sample,), {"gamma": gadget.problem(relaxed=case["relaxed"]).gamma}
    if "kind" in case:
        return synthetic(case["kind"], *case["shape"]), {"gamma": "0.01", "intercept": True}
    return (certcheck.read(ROOT / "cases" / case["file"]),), {key: case[key] for key in ("gamma", "norm", "intercept")}


def timed(function: Callable[..., Value], *arguments: Any, **options: Any) -> tuple[Value, float]:
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def warm_up() -> None:
    certcheck.opt([[0], [1], [2]], [1, -1, 1], gamma="0.1", intercept=True)


def _measure(case: Case, limit: float, jobs: int) -> dict[str, Any]:
    warm_up()
    data, options = question(case)
    if "delta" in case:
        model = certcheck.opt(*data, **options, time_limit=limit / 30, jobs=jobs).witness
        result, seconds = timed(
            certcheck.certify, model, *data, **options, delta=case["delta"], time_limit=limit, jobs=jobs
        )
    else:
        result, seconds = timed(certcheck.opt, *data, **options, time_limit=limit, jobs=jobs)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    with tempfile.TemporaryDirectory() as folder:
        result.certificate.save(path := Path(folder) / "case.cert")
        verification, verify_seconds = timed(certcheck.verify, path, jobs=jobs)
        if not verification.valid:
            raise SystemExit(f"{case['name']}: {verification.reason}")
        size = path.stat().st_size / 1e6
    shape = " × ".join(f"{count:,}" for count in result.problem.sample.numerators.shape)
    figures = [f"{seconds:.3g}", f"{peak:,.0f}", f"{size:.3g}", f"{verify_seconds:.2g}"]
    return {
        "row": [case["name"], shape, result.lower, result.upper, *figures],
        "opt": seconds,
        "verify": verify_seconds,
    }


def measure(case: Case, limit: float, jobs: int) -> dict[str, Any]:
    """In a process of its own, so that the peak memory is this case's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, case, limit, jobs).result()


def frontier(limit: float) -> str:
    cases = [SUITE[name] for name in ("heart-linf", "bupa-linf", "ionosphere-linf")]
    cases += [SUITE["sonar-linf"] | {"name": "sonar-linf, certify at δ = 0.5", "delta": "0.5"}]
    return markdown(HEADING, (measure(case, limit, 2)["row"] for case in cases))


def gadgets(limit: float) -> str:
    margins = {"γ": False, "0.99γ": True}
    cases = [{"name": f"k = Δ = {k}, at {at}", "gadget": k, "relaxed": margins[at]} for k in (5, 6) for at in margins]
    return markdown(HEADING, (measure(case, limit / 5, 2)["row"] for case in cases))


def large(limit: float) -> str:
    shapes = [(5_000, 2), (50_000, 2), (500, 3), (5_000, 3), (50_000, 3)]
    cases = [(kind, shape) for kind in ("overlapping", "flipped") for shape in shapes]
    cases += [("separable", (100_000, 20)), ("separable", (1_000_000, 20))]
    return markdown(
        HEADING, (measure({"name": kind, "kind": kind, "shape": shape}, limit / 10, 2)["row"] for kind, shape in cases)
    )


def noisy(limit: float) -> str:
    """A tenth of the rows gets a tenth of the time."""
    cases = [
        ({"name": "flipped", "kind": "flipped", "shape": (10**6 // part, 10)}, 0.6 * limit / part) for part in (10, 1)
    ]
    return markdown(HEADING, (measure(case, seconds, 1)["row"] for case, seconds in cases))


def cores(limit: float) -> str:
    def rows() -> Iterator[list[Any]]:
        for case in (
            SUITE["bupa-linf"],
            SUITE["heart-linf"],
            {"name": "flipped, 50,000 × 2", "kind": "flipped", "shape": (50_000, 2)},
            {"name": "overlapping, 12,000 × 3", "kind": "overlapping", "shape": (12_000, 3)},
        ):
            one, two = measure(case, limit / 2, 1), measure(case, limit / 2, 2)
            yield [
                case["name"],
                *(f"{x:.3g}" for key in ("opt", "verify") for x in (one[key], two[key], one[key] / two[key])),
            ]

    return markdown(["case", "1 job", "2 jobs", "gain", "verify, 1 job", "2 jobs", "gain"], rows())


def routine(limit: float) -> str:
    def rows() -> Iterator[list[Any]]:
        warm_up()
        proofs, checks = [], []
        with tempfile.TemporaryDirectory() as folder:
            for case in (case for case in SUITE.values() if case["tier"] == "reach"):
                data, options = question(case)
                result, seconds = timed(certcheck.opt, *data, **options, time_limit=limit, jobs=1)
                result.certificate.save(path := Path(folder) / "case.cert")
                verification, verify_seconds = timed(certcheck.verify, path, expect_opt=case["opt"], jobs=1)
                if not verification.valid:
                    raise SystemExit(f"{case['name']}: {verification.reason}")
                proofs.append(seconds)
                checks.append(verify_seconds)
        yield [f"`opt` on the {len(proofs)} cases of the reach tier, in all", f"{sum(proofs):.3g}"]
        yield ["the slowest of them", f"{max(proofs):.3g}"]
        yield ["`verify` on their saved certificates, in all", f"{sum(checks):.3g}"]
        data, options = question(SUITE["heart-linf"])
        best, seconds = timed(certcheck.opt, *data, **options, jobs=1)
        verdicts = [timed(certcheck.certify, best.witness, *data, **options, delta="0.5", jobs=1) for _ in range(5)]
        if not all(verdict for verdict, _ in verdicts):
            raise SystemExit("an optimal model did not pass")
        median = statistics.median(seconds for _, seconds in verdicts)
        yield ["`opt` on heart-linf", f"{seconds:.3g}"]
        yield [f"`certify` of its witness at δ = 0.5, which is {seconds / median:.0f} times faster", f"{median:.3g}"]

    return markdown(["one thread", "seconds"], rows())


def main() -> None:
    tables = {table.__name__: table for table in (routine, large, noisy, cores, frontier, gadgets)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=list(tables))
    parser.add_argument("--time-limit", type=float, default=600, help="seconds for a frontier case; others get less")
    options = parser.parse_args()
    for name in options.tables:
        write_table(PERFORMANCE, tables[name](options.time_limit), name)


if __name__ == "__main__":
    main()

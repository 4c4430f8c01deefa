"""Measure how long after a time limit the hardest inputs end, and how fast large inputs are read."""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import certcheck
from benchmarks.pages import PERFORMANCE, machine, markdown, write_table
from certcheck import labelcover
from certcheck.labelcover.reading import as_case

LIMIT = 1
MILLION = 1_000_000


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def noisy(rows: int, features: int, places: int | None = 4) -> tuple[Any, Any, Any]:
    """Gaussian points, their labels with a tenth flipped, and the weights that gave the labels."""
    draw = np.random.default_rng(0)
    X, weights = draw.normal(size=(rows, features)), draw.normal(size=features)
    X = X if places is None else X.round(places)
    return X, np.where((X @ weights > 0) ^ (draw.random(rows) < 0.1), 1, -1), weights


def overrun(command: str, shape: tuple[Any, ...], **terms: Any) -> float:
    X, y, weights = noisy(*shape)
    given = {"X": certcheck.Sample(X, y), **({} if command == "opt" else {"model": weights}), **terms}
    return seconds(lambda: getattr(certcheck, command)(**given, time_limit=LIMIT).to_json()) - LIMIT


def label_cover_overrun() -> float:
    draw, k = np.random.default_rng(0), 10_000
    parts = [
        [
            {"nbrs": pair, "proj": maps}
            for pair, maps in zip(
                draw.permutation(k).reshape(-1, 2).tolist(), draw.integers(2, size=(k // 2, 2, 2)).tolist(), strict=True
            )
        ]
        for _ in range(50)
    ]
    case = {"k": k, "Delta": 2, "sigma_u": 2, "sigma_v": 2, "parts": parts}
    reading = seconds(partial(as_case, case))
    return seconds(partial(labelcover.value, case, time_limit=LIMIT)) - max(reading, LIMIT)


def overruns() -> Iterator[tuple[str, float]]:
    margins = "0:0.999:0.001"
    yield "`curve` with a model at 1,000 margins, 20,000 × 10", overrun("curve", (20_000, 10), gamma=margins)
    yield "the same within bounds", overrun("curve", (20_000, 10), gamma=margins, bounds="range")
    yield "`certify` for p = 1.001, 300 × 2,000", overrun("certify", (300, 2000), gamma=0.01, norm="1.001")
    yield "`opt` at γ = 0, 1,600 × 600 at full precision", overrun("opt", (1600, 600, None), gamma=0)
    yield "`opt`, 1,000,000 × 10", overrun("opt", (MILLION, 10), gamma=0.01)
    yield "the same at full precision", overrun("opt", (MILLION, 10, None), gamma=0.01)
    yield "`certify`, 1,000,000 × 10", overrun("certify", (MILLION, 10), gamma=0.01)
    yield "the same within bounds", overrun("certify", (MILLION, 10), gamma=0.01, bounds="range")
    yield "`labelcover value`, a million map entries", label_cover_overrun()


def readings(folder: Path) -> Iterator[tuple[str, float]]:
    (short, y, _), (full, _, _) = noisy(MILLION, 10), noisy(MILLION, 10, None)
    arrays = {"4 decimals": short, "full precision": full, "float32": full.astype(np.float32)}
    for name, X in arrays.items():
        yield f"an array, {name}", seconds(partial(certcheck.Sample, X, y))
    for name, X, form in (("4 decimals", short, "%.4f"), ("17 digits", full, "%.17g")):
        np.savetxt(folder / "data.csv", np.column_stack([X, y]), [form] * 10 + ["%d"], ",")
        yield f"CSV, {name}", seconds(partial(certcheck.read, folder / "data.csv"))


def table(heading: list[str], rows: Iterator[tuple[str, float]]) -> str:
    return markdown(heading, ((name, f"{max(value, 0):.2f}") for name, value in rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="also put the tables in docs/performance.md")
    options = parser.parse_args()
    # The first call loads or compiles the kernels, which no limit counts.
    overrun("opt", (2000, 10), gamma=0.01)
    with tempfile.TemporaryDirectory() as folder:
        tables = {
            "limits": table([f"with a limit of {LIMIT} s", "seconds late"], overruns()),
            "reading": table(["1,000,000 × 10", "seconds to read"], readings(Path(folder))),
        }
    print(f"\nMeasured on {machine()}.")
    for name, text in tables.items() if options.write else ():
        write_table(PERFORMANCE, text, name)


if __name__ == "__main__":
    main()

"""What awkward numbers cost: the processor time of `opt` on forms of one sample, over that on its plain form."""

import argparse
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import certcheck
from benchmarks.pages import markdown

Form = tuple[Any, dict[str, Any]]


def sample(rows: int, features: int, seed: int) -> tuple[Any, Any]:
    """A cube cut by a halfspace, with a tenth of the labels flipped."""
    random = np.random.default_rng(seed)
    X = random.uniform(-1, 1, (rows, features))
    return X, np.sign(X @ random.normal(size=features)) * random.choice([1, -1], rows, p=[0.9, 0.1])


def forms(floats: Any) -> dict[str, Form]:
    """Each form's points, and the options that differ from γ = 0.01 in L∞ with an intercept."""
    short, (rows, features) = floats.round(3), floats.shape

    def with_cells(value: float, *places: tuple[Any, Any]) -> Any:
        changed = short.copy()
        for place in places:
            changed[place] = value
        return changed

    code, every = 999_999_999, slice(None, None, 20)
    scattered = [(slice(column, None, 30), column) for column in range(3)]
    one_hot = np.c_[short[:, 1:], np.eye(3)[np.digitize(short[:, 0], [-0.3, 0.3])]]
    summed, others = np.c_[floats, floats[:, 0] + floats[:, 1]], [1] * (features - 2)
    shares = (floats + 1) / (2 * features)
    stamps = (short + 1.7e9).round(3)
    dates = np.c_[short[:, :2] + 1e6 * np.arange(rows)[:, None], short[:, 2:]]
    return {
        "plain": (short, {}),
        "plain, L2": (short, {"norm": 2}),
        "plain, L1": (short, {"norm": 1}),
        "one huge cell": (with_cells(code, (0, 0)), {}),
        "one huge cell, L2": (with_cells(code, (0, 0)), {"norm": 2}),
        "one huge cell, L1": (with_cells(code, (0, 0)), {"norm": 1}),
        "one huge cell, γ = 0": (with_cells(code, (0, 0)), {"gamma": 0}),
        "one cell of 1e300": (with_cells(1e300, (0, 0)), {}),
        "a huge code in 5% of a column": (with_cells(code, (every, 0)), {}),
        "a huge code in 5% of a column, L2": (with_cells(code, (every, 0)), {"norm": 2}),
        "huge codes in three columns": (with_cells(-code, *scattered), {}),
        "huge codes in three columns, L2": (with_cells(-code, *scattered), {"norm": 2}),
        "a code of 1e30 in 5% of a column": (with_cells(1e30, (every, 0)), {}),
        "a row of huge cells": (with_cells(code, (0, slice(None))), {}),
        "a column in billions": (short * [1e9, 1, *others], {}),
        "γ = 1e-12": (short, {"gamma": "1e-12"}),
        "γ = 0": (short, {"gamma": 0}),
        "γ = 0, full floats": (floats, {"gamma": 0}),
        "γ = 0, a float sum column": (summed, {"gamma": 0}),
        "γ = 0, shares that sum to 1": (np.c_[shares, 1 - shares.sum(axis=1)], {"gamma": 0}),
        "γ = 0, one cell of 1e-300": (with_cells(1e-300, (0, 0)), {"gamma": 0}),
        "two zero budgets, full floats": (floats, {"budget": [0, 0, *others]}),
        "zero budgets on a float sum and its terms": (summed, {"budget": [0, 0, *others, 0]}),
        "frozen one-hot columns": (one_hot, {"budget": [1, *others, 0, 0, 0]}),
        "frozen one-hot columns, L2": (one_hot, {"budget": [1, *others, 0, 0, 0], "norm": 2}),
        "one timestamp, no intercept": (np.c_[stamps[:, 0], short[:, 1:]], {"intercept": False}),
        "timestamps, no intercept": (stamps, {"intercept": False}),
        "timestamps, no intercept, L2": (stamps, {"intercept": False, "norm": 2}),
        "timestamps, no intercept, γ = 0": (stamps, {"intercept": False, "gamma": 0}),
        "two dates a moment apart": (dates.round(3), {}),
    }


def solve(form: Form, y: Any, **effort: Any) -> Any:
    return certcheck.opt(form[0], y, **{"gamma": "0.01", "intercept": True, "jobs": 1} | form[1] | effort)


def measure(seed: int, seconds: float) -> Iterator[list[Any]]:
    floats, y = sample(300, 8, seed)
    solve((floats[:20], {}), y[:20])
    plain = 0.0
    for name, form in forms(floats).items():
        start = time.process_time()
        result = solve(form, y, time_limit=seconds)
        spent = time.process_time() - start
        plain = plain or spent
        yield [name, result.lower, result.upper, f"{spent:.2f}", f"{spent / plain:.1f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--time-limit", type=float, default=10)
    given = parser.parse_args()
    markdown(["form", "lower", "upper", "seconds", "× plain"], measure(given.seed, given.time_limit))

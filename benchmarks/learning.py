"""Success rate and time of `learn`, and of the searches for counterexamples: python -m benchmarks.learning [PART]"""

import argparse
import statistics
import time
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import certcheck
from certcheck.testing import find_counterexample, find_worst
from certcheck.testing.samples import outliers, planted

CASES = Path(__file__).parent.parent / "cases"
# Generator, points, features, γ and the share of flipped labels.
PLANTED = [
    (planted, 150, 5, "0.1", "0.1"),
    (planted, 150, 10, "0.1", "0.1"),
    (outliers, 150, 5, "0.1", "0.15"),
    (planted, 2000, 3, "0.1", "0.05"),
    (planted, 100, 10, "0.02", "0.1"),
    (planted, 60, 20, "0.02", "0.2"),
    (planted, 200, 10, "0.02", "0.25"),
    (planted, 400, 10, "0.02", "0.25"),
]
REAL = [
    ("ionosphere120", "0.02"),
    ("iris", "0.05"),
    ("haberman100", "0.02"),
    ("bupa60", "0.02"),
    ("wdbc200", "0.01"),
    ("heart100", "0.02"),
]


def timed(action: Any) -> tuple[Any, float]:
    started = time.process_time()
    return action(), time.process_time() - started


def learning_row(name: str, samples: list[certcheck.Sample], seconds: float, **options: Any) -> None:
    learn = partial(certcheck.learn, nu="0.1", delta="0.1", time_limit=seconds, jobs=1, **options)
    runs = [timed(partial(learn, sample, seed=seed)) for seed, sample in enumerate(samples)]
    verdicts = Counter(result.verdict for result, _ in runs)
    times = [spent for result, spent in runs if result]
    median = f"{statistics.median(times):.2f}" if times else "-"
    print(f"| {name} | {verdicts['pass']} | {verdicts['fail']} | {verdicts['undecided']} | {median} |", flush=True)


def learning_planted(seeds: int, seconds: float) -> None:
    for generator, points, width, gamma, noise in PLANTED:
        for norm in ("inf", "2") if points < 200 else ("inf",):
            samples = [generator(points, width, gamma=gamma, norm=norm, noise=noise, seed=n) for n in range(seeds)]
            name = f"{generator.__name__} {points} × {width}, noise {noise} | {gamma} | {norm}"
            learning_row(name, samples, seconds, gamma=gamma, norm=norm)


def learning_real(seeds: int, seconds: float) -> None:
    for name, gamma in REAL:
        samples = [certcheck.read(CASES / f"{name}.csv")] * seeds
        learning_row(f"{name}.csv, intercept | {gamma} | inf", samples, seconds, gamma=gamma, intercept=True)


def hinge(X: Any, y: Any) -> certcheck.Halfspace:
    from sklearn.svm import LinearSVC

    fitted = LinearSVC(loss="hinge", fit_intercept=False, max_iter=10**5, random_state=0).fit(X, y)
    return certcheck.Halfspace(fitted.coef_[0]).normalized()


def perceptron(X: Any, y: Any) -> Any:
    weights = np.zeros(X.shape[1])
    for x, label in zip(X, y, strict=True):
        weights += label * x * (label * (weights @ x) <= 0)
    return weights


def trials(seeds: int, seconds: float) -> None:
    for norm in ("inf", "2"):
        learner_seconds = []

        def exact(X: Any, y: Any, norm: str = norm, log: list[float] = learner_seconds) -> certcheck.Halfspace:
            result, spent = timed(lambda: certcheck.opt(X, y, gamma="0.1", norm=norm, jobs=1))
            log.append(spent)
            return result.witness

        found, spent = timed(partial(find_counterexample, exact, gamma="0.1", norm=norm, trials=1000, steps=0, jobs=1))
        rate = (found.trials - found.undecided) / (spent - sum(learner_seconds))
        print(f"exact learner, L{norm}: {found.describe()} {rate:.0f} certified trials a second, the learner aside")
    for fit in (hinge, perceptron):
        fit(np.array([[1.0], [-1.0]]), np.array([1, -1]))
        search = partial(find_counterexample, fit, gamma="0.1", nu="0.1", delta="0.5", time_limit=seconds, jobs=1)
        runs = [timed(partial(search, seed=seed)) for seed in range(seeds)]
        sizes = [len(found.counterexample.sample) for found, _ in runs if found]
        print(f"{fit.__name__}: {len(sizes)} of {seeds} found, rows {sizes}, slowest {max(t for _, t in runs):.2f} s")


def bounded_hinge(X: Any, y: Any) -> certcheck.Halfspace:
    """The least hinge loss at the margin 0.1 in the L1 ball, by linear programming."""
    from scipy.optimize import linprog

    (rows, width), signed = X.shape, X * y[:, None]
    limits = np.vstack([np.hstack([-signed, signed, -np.eye(rows)]), np.r_[np.ones(2 * width), np.zeros(rows)]])
    parts = linprog(np.r_[np.zeros(2 * width), np.ones(rows)], limits, np.r_[np.full(rows, -0.1), 1]).x
    return certcheck.Halfspace(parts[:width] - parts[width : 2 * width]).normalized()


def exact_learner(X: Any, y: Any) -> certcheck.Halfspace:
    return certcheck.opt(X, y, gamma="0.1", jobs=1).witness


def worst(seeds: int, seconds: float) -> None:
    for fit in (bounded_hinge, hinge, exact_learner):
        fit(np.array([[1.0], [-1.0]]), np.array([1, -1]))
        search = partial(find_worst, fit, gamma="0.1", nu="0.1", points=10, steps=500, time_limit=None, jobs=1)
        runs = [timed(partial(search, seed=seed)) for seed in range(seeds)]
        ratios = ", ".join(str(found.ratio) for found, _ in runs)
        print(f"{fit.__name__}: the ratios {ratios} within 500 steps, slowest {max(t for _, t in runs):.2f} s")


def main() -> None:
    parts = {"planted": learning_planted, "real": learning_real, "trials": trials, "worst": worst}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=5, help="the time limit of each run")
    options = parser.parse_args()
    # Loads the kernels, which should not be timed.
    certcheck.learn([[1], [1]], [1, -1], gamma="0.1", nu="0.1", delta=0)
    if options.part not in ("trials", "worst"):
        print("| sample | γ | norm | pass | fail | undecided | median CPU seconds of a pass |")
    for name, part in parts.items():
        if options.part in (None, name):
            part(options.seeds, options.seconds)


if __name__ == "__main__":
    main()

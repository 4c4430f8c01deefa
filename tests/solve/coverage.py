"""How often a holdout's limits hold in a known population: python -m tests.solve.coverage [RUNS [SEED]].

The population has finitely many points, so that its OPT and each model's error rate can be computed exactly. The
model, the budgets and the witness all come from the sample.
"""

import sys
from collections import Counter
from fractions import Fraction

import numpy as np

import certcheck

DELTA = Fraction(3, 2)


def known_population(seed):
    draw = np.random.default_rng(seed)
    X = draw.integers(-9, 10, (40, 2))
    y = np.where((X @ [2, 1] > 0) != (draw.random(40) < 0.2), 1, -1)
    return X, y, draw.integers(1, 6, 40)


def simulate(runs, seed, confidence):
    X, y, mass = known_population(seed)
    draw, tally = np.random.default_rng([seed, 1]), Counter()
    for _ in range(runs):
        seen, held = (draw.choice(len(y), size, p=mass / mass.sum()) for size in (25, 300))
        model = certcheck.Halfspace((y[seen] @ X[seen]).tolist(), 0)
        problem = {"gamma": "0.02", "intercept": True}
        terms = {"budget": "range", "delta": DELTA, "holdout": (X[held], y[held]), "confidence": confidence}
        result = certcheck.certify(model, X[seen], y[seen], **problem, **terms, jobs=1)
        limits, truth = result.population, {"budget": result.budget, "sample_weight": mass, **problem}
        opt = certcheck.opt(X, y, **truth, jobs=1).upper / int(mass.sum())
        error = certcheck.attack(model, X, y, **truth).error / int(mass.sum())
        tally["held"] += (
            limits.error_lower <= error <= limits.error_upper and limits.opt_lower <= opt <= limits.opt_upper
        )
        tally["wrong verdict"] += limits.verdict == ("fail" if error <= (1 + DELTA) * opt else "pass")
        tally[limits.verdict] += 1
    return tally


def main(runs=1000, seed=0):
    for confidence in ("0.5", "0.8", "0.95"):
        print(f"confidence {confidence}, {runs} runs:", dict(simulate(runs, seed, confidence)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

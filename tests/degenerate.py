"""Tiny random samples on which ties are the rule, as keyword arguments of `certcheck.opt`."""

import random
from fractions import Fraction

SCALES = [1, 1, 1, Fraction(1, 10), Fraction(1, 3), 10**9, Fraction(1, 10**9), 10**40, Fraction(1, 10**40)]
MARGINS = [0, 0, Fraction(1, 4), Fraction(1, 3), Fraction(1, 2), Fraction(1, 2), 1, 1, Fraction(3, 2), 2]


def degenerate_case(seed, norm):
    draw = random.Random(f"{seed} {norm}")
    width, size, reach = draw.choice([1, 2, 2, 2, 3]), draw.randint(1, 8), draw.randint(1, 4)
    X = []
    for _ in range(size):
        fresh = [draw.randint(-reach, reach) for _ in range(width)]
        old = draw.choice(X or [fresh])
        X.append(draw.choice([fresh, fresh, fresh, fresh, old, [-value for value in old]]))
    gamma = draw.choice(MARGINS)
    flavour = draw.choice(["grid", "grid", "grid", "rounded thirds", "nudged", "uneven columns", "far away"])
    if flavour == "rounded thirds":
        X, gamma = [[Fraction(repr(value / 3)) for value in x] for x in X], Fraction(repr(float(gamma) / 3))
    else:
        scale = draw.choice(SCALES)
        X, gamma = [[value * scale for value in x] for x in _distorted(X, flavour, draw)], gamma * scale
    weights = [draw.choice([0, 1, 1, 2, 5, Fraction(1, 3), draw.choice([7, 10**25])]) for _ in X]
    budget = [draw.choice([0, 1, 2, Fraction(1, 2)]) for _ in range(width)]
    return {
        "X": X,
        "y": [draw.choice([1, -1]) for _ in X],
        "gamma": gamma,
        "norm": norm,
        "intercept": draw.random() < 0.5,
        "sample_weight": weights if draw.random() < 0.3 else None,
        "budget": budget if draw.random() < 0.25 else None,
    }


def _distorted(X, flavour, draw):
    if flavour == "nudged":
        nudge = Fraction(1, 10 ** draw.choice([7, 12, 25]))
        return [[value + draw.randint(-1, 1) * nudge for value in x] for x in X]
    if flavour == "uneven columns":
        factor = draw.choice(SCALES[-4:])
        return [[x[0] * factor, *x[1:]] for x in X]
    if flavour == "far away":
        offset = 10 ** draw.choice([3, 9, 17])
        return [[value + offset for value in x] for x in X]
    return X

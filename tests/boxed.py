"""Small problems with feature bounds, and their OPT by Z3 over the boxes' corners. It shares no code with certcheck.

python -m tests.boxed [CASES [SEED]] compares certcheck with it.
"""

import random
import sys
from fractions import Fraction
from itertools import product

import z3

from tests.oracle import least_error, real


def boxed_case(seed):
    """The arguments of `certcheck.opt`. Most cells lie on a bound, and ties are common."""
    draw = random.Random(seed)
    scales = [draw.choice([1, 1, 1, Fraction(1, 3), 10**20 if seed % 7 == 0 else 2]) for _ in range(draw.randint(1, 3))]
    lows = [draw.choice([0, 0, -2, 1]) * scale for scale in scales]
    highs = [low + draw.choice([4, 4, 4, 1, 1, 0]) * scale for low, scale in zip(lows, scales, strict=True)]
    X = [
        [
            low + (high - low) * Fraction(draw.choice([0, 0, 1, 2, 3, 4, 4]), 4)
            for low, high in zip(lows, highs, strict=True)
        ]
        for _ in range(draw.randint(3, 10))
    ]
    direction = [Fraction(draw.randint(-2, 2), scale) for scale in scales]
    scores = [sum(map(Fraction.__mul__, direction, x)) + Fraction(draw.randint(-3, 3), 4) for x in X]
    return {
        "X": X,
        "y": [1 if score >= sorted(scores)[len(X) // 2] else -1 for score in scores],
        "sample_weight": [draw.choice([1, 1, 2, 3]) for _ in X],
        "gamma": draw.choice([Fraction(1, 4), Fraction(1, 2), Fraction(1, 2), 1, 1, 2, 0]),
        "intercept": draw.random() < 0.6,
        "budget": [draw.choice([1, 1, 1, scale, Fraction(2, 3), 0]) for scale in scales],
        "bounds": [
            tuple(None if draw.random() < 0.15 else end for end in ends) for ends in zip(lows, highs, strict=True)
        ],
    }


def corners(x, gamma, budget, bounds):
    sides = []
    for value, share, (low, high) in zip(x, budget or [1] * len(x), bounds, strict=True):
        least, greatest = (Fraction(value) + sign * Fraction(gamma) * Fraction(share) for sign in (-1, 1))
        sides.append(
            {
                least if low is None else max(least, Fraction(low)),
                greatest if high is None else min(greatest, Fraction(high)),
            }
        )
    return list(product(*sides))


def oracle_opt_in_boxes(X, y, *, gamma, bounds, intercept=False, sample_weight=None, budget=None, as_claimed=False):
    """Every corner must get the row's label. As without bounds, the weights that can be attacked are not all 0.

    A score that only other weights make counts if it is never 0. Unless the terms are `as_claimed` by a certificate,
    a feature with equal bounds has no budget.
    """
    budget = [Fraction(share) for share in budget or [1] * len(bounds)]
    if not as_claimed:
        budget = [share * (low is None or low != high) for share, (low, high) in zip(budget, bounds, strict=True)]
    w = [z3.Real(f"w{feature}") for feature in range(len(bounds))]
    b = z3.Real("b") if intercept else real(0)
    is_attacked = z3.Or(
        [z3.BoolVal(not Fraction(gamma)), *(weight != 0 for weight, share in zip(w, budget, strict=True) if share)]
    )
    right = []
    for x, label in zip(X, y, strict=True):
        scores = [
            z3.Sum([real(value) * weight for value, weight in zip(z, w, strict=True)]) + b
            for z in corners(x, gamma, budget, bounds)
        ]
        right.append(z3.And([z3.Or(s > 0, z3.And(s == 0, is_attacked)) if label > 0 else s < 0 for s in scores]))
    return least_error(z3.SolverFor("QF_LRA"), right, [Fraction(weight) for weight in sample_weight or [1] * len(y)])


def main(count=2000, seed=0):
    import certcheck

    differing = lowered = 0
    for at in range(seed, seed + count):
        case = boxed_case(at)
        result = certcheck.opt(**case, jobs=1)
        lowered += result.upper < certcheck.opt(**case | {"bounds": None}, jobs=1).upper
        if not (result.lower == result.upper == oracle_opt_in_boxes(**case) and certcheck.verify(result.certificate)):
            differing += 1
            print("DIFFERS:", at, result)
    print(f"{count:,} cases, {lowered:,} in which the bounds lower OPT, {differing:,} that differ")
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

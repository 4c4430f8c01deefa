"""Valid certificates to start from: the stored ones, and fresh ones on tiny random samples."""

import random
from fractions import Fraction
from pathlib import Path

import certcheck
from certcheck.checker.certificate import Certificate
from tests.boxed import boxed_case
from tests.degenerate import degenerate_case

STORED = Path(__file__).parent / "certificates"


def stored():
    return {path.stem: Certificate.load(path) for path in sorted(STORED.glob("*/*.cert"))}


def noisy_case(seed, norm, size=11):
    """Random labels, so that the proof has to branch."""
    draw = random.Random(f"{seed} {norm}")
    X = [[draw.randint(-4, 4) for _ in range(2)] for _ in range(size)]
    y, weights = [draw.choice([1, -1]) for _ in X], [draw.randint(1, 3) for _ in X]
    gamma = draw.choice([0, Fraction(1, 4), Fraction(1, 2), 1])
    return {"X": X, "y": y, "sample_weight": weights, "gamma": gamma, "norm": norm, "intercept": draw.random() < 0.5}


def fresh(seed):
    """One certificate of each kind that has a proof of OPT on a free sample, and an attack."""
    draw = random.Random(seed)
    norm = draw.choice(["inf", "1", "2"])
    case = noisy_case(seed, norm, 8) if seed % 2 else degenerate_case(seed, norm)
    intercept = case.pop("intercept")
    model = certcheck.Halfspace([draw.randint(-2, 2) for _ in case["X"][0]], draw.randint(-1, 1) * intercept)
    solving = {"intercept": intercept, "jobs": 1}
    yes, no = (certcheck.Sample(each["X"], each["y"]) for each in (noisy_case(seed, side, 5) for side in "ab"))
    results = [
        certcheck.opt(**case, **solving),
        certcheck.certify(model, **case, **solving, delta=draw.choice([0, 1]), nu=draw.choice([0, "1/2"])),
        certcheck.curve(**case | {"gamma": sorted({0, case["gamma"], 2 * case["gamma"]})}, model=model, **solving),
        certcheck.gap(yes, no, gamma="1/2", nu="1/2", norm=norm, **solving),
        certcheck.attack(model, **case),
    ]
    return [result.certificate for result in results]


def within_bounds(seed):
    """One certificate of each kind that takes feature bounds."""
    draw, case = random.Random(seed), boxed_case(seed)
    models = {
        name: certcheck.Halfspace([draw.randint(-2, 2) for _ in case["X"][0]], draw.randint(-1, 1) * case["intercept"])
        for name in "ab"
    }
    results = [
        certcheck.opt(**case, jobs=1),
        certcheck.certify(models["a"], **case, jobs=1, delta=1, nu=draw.choice([0, "1/2"])),
        certcheck.curve(**case | {"gamma": sorted({0, case["gamma"], 2 * case["gamma"]})}, model=models, jobs=1),
        certcheck.attack(models["a"], **case),
    ]
    return [result.certificate for result in results]

import random
from fractions import Fraction

import pytest

import certcheck
from certcheck.verification.kinds import check_certificate
from tests.degenerate import degenerate_case
from tests.oracle import oracle_opt

COMPLETE_NORMS = ["inf", "2", "1"]


def proved_opt(case):
    result = certcheck.opt(**case, jobs=1, time_limit=20)
    assert result.status == "optimal", case
    assert check_certificate(result.certificate).claim["lower"] == str(result.lower)
    return result.lower


@pytest.mark.parametrize("norm", COMPLETE_NORMS)
def test_opt_agrees_with_the_oracle(norm):
    for seed in range(120):
        case = degenerate_case(seed, norm)
        assert proved_opt(case) == oracle_opt(**case), case


@pytest.mark.parametrize("norm", COMPLETE_NORMS)
def test_row_order_does_not_change_opt(norm):
    for seed in range(1000, 1040):
        case = degenerate_case(seed, norm)
        order = random.Random(seed).sample(range(len(case["y"])), len(case["y"]))
        shuffled = {name: [case[name][row] for row in order] for name in ("X", "y", "sample_weight") if case[name]}
        assert proved_opt(case | shuffled) == proved_opt(case), case


@pytest.mark.parametrize("norm", COMPLETE_NORMS)
def test_with_an_intercept_a_translation_does_not_change_opt(norm):
    for seed in range(2000, 2040):
        case, draw = degenerate_case(seed, norm) | {"intercept": True}, random.Random(seed)
        shift = [draw.choice([1, -7, Fraction(1, 3), 10**20]) for _ in case["X"][0]]
        moved = [[value + step for value, step in zip(x, shift, strict=True)] for x in case["X"]]
        assert proved_opt(case | {"X": moved}) == proved_opt(case), (case, shift)


def test_other_norms_lie_between_l2_and_linf():
    """A tie may leave their bounds open, but only rarely."""
    closed, seeds = 0, range(3000, 3040)
    for seed in seeds:
        case = degenerate_case(seed, "2")
        cubic, quartic = (certcheck.opt(**case | {"norm": norm}, jobs=1, time_limit=20) for norm in (3, 4))
        assert proved_opt(case) <= min(cubic.upper, quartic.upper), case
        assert cubic.lower <= quartic.upper, case
        assert max(cubic.lower, quartic.lower) <= proved_opt(case | {"norm": "inf"}), case
        closed += cubic.status == quartic.status == "optimal"
    assert closed >= 0.8 * len(seeds)


@pytest.mark.parametrize("norm", COMPLETE_NORMS)
def test_verdicts_agree_with_the_oracle(norm):
    for seed in range(4000, 4030):
        case, draw = degenerate_case(seed, norm), random.Random(seed)
        model, delta = [draw.randint(-2, 2) for _ in case["X"][0]], draw.choice([0, Fraction(1, 2), 1])
        result = certcheck.certify(model, **case, delta=delta, jobs=1, time_limit=20)
        assert result.verdict == ("pass" if result.error <= (1 + delta) * oracle_opt(**case) else "fail"), case

import json
import math
from fractions import Fraction

import numpy as np
import pytest

import certcheck
from certcheck.testing import planted
from tests.cli.running import run

# OPT is 1, at w = 1. An iterate that points to the right meets the bound once it is long enough.
NOISY = [[1], [1], [1], [1]], [1, 1, 1, -1]
TERMS = {"gamma": "1/2", "nu": "1/2", "delta": "1/2", "norm": 2, "pure": True}


def chance(steps_needed):
    """Lemma 6 on NOISY, for a learner that walks by whole steps and meets the bound from this position on."""
    places, success = {0: 1.0}, 0.0
    for _ in range(17):
        after = dict.fromkeys(range(-20, 21), 0.0)
        for place, mass in places.items():
            right = 0 if place >= steps_needed else 1 if place <= -steps_needed else 3 / 4
            success += mass / 2 * (place >= steps_needed)
            after[min(20, place + 1)] += mass / 2 * right
            after[max(-20, place - 1)] += mass / 2 * (1 - right)
        places = after
    return success


class Walker:
    def __init__(self, dimension, **_):
        self.weights, self.mistake_bound = np.zeros(1), 16

    def update(self, x, y):
        self.weights = self.weights + y * x / 4


@pytest.mark.parametrize("online", [None, Walker])
@pytest.mark.parametrize(("iterates", "steps_needed"), [("raw", 2), ("normalized", 1)])
def test_the_success_rate_is_that_of_the_printed_algorithm(iterates, steps_needed, online):
    result = certcheck.learn(*NOISY, **TERMS, iterates=iterates, online=online, restarts=1500)
    expected = chance(steps_needed)
    assert abs(result.success_rate - expected) < 4 * math.sqrt(expected * (1 - expected) / 1500)
    assert (result.restarts, result.undecided_runs, result.verdict) == (1500, 0, "pass")
    assert result.log10_success_bound == pytest.approx(17 * math.log10(1 / 8))
    assert certcheck.verify(result.certificate)


def test_without_the_coin_a_run_keeps_its_best_iterate():
    result = certcheck.learn([[1], [-1]], [1, -1], **TERMS, coin=False, restarts=20)
    assert (result.successes, result.success_rate, result.error) == (20, 1, 0)
    assert result.log10_success_bound == pytest.approx(16 * math.log10(1 / 3))


def test_raw_iterates_are_too_short_for_a_small_gap():
    result = certcheck.learn(planted(gamma="0.1"), gamma="0.1", nu="0.01", delta=1, pure=True, restarts=50)
    assert (result.successes, result.verdict) == (0, "fail")


def test_the_command_reports_the_rate_and_refuses_its_options_without_pure(tmp_path):
    (tmp_path / "a.csv").write_text("x,label\n1,1\n1,1\n1,1\n1,-1\n")
    line = ["learn", tmp_path / "a.csv", "--gamma", "0.5", "--nu", "0.5", "--delta", "0.5", "--restarts", 40]
    document = json.loads(run(*line, "--pure", "--json").out)
    assert Fraction(document["success_rate"]) == Fraction(document["successes"], 40)
    assert f"on raw iterates: {document['successes']} of 40 runs" in run(*line, "--pure").out
    assert run(*line, "--no-coin").status == run(*line, "--pure", "--iterates", "unit").status == 2


def test_a_stop_before_any_run_gives_no_rate():
    result = certcheck.learn(*NOISY, **TERMS, time_limit=0)
    assert (result.restarts, result.successes, result.success_rate) == (0, 0, None)

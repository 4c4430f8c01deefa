import random

import pytest

import certcheck
from certcheck.checker.bounds import witness_error
from certcheck.checker.conflicts import Conflict, check_conflict
from certcheck.checker.points import Points
from certcheck.problem.margin import MarginProblem
from certcheck.search.exact import decide
from certcheck.search.geometry import Geometry


def problem_of(X, y, gamma, norm, intercept=False, budget=None):
    return MarginProblem.of(certcheck.Sample(X, y), gamma, norm, intercept, budget)


def decide_all(problem, stopped=lambda: False):
    points = Points.of(problem)
    return points, decide(points, range(0, 2 * len(points), 2), stopped)


@pytest.mark.parametrize("norm", ["1", "2", "inf"])
def test_every_grid_sample_gets_a_checked_conflict_or_a_perfect_witness(norm):
    rng, answers = random.Random(norm), set()
    for _ in range(150):
        width, count = rng.randint(1, 3), rng.randint(1, 5)
        X = [[rng.randint(-2, 2) for _ in range(width)] for _ in range(count)]
        y, budget = rng.choices([-1, 1], k=count), rng.choices([0, 1, 1, 2], k=width)
        problem = problem_of(X, y, rng.choice(["0", "1/2", "1"]), norm, rng.random() < 0.5, budget)
        points, found = decide_all(problem)
        answers.add(type(found))
        if isinstance(found, Conflict):
            check_conflict(points, found)
        else:
            assert witness_error(problem, Geometry(problem, points).halfspace(found)) == 0
    assert answers == {Conflict, list}


@pytest.mark.parametrize("norm", ["2", "3", "3/2"])
def test_a_point_on_the_margin_pins_the_weights(norm):
    points, found = decide_all(problem_of([["1/2", 0], ["-1/2", -1]], [1, -1], "1/2", norm))
    assert found.refuted == 1
    check_conflict(points, found)


def test_tangent_planes_reach_the_inside_of_a_curved_ball():
    problem = problem_of([[1, 0], [0, 2]], [1, 1], "0.775", "4")
    points, found = decide_all(problem)
    assert witness_error(problem, Geometry(problem, points).halfspace(found)) == 0


def test_a_stop_gives_no_answer():
    assert decide_all(problem_of([[1], [2]], [1, -1], "0.1", "inf"), lambda: True)[1] is None

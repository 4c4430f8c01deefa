"""Awkward numbers are dealt with by the kernels, and not by the slow way through rational arithmetic."""

from fractions import Fraction

import numpy as np
import pytest

import certcheck
from benchmarks.cliffs import forms, sample
from certcheck.checker.points import Points
from certcheck.problem.margin import MarginProblem
from certcheck.search import exact
from certcheck.search.coordinates import Coordinates
from certcheck.search.exact_callback import ExactCallback
from certcheck.search.kernels.node import OFFER
from tests.search.test_runs import prove

FLOATS, LABELS = sample(120, 5, seed=3)
FORMS = forms(FLOATS)


def problem_of(X, y, gamma="0.01", norm="inf", intercept=True, budget=None):
    return MarginProblem.of(certcheck.Sample(X, y), gamma, norm, intercept, budget)


@pytest.fixture
def questions(monkeypatch):
    """What the kernels ask of rational arithmetic, other than to take a classifier."""
    asked, answer = [], ExactCallback.answer

    def counted(self, question):
        asked.extend([question] * (question != OFFER))
        return answer(self, question)

    monkeypatch.setattr(ExactCallback, "answer", counted)
    return asked


@pytest.mark.parametrize("name", FORMS)
def test_an_awkward_form_closes_in_the_kernels(name, questions):
    X, options = FORMS[name]
    optimum, subproofs = prove(problem_of(X, LABELS, **options))
    assert optimum > 5 and len(subproofs) == 1 and len(questions) <= 3


@pytest.mark.parametrize("norm", ["inf", 2, 1])
@pytest.mark.parametrize("gamma", [0, "0.01"])
def test_huge_cells_of_any_size_give_one_optimum(gamma, norm):
    optima = set()
    for code in (10**7, 10**12, 10**40, 10**330):
        X = (FLOATS * 1000).astype(int).astype(object)
        X[::15, 0], X[7, 1] = code, -code
        optima.add(prove(problem_of(X.tolist(), LABELS, gamma, norm))[0])
    assert len(optima) == 1


def test_without_a_margin_a_change_of_basis_keeps_the_optimum():
    X = (FLOATS * 1000).astype(int).astype(object)
    nearly_equal = X[:, :1] * 10**30 + X * [0, 1, 1, 1, 1]
    assert prove(problem_of(nearly_equal.tolist(), LABELS, 0))[0] == prove(problem_of(X.tolist(), LABELS, 0))[0]


def test_a_frozen_column_that_the_others_determine_changes_nothing():
    X, options = FORMS["frozen one-hot columns"]
    fewer = problem_of(X[:, :-1], LABELS, budget=options["budget"][:-1])
    assert prove(problem_of(X, LABELS, **options))[0] == prove(fewer)[0]


@pytest.mark.parametrize("name", FORMS)
def test_a_classifier_keeps_its_scores_in_the_coordinates_and_comes_back(name):
    problem = problem_of(FORMS[name][0], LABELS, **FORMS[name][1])
    points = Points.of(problem)
    coordinates = Coordinates(points, problem.intercept)
    weights = list(range(1, len(points.literals)))
    scores = np.array(weights, object) @ points.literals[:-1, ::2]
    vector = coordinates.from_points(weights)
    largest = max(map(abs, vector))
    seen = coordinates.rows[:, : len(weights)] @ [float(value / largest) for value in vector]
    shifts = coordinates.shifts.tolist()
    assert seen == pytest.approx([float(s / (largest * 2**k)) for s, k in zip(scores, shifts, strict=True)], abs=1e-9)
    centred = [
        value // scale if type(value) is int else value / scale
        for value, scale in zip(vector, coordinates.scales, strict=True)
    ]
    back, divisor = coordinates.to_points(centred, 1)
    assert back == [weight * divisor for weight in weights]


def test_a_conflict_that_only_floats_see_is_dropped_when_the_proof_needs_it():
    """The middle point is off the line by 1e-20, which makes all three separable."""
    X = [[0, 0], [10**20, 10**20 + 1], [2 * 10**20, 2 * 10**20]]
    assert prove(problem_of(X, [1, -1, 1], 0))[0] == 0


def test_ties_in_long_data_are_settled_in_the_kernels(questions):
    random = np.random.default_rng(0)
    X, y = random.integers(0, 4, (60, 3)).astype(object), random.choice([-1, 1], 60)
    for norm in ("inf", 1):
        assert (
            prove(problem_of((X * 7**40).tolist(), y, Fraction(7**40, 2), norm))[0]
            == prove(problem_of(X.tolist(), y, "1/2", norm))[0]
        )
    assert len(questions) < 10


def test_rational_arithmetic_asks_whether_to_stop_in_the_middle_of_a_long_pricing(monkeypatch):
    monkeypatch.setattr(exact, "_CELLS_BETWEEN_LOOKS", 10)
    monkeypatch.setattr(exact, "_solve", None)
    looks = iter([False] * 5 + [True])
    assert exact.decide(Points.of(problem_of(FLOATS, LABELS, 0)), range(0, 240, 2), lambda: next(looks)) is None

"""The kernels alone, so that the prover's retries in exact arithmetic cannot hide a fault."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import certcheck
from certcheck.checker.ledger import Ledger, SubproofChecker
from certcheck.checker.points import Points
from certcheck.checker.subproof import FREE, RIGHT
from certcheck.problem.margin import MarginProblem
from certcheck.search import runs
from certcheck.search.exact_callback import ExactCallback
from certcheck.search.geometry import Geometry
from certcheck.search.incumbent import Incumbent
from certcheck.search.kernels.node import SETTLE
from certcheck.search.kernels.space import STOP
from certcheck.search.smoothing import Smoother

CASES = Path(__file__).parents[2] / "cases"
SUITE = [case for case in json.loads((CASES / "suite.json").read_bytes()) if case["tier"] != "frontier"]


def incumbent_for(problem):
    return Incumbent(Geometry(problem, Points.of(problem)), lambda: False)


def prove(problem, budget=10**8):
    """OPT and the subproofs. The checker raises if it refuses any."""
    incumbent = incumbent_for(problem)
    points = incumbent.geometry.points
    runs.climb(incumbent.target(), np.zeros(incumbent.geometry.stride), 10**6, 1)
    target, checker, ledger = incumbent.target(), SubproofChecker(points), Ledger(points)
    nodes, subproofs = np.zeros((1, len(points)), np.uint8), []
    while len(nodes):
        part = runs.prove(target, nodes, budget, len(subproofs))
        ledger.enter(checker.check(part.subproof))
        nodes = part.opens
        subproofs.append(part.subproof)
    assert ledger.proved() == incumbent.error
    return incumbent.witness[0], subproofs


def problem_of(file, gamma, norm="inf", intercept=True):
    return MarginProblem.of(certcheck.read(CASES / file), gamma, norm, intercept)


@pytest.mark.parametrize("case", SUITE, ids=lambda case: case["name"])
def test_known_optima(case):
    assert prove(problem_of(case["file"], case["gamma"], case["norm"], case["intercept"]))[0] == int(case["opt"])


def test_a_search_cut_into_many_subproofs_proves_the_same():
    optimum, subproofs = prove(problem_of("bupa60.csv", "0.005"), budget=1)
    assert optimum == 9
    assert len(subproofs) > 5


def test_a_run_hands_back_its_open_nodes_when_asked():
    target = incumbent_for(problem_of("bupa60.csv", "0.005")).target()
    root = np.zeros((1, len(target.weights)), np.uint8)
    target.hand_back(1)
    assert len(runs.prove(target, root, 10**10, 0).opens) == 2
    target.hand_back(0)
    assert len(runs.prove(target, root, 10**10, 0).opens) == 0


def test_a_short_run_makes_only_its_last_classifier_exact(monkeypatch):
    offers, offer = [], Incumbent.offer
    monkeypatch.setattr(Incumbent, "offer", lambda self, witness: offers.append(offer(self, witness)) or offers[-1])
    assert certcheck.opt(certcheck.read(CASES / "bupa60.csv"), gamma="0.005", intercept=True).lower == 9
    assert offers == [9]


def test_a_held_classifier_that_fails_costs_only_time(monkeypatch):
    skipped, offer = [], Incumbent.offer_vector
    monkeypatch.setattr(Incumbent, "offer_vector", lambda *given: offer(*given) if skipped else skipped.append(1))
    result = certcheck.opt(certcheck.read(CASES / "iris.csv"), gamma="0.03", intercept=True)
    assert (result.lower, result.upper) == (4, 4) and certcheck.verify(result.certificate).valid


def test_a_classifier_that_two_threads_find_at_once_counts_before_either_goes_on(monkeypatch):
    incumbent, rounded = incumbent_for(problem_of("iris.csv", "0.03")), Geometry.rounded
    vector = smooth_start(incumbent)
    monkeypatch.setattr(Geometry, "rounded", lambda *given: time.sleep(0.05) or rounded(*given))
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(lambda _: incumbent.offer_vector(vector) or incumbent.error, range(2))
    assert first == second < 50


def smooth_start(incumbent):
    smoother = Smoother(incumbent.geometry, incumbent.target().weights, incumbent.stopped)
    return smoother.fit(None, np.random.default_rng(0))


def test_a_stop_in_the_middle_of_an_offer_does_not_deadlock(monkeypatch):
    incumbent = incumbent_for(problem_of("iris.csv", "0.03"))
    target = incumbent.target()
    monkeypatch.setattr(target, "publish", incumbent.stop)
    vector = smooth_start(incumbent)
    offering = threading.Thread(target=incumbent.offer_vector, args=[vector], daemon=True)
    offering.start()
    offering.join(20)
    assert target.signals[STOP]


def test_a_hint_whose_denominator_is_at_the_limit_is_taken():
    sample = certcheck.Sample([["1e-30", 0], [0, 1]], [1, -1])
    geometry = incumbent_for(MarginProblem.of(sample, "0.1", "inf", True)).geometry
    tiny = Fraction(1, 2**11_990)
    first, second = geometry.vector(certcheck.Halfspace([tiny, -tiny]))[:2]
    assert first > 0 > second


def test_a_round_stops_forcing_points_once_the_bound_is_reached():
    """Here the assumed literals make a whole class wrong, and a tenth of it closes the node."""
    sample = certcheck.Sample([[x] for x in range(102)], [1, *[-1] * 100, 1], [50, *[1] * 100, 50])
    target = incumbent_for(MarginProblem.of(sample, "0.1", "inf", True)).target(10)
    root = np.array([[RIGHT, *[FREE] * 100, RIGHT]], np.uint8)
    part = runs.prove(target, root, 10**10, 0)
    assert not len(part.opens) and len(part.subproof.assumes) == 10


def test_a_subproof_holds_only_conflicts_that_it_uses_and_each_once():
    (subproof,) = prove(problem_of("haberman.csv", "0.01"), budget=10**10)[1]
    conflicts = np.split(subproof.literals, subproof.sizes.cumsum()[:-1])
    assert set(subproof.uses.tolist()) == set(range(len(conflicts)))
    assert len({frozenset(literals.tolist()) for literals in conflicts}) == len(conflicts)


def test_ties_in_short_data_are_settled_without_python(monkeypatch):
    questions, answer = [], ExactCallback.answer
    monkeypatch.setattr(
        ExactCallback, "answer", lambda self, question: questions.append(question) or answer(self, question)
    )
    _, subproofs = prove(problem_of("haberman100.csv", "0"))
    assert sum(len(subproof.sizes) for subproof in subproofs) > 20 * (1 + questions.count(SETTLE))


def test_recalled_conflicts_do_not_lean_on_a_literal_that_is_being_forced():
    case = certcheck.labelcover.generate("weak-zero", k=4, maps="injective")
    sample = certcheck.labelcover.reduce(case).sample
    assert prove(MarginProblem.of(sample, "297/800"))[0] == Fraction(29, 16384)


def test_a_literal_seated_twice_by_rounding_errors_is_not_used():
    offsets = [(-1, 0), (0, -1), (0, 1), (4, 4), (2, 0), (-1, -4), (4, -4), (2, -4), (2, 2), (-4, -1)]
    sample = certcheck.Sample([[10**17 + a, 10**17 + b] for a, b in offsets], [-1, 1, 1, 1, 1, -1, 1, 1, 1, 1])
    assert prove(MarginProblem.of(sample, "1/3", 2, False, ["1/2", 2]))[0] == 2


def test_a_margin_beyond_the_range_of_floats():
    assert prove(MarginProblem.of(certcheck.Sample([[10**350], [-(10**350)]], [1, -1]), 10**350, "inf", True))[0] == 1


@pytest.mark.parametrize(
    ("file", "gamma"), [("wdbc200.csv", "0.05"), ("bupa60.csv", "0.01"), ("housevotes.csv", "0.3")]
)
def test_optima_rise_with_p(file, gamma):
    optima = [prove(problem_of(file, gamma, norm))[0] for norm in ("1", "3/2", "2", "3", "4")]
    assert optima == sorted(optima)


@pytest.mark.parametrize("norm", ["inf", "2"])
def test_the_smooth_start_is_close_to_the_optimum_of_a_large_sample(norm):
    (case,) = (case for case in SUITE if case["file"] == "gauss5000x2.csv" and case["norm"] == norm)
    incumbent = incumbent_for(problem_of(case["file"], case["gamma"], norm))
    incumbent.offer_vector(smooth_start(incumbent))
    assert incumbent.error <= 1.05 * int(case["opt"])


@pytest.mark.parametrize(("gamma", "norm"), [("0.01", "inf"), ("0.2", 2), (0, 2)])
def test_the_smooth_start_separates_a_sample_with_more_features_than_points(gamma, norm):
    random = np.random.default_rng(0)
    sample = certcheck.Sample(random.normal(size=(200, 400)).round(2), random.choice([-1, 1], 200))
    incumbent = incumbent_for(MarginProblem.of(sample, gamma, norm, True))
    incumbent.offer_vector(smooth_start(incumbent))
    assert incumbent.error == 0


@pytest.mark.parametrize("gamma", ["1e-9", "1e-14"])
@pytest.mark.parametrize("norm", ["inf", "2", "3"])
def test_a_tiny_margin_gives_the_optimum_without_one(norm, gamma):
    assert prove(problem_of("haberman100.csv", gamma, norm))[0] == prove(problem_of("haberman100.csv", "0"))[0]


def test_a_long_solve_in_a_large_sample_finishes_in_floating_point(monkeypatch):
    monkeypatch.setattr("certcheck.search.layout._WINDOW", 32)
    monkeypatch.setattr("certcheck.search.exact.decide", None)
    random = np.random.default_rng(0)
    X, direction = random.uniform(-1, 1, (100_000, 20)).round(3), random.normal(size=20)
    scores = X @ direction / np.abs(direction).sum()
    sample = certcheck.Sample(X[abs(scores) > 0.0102], np.sign(scores[abs(scores) > 0.0102]))
    assert prove(MarginProblem.of(sample, "0.01", "inf", True))[0] == 0

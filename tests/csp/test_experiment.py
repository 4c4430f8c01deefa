import json
from contextlib import suppress
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from certcheck import Halfspace, InputError, csp

PARITY = {"route": "parity", "variables": 10, "constraints": 120, "draws": 40, "trials": 10}


@pytest.mark.parametrize(("size", "chance", "bound"), [(5, "37/80", "1/2"), (6, "7/24", "5/16")])
def test_a_memorizer_is_accepted_with_the_known_probability(size, chance, bound):
    runs = [
        csp.run_distinguisher("memorize", np.eye(size), labels, beta="1/5", indices=indices).accepted
        for labels in product((0, 1), repeat=size)
        for indices in product(range(size), repeat=2)
    ]
    assert Fraction(sum(runs), len(runs)) == Fraction(chance)
    assert csp.scatter(size, beta="1/5", draws=2).bound == Fraction(bound)


def test_realizable(tmp_path):
    result = csp.distinguish("XOR_3", learner="elimination", output=tmp_path / "runs.jsonl", **PARITY)
    assert (result.planted.accepted, result.random.accepted, result.promised) == (10, 0, 10)
    assert result.bound == csp.tail(80, 24) and result.counting_bound == 1
    runs = [json.loads(line) for line in (tmp_path / "runs.jsonl").read_text().splitlines()]
    assert [(len(run["drawn"]), len(run["predictions"])) for run in runs] == [(40, 120)] * 20


def test_agnostic():
    sizes = {"variables": 10, "constraints": 1500, "draws": 500, "trials": 5, "noise": "0.1"}
    promise = {"alpha": 2, "eta": "0.08", "epsilon": "0.14"}
    result = csp.distinguish("MAJ_3", route="halfspace", learner="least-squares", **sizes, **promise)
    assert result.scattering.beta == Fraction(3, 10)
    assert (result.planted.accepted, result.random.accepted, result.promised) == (5, 0, 5)


def test_the_learner_sees_only_its_draws():
    seen, points, labels = [], np.arange(12).reshape(6, 2), [0, 1, 1, 0, 1, 0]

    def learner(X, y):
        seen.append((X.tolist(), y.tolist(), X.base))
        return Halfspace([1, 0], -1)

    run = csp.run_distinguisher(learner, points, labels, beta="1/3", indices=[4, 0, 4])
    assert seen == [([[8, 9], [0, 1], [8, 9]], [1, 0, 1], None)]
    assert (run.accepted, run.mistakes, run.predictions.tolist()) == (True, 2, [0, 1, 1, 1, 1, 1])


@pytest.mark.parametrize(("count", "failures"), [(40, 0), (41, 10)])
def test_an_overrun_is_a_rejection_even_if_the_learner_hides_it(count, failures):
    def learner(draw):
        with suppress(Exception):
            for _ in range(count):
                draw()
        return lambda points: np.zeros(len(points))

    assert csp.distinguish("XOR_3", learner=learner, oracle=True, **PARITY).planted.failures == failures


def test_a_stop_is_not_a_finished_measurement():
    result = csp.distinguish("XOR_3", learner="memorize", time_limit=0, **PARITY)
    assert not result and result.random.rate is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learner": lambda X, y: 1 / 0}, "ZeroDivisionError"),
        ({"learner": lambda X, y: lambda points: points[:, 0] / 2}, "label 0 or 1"),
        ({"learner": "absent:fit"}, "cannot load"),
        ({"learner": "best"}, "memorize"),
        ({"alpha": 2, "eta": "1/4"}, "below 1/2"),
        ({"alpha": 2, "beta": "1/4"}, "one or the other"),
        ({"constraints": 200_000}, "limit is 100,000"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        csp.distinguish("XOR_3", **{"learner": "memorize", **PARITY, **options})


@pytest.mark.parametrize(
    ("X", "y"), [([[0.5]], [1]), ([[1]], [0.5]), ([[2**63]], [1]), ([[2**70]], [1]), ([["a"]], [1])]
)
def test_values_that_are_not_small_integers_are_refused_and_not_cut(X, y):
    with pytest.raises(InputError, match="whole numbers"):
        csp.run_distinguisher("elimination", X, y, beta=0, indices=[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 2, "epsilon": "0.1"}, "give eta too"),
        ({"eta": "0.3"}, "only β = 1/5 is accepted"),
        ({"alpha": "1/2", "eta": "0.3"}, "an alpha of 1 or more"),
        ({"oracle": True}, "leave oracle out"),
    ],
)
def test_options_that_would_not_do_what_they_say_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        csp.distinguish("XOR_3", route="parity", learner="memorize", variables=5, constraints=20, draws=5, **options)


def test_the_result_names_the_negation_that_was_chosen():
    result = csp.distinguish("SAT_2", route="dnf", learner="memorize", variables=4, constraints=20, draws=2, trials=1)
    assert (result.shift, result.group) == (None, 5)

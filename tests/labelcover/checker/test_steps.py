"""The rows of the soundness proof, away from the optimum and with large vertices."""

from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import pytest

from certcheck import Halfspace, labelcover
from certcheck.checker.checks import Check, compare
from certcheck.labelcover.checker.consequences import consequence_checks
from certcheck.labelcover.checker.rounding import rounding_odds, weak_cover_chance
from certcheck.labelcover.checker.vector import VectorSteps
from certcheck.labelcover.model.figure import labelling_vector
from certcheck.labelcover.model.gadget import Gadget
from certcheck.labelcover.search.labellings import decode
from tests.labelcover.cases import statuses, stored


def walk(gadget, random, steps):
    """Random vectors that meet the hypothesis H."""
    problem = gadget.problem(relaxed=True)
    weights = (
        labelling_vector(gadget.case.instance, [0] * gadget.case.instance.k).scaled(1 - gadget.case.delta / 2).weights
    )
    for _ in range(steps):
        moved = list(weights)
        # Often at the first vertex, so that it becomes large.
        moved[random.randrange(random.choice([gadget.case.instance.sigma_u, len(moved)]))] += Fraction(
            random.randint(-3, 8), 40
        )
        if problem.contains(Halfspace(moved)) and not problem.wrong(Halfspace(moved))[gadget.hard].any():
            weights = moved
            yield Halfspace(moved)


def test_no_step_fails_on_a_vector_that_meets_the_hypothesis():
    with_large_vertices = 0
    for seed in range(16):
        shape = {"degree": 2, "parts": 2, "sigma_u": 3, "sigma_v": 3, "ell": 1 + seed % 4 // 3}
        gadget = Gadget(labelcover.generate("random", **shape, delta=Fraction(2 + seed % 2, 4), seed=seed))
        proved = {row.name: row for row in consequence_checks(gadget)}
        assert {row.status for row in proved.values()} == {"holds"}
        for vector in walk(gadget, Random(seed), 60):
            steps = VectorSteps(gadget, vector)
            rows = {row.name: row.status for row in steps.checks(decode(gadget.case.instance, vector.weights))}
            assert "fails" not in rows.values()
            assert rows["lemma_20_general"] == rows["equation_13"] == "holds"
            assert proved["observation_18_1_lower"].left <= vector.weights[-1] <= proved["observation_18_1_upper"].left
            assert -sum(min(weight, 0) for weight in vector.weights) <= proved["observation_18_2"].left
            assert Fraction(sum(map(abs, steps.large)), steps.one) <= proved["observation_19_2"].left
            with_large_vertices += any(steps.large)
    assert with_large_vertices > 20


def test_the_sides_of_a_vector_with_one_large_vertex():
    weights = ["1/5", "1/10", "1/16", 0, "1/16", 0, "1/16", 0, "2/5"]
    result = labelcover.check(stored("yes_k4_d4"), delta="1/2", model=weights)
    left = {row.name: row.left for row in result.checks}
    assert left["equation_6"] == Fraction(3, 10)
    assert left["equation_9_general"] == Fraction(1, 20)
    assert (left["equation_13"], left["equation_14"]) == (Fraction(9, 256), Fraction(3, 256))
    assert left["observation_19_1"] == 2
    assert statuses(result)["equation_6"] == "holds"


@pytest.mark.parametrize(
    ("weights", "condition"), [([1] * 9, "‖w‖₁ ≤ 1"), ([0] * 8 + [1], "w gets every hard point right")]
)
def test_a_vector_outside_the_hypothesis_fails_nothing(weights, condition):
    result = labelcover.check(stored("yes_k4_d4"), model=weights)
    assert result
    assert condition in next(row for row in result.checks if row.name == "equation_6").unmet


@pytest.mark.parametrize("seed", range(10))
def test_the_chance_of_a_weak_cover_matches_enumeration(seed):
    random, instance = Random(seed), labelcover.generate("random", sigma_u=3, sigma_v=6, seed=seed).instance
    odds = rounding_odds(instance, [Fraction(random.choice([0, 0, -1, 2, 5]), 7) for _ in range(13)])
    expected = sum(
        instance.value(labels, weak=True)
        * prod(Fraction(row[a], sum(row)) for row, a in zip(odds, labels, strict=True))
        for labels in product(range(3), repeat=4)
    )
    assert weak_cover_chance(instance.blocks[0], odds) == expected


def test_bounds_decide_a_comparison_only_if_every_value_agrees():
    span = Fraction(1), Fraction(3)
    assert [compare(span, "≥", side) for side in (1, 2, 3, 4)] == [True, None, None, False]
    assert [compare(span, ">", side) for side in (0, 1, 3)] == [True, None, False]
    assert [compare(span, "=", side) for side in (0, 2)] == [False, None]


@pytest.mark.parametrize(("met", "status"), [(True, "fails"), (None, "undecided"), (False, "not_applicable")])
def test_a_false_row_fails_only_under_its_conditions(met, status):
    assert Check("name", "sample", "", 2, "≤", 1, [("a condition", met)]).status == status

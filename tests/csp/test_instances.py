"""generate, value and refute."""

import os
import signal
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import certcheck
from certcheck import InputError, csp
from certcheck.csp.model.instance import patterns_under
from tests.csp.cases import ALL_SIGNS, COINS, CYCLE, SEPARABLE, STRICT, fewest_violated, generated

pytest.importorskip("pysat")
NAMES = ["SAT_3", "MAJ_3", "XOR_3", "0xd8", "SAT_2", "T_4_2", "AND_2", "SAT_1", "0x0", "0xf"]


@pytest.mark.parametrize(
    ("path", "value", "axioms", "leaves"),
    [
        (ALL_SIGNS, "7/8", 8, 8),
        (COINS, "1/2", 12, 4),
        (STRICT, "5/8", 19, 4),
        (SEPARABLE, "3/4", 10, 5),
        (CYCLE, "3/4", 16, 28),
    ],
)
def test_known_instances(path, value, axioms, leaves):
    assert csp.value(path).value == csp.value(path, method="sat").value == Fraction(value)
    facts = csp.refute(path, method="tree")
    assert (facts.axioms, facts.leaves) == (axioms, leaves)
    assert facts.lines <= 2 * leaves - 1


def test_polynomial_bounds():
    assert csp.value(COINS, method="polynomial", degree=1).polynomial_bound == Fraction(3, 4)
    assert csp.value(COINS, method="polynomial", degree=3).polynomial_bound == Fraction(1, 2)


def test_a_polynomial_tells_dense_random_majority_from_its_pairwise_value():
    facts = csp.value(generated("MAJ_3", 10, 10**4), method="polynomial", degree=3)
    assert facts.upper < Fraction(6, 10) < csp.predicate("MAJ_3").val_upper


@pytest.mark.parametrize("seed", range(40))
def test_every_method_agrees_with_brute_force(seed):
    instance = generated(NAMES[seed % len(NAMES)], 4 + seed % 4, 3 + seed, seed=seed)
    fewest = fewest_violated(instance)
    for method in ("enumerate", "sat"):
        facts = csp.value(instance, method=method)
        assert facts.violated == facts.least_violated == fewest and certcheck.verify(facts.certificate)
    for degree in (1, 2, 3):
        assert csp.value(instance, method="polynomial", degree=degree).least_violated <= fewest
    for method in ("auto", "tree", "sat"):
        facts = csp.refute(instance, method=method)
        assert facts.status == ("refuted" if fewest else "satisfiable") and certcheck.verify(facts.certificate).valid


def test_an_instance_too_large_to_enumerate(tmp_path):
    instance = generated("SAT_3", 50, 260)
    facts = csp.value(instance)
    facts.certificate.save(tmp_path / "value.cert")
    assert facts.upper_by == "resolution" and certcheck.verify(tmp_path / "value.cert", expect_opt=facts.value)
    with pytest.raises(InputError, match="limit is 22"):
        csp.value(instance, method="enumerate")
    with pytest.raises(InputError, match="limit is 12"):
        csp.refute(instance, method="tree")


def test_stops_leave_valid_open_bounds():
    instance = generated("MAJ_3", 40, 200)
    interrupted = csp.value(instance, progress=lambda lower, upper: upper < 1 and os.kill(os.getpid(), signal.SIGINT))
    assert interrupted.interrupted and interrupted.lower < interrupted.upper < 1
    for facts in (interrupted, csp.value(instance, time_limit=0), csp.refute(instance, method="sat", time_limit=0)):
        verification = certcheck.verify(facts.certificate)
        assert not facts and verification.valid and verification.outcome == 3


def test_the_constant_size_refutation():
    facts = csp.refute(generated("MAJ_3", 30, 900))
    assert (len(facts.block), facts.lines, facts.steps, facts.width) == (2, 7, 3, 2)
    assert csp.refute(CYCLE, method="block").status == "undecided"


def test_the_written_proof_stands_alone(tmp_path):
    instance, clauses = generated("SAT_3", 20, 140), {}
    facts = csp.refute(instance, method="sat", output=tmp_path / "proof.txt")
    for line in (tmp_path / "proof.txt").read_text().splitlines():
        number, *words = line.split()
        clause, (rule, *numbers) = {*map(int, words[: words.index("0")])}, words[words.index("0") + 1 :]
        if rule == "axiom":
            assert clause == set(instance.constraints[int(numbers[0]) - 1])
        else:
            first, second, pivot = clauses[numbers[0]], clauses[numbers[1]], int(numbers[3])
            assert {literal for literal in first if -literal in second} in ({pivot}, {-pivot})
            assert clause == (first | second) - {pivot, -pivot}
        clauses[number[:-1]] = clause
    assert (len(clauses), max(map(len, clauses.values())), clause) == (facts.lines, facts.width, set())


def test_random_constraints_are_uniform_and_seeded():
    counts = Counter(map(tuple, generated("SAT_2", 3, 12_000).constraints.tolist()))
    assert len(counts) == 24 and 400 < min(counts.values()) <= max(counts.values()) < 600
    assert generated("SAT_3", 9, 9, seed=1).dimacs() == generated("SAT_3", 9, 9, seed=1).dimacs()
    assert generated("SAT_3", 9, 9, seed=1).dimacs() != generated("SAT_3", 9, 9, seed=2).dimacs()


@pytest.mark.parametrize("name", ["SAT_3", "0xd8", "MAJ_101", "HUANG_5_2", "HUANG_7_7", "P_3"])
def test_a_planted_assignment_satisfies(name):
    made = csp.generate(name, variables=120, constraints=30, planted="satisfying")
    assert made.violated == made.instance.violated(made.assignment) == 0


@pytest.mark.parametrize("name", ["MAJ_5", "0x69969696", "P_3", "HUANG_4_0"])
def test_pairwise_planting_hides_the_assignment_from_pairs(name):
    made = csp.generate(name, variables=200, constraints=5000, planted="pairwise")
    patterns = patterns_under(np.array(made.assignment), made.instance.constraints)
    assert abs(patterns.mean(axis=0)).max() < 0.06
    assert abs(patterns.T @ patterns / 5000 - np.eye(patterns.shape[1])).max() < 0.06
    assert abs(made.instance.value_at(made.violated) - csp.predicate(name).val_upper) < 0.02


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"constraints": 10**9}, "333,333"),
        ({"variables": 2}, "from 3 to 100,000"),
        ({"noise": "0.1"}, "nothing is planted"),
        ({"planted": "yes"}, "satisfying, pairwise"),
    ],
)
def test_generate_refuses(options, message):
    with pytest.raises(InputError, match=message):
        csp.generate("SAT_3", **{"variables": 5, "constraints": 5, **options})

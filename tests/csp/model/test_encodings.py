import numpy as np
import pytest

from certcheck.csp.model.basics import all_patterns
from certcheck.csp.model.counting import formula, violated_everywhere
from certcheck.csp.model.dnf_routes import covering_dnf, one_hot
from certcheck.csp.model.hypotheses import Dnf
from certcheck.csp.model.names import as_predicate
from certcheck.csp.model.routes import into_cube, padded, signed_indicator
from tests.csp.cases import falsified, generated


def test_known_encodings():
    assert np.flatnonzero(one_hot(np.array([[1, -3]]), 3) < 0).tolist() == [0, 11]
    terms = covering_dnf(as_predicate("XOR_2").primes(True), np.ones(3, np.int8)).terms
    assert sorted(np.flatnonzero(term).tolist() for term in terms) == [[0, 2, 4, 7, 9, 11], [1, 3, 5, 6, 8, 10]]
    dnf = Dnf.of([[1, -2], [3], [2, -2]], 3)
    assert dnf.negation_as_intersection().weights.tolist() == [[-1, 1, 0, 1], [0, 0, -1, 0]]
    assert len(dnf.as_automaton().transitions) == 12
    assert into_cube(signed_indicator(np.array([[1, -3, 4]]), 4)).tolist() == [[1, 1, -1, 1, -1, -1, 1, 1]]


@pytest.mark.parametrize("seed", range(40))
def test_any_dnf_as_halfspaces_and_automata(seed):
    count, length = seed % 4, 1 + seed % 5
    dnf, cube = Dnf(np.random.default_rng(seed).integers(-1, 2, (count, length), np.int8)), all_patterns(length)
    expected = [
        any(all(sign in (0, x) for sign, x in zip(term, point, strict=True)) for term in dnf.terms) for point in cube
    ]
    assert dnf.predict(cube).tolist() == expected
    assert (~dnf.negation_as_intersection().predict(padded(cube))).tolist() == expected
    assert dnf.as_subset_automaton().predict(cube).tolist() == expected
    for copies in (max(1, count), count + 2):
        assert dnf.as_automaton(copies).predict(np.tile(cube, copies)).tolist() == expected


@pytest.mark.parametrize("name", ["MAJ_3", "XOR_2", "0xd8", "SAT_3", "AND_1", "0x0", "0xf"])
def test_counts_of_violations_agree(name):
    instance, cube = generated(name, 5, 9), all_patterns(5)
    full, prime = (
        [[*map(int, line.split()[:-1])] for line in instance.dimacs(form).splitlines()[1:]]
        for form in ("full", "prime")
    )
    violated = [instance.violated(assignment) for assignment in cube]
    assert violated_everywhere(instance).tolist() == violated == [falsified(full, assignment) for assignment in cube]
    assert [not falsified(prime, assignment) for assignment in cube] == [not count for count in violated]


@pytest.mark.parametrize("most", range(1, 12))
def test_the_counter_allows_exactly_so_many_violations(most):
    solvers, instance = pytest.importorskip("pysat.solvers"), generated("0xd8", 5, 11)
    with solvers.Minisat22(bootstrap_with=formula(instance, most)) as solver:
        for assignment in all_patterns(5):
            assert solver.solve((assignment * np.arange(1, 6)).tolist()) == (instance.violated(assignment) <= most)

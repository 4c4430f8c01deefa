from itertools import product

import numpy as np
import pytest

from certcheck.csp.model.basics import all_patterns
from certcheck.csp.model.names import as_predicate, predicate_of
from certcheck.csp.model.predicate import TruthTable
from certcheck.csp.model.symmetric import Symmetric
from certcheck.csp.search.programs import solve_program

RNG = np.random.default_rng(0)
STRUCTURED = [
    *(Symmetric(f"weights {at}", RNG.random(2 + at % 6) < 0.4) for at in range(30)),
    *map(as_predicate, ["Q_3_2", "NOTQ_3_2", "NOTQ_3_3", "Q_5_2", "HUANG_3_0", "HUANG_4_0", "HUANG_4_1"]),
]


def rows(patterns):
    return sorted(map(tuple, patterns.tolist()))


@pytest.mark.parametrize("predicate", STRUCTURED, ids=repr)
def test_structure_agrees_with_the_truth_table(predicate):
    plain = TruthTable("plain", predicate.table)
    assert predicate.mean == plain.mean
    assert all(rows(predicate.primes(value)) == rows(plain.primes(value)) for value in (False, True))
    (count, shift), forcing = predicate.shifts(), predicate.forcing_pattern()
    assert count == plain.shifts()[0] == sum(map(predicate.is_shift, all_patterns(predicate.arity)))
    assert plain.is_shift(shift) if count else shift is None
    if forcing is None:
        assert plain.mean == 1
    else:
        assert tuple(forcing) in rows(plain.primes(False))
        assert abs(forcing).sum() == abs(plain.forcing_pattern()).sum()
    ours, theirs = (solve_program(each, 2, lambda: False)["polynomial"] or ["1"] for each in (predicate, plain))
    assert ours[0] == theirs[0]


@pytest.mark.parametrize("seed", range(10))
def test_tables_agree_with_the_definitions(seed):
    predicate, cube = TruthTable("random", np.random.default_rng(seed).random(16) < seed / 10), all_patterns(4)

    def forces(partial):
        return not predicate.table[(cube * partial >= 0).all(axis=1)].any()

    forcing = [partial for partial in product((-1, 0, 1), repeat=4) if forces(partial)]
    minimal = [r for r in forcing if not any(r[at] and forces((*r[:at], 0, *r[at + 1 :])) for at in range(4))]
    assert rows(predicate.primes(False)) == minimal
    assert predicate.shifts()[0] == sum(not predicate.accepts(cube[predicate.table] * y).any() for y in cube)


def test_four_blocks_rejects_exactly_on_its_prime_patterns():
    predicate, patterns = as_predicate("P_3"), np.random.default_rng(0).choice([-1, 1], (500, 24))
    for value in (False, True):
        primes = predicate.primes(value)
        covered = (patterns @ primes.T == abs(primes).sum(axis=1)).any(axis=1)
        assert (covered == (predicate.accepts(patterns) == value)).all()


def test_a_function_gives_the_table_in_the_stated_order():
    assert predicate_of(lambda z: (z[1] if z[0] > 0 else z[2]) > 0, 3).name == "TABLE_3_0xd8"
    assert isinstance(as_predicate("0xe8"), Symmetric)
    assert as_predicate("maj5").name == "MAJ_5"

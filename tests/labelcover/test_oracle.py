from fractions import Fraction

import pytest

from certcheck import InputError, labelcover
from certcheck.labelcover.model.figure import labelling_vector
from certcheck.problem.margin import MarginProblem
from tests.labelcover.cases import as_masses, naive_figure_1, random_case


@pytest.mark.parametrize("seed", range(4))
def test_draws_follow_figure_1(seed):
    case, count = random_case(seed, q="1/3"), 10_000
    expected, drawn = naive_figure_1(case), as_masses(labelcover.Oracle(case, seed=seed).draw(count))
    assert drawn.keys() <= expected.keys()
    chi_squared = sum((drawn.get(point, 0) - count * mass) ** 2 / (count * mass) for point, mass in expected.items())
    assert chi_squared < len(expected) + 5 * (2 * len(expected)) ** 0.5


def test_the_oracle_works_where_the_support_cannot_be_listed():
    case = labelcover.generate(k=300, degree=3, parts=4, ell=5)
    sample = labelcover.reduce(case, draws=500).sample
    assert (len(sample), sample.dimension, case.q) == (500, 601, Fraction(1, 2**300))
    assert MarginProblem.of(sample, case.gamma).error(labelling_vector(case.instance, [1] * 300)) == 0


def test_draws_are_seeded_and_go_on():
    oracle, again = labelcover.Oracle(random_case(0), seed=5), labelcover.Oracle(random_case(0), seed=5)
    first = oracle.draw(50)
    assert first.same_values(again.draw(50))
    assert not first.same_values(oracle.draw(50))


@pytest.mark.parametrize("draws", [0, 10**12])
def test_a_bad_number_of_draws_is_refused(draws):
    with pytest.raises(InputError):
        labelcover.reduce(random_case(0), draws=draws)

"""The tables of Points: merging many rows, cutting out a group, and long gains."""

from fractions import Fraction

from certcheck import Sample
from certcheck.checker.points import Points
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import FEW, integers
from tests.checker.building import points


def test_repeats_are_merged_among_many_rows():
    count = 5 * FEW
    merged = points([[row] for row in [*range(count), 0]], [1] * (count + 1))
    assert merged.weights.tolist() == [2] + [1] * (count - 1)
    assert not merged.literals.flags.writeable


def test_a_group_has_both_literals_of_each_member():
    whole = points([[1], [2], [3], [-9], [5]], [1, -1, 1, 1, -1])
    part = whole.restricted(integers([3, 4]), integers([1, 1]))
    assert part.literals.tolist() == whole.literals[:, 6:].tolist()
    assert part.strict.tolist() == whole.strict[6:].tolist()
    assert part.reaches[0] == 9


def test_gains_under_very_unequal_budgets_are_exact():
    sample = Sample([[0, 0], [1, 1]], [1, -1])
    problem = MarginProblem.of(sample, 1, budget=[2**70, 1], bounds=(0, 1))
    *entries, margin = Points.of(problem).literals[:, 0].tolist()
    assert [Fraction(entry, margin) for entry in entries[:2]] == [1, 1]

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from certcheck import Halfspace, InputError, Sample
from certcheck.problem.margin import MarginProblem
from certcheck.problem.rising import rising_errors

MARGINS = [Fraction(step, 4) for step in range(17)]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "terms", [{}, {"norm": 2}, {"norm": "3/2"}, {"norm": 1, "budget": [0, 2]}, {"bounds": (-3, 3)}]
)
def test_each_error_is_that_of_its_own_problem(seed, terms):
    draw = np.random.default_rng(seed)
    sample = Sample(draw.integers(-3, 4, (40, 2)), draw.choice([-1, 1], 40), draw.integers(0, 5, 40))
    base = MarginProblem.of(sample, 0, intercept=True, **terms)
    problems = [replace(base, gamma=margin) for margin in MARGINS]
    for weights in ([3, 4], [0, 0], [1, -1], [Fraction(10**30 + 1, 10**30), 0]):
        model = Halfspace(weights, seed % 3 - 1, ties=1 - seed % 2 * 2)
        assert rising_errors(problems, model, normalize=True) == [
            each.error(model, normalize=True) for each in problems
        ]
        in_ball = model.normalized(base.norm, base.budget)
        assert rising_errors(problems, in_ball) == [each.error(in_ball) for each in problems]


@pytest.mark.parametrize("bounds", [None, (-1, 3)])
@pytest.mark.parametrize("ties", [1, -1])
def test_a_rounded_model_is_refused_at_a_tie_with_the_rows_own_number(bounds, ties):
    base = MarginProblem.of(Sample([[3], ["0.1"], ["0.25"]], [-1, 1, 1]), 0, bounds=bounds)
    problems = [replace(base, gamma=margin) for margin in MARGINS[:12]]
    with pytest.raises(InputError, match="row 3 is so near"):
        rising_errors(problems, Halfspace([1], ties=ties, digits=10), normalize=True)

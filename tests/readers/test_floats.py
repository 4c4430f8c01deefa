from fractions import Fraction

import numpy as np
import pytest

from certcheck.problem.numbers import exact
from certcheck.readers.floats import shortest_decimals
from certcheck.readers.matrix import exact_cells


def awkward(kind, count=1500, seed=0):
    draw = np.random.default_rng(seed)
    plain = draw.normal(size=count) * 10.0 ** draw.integers(-16, 20, count)
    short = [float(f"{value:.{draw.integers(1, 18)}g}") for value in plain]
    halves = draw.integers(1, 2 ** draw.integers(1, 54, count)) * 2.0 ** draw.integers(-40, 8, count)
    cells = np.array([*plain, *short, *halves, *2.0 ** np.arange(-60, 64), *10.0 ** np.arange(-16, 20), 0], kind)
    return np.concatenate([cells, np.nextafter(cells, np.inf), -np.nextafter(cells, 0)])


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_floats_stand_for_the_decimals_that_they_print_as(kind):
    cells = awkward(kind)
    numerators, denominator = exact_cells(cells, str)
    assert [Fraction(top, denominator) for top in numerators.tolist()] == [exact(cell, "") for cell in cells]


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_few_ordinary_floats_need_printing(kind):
    cells = np.array([*np.random.default_rng(0).normal(size=5000), *[0, 1, 0.5] * 100], kind)
    assert shortest_decimals(cells).sure.mean() > 0.99

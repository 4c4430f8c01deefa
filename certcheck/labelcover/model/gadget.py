"""The distribution of Figure 1, listed exactly."""

import math
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certcheck.labelcover.model.case import Case, subset_counts
from certcheck.labelcover.model.figure import Figure
from certcheck.problem.errors import InputError
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Integers, integers, over_common_denominator

MAX_GADGET_CELLS = 12_000_000
TEST_STEP = "4c"


class Step(NamedTuple):
    """The outcomes of one step, in one part if it has parts. They are equally likely."""

    name: str
    part: int
    points: Integers
    mass: Fraction


class Gadget:
    """`sample` has each distinct point once, in order of first appearance. All but those of step 4c are `hard`."""

    def __init__(self, case: Case) -> None:
        self.case, self.figure = case, Figure(case)
        require_listable(self.figure)
        self.subsets = _small_subsets(case)
        steps = self._steps()
        masses, denominator = over_common_denominator([step.mass / len(step.points) for step in steps])
        sizes = [len(step.points) for step in steps]
        points = np.concatenate([step.points for step in steps])
        first_rows, merged_row = distinct_rows(points)
        weights = np.zeros(len(first_rows), object)
        np.add.at(weights, merged_row, np.array(masses, object).repeat(sizes))
        self.sample = self.figure.sample(points[first_rows], integers(weights), denominator)
        # For each step and part, the row of the sample that each outcome is.
        spans = np.split(merged_row, np.cumsum(sizes[:-1]))
        self.rows = {(step.name, step.part): span for step, span in zip(steps, spans, strict=True)}
        self.hard = np.zeros(len(self.sample), bool)
        self.hard[merged_row[np.repeat([step.name != TEST_STEP for step in steps], sizes)]] = True

    def _steps(self) -> list[Step]:
        figure, q, t, quarter = self.figure, self.case.q, self.case.instance.t, Fraction(1, 4)
        steps = [
            Step("1", 0, figure.step_1(), quarter),
            Step("2", 0, figure.step_2(), quarter),
            Step("3", 0, figure.step_3(all_subsets(self.case.instance.k)), quarter),
        ]
        steps += [Step("4a", j, figure.step_4a(j, self.subsets), (1 - q) / (8 * t)) for j in range(t)]
        steps += [Step("4b", j, figure.step_4b(j, self.subsets), (1 - q) / (8 * t)) for j in range(t)]
        return steps + [Step("4c", j, figure.step_4c(j, all_subsets(figure.reached(j))), q / (4 * t)) for j in range(t)]

    def problem(self, *, relaxed: bool = False) -> MarginProblem:
        return MarginProblem.of(self.sample, self.case.relaxed_gamma if relaxed else self.case.gamma)

    @property
    def min_hard_mass(self) -> Fraction:
        return Fraction(int(self.sample.weight_numerators[self.hard].min()), self.sample.weight_denominator)


def all_subsets(size: int) -> NDArray[np.bool_]:
    """Row i is the indicator of the bits of i."""
    return (np.arange(2**size)[:, None] >> np.arange(size) & 1).astype(bool)


def _small_subsets(case: Case) -> Integers:
    elements, ell = range(case.instance.k * case.instance.sigma_v), case.ell
    return np.array(
        [[*chosen, *[-1] * (ell - size)] for size in range(ell + 1) for chosen in combinations(elements, size)]
    )


def distinct_rows(table: Integers) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each distinct row first stands, and for every row its number among the distinct ones."""
    keys = map(tuple, table.tolist()) if table.dtype == object else map(np.ndarray.tobytes, table)
    numbers: dict[object, int] = {}
    numbered = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)
    return np.unique(numbered, return_index=True)[1], numbered


def require_listable(figure: Figure) -> None:
    case, instance = figure.case, figure.instance
    sizes = {
        "step 3": 2**instance.k,
        "steps 4a and 4b": 2 * instance.t * sum(subset_counts(instance, case.ell)),
        "step 4c": sum(2 ** figure.reached(part) for part in range(instance.t)),
    }
    points = 2 + sum(sizes.values())
    if points * case.dimension > MAX_GADGET_CELLS:
        by_step = ", ".join(f"{_count(size)} in {step}" for step, size in sizes.items())
        raise InputError(
            f"the support is too large to list: {_count(points)} points before equal ones merge ({by_step}), with "
            f"{case.dimension:,} coordinates each, and the limit is {MAX_GADGET_CELLS:,} cells; use a smaller "
            "instance, or sample it with `labelcover reduce --draws N`"
        )


def _count(number: int) -> str:
    return f"{number:,}" if number < 10**24 else f"about 2^{math.log2(number):.0f}"

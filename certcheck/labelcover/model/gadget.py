"""Gadgets, listed exactly: Figure 1 with its equal points merged, and any families as they were given."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.families import Families, listed, sample_of
from certcheck.labelcover.model.figure import HARD_STEPS, TEST_STEP, figure_1
from certcheck.problem.errors import InputError
from certcheck.problem.margin import MarginProblem
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import Integers
from certcheck.problem.sample import Sample

# What a claim calls its construction.
FIGURE_1, OWN = "figure-1", "own"
_CUBE = Norm.of("inf")


class Listed:
    case: Case
    sample: Sample
    # For each row of the sample, whether it is in a hard family.
    hard: NDArray[np.bool_]

    def problem(self, *, relaxed: bool = False) -> MarginProblem:
        return MarginProblem(self.sample, self.case.relaxed_gamma if relaxed else self.case.gamma, _CUBE, False)


class Gadget(Listed):
    """Figure 1, or some of its steps. `sample` has each distinct point once, in order of first appearance."""

    def __init__(self, case: Case, steps: Sequence[str] = (*HARD_STEPS, TEST_STEP)) -> None:
        self.case, families = case, figure_1(case)
        table = listed(case, {name: families[name] for name in steps})
        first_rows, merged_row = distinct_rows(table.points)
        masses = [0] * len(first_rows)
        for row, mass in zip(merged_row.tolist(), table.masses, strict=True):
            masses[row] += mass
        self.sample = sample_of(case, table.points[first_rows], table.one, masses, table.whole)
        self.hard = np.zeros(len(masses), bool)
        # For each step and part: its outcomes, and the row of the sample that each is.
        self.outcomes, self.rows, start = {}, {}, 0
        for name, part, outcomes in table.batches:
            self.outcomes[name, part], self.rows[name, part] = outcomes, merged_row[start : start + len(outcomes)]
            self.hard[self.rows[name, part]] |= families[name].hard
            start += len(outcomes)
        self.min_hard_mass = Fraction(
            int(self.sample.weight_numerators[self.hard].min()), self.sample.weight_denominator
        )


class Extent(NamedTuple):
    """A family as data: so many consecutive rows of a sample."""

    name: str
    hard: bool
    points: int


class Listing(Listed):
    """Families whose making plays no part. `sample` has their points one family after the other, with repeats."""

    def __init__(self, case: Case, sample: Sample, families: Sequence[Extent]) -> None:
        self.case, self.sample, self.families = case, sample, families
        names, sizes = [require_name(each.name) for each in families], [each.points for each in families]
        if len(set(names)) < len(names) or min(sizes, default=0) < 1 or sum(sizes) != len(sample):
            raise InputError("the families must have different names, and share out the sample's rows")
        if sample.features != case.instance.features or (sample.labels != 1).any():
            raise InputError("a gadget must have the instance's coordinates, and the label +1 at every point")
        if not sample.total:
            raise InputError("every family has the mass 0; give masses that add up to 1")
        ends = accumulate(sizes)
        self.rows = {name: np.arange(end - size, end) for name, size, end in zip(names, sizes, ends, strict=True)}
        self.hard = np.repeat([each.hard for each in families], sizes)

    @classmethod
    def of(cls, case: Case, families: Families) -> "Listing":
        table = listed(case, families)
        sample = sample_of(case, table.points, table.one, table.masses, table.whole)
        return cls(case, sample, [Extent(name, bool(each.hard), each.size) for name, each in families.items()])

    def mass(self, name: str) -> Fraction:
        return self.sample.weight_of(self.rows[name])  # type: ignore[arg-type]

    def to_json(self) -> list[dict[str, Any]]:
        return [{**family._asdict(), "mass": str(self.mass(family.name))} for family in self.families]


def require_name(name: Any) -> str:
    """Names are printed in claims, where other text could pass for the checker's own words."""
    if not isinstance(name, str) or not re.fullmatch(r"\w{1,40}", name):
        raise InputError(f"a family is named {name!r:.60}; give a string of 1 to 40 letters, digits and underscores")
    return name


def distinct_rows(table: Integers) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each distinct row first stands, and for every row its number among the distinct ones."""
    keys = map(tuple, table.tolist()) if table.dtype == object else map(np.ndarray.tobytes, table)
    first_rows: dict[object, int] = {}
    first_of_each = [first_rows.setdefault(key, row) for row, key in enumerate(keys)]
    firsts = np.array(list(first_rows.values()), np.intp)
    return firsts, firsts.searchsorted(first_of_each)

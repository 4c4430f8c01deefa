"""Figure 1 of the paper. Coordinate (u, a) is at u·|Σ_U| + a, and ⋆ comes last."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.choices import Coins, Subsets
from certcheck.labelcover.model.families import Family
from certcheck.labelcover.model.instance import LabelCover
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import Integers

HARD_STEPS = ("1", "2", "3", "4a", "4b")
TEST_STEP = "4c"


def figure_1(case: Case) -> dict[str, Family]:
    """The paper's gadget for a `case`, as a new dict with the families "1", "2", "3", "4a", "4b" and "4c"."""
    instance, two_gamma, quarter = case.instance, 2 * case.gamma, Fraction(1, 4)

    def step_3(chosen: Integers, _part: int) -> tuple[Any, Any]:
        return chosen.repeat(instance.sigma_u, axis=1), stars(chosen.sum(axis=1), -1)

    def step_4a(subsets: Integers, part: int) -> tuple[Any, Any]:
        return -indicators(instance, part, subsets), stars((subsets >= 0).sum(axis=1), 1)

    def step_4b(subsets: Integers, part: int) -> tuple[Any, Any]:
        return indicators(instance, part, subsets), two_gamma

    def step_4c(positive: Integers, part: int) -> tuple[Any, Any]:
        return 2 * positive[:, instance.slots[part]] - 1, 0

    def stars(sizes: Integers, sign: int) -> Any:
        """2γ ± size/k."""
        return np.array([two_gamma + Fraction(sign * size, instance.k) for size in range(sizes.max() + 1)])[sizes]

    small_sets, half_of_rest = [Subsets(instance.k * instance.sigma_v, case.ell)] * instance.t, (1 - case.q) / 8
    return {
        "1": Family(mass=quarter, points=lambda *_: (0, two_gamma)),
        "2": Family(mass=quarter, points=lambda *_: (two_gamma, 0)),
        "3": Family(mass=quarter, choice=Coins(instance.k), points=step_3),
        "4a": Family(mass=half_of_rest, choice=small_sets, points=step_4a),
        "4b": Family(mass=half_of_rest, choice=small_sets, points=step_4b),
        "4c": Family(mass=case.q / 4, choice=[Coins(count) for count in instance.reached], points=step_4c, hard=False),
    }


def indicators(instance: LabelCover, part: int, subsets: Integers) -> Integers:
    """For each subset of U × Σ_V, 1 at the coordinates (u, a) that the part projects into it."""
    inside = np.zeros((len(subsets), instance.k * instance.sigma_u), bool)
    for elements in subsets.T:
        inside |= elements[:, None] == instance.cells[part]
    return inside.astype(np.int64)


def labelling_vector(instance: LabelCover, labelling: Sequence[int]) -> Halfspace:
    """The vector w* of section 4.3."""
    zero, weight = Fraction(0), Fraction(1, 2 * instance.k)
    weights = [weight if label == chosen else zero for chosen in labelling for label in range(instance.sigma_u)]
    return Halfspace.of_fractions([*weights, Fraction(1, 2)], features=instance.features)

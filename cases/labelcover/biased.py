"""A variant of Figure 1: each sign of step 4c is −1 with a small chance, and ⋆ is 2γ − 1 there."""

# ruff: noqa: ANN001, ANN201, ANN202

from fractions import Fraction

from certcheck import labelcover


def gadget(case, chance=Fraction(1, 20)):
    def points(minus, part):
        return 1 - 2 * minus[:, case.instance.slots[part]], 2 * case.gamma - 1

    coins = [labelcover.Coins(count, chance) for count in case.instance.reached]
    families = labelcover.figure_1(case)
    families["4c"] = families["4c"].changed(choice=coins, points=points)
    return families

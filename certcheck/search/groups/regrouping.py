"""Making new groups from the points of old ones."""

from collections.abc import Sequence
from functools import partial

from certcheck.checker.groups import Group
from certcheck.search.geometry import Vector
from certcheck.search.groups.dealing import Deal, united
from certcheck.search.groups.refining import Refiner
from certcheck.search.groups.solving import GroupSearch
from certcheck.search.incumbent import Incumbent

# As parts of the work that the new groups will get.
_BALANCING_PART, _REFINING_PART = 0.04, 0.06
# What Python spends on a deal.
_DEAL_WORK = 1_000_000


def regrouped(
    incumbent: Incumbent,
    old: Sequence[GroupSearch],
    witness: Vector,
    typical: int,
    count: int,
    work: float | None,
    seed: int,
) -> tuple[list[GroupSearch], int]:
    """`count` groups, and the work done. They are balanced and refined if they will get some `work`."""
    target = incumbent.target()

    def dealt(count: int, whole: Group, seed: int) -> tuple[list[Group], int]:
        deal = Deal(incumbent.geometry, whole, witness, typical, count)
        spent = 0 if work is None else deal.balance(_BALANCING_PART * work, seed, target.signals)
        return deal.groups(), spent + _DEAL_WORK

    groups, spent = dealt(count, united([search.group for search in old]), seed)
    refiner = Refiner(incumbent, witness, typical, partial(dealt, 2))
    refined = refiner.refined(groups, _REFINING_PART * (work or 0), seed)
    return [GroupSearch(group, vector, typical) for group, vector in refined], spent + refiner.work

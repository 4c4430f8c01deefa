"""Dealing pairs of groups again, and keeping the deals under which local search finds only worse classifiers."""

from collections.abc import Callable, Sequence

import numpy as np

from certcheck.checker.groups import Group
from certcheck.search import runs
from certcheck.search.geometry import Vector
from certcheck.search.groups.dealing import united
from certcheck.search.incumbent import Ceiling, Incumbent

# A climb that usually finds a group's optimum takes this much work for each coordinate and point, where each
# coordinate counts as this many more points.
_CLIMB_WORK, _POINTS_PER_AXIS = 2000, 10
# Most new deals are no better, and short climbs show that.
_CLIMB_PARTS = 0.1, 0.3, 0.6, 1.0
_LEAST_CLIMBS, _LEAST_CLIMBS_PER_GROUP = 40, 8
_MOST_TRIES_PER_GROUP = 40
_CALL_WORK = 200_000
# The groups with the least errors are dealt again first, give or take this many typical points.
_NOISE = 1.5

# Takes a group and a seed. Gives its two halves, and the work done.
Halver = Callable[[Group, int], tuple[list[Group], int]]


class Refiner:
    def __init__(self, incumbent: Incumbent, witness: Vector, typical: int, halve: Halver) -> None:
        self._incumbent, self._witness, self._typical, self._halve = incumbent, witness, typical, halve
        self.work = self._climbs = 0

    def refined(self, groups: Sequence[Group], work_limit: float, seed: int) -> list[tuple[Group, Vector]]:
        """Groups that share out the same weights, each with a good classifier. Little work changes none."""
        dimension, count = self._incumbent.geometry.dimension, len(groups)
        climb = _CLIMB_WORK * dimension * (len(groups[0].members) + _POINTS_PER_AXIS * dimension)
        if count < 2 or work_limit < climb * max(_LEAST_CLIMBS, _LEAST_CLIMBS_PER_GROUP * count):
            return [(group, self._witness) for group in groups]
        groups, ceilings = list(groups), [self._ceiling(group, []) for group in groups]
        for ceiling in ceilings * 2:
            self._climb(ceiling, climb)
        draw = np.random.default_rng(seed)
        for _ in range(_MOST_TRIES_PER_GROUP * count):
            if self.work > work_limit or self._incumbent.stopped():
                break
            errors = np.array([min(ceiling.error // self._typical, 10**9) for ceiling in ceilings])
            order = (errors + draw.normal(0, _NOISE, count)).argsort()
            pair = int(order[0]), int(draw.choice(order[1:]))
            halves, work = self._halve(united([groups[at] for at in pair]), int(draw.integers(2**31)))
            self.work += work
            if len(halves) == 2 and (better := self._better(halves, [ceilings[at] for at in pair], climb)):
                for at, half, ceiling in zip(pair, halves, better, strict=True):
                    groups[at], ceilings[at] = half, ceiling
        return [(group, ceiling.vector) for group, ceiling in zip(groups, ceilings, strict=True)]

    def _better(self, halves: list[Group], old: list[Ceiling], climb: int) -> list[Ceiling] | None:
        new = [self._ceiling(half, old) for half in halves]
        for part in _CLIMB_PARTS:
            for ceiling in new:
                self._climb(ceiling, int(part * climb))
                if sum(each.error for each in new) <= sum(each.error for each in old):
                    return None
        return new

    def _ceiling(self, group: Group, relatives: list[Ceiling]) -> Ceiling:
        ceiling = Ceiling(self._incumbent, group)
        for vector in (self._witness, *(relative.vector for relative in relatives)):
            ceiling.offer_vector(vector)
        return ceiling

    def _climb(self, ceiling: Ceiling, work_limit: int) -> None:
        """From the group's best classifier, or in one of three turns from the witness."""
        self._climbs += 1
        start = ceiling.vector if self._climbs % 3 else self._witness
        self.work += _CALL_WORK + runs.climb(ceiling.target(), start.copy(), work_limit, self._climbs)

"""Raising the proved bound of one group."""

import math
import secrets
from dataclasses import dataclass
from fractions import Fraction

from certcheck.checker.groups import Group
from certcheck.checker.ledger import SubproofChecker
from certcheck.checker.points import Points
from certcheck.problem.numbers import total
from certcheck.search import runs
from certcheck.search.attempt import Attempt, Searcher, run_task
from certcheck.search.geometry import Vector
from certcheck.search.incumbent import Ceiling, Incumbent
from certcheck.search.ladder import Ladder
from certcheck.search.spool import Spool, SpooledProof

# What Python spends on a visit to a group, and on a rung, in units of work.
_VISIT_WORK, _RUNG_WORK = 500_000, 800_000
# Classifiers get this part of a small allowance, or this multiple of its square root for each coordinate.
_CLIMB_PART, _CLIMB_ROOTS = 0.3, 25
_GROWTH = 7.0
# An open group's optimum is taken to be below its ceiling by this many typical points, or this part of its gap.
_DOUBT_PER_AXIS, _DOUBTED_PART = Fraction(1, 10), Fraction(3, 5)
# A rung may take this many times the work that was meant for it, before its bound is lowered.
_PATIENCE = 1.6
# It is lowered sooner, at this part of the most that it may take, and again whenever its work has grown by this factor.
_FIRST_LOWERING, _NEXT_LOWERING = 0.75, 1.1
# A run on a cluster must reply soon.
_LONGEST_RUN = 2_000_000_000


@dataclass(frozen=True)
class Workshop:
    """What all the groups of one search share."""

    # The checker's own points.
    points: Points
    incumbent: Incumbent
    searcher: Searcher
    spool: Spool

    def stopped(self) -> bool:
        return self.incumbent.stopped()


class GroupSearch:
    """A group, and the best that is known of it. Only one thread at a time may raise its bound."""

    def __init__(self, group: Group, vector: Vector, typical: int, name: str | None = None) -> None:
        self.name = name or secrets.token_hex(8)
        self.group, self.weight = group, total(group.weights)
        # The best classifier found, and its error as floating point sees it.
        self.vector, self.ceiling = vector, self.weight
        self.ladder = Ladder(typical)
        # These change together, and only after the checker has accepted the proof.
        self.proved: tuple[int, SpooledProof | None] = 0, None
        self.stuck = False
        self._climbed = 0

    @property
    def is_open(self) -> bool:
        return self.proved[0] < self.ceiling and not self.stuck

    @property
    def next_work(self) -> float:
        return math.exp(self.ladder.log_work(min(self.ceiling, self.proved[0] + self.ladder.grain)))

    def likely_optimum(self, dimension: int) -> int:
        """Until the group is closed its ceiling is often too high, the more so the more dimensions there are."""
        doubt = min(_DOUBT_PER_AXIS * dimension * self.ladder.typical, _DOUBTED_PART * (self.ceiling - self.proved[0]))
        return self.ceiling - round(doubt)

    def raise_bound(self, shop: Workshop, allowance: float, most: float, sibling: "GroupSearch | None") -> int:
        """Climb the ladder for about `allowance` of work, and try not to pass `most`. Return the work done.

        A `sibling` is a similar group.
        """
        ceiling = Ceiling(shop.incumbent, self.group)
        ceiling.offer_vector(self.vector)
        checker = SubproofChecker(self.group.points(shop.points))
        due = min(_CLIMB_PART * allowance, _CLIMB_ROOTS * ceiling.geometry.dimension * math.sqrt(allowance))
        climb = max(0, int(due) - self._climbed)
        climb = runs.climb(ceiling.target(), self.vector.copy(), climb, self._climbed, self.proved[0])
        self._climbed, work, tried = self._climbed + climb, _VISIT_WORK + climb, False
        if not self.ladder.rungs and sibling is not None:
            self.ladder = Ladder(self.ladder.typical, sibling.ladder)
        while True:
            self.ceiling, self.vector = ceiling.error, ceiling.vector
            left = allowance - work
            if shop.stopped() or not self.is_open or (tried and self.next_work > left and self.ladder.rungs):
                break
            bound, meant = self._next_rung(left, sibling)
            limit = max(_RUNG_WORK, min(_PATIENCE * meant, _FIRST_LOWERING * (most - work)))
            work += _RUNG_WORK + self._prove(shop, checker, Attempt(ceiling.target(bound), shop.spool), limit)
            tried = True
        if (proof := self.proved[1]) is not None:
            proof.encode()
        return work

    def _next_rung(self, left: float, sibling: "GroupSearch | None") -> tuple[int, float]:
        """The bound, and the work that is meant for it."""
        ladder = self.ladder
        if ladder.rungs or ladder.has_missed or sibling is None:
            bound = ladder.next_rung(self.proved[0], self.ceiling, left, _GROWTH)
            return bound, max(self.next_work, min(left, max(left / 4, 3 * math.exp(ladder.log_work(bound)))))
        top, top_work = sibling.ladder.rungs[-1]
        below = max(0.0, math.log(top_work / max(left / _GROWTH, 2 * _RUNG_WORK)))
        bound = top - math.ceil(sibling.ladder.rise() * Fraction(below)) - max(0, sibling.ceiling - self.ceiling) // 2
        return min(self.ceiling, max(ladder.grain, bound)), left / 2

    def _prove(self, shop: Workshop, checker: SubproofChecker, attempt: Attempt, limit: float) -> int:
        """Closed nodes stay closed for a lower bound, so a rung that is too high is lowered and not begun again."""
        target, first_limit = attempt.target, limit
        while (task := attempt.next_task(1)) and not shop.stopped():
            if attempt.work >= limit:
                steep = (
                    self.ladder.rise()
                    if self.ladder.work > _RUNG_WORK
                    else (target.bound - self.proved[0]) / Fraction(3)
                )
                drop = max(self.ladder.grain, round(steep / 2))
                self.ladder.record_miss(target.bound, attempt.work)
                if target.bound - drop > self.proved[0]:
                    target.settle_for(target.bound - drop)
                elif target.bound > self.proved[0] + self.ladder.grain:
                    target.settle_for(self.proved[0] + self.ladder.grain)
                elif self.proved[0] and attempt.work > first_limit / _FIRST_LOWERING:
                    return attempt.work
                limit = max(limit, attempt.work) * _NEXT_LOWERING
            work_limit = int(min(_LONGEST_RUN, limit - attempt.work))
            attempt.enter(run_task(shop.searcher, checker, target, task, work_limit, False))
        if attempt.proved is not None and attempt.proved > self.proved[0]:
            self.proved = attempt.proved, attempt.proof
            self.ladder.record(attempt.proved, attempt.work)
        elif attempt.failed or attempt.proved is not None:
            self.stuck = True
        return attempt.work

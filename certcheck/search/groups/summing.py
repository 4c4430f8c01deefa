"""Raising the sum over groups, in epochs of growing length.

An epoch takes the groups a batch at a time. It deals a batch's points out again into groups of the size that suits its
work, solves those, and keeps them if their sum is no lower.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import fmean

import numpy as np

from certcheck.checker.groups import Group
from certcheck.problem.numbers import total
from certcheck.search.geometry import Vector
from certcheck.search.groups.contradictions import contradictions
from certcheck.search.groups.partition import Batch, Partition
from certcheck.search.groups.regrouping import regrouped
from certcheck.search.groups.saving import GroupLog
from certcheck.search.groups.sizing import Sizing
from certcheck.search.groups.solving import GroupSearch, Workshop
from certcheck.search.jobs import Job
from certcheck.search.kernels.lanes import TILE
from certcheck.search.spool import Spool
from certcheck.search.witnesses import WitnessSearch

# With less than this, Python's part of a visit outweighs the search's.
_LEAST_ALLOWANCE = 10_000_000
_PILOT_PART = 0.05
# The last epoch leaves this part of the time for groups that overrun.
_RESERVE, _OVERRUN = 0.06, 0.4
# An epoch with less than this part of the last one's work would not catch up with it.
_SHORTEST_EPOCH = 0.7
# After a pilot, groups are dealt again only if their size should differ by more than this part.
_TOLERANCE = 0.15
# With room for fewer groups than this, one tree does better.
_FEWEST_GROUPS = 1.3


class GroupSum:
    def __init__(
        self,
        shop: Workshop,
        witnesses: WitnessSearch,
        work_left: Callable[[], float],
        workers: int,
        growth: float,
        log: GroupLog | None,
    ) -> None:
        """`work_left` is what the time limit leaves for the groups. Each epoch is `growth` times the work before it."""
        self._shop, self._witnesses, self._work_left = shop, witnesses, work_left
        self._workers, self._growth, self._log = workers, growth, log
        geometry = shop.incumbent.geometry
        settled, weights = contradictions(shop), geometry.points.weights.copy()
        for search in settled:
            weights[search.group.members] -= search.group.weights
        self._settled = sum(search.proved[0] for search in settled)
        self._total, self.typical = total(weights), _typical_weight(shop, witnesses.vector)
        errors = max(1, (shop.incumbent.error - self._settled) // self.typical)
        first_size = (4 + 2 * math.sqrt(geometry.dimension)) / min(errors, len(weights))
        self.work = self._deals = self._epoch_start = 0
        self._batches: list[Batch] = []
        if log and (stored := log.restore(shop, witnesses.vector, self.typical)):
            groups, self._batches = stored
            first_size = 1 / len(groups)
        else:
            members = np.flatnonzero(weights)
            groups = (
                [GroupSearch(Group(members, weights[members]), witnesses.vector, self.typical)] if len(members) else []
            )
        self.partition, self.sizing = Partition(groups, settled), Sizing(first_size, geometry.dimension)
        self._dealt_size = first_size
        self.useful = bool(groups) and first_size * _FEWEST_GROUPS <= 1
        self._queue: deque[GroupSearch] = deque()
        # The epoch's work, and the weight of the groups that have not had their part of it.
        self._planned = float(sum(group.ladder.work for group in groups))
        for batch in self._batches:
            self._planned = max(self._planned, *(each.ladder.work * self._total / each.weight for each in batch.new))
        self._unserved, self._last_epoch, self._redealt = 0, False, False

    @property
    def size(self) -> float:
        """The part of the total weight that a group should have now."""
        return self.sizing.best_size(self._whole_work(), _LEAST_ALLOWANCE)

    @property
    def count(self) -> float:
        """The number of groups that the latest deal was for."""
        return 1 / self._dealt_size

    def hopeless(self, goal: int, work: float) -> bool:
        """Whether even the groups that this much work could close would fall short of the goal."""
        if not self.sizing.informed:
            return False
        # What the groups' optima lose against the whole sample's is about in proportion to their number.
        groups, upper = list(self.partition), self._shop.incumbent.error
        loss = upper - self._settled - sum(min(group.ceiling, upper) for group in groups)
        if loss <= upper - goal:
            return False
        return self.sizing.log_work(min(1.0, loss / max(1, upper - goal) / len(groups))) > math.log(work)

    def next_job(self) -> Job | None:
        while self.useful:
            for batch in self._batches:
                if batch.waiting:
                    return self._visit(batch)
            if self._queue:
                if job := self._deal(self._next_batch()):
                    return job
            elif not self._start_epoch():
                break
        return None

    def _start_epoch(self) -> bool:
        left, before = self._work_left(), self._planned
        if left < 1.5 * before and self._use_leftover(left):
            return True
        if self._batches or left < _SHORTEST_EPOCH * (self.work - self._epoch_start) * min(1, TILE * self.size):
            return False
        natural = max(self._growth * max(before, self.work / 2), _LEAST_ALLOWANCE * 2)
        # Counted back from the time limit, so that the last epoch is the longest.
        steps = round(math.log(max(1.0, left / natural), self._growth)) if left < math.inf else 1
        self._planned = natural if left == math.inf else max(1.5 * before, left / (self._growth + 1) ** steps)
        self._queue, self._unserved, self._last_epoch = deque(self.partition), self._total, not steps
        self._redealt, self._epoch_start = False, self.work
        self._shop = replace(self._shop, spool=Spool(self._shop.spool.keep))
        return True

    def _use_leftover(self, left: float) -> bool:
        """Too little time is left for new groups, so the open ones go on, the cheapest first."""
        busy = {group for batch in self._batches for group in batch.busy}
        idle = [group for group in self.partition if group.is_open and group.next_work < 1.5 * left]
        idle = [group for group in idle if group not in busy]
        # A group must not be visited while a batch may yet replace it, or visit it again.
        settled = all(batch.new and batch.new[0] in self.partition and not batch.piloting for batch in self._batches)
        if not idle or not settled:
            return False
        cheapest = sorted(idle, key=lambda group: group.next_work)[: max(1, len(idle) // 4)]
        self._batches.append(Batch(cheapest, cheapest, deque(cheapest), leftover=left / len(idle)))
        return True

    def _whole_work(self) -> float:
        """The work that the whole sample would get, at the rate that applies now."""
        if not self._last_epoch:
            return self._planned
        running = sum(group.weight for batch in self._batches for group in batch.busy if not batch.piloting)
        unserved = max(self._unserved + running // 2, 1) / self._total
        return min(3 * self._planned, max(self._planned / 3, (1 - _RESERVE) * self._work_left() / unserved))

    def _next_batch(self) -> Batch:
        wanted, taken, weight = TILE * self.size, [], 0
        rest = sum(group.weight for group in self._queue) / self._total
        wanted = rest / math.ceil(rest / wanted)
        while self._queue and weight / self._total < wanted - 1e-9:
            taken.append(self._queue.popleft())
            weight += taken[-1].weight
        self._batches.append(Batch(taken))
        return self._batches[-1]

    def _deal(self, batch: Batch) -> Job | None:
        """None if there is no room for two groups."""
        old, part = batch.old, sum(group.weight for group in batch.old) / self._total
        room = part / self.size
        count = self.sizing.count(room)
        if room < _FEWEST_GROUPS:
            self._batches.remove(batch)
            self.useful = part < 1
            return None
        self._deals, self._dealt_size = self._deals + 1, part / count
        # A large sample is first cut into blocks, so that its first bounds need not wait for all of it.
        blocks = count > 2 * TILE and not any(group.proved[0] for group in old)
        count = -(-count // TILE) if blocks else count
        work = None if blocks else self._whole_work() * part
        seed = self._shop.incumbent.geometry.seed + self._deals
        run = partial(regrouped, self._shop.incumbent, old, self._witnesses.vector, self.typical, count, work, seed)
        return Job(run, partial(self._take_deal, batch, blocks))

    def _take_deal(self, batch: Batch, blocks: bool, dealt: tuple[list[GroupSearch], int]) -> None:
        groups = dealt[0]
        self.work += dealt[1]
        if self._log:
            self._log.record_batch(batch.old, groups)
        if not blocks:
            # Many batches correct the size as they go. A single one has only its pilot.
            batch.piloting = (
                not self._queue and len(self._batches) == 1 and sum(g.weight for g in groups) == self._total
            )
            batch.piloting &= _PILOT_PART * self._whole_work() / len(groups) > _LEAST_ALLOWANCE
            self._begin(batch, groups)
            return
        batch.new = groups
        self.partition.update(batch, groups)
        self._batches.remove(batch)
        self._queue.extendleft(groups)

    def _begin(self, batch: Batch, groups: list[GroupSearch]) -> None:
        batch.new, batch.waiting = groups, deque(sorted(groups, key=lambda group: -group.ladder.work))

    def _visit(self, batch: Batch) -> Job:
        group = batch.waiting[0]
        allowance = max(_LEAST_ALLOWANCE, self._whole_work() * (group.weight / self._total))
        if batch.piloting:
            allowance *= _PILOT_PART
        elif batch.leftover:
            allowance = max(batch.leftover, 1.2 * group.next_work)
        else:
            self._unserved -= group.weight
            allowance = max(_LEAST_ALLOWANCE, min(allowance, self._work_left() / self._workers))
        batch.busy.add(batch.waiting.popleft())
        # An overrun must leave the other groups most of their time, and must itself end before the time limit.
        left = self._work_left()
        most = min(left / self._workers, allowance + _OVERRUN * max(0.0, left - allowance))
        run = partial(group.raise_bound, self._shop, allowance, most, batch.latest)
        return Job(run, partial(self._take_visit, batch, group, group.proved[0]))

    def _take_visit(self, batch: Batch, group: GroupSearch, before: int, work: int) -> None:
        self.work += work
        batch.busy.remove(group)
        batch.latest = group if group.ladder.rungs else batch.latest
        self.partition.update(batch, [group])
        if self._log and group.proved[0] > before:
            self._log.record_proof(group)
        if batch.waiting or batch.busy:
            return
        size = fmean(each.weight / self._total for each in batch.new)
        if not batch.leftover:
            optima = {each: each.likely_optimum(self._shop.incumbent.geometry.dimension) for each in batch.new}
            log_work = fmean(each.ladder.log_work(optimum) for each, optimum in optima.items())
            self.sizing.record(
                size, log_work, fmean(min(optimum // self.typical, 10**9) for optimum in optima.values())
            )
        close = abs(math.log(self.sizing.count(1 / self.size) * size)) < _TOLERANCE
        if batch.piloting and (self._redealt or close):
            batch.piloting = False
            self._begin(batch, list(batch.new))
            return
        self._batches.remove(batch)
        if batch.piloting:
            self._queue, self._redealt = deque(self.partition), True


def _typical_weight(shop: Workshop, witness: Vector) -> int:
    """The median among the points that the witness gets wrong, since those make up the bound."""
    geometry = shop.incumbent.geometry
    weights = geometry.points.weights
    wrong = weights[(weights > 0) & (geometry.rows @ witness < geometry.sides[::2])]
    return int(np.sort(wrong)[(len(wrong) - 1) // 2]) if len(wrong) else max(1, int(weights.max()))

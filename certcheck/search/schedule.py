"""How a search shares its work between the main tree, lesser bounds and better classifiers.

Work is counted in units of roughly a nanosecond, so that a run with one job and no time limit repeats exactly.
"""

import math
import time
from collections.abc import Callable, Iterator
from functools import partial

from certcheck.runtime.effort import Effort
from certcheck.search.groups.summing import GroupSum
from certcheck.search.incumbent import Incumbent
from certcheck.search.jobs import Job
from certcheck.search.whole_tree import LONGEST_TASK, WholeTree
from certcheck.search.witnesses import FIRST_CLIMB_PER_CELL, WitnessSearch

# Classifiers get a quarter of the work at first, and later this multiple of its square root.
_WITNESS_PART, _WITNESS_ROOTS = 0.25, 6000
# While they keep improving they may get more: this many times their work until the last gain, up to this part.
_WITNESS_PATIENCE, _MOST_WITNESS_PART = 3, 0.15
# They are harder to find in many dimensions, and get their usual work once more for each this many.
_WITNESS_AXES, _WITNESS_LEAD = 25, 3
# The main tree's part, by whether it looks within reach. With no time limit it is the only way to end.
_WITHIN_REACH, _UNSURE, _WITHOUT_LIMIT, _OUT_OF_REACH = 0.92, 0.5, 0.3, 0.005
# With no time limit, these are taken for the work that a user will wait for, and that nobody will.
_PATIENCE, _HOPELESS = 1e12, 1e16
_FEW_GROUPS, _LADDER_PART = 3, 0.1
# Up to this dimension the main tree grows far more slowly than small groups suggest.
_FEW_AXES, _ROOTS_WITH_FEW_AXES = 4, 100
_HEAD_START, _DEAR_ROOTS = 150_000_000, 400
# A node cannot be left half done, and the root costs about this much for each point, and each of its pivots.
_ROOT_WORK_PER_POINT, _ROOT_WORK_PER_SQUARE = 10_000, 40


class Schedule:
    def __init__(
        self,
        effort: Effort,
        incumbent: Incumbent,
        witnesses: WitnessSearch,
        tree: WholeTree,
        new_groups: Callable[["Schedule"], GroupSum],
        goal: int | None,
    ) -> None:
        self._effort, self._incumbent, self._witnesses, self._tree = effort, incumbent, witnesses, tree
        self._new_groups, self._goal = new_groups, goal
        self.groups: GroupSum | None = None
        self._climbing, geometry = False, incumbent.geometry
        self._root_work = len(geometry.points) * (_ROOT_WORK_PER_POINT + _ROOT_WORK_PER_SQUARE * geometry.dimension**2)
        self._started, self._deadline, self._work_before = time.monotonic(), effort.deadline, self.work

    @property
    def work(self) -> int:
        return self._tree.main.work + self._lesser_work + self._witnesses.work

    @property
    def _lesser_work(self) -> int:
        return self._tree.ladder_work + (self.groups.work if self.groups else 0)

    def work_left(self) -> float:
        """Until the time limit, at the pace so far."""
        # Loading a kernel moves the deadline, and is no part of the pace either.
        paused = self._effort.deadline - self._deadline if self._deadline < math.inf else 0
        seconds = time.monotonic() - self._started - paused
        return self._effort.seconds_left * (self.work - self._work_before + 1e7) / (seconds + 0.01)

    def lesser_work_left(self) -> float:
        left = self.work_left()
        if left == math.inf:
            return left
        return (left - self._witness_due(self.work + left) + self._witness_due(self.work)) * (1 - self._main_part())

    def next_job(self, proved: int) -> Job | None:
        """`proved` is the best lower bound so far."""
        if self._tree.main.proved is not None:
            return None
        due, done = self._witness_due(self.work - self._witnesses.work), self._witnesses.work
        if not self._climbing and done <= 0.7 * due:
            return self._witness_job(int(due - done), proved)
        if not done:
            return None
        if self._has_head_start():
            return self._tree.main_job()
        self.groups = self.groups or self._new_groups(self)
        return next(filter(None, self._proving_jobs(self.groups, proved)), None)

    def _has_head_start(self) -> bool:
        """Most samples that one tree can close take little work, and other jobs would only hold it up."""
        main, left = self._tree.main, self.work_left()
        if self._goal is not None or main.failed:
            return False
        head_start = min(_HEAD_START, left / 8)
        # With plenty of time, or few features, even a dear root is worth a try.
        dearest = min(LONGEST_TASK, left / (8 if self._has_few_axes else _DEAR_ROOTS))
        return self._root_work < max(head_start / 4, dearest) and main.work < max(head_start, self._root_work)

    @property
    def _has_few_axes(self) -> bool:
        return self._incumbent.geometry.dimension <= _FEW_AXES

    def _proving_jobs(self, groups: GroupSum, proved: int) -> Iterator[Job | None]:
        """In order of preference. A later one only fills a wait."""
        tree, root, part = self._tree, self._root_work, self._main_part()
        main_is_due = max(tree.main.work, root * (not tree.main.tasks)) < part * (tree.main.work + self._lesser_work)
        if main_is_due:
            yield tree.main_job()
        # On wide data even a few groups may be too many, so the ladder goes on as long as it is ahead.
        ahead = groups.count <= _FEW_GROUPS and tree.lower >= groups.partition.lower
        if groups.useful and ahead and tree.ladder_work < _LADDER_PART * (root + groups.work):
            yield tree.ladder_job(proved, groups.typical, self.lesser_work_left())
        if groups.useful:
            yield groups.next_job()
        if not groups.useful:
            yield tree.ladder_job(proved, groups.typical, self.lesser_work_left())
        main_can_fill = not groups.useful or root < LONGEST_TASK
        if groups.useful and (part == _OUT_OF_REACH or not main_can_fill) and not self._climbing:
            yield self._witness_job(LONGEST_TASK // 4, proved)
        if not main_is_due and main_can_fill:
            yield tree.main_job()

    def _witness_due(self, proving_work: float) -> float:
        due = _WITNESS_ROOTS * math.sqrt(proving_work)
        if self._main_part() < _UNSURE:
            # No tree will find the best classifier. Its part is taken ahead, since the groups' jobs grow long.
            proving_work = min(_WITNESS_LEAD * proving_work, max(proving_work, self.work + self.work_left()))
            due = _WITNESS_ROOTS * math.sqrt(proving_work)
            wanted = due * self._incumbent.geometry.dimension / _WITNESS_AXES
            wanted = max(wanted, _WITNESS_PATIENCE * self._witnesses.work_at_gain)
            due = max(2 * due, min(wanted, _MOST_WITNESS_PART * proving_work))
        first = min(LONGEST_TASK, FIRST_CLIMB_PER_CELL * self._incumbent.geometry.rows.size)
        return first + min(_WITNESS_PART * proving_work, due)

    def _witness_job(self, work_limit: int, proved: int) -> Job:
        self._climbing = True
        enough = proved if self._goal is None else self._goal - 1
        run = partial(self._witnesses.improve, min(work_limit, LONGEST_TASK // 2), enough)
        return Job(run, lambda _: setattr(self, "_climbing", False))

    def _main_log_work(self) -> float | None:
        """The logarithm of the work that the main tree should take."""
        ladder, sizing = self._tree.ladder, self.groups.sizing if self.groups else None
        if ladder.measured_rise() or ladder.has_missed:
            return ladder.log_work(self._tree.main.target.bound)
        return sizing.log_work(1.0) if sizing and sizing.informed and self._goal is None else None

    @property
    def out_of_reach(self) -> bool:
        if self._has_few_axes:
            return False
        if self._goal is not None and self.groups and self.groups.useful:
            return self.groups.hopeless(self._goal, _HOPELESS)
        return (self._main_log_work() or 0) > math.log(_HOPELESS)

    def _main_part(self) -> float:
        limited, guess = self._effort.deadline < math.inf, self._main_log_work()
        if self._has_few_axes and self._goal is None and self.groups and self.groups.useful:
            # The groups' first pass is close to OPT already, and the tree takes some tens of roots.
            had_a_pass = 2 * self.groups.partition.lower > self._incumbent.error
            if had_a_pass and _ROOTS_WITH_FEW_AXES * self._root_work < self.work_left() + self._tree.main.work:
                return _WITHIN_REACH
        if self.groups and self.groups.useful and self.groups.count > _FEW_GROUPS:
            # If one tree is within reach after all, the groups will soon grow.
            hopeful = self._goal is None and (not limited or self._has_few_axes)
            return _UNSURE if hopeful else _OUT_OF_REACH
        if guess is None:
            return _UNSURE
        affordable = math.log(1 + self.work_left() + self._tree.main.work if limited else _PATIENCE)
        if guess < affordable:
            return _WITHIN_REACH
        if guess < affordable + 2:
            return _UNSURE
        return _OUT_OF_REACH if limited else _WITHOUT_LIMIT

"""Branch and bound on the whole sample: for the bound that was asked for, and for a ladder of lower ones."""

import math
from functools import partial
from typing import TYPE_CHECKING

from certcheck.checker.ledger import SubproofChecker
from certcheck.checker.proof import Proof
from certcheck.search.attempt import Attempt, Searcher, TaskResult, run_task
from certcheck.search.incumbent import Incumbent
from certcheck.search.jobs import Job
from certcheck.search.ladder import Ladder
from certcheck.search.spool import Spool

if TYPE_CHECKING:
    from certcheck.search.checkpoint import Checkpoint

LONGEST_TASK = 400_000_000
# A task starts with no conflicts, and in a large sample finding them again is costly.
_SHORT_WORK, _SHORT_WORK_PER_CELL = 7_500_000, 50
_RUNG_GROWTH = 3.0
# A rung is lowered when it has cost this many times the last, and again each time that its cost doubles.
_RUNG_PATIENCE = 20


class WholeTree:
    def __init__(
        self,
        incumbent: Incumbent,
        checker: SubproofChecker,
        searcher: Searcher,
        workers: int,
        keep_proofs: bool,
        checkpoint: "Checkpoint | None",
    ) -> None:
        self._incumbent, self._checker, self._searcher = incumbent, checker, searcher
        self._workers, self._keep_proofs, self._checkpoint = workers, keep_proofs, checkpoint
        self.lower, self.proof = 0, Proof()
        self.ladder, self.ladder_work = Ladder(), 0
        self._rung: Attempt | None = None
        self._rung_limit = math.inf
        self._running: list[Attempt] = []
        if checkpoint and (stored := checkpoint.best_proof(keep_proofs)):
            self._take_bound(stored)

    def aim_at(self, goal: int | None) -> None:
        """Begin the main attempt: at the goal, or at the incumbent's error."""
        self.main = self._attempt(goal)

    def main_job(self, work_limit: int | None = None) -> Job | None:
        return self._job(self.main, work_limit)

    def ladder_job(self, proved: int, typical: int, work_left: float) -> Job | None:
        """Work on a bound between the one that is `proved`, in any way, and the main one."""
        self.ladder.typical = typical
        rung, ceiling = self._rung, self.main.target.bound
        if rung is not None and rung.proved is None and not rung.failed:
            if rung.work > self._rung_limit and rung.target.bound > proved + 1:
                self.ladder.record_miss(rung.target.bound, rung.work)
                rung.target.settle_for(proved + (rung.target.bound - proved) // 2)
                self._rung_limit *= 2
        elif (rung is None or not rung.failed) and proved + 1 < ceiling:
            affordable = min(work_left / 2, _RUNG_GROWTH**4 * max(self.ladder.work, self._short))
            bound = self.ladder.next_rung(proved, ceiling, affordable, _RUNG_GROWTH)
            self._rung = self._attempt(min(bound if self.ladder.rungs else self._first_rung(proved), ceiling - 1))
            self._rung_limit = min(work_left / 2, _RUNG_PATIENCE * max(self.ladder.work, self._short))
        return self._job(self._rung, None) if self._rung else None

    def _first_rung(self, proved: int) -> int:
        """One that disjoint conflicts should give without a split, though not many of them."""
        weights, dimension = self._incumbent.geometry.points.weights, self._incumbent.geometry.dimension
        easy = min(self.main.target.bound // 3, int(weights.sum(dtype=object)) // (4 * dimension + 4))
        return max(proved + 1, easy)

    @property
    def _short(self) -> int:
        return _SHORT_WORK + _SHORT_WORK_PER_CELL * self._incumbent.geometry.rows.size

    def _job(self, attempt: Attempt, work_limit: int | None) -> Job | None:
        if not (task := attempt.next_task(1 if work_limit else self._workers)):
            if attempt in self._running:
                attempt.target.hand_back(self._short)
            return None
        encode = not work_limit and (self._keep_proofs or self._checkpoint is not None)
        # Short tasks at first, so that there are soon enough open nodes for every worker of a cluster.
        longest = LONGEST_TASK if not self._waits(attempt) else 0
        work_limit = work_limit or self._short + min(longest, attempt.work // self._workers)
        self._running.append(attempt)
        run = partial(run_task, self._searcher, self._checker, attempt.target, task, work_limit, encode)
        return Job(run, partial(self._enter, attempt))

    def _waits(self, attempt: Attempt) -> bool:
        """Whether the attempt only fills a wait for the other one's nodes."""
        return any(other is not attempt and other.target.is_handing_back for other in self._running)

    def _attempt(self, bound: int | None) -> Attempt:
        attempt = Attempt(self._incumbent.target(bound), Spool(self._keep_proofs))
        if self._checkpoint:
            self._checkpoint.resume(attempt)
            self._take_bound(attempt)
        return attempt

    def _enter(self, attempt: Attempt, result: TaskResult) -> None:
        self._running.remove(attempt)
        attempt.enter(result)
        if result.checked and attempt is not self.main:
            self.ladder_work += result.checked[0].work
        if result.checked and self._checkpoint:
            self._checkpoint.record(attempt, result.checked[0].subproof)
        self._take_bound(attempt)

    def _take_bound(self, attempt: Attempt) -> None:
        if (proved := attempt.proved) is not None and proved > self.lower:
            self.lower, self.proof = proved, attempt.proof
            self.ladder.record(proved, attempt.work)
        elif proved is not None and attempt is self._rung:
            # It met a tie that has no proof, and a new rung would meet it again.
            attempt.failed = True

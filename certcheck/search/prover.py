"""Asking the search for bounds on OPT, and keeping what the checker accepts."""

import math
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from fractions import Fraction
from functools import cached_property

import numpy as np

from certcheck.checker.bounds import Bounds
from certcheck.checker.ledger import SubproofChecker
from certcheck.checker.points import Points
from certcheck.checker.proof import Proof
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import total
from certcheck.runtime.effort import Effort
from certcheck.runtime.interrupts import on_interrupt
from certcheck.runtime.pacing import load_untimed
from certcheck.search import runs
from certcheck.search.attempt import Attempt, Searcher, TaskResult, run_task
from certcheck.search.geometry import Geometry, Vector
from certcheck.search.incumbent import Incumbent
from certcheck.search.kernels.entry import kernels
from certcheck.search.ladder import Ladder
from certcheck.search.layout import MAX_FEATURES, require_room
from certcheck.search.smoothing import smooth_start

# Work is counted in units of roughly a nanosecond.
_FIRST_WORK = 30_000_000
_TASK_WORK = 400_000_000
_SHORT_WORK, _SHORT_WORK_PER_CELL = 7_500_000, 50
_CLIMB_WORK_PER_CELL, _POLISH_WORK_PER_CELL = 100, 2000
# A sample with more cells than this may keep one node busy for longer than Ctrl-C should wait.
_INLINE_CELLS = 20_000
# Past either of these, a sigmoid fit gives a better first classifier than local search does.
_SMOOTH_POINTS_PER_AXIS, _SMOOTH_CELLS = 300, 100_000
_POLL_SECONDS = 0.1


def prove_bounds(
    problem: MarginProblem,
    effort: Effort,
    *,
    goal: Fraction | None = None,
    hints: Sequence[Halfspace] = (),
    known: Bounds | None = None,
    polish: bool = False,
) -> Bounds:
    """Checked bounds that meet; with a `goal`, bounds that show OPT ≥ goal or OPT < goal. Wider if effort runs out.

    `hints` are classifiers to start from, at any scale. `known` are bounds checked already for this problem.
    With `polish`, a witness that shows OPT < goal gets a short effort to improve it.
    """
    prover = _Prover(problem, effort, goal, known)
    try:
        for hint in hints:
            prover.start_from(hint)
        if not prover.finished and not effort.spent:
            require_room(problem.sample.dimension)
            load_untimed(effort, kernels)
            with on_interrupt(prover.interrupt), ExitStack() as resources:
                prover.run(resources)
        if polish and prover.refuted and not effort.spent and problem.sample.dimension <= MAX_FEATURES:
            load_untimed(effort, kernels)
            with on_interrupt(prover.interrupt):
                prover.polish()
    except KeyboardInterrupt:
        effort.interrupted = True
    upper, witness = prover.incumbent.witness
    return Bounds(prover.lower * prover.points.unit, upper, witness, prover.proof)


class _Prover:
    """Shares the effort between three things: the bound that was asked for, a lower rung, and a better classifier."""

    def __init__(self, problem: MarginProblem, effort: Effort, goal: Fraction | None, known: Bounds | None) -> None:
        self.effort, self.points = effort, Points.of(problem)
        self.geometry = Geometry(problem, self.points, effort.seed)
        self.incumbent = Incumbent(self.geometry, lambda: effort.spent)
        self.goal = None if goal is None else math.ceil(goal / self.points.unit)
        self.lower, self.proof = 0, Proof()
        self.walk = np.zeros(self.geometry.stride)
        if known is not None:
            self.lower, self.proof = math.ceil(known.lower / self.points.unit), known.proof
            self.incumbent.offer(known.witness)
        self.searcher: Searcher = runs.prove
        self.ladder = Ladder(easy=total(self.points.weights) // (2 * self.geometry.dimension + 2))
        self.rung: Attempt | None = None
        self.climbs = self.climb_work = self.ladder_work = 0
        self.started = time.monotonic()

    @cached_property
    def checker(self) -> SubproofChecker:
        return SubproofChecker(self.points)

    @property
    def finished(self) -> bool:
        if self.goal is None:
            return self.lower >= self.incumbent.error
        return not self.lower < self.goal <= self.incumbent.error

    @property
    def refuted(self) -> bool:
        return self.goal is not None and self.lower < self.incumbent.error < self.goal

    def polish(self) -> None:
        """The first classifier below the goal may be a constant, which tells a user little."""
        self.goal = None
        for _ in range(2):
            self._climb(min(_TASK_WORK, _POLISH_WORK_PER_CELL * self.geometry.rows.size))

    def interrupt(self) -> None:
        self.effort.interrupted = True
        self.incumbent.stop()

    def start_from(self, hint: Halfspace) -> None:
        self._start_at(self.geometry.vector(hint))

    def _start_at(self, vector: Vector) -> None:
        before = self.incumbent.error
        self.incumbent.offer_vector(vector)
        if self.incumbent.error < before or not self.walk.any():
            self.walk = vector

    def run(self, resources: ExitStack) -> None:
        effort, cells = self.effort, self.geometry.rows.size
        self.workers = effort.workers
        if effort.scheduler is not None:
            from certcheck.search.cluster import connect

            self.searcher, self.workers = resources.enter_context(connect(effort, self.geometry))
        self.checkpoint = None
        if effort.checkpoint is not None:
            from certcheck.search.checkpoint import Checkpoint

            self.checkpoint = resources.enter_context(
                Checkpoint(effort.checkpoint, self.incumbent, self.checker, effort.workers)
            )
            if stored := self.checkpoint.best_proof(self.effort.keep_proofs):
                self._take_bound(stored)
        inline = cells <= _INLINE_CELLS and effort.scheduler is None
        # The tree meets good classifiers too, but would go on proving after one had settled a goal.
        if inline and (self.goal is not None or self._starts_smooth):
            self._climb(_CLIMB_WORK_PER_CELL * cells)
        if self.finished:
            return
        self.main = self._attempt(self.goal)
        if inline and (task := self.main.next_task(1)):
            self._enter(self.main, run_task(self.searcher, self.checker, self.main.target, task, _FIRST_WORK, False))
        if not self.finished:
            with ThreadPoolExecutor(self.workers, "certcheck") as threads:
                try:
                    self._run_in_threads(threads)
                finally:
                    self.incumbent.stop()

    def _attempt(self, bound: int | None) -> Attempt:
        attempt = Attempt(self.incumbent.target(bound), self.effort.keep_proofs)
        if self.checkpoint:
            self.checkpoint.resume(attempt)
            self._take_bound(attempt)
        return attempt

    @property
    def _starts_smooth(self) -> bool:
        geometry = self.geometry
        return len(self.points) > _SMOOTH_POINTS_PER_AXIS * geometry.dimension or geometry.rows.size > _SMOOTH_CELLS

    def _climb(self, work_limit: int) -> None:
        self.climbs += 1
        if self.climbs == 1 and self._starts_smooth:
            self._start_at(smooth_start(self.geometry, self.incumbent.target().weights, self.incumbent.stopped))
            self.climb_work += work_limit
            return
        enough = self.lower if self.goal is None else self.goal - 1
        self.climb_work += runs.climb(self.incumbent.target(), self.walk, work_limit, self.climbs, enough)

    def _enter(self, attempt: Attempt, done: TaskResult) -> None:
        attempt.enter(done)
        if done.checked and attempt is not self.main:
            self.ladder_work += done.checked[0].work
        if done.checked and self.checkpoint:
            self.checkpoint.record(attempt, done.checked[0].subproof)
        self._take_bound(attempt)

    def _take_bound(self, attempt: Attempt) -> None:
        if (proved := attempt.proved) is not None and proved > self.lower:
            self.lower, self.proof = proved, attempt.proof
            self.ladder.record(proved, attempt.work)
        elif proved is not None and attempt is self.rung:
            # It met a tie that has no proof, and a new rung would meet it again.
            attempt.failed = True

    def _run_in_threads(self, threads: ThreadPoolExecutor) -> None:
        effort = self.effort
        running: dict[Future[TaskResult | None], Attempt | None] = {}
        reported = time.monotonic()
        while not self.finished and not effort.spent:
            while len(running) < self.workers and (started := self._start(threads, list(running.values()))):
                running[started[0]] = started[1]
            if not running:
                break
            for future in wait(running, min(_POLL_SECONDS, effort.seconds_left), FIRST_COMPLETED).done:
                attempt, done = running.pop(future), future.result()
                if attempt and done:
                    self._enter(attempt, done)
            if self.checkpoint:
                self.checkpoint.record_witness()
            if effort.progress and time.monotonic() - reported > 2 * _POLL_SECONDS:
                reported = time.monotonic()
                effort.progress(self.lower * self.points.unit, self.incumbent.error * self.points.unit)

    def _start(
        self, threads: ThreadPoolExecutor, running: list[Attempt | None]
    ) -> tuple[Future[TaskResult | None], Attempt | None] | None:
        main, done = self.main, self.main.work + self.ladder_work
        if main.proved is not None:
            return None
        # A first good classifier is worth most; later ones get a falling share of the work.
        first = _CLIMB_WORK_PER_CELL * self.geometry.rows.size
        due = first + int(min(done / 4, 6000 * math.sqrt(done)))
        if None not in running and self.climb_work < due // 2 + 1:
            return threads.submit(self._climb, min(due - self.climb_work, max(first, _TASK_WORK))), None
        if not self.climb_work:
            return None
        self._renew_rung()
        attempts = [self.rung, main] if self.ladder_work <= self._ladder_share() * done else [main, self.rung]
        # A task starts with no conflicts, and in a large sample finding them again is costly.
        short, longest = _SHORT_WORK + _SHORT_WORK_PER_CELL * self.geometry.rows.size, _TASK_WORK
        for attempt in filter(None, attempts):
            if task := attempt.next_task(self.workers):
                # Short tasks at first, so that there are soon enough open nodes for every worker of a cluster.
                work_limit = short + min(longest, attempt.work // self.workers)
                encode = self.effort.keep_proofs or self.checkpoint is not None
                return threads.submit(
                    run_task, self.searcher, self.checker, attempt.target, task, work_limit, encode
                ), attempt
            if attempt in running:
                attempt.target.hand_back(short)
                # The other attempt only fills the wait.
                longest = 0
        return None

    def _renew_rung(self) -> None:
        if (rung := self.rung) is not None:
            if rung.proved is None and self.ladder.gives_up(rung.target.bound, rung.work, self.lower):
                self.ladder.record_miss(rung.target.bound)
            elif rung.proved is None or rung.failed:
                return
        bound = self.ladder.next_rung(self.lower, self.main.target.bound, self._work_left())
        self.rung = None if bound is None else self._attempt(bound)

    def _work_left(self) -> float:
        done = self.main.work + self.ladder_work + self.climb_work
        return self.effort.seconds_left * done / max(1e-3, time.monotonic() - self.started)

    def _ladder_share(self) -> float:
        """Little while the full proof looks within reach, and most once it does not."""
        predicted = self.ladder.predicted_work(self.main.target.bound)
        if not predicted:
            return 0.5
        if self.effort.deadline < math.inf:
            return 0.9 if predicted > 4 * (self._work_left() + self.main.work) else 0.1
        return 0.5 if predicted > 1e13 else 0.1

"""Asking the search for bounds on OPT, and keeping what the checker accepts."""

import logging
import math
import threading
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from certcheck.checker.bounds import Bounds
from certcheck.checker.ledger import SubproofChecker
from certcheck.checker.points import Points
from certcheck.checker.proof import Proof
from certcheck.problem.errors import ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.runtime.effort import Effort
from certcheck.runtime.interrupts import on_interrupt
from certcheck.runtime.pacing import load_untimed
from certcheck.search import runs
from certcheck.search.attempt import Searcher
from certcheck.search.geometry import Geometry
from certcheck.search.incumbent import Incumbent
from certcheck.search.jobs import Job
from certcheck.search.kernels.entry import balancing_kernel, kernels
from certcheck.search.layout import MAX_FEATURES, require_room
from certcheck.search.spool import Spool
from certcheck.search.unsearched import unsearched_bounds
from certcheck.search.whole_tree import WholeTree
from certcheck.search.witnesses import FIRST_CLIMB_PER_CELL, WitnessSearch

if TYPE_CHECKING:
    from certcheck.search.checkpoint import Checkpoint
    from certcheck.search.groups.summing import GroupSum
    from certcheck.search.schedule import Schedule

# A small problem gets this much work in the caller's thread, before any other is started.
_FIRST_WORK = 30_000_000
# A sample with more cells than this may keep one node busy for longer than Ctrl-C should wait.
_INLINE_CELLS = 20_000
# A smaller one is always prepared for the search, which makes short witnesses of the hints.
_QUICK_CELLS = 100_000
# Preparing takes at least about this long, and is not begun if that alone would pass the time limit.
_SECONDS_PER_CELL, _SECONDS_PER_LONG_CELL, _GRACE_SECONDS = 5e-8, 3e-7, 0.25
_POLISH_WORK_PER_CELL, _MOST_POLISH_WORK, _POLISH_TURNS = 1000, 150_000_000, 4
# The growth of the groups' epochs. A goal may be near, and is passed by less in smaller steps.
_GROWTH, _GROWTH_TO_A_GOAL = 12.0, 3.0
_POLL_SECONDS = 0.1
# The first guesses at the main tree's work are too rough to report.
_OUTLOOK_WORK = 2_000_000_000

_log = logging.getLogger("certcheck")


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
    prepared = _geometry_in_time(problem, effort)
    if prepared is None:
        return unsearched_bounds(problem, hints, known)
    prover = _Prover(*prepared, effort, goal, known)
    features = prover.geometry.dimension - problem.intercept
    try:
        for hint in hints:
            prover.witnesses.start_at(prover.geometry.vector(hint))
        if not prover.finished and not effort.spent:
            require_room(features)
            load_untimed(effort, kernels)
            with on_interrupt(prover.interrupt), ExitStack() as resources:
                prover.run(resources)
        if polish and prover.refuted and not effort.spent and features <= MAX_FEATURES:
            load_untimed(effort, kernels)
            with on_interrupt(prover.interrupt):
                prover.polish()
    except KeyboardInterrupt:
        effort.interrupted = True
    return prover.bounds()


def _geometry_in_time(problem: MarginProblem, effort: Effort) -> tuple[Points, Geometry] | None:
    """For a large sample each of these steps takes a noticeable time, so the effort may end before it."""
    cells = problem.sample.numerators
    is_large = cells.size > _QUICK_CELLS
    least_seconds = cells.size * (_SECONDS_PER_LONG_CELL if cells.dtype == object else _SECONDS_PER_CELL)
    try:
        if is_large and (effort.spent or least_seconds > effort.seconds_left + _GRACE_SECONDS):
            return None
        points = Points.of(problem)
        if is_large and effort.spent:
            return None
        geometry = Geometry(problem, points, effort.seed)
    except KeyboardInterrupt:
        effort.interrupted = True
        return None
    return None if is_large and effort.spent else (points, geometry)


class _Prover:
    """Runs the jobs that the schedule picks, until the bounds settle the question or the effort is spent."""

    def __init__(
        self, points: Points, geometry: Geometry, effort: Effort, goal: Fraction | None, known: Bounds | None
    ) -> None:
        self.effort, self.points, self.geometry = effort, points, geometry
        # Not read through `self`: a cycle would keep the sample's tables alive until garbage is collected.
        self._ending = ending = threading.Event()
        self.incumbent = Incumbent(self.geometry, lambda: ending.is_set() or effort.spent)
        self.witnesses = WitnessSearch(self.incumbent)
        self.goal = None if goal is None else math.ceil(goal / self.points.unit)
        self._known = 0, Proof()
        if known is not None:
            self._known = math.ceil(known.lower / self.points.unit), known.proof
            self.incumbent.offer(known.witness)
        self._searcher: Searcher = runs.prove
        self._checkpoint: Checkpoint | None = None
        self._tree: WholeTree | None = None
        self._groups: GroupSum | None = None

    @property
    def lower(self) -> int:
        tree, groups = self._tree, self._groups
        return max(self._known[0], tree.lower if tree else 0, groups.partition.lower if groups else 0)

    @property
    def finished(self) -> bool:
        if self.goal is None:
            return self.lower >= self.incumbent.error
        return not self.lower < self.goal <= self.incumbent.error

    @property
    def refuted(self) -> bool:
        return self.goal is not None and self.lower < self.incumbent.error < self.goal

    def bounds(self) -> Bounds:
        proofs = [self._known]
        if self._tree:
            proofs.append((self._tree.lower, self._tree.proof))
        if self._groups:
            with suppress(ProofError):
                proofs.append(self._groups.partition.checked(self.points))
        lower, proof = max(proofs, key=lambda pair: pair[0])
        upper, witness = self.incumbent.witness
        return Bounds(lower * self.points.unit, upper, witness, proof)

    def interrupt(self) -> None:
        self.effort.interrupted = True
        self.incumbent.stop()

    def polish(self) -> None:
        """The first classifier below the goal may be a constant, which tells a user little."""
        work_limit = min(_MOST_POLISH_WORK, _POLISH_WORK_PER_CELL * self.geometry.rows.size)
        for _ in range(_POLISH_TURNS):
            self.witnesses.improve(work_limit, self.lower)

    def run(self, resources: ExitStack) -> None:
        effort, cells = self.effort, self.geometry.rows.size
        self._tree = tree = self._connected_tree(resources)
        inline = cells <= _INLINE_CELLS and effort.scheduler is None
        # The tree meets good classifiers too, but would go on proving after one had settled a goal.
        if inline and (self.goal is not None or self.witnesses.starts_smooth):
            self.witnesses.improve(FIRST_CLIMB_PER_CELL * cells, self.lower if self.goal is None else self.goal - 1)
        if self.finished:
            return
        tree.aim_at(self.goal)
        if inline and (job := tree.main_job(_FIRST_WORK)):
            job.finish(job.run())
        if not self.finished:
            from certcheck.search.schedule import Schedule

            self._run_in_threads(Schedule(effort, self.incumbent, self.witnesses, tree, self._new_groups, self.goal))

    def _connected_tree(self, resources: ExitStack) -> WholeTree:
        effort, checker = self.effort, SubproofChecker(self.points)
        self._workers = effort.workers
        if effort.scheduler is not None:
            from certcheck.search.cluster import connect

            self._searcher, self._workers = resources.enter_context(connect(effort, self.geometry))
        if effort.checkpoint is not None:
            from certcheck.search.checkpoint import Checkpoint

            checkpoint = Checkpoint(effort.checkpoint, self.incumbent, checker, effort.workers)
            self._checkpoint = resources.enter_context(checkpoint)
        return WholeTree(self.incumbent, checker, self._searcher, self._workers, effort.keep_proofs, self._checkpoint)

    def _new_groups(self, schedule: "Schedule") -> "GroupSum":
        from certcheck.search.groups.saving import GroupLog
        from certcheck.search.groups.solving import Workshop
        from certcheck.search.groups.summing import GroupSum

        effort, checkpoint = self.effort, self._checkpoint
        spool = Spool(effort.keep_proofs or checkpoint is not None)
        shop = Workshop(self.points, self.incumbent, self._searcher, spool)
        growth = _GROWTH if self.goal is None else _GROWTH_TO_A_GOAL
        log = GroupLog(checkpoint, effort.workers) if checkpoint else None
        self._groups = GroupSum(shop, self.witnesses, schedule.lesser_work_left, self._workers, growth, log)
        if self._groups.useful:
            load_untimed(effort, balancing_kernel)
        return self._groups

    def _run_in_threads(self, schedule: "Schedule") -> None:
        running: dict[Future[Any], Job] = {}
        with ThreadPoolExecutor(self._workers, "certcheck") as threads:
            try:
                self._keep_busy(schedule, threads, running)
            finally:
                self._ending.set()
                self.incumbent.stop()
        self._ending.clear()
        # A stopped job may still have proved something.
        for future, job in running.items():
            job.finish(future.result())

    def _keep_busy(self, schedule: "Schedule", threads: ThreadPoolExecutor, running: dict[Future[Any], Job]) -> None:
        effort, reported, warned = self.effort, time.monotonic(), False
        while not self.finished and not effort.spent:
            while len(running) < self._workers and (job := schedule.next_job(self.lower)):
                running[threads.submit(job.run)] = job
            if not running:
                break
            for future in wait(running, min(_POLL_SECONDS, effort.seconds_left), FIRST_COMPLETED).done:
                running.pop(future).finish(future.result())
            if self._checkpoint:
                self._checkpoint.record_witness()
            if time.monotonic() - reported > 2 * _POLL_SECONDS:
                reported = time.monotonic()
                if effort.progress:
                    effort.progress(self.lower * self.points.unit, self.incumbent.error * self.points.unit)
                warned = warned or self._warn_if_endless(schedule)

    def _warn_if_endless(self, schedule: "Schedule") -> bool:
        if self.effort.deadline < math.inf or schedule.work < _OUTLOOK_WORK or not schedule.out_of_reach:
            return False
        _log.warning(
            "%s looks out of reach. The bounds keep improving; Ctrl-C or a time limit ends the run with them, proved.",
            "The exact optimum" if self.goal is None else "A verdict at this δ",
        )
        return True

"""One lower bound being proved: its open nodes, and the subproofs that the checker has accepted so far."""

from typing import NamedTuple, Protocol

import numpy as np

from certcheck.checker.ledger import Ledger, Receipt, SubproofChecker
from certcheck.problem.errors import ProofError
from certcheck.search.incumbent import Target
from certcheck.search.kernels.blocks import Bytes
from certcheck.search.kernels.node import IMPLIED
from certcheck.search.runs import MAX_NODE_BYTES, Run
from certcheck.search.spool import Spool, SpooledProof


class Searcher(Protocol):
    """`certcheck.search.runs.prove`, here or on a cluster. Nothing that it returns is trusted."""

    def __call__(self, target: Target, roots: Bytes, work_limit: int, seed: int, exact_only: bool = False) -> Run: ...


class Task(NamedTuple):
    roots: Bytes
    seed: int
    # The checker has refused a subproof for these nodes, so floating point gets no say.
    exact_only: bool


class TaskResult(NamedTuple):
    task: Task
    # None if the checker refused the run, or if the search was stopped.
    checked: tuple[Run, Receipt] | None


def run_task(
    searcher: Searcher, checker: SubproofChecker, target: Target, task: Task, work_limit: int, encode: bool
) -> TaskResult:
    """Search, then check. This is all that happens in parallel."""
    try:
        run = searcher(target, task.roots, work_limit, task.seed, task.exact_only)
        if target.incumbent.stopped() and len(run.opens):
            return TaskResult(task, None)
        receipt = checker.check(run.subproof)
    except ProofError:
        return TaskResult(task, None)
    if receipt.roots != _unmarked(task.roots) or receipt.opens != _unmarked(run.opens):
        return TaskResult(task, None)
    if encode:
        _ = run.subproof.record
    return TaskResult(task, (run, receipt))


def _unmarked(nodes: Bytes) -> list[bytes]:
    return [node.tobytes() for node in nodes & ~np.uint8(IMPLIED)]


class Attempt:
    def __init__(self, target: Target, spool: Spool | None = None) -> None:
        points = target.incumbent.geometry.points
        self.target, self.ledger, self.proof = target, Ledger(points), SpooledProof(spool)
        self.waiting: list[Bytes] = [np.zeros(len(points), np.uint8)]
        self.refused: list[Task] = []
        self.work = self.tasks = 0
        # Even exact arithmetic gave no acceptable subproof, so this bound stays unproved.
        self.failed = False

    @property
    def proved(self) -> int | None:
        return None if self.ledger.open else self.ledger.proved()

    def next_task(self, workers: int) -> Task | None:
        if self.failed or not (self.refused or self.waiting):
            return None
        self.tasks += 1
        if self.refused:
            return self.refused.pop()._replace(exact_only=True)
        # The nodes at the end are the deepest. Leaving some keeps the other workers supplied.
        count = min(len(self.waiting) // (2 * workers - 1), MAX_NODE_BYTES // len(self.waiting[0])) or 1
        roots = np.array(self.waiting[-count:])
        del self.waiting[-count:]
        return Task(roots, self.tasks, False)

    def enter(self, result: TaskResult) -> None:
        if result.checked is None:
            self.failed |= result.task.exact_only
            self.refused.append(result.task)
            return
        run, receipt = result.checked
        self.ledger.enter(receipt)
        self.proof.append(run.subproof)
        self.waiting.extend(run.opens)
        self.work += run.work
        if len(run.opens):
            self.target.hand_back(0)
        self.target.settle_for(receipt.bound)

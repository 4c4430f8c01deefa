"""One lower bound being proved: its open nodes, and the subproofs that the checker has accepted so far."""

from typing import NamedTuple, Protocol

import numpy as np

from certcheck.checker.ledger import Ledger, Receipt, SubproofChecker
from certcheck.problem.errors import ProofError
from certcheck.search.incumbent import Aim
from certcheck.search.kernels.blocks import Bytes
from certcheck.search.kernels.node import IMPLIED
from certcheck.search.runs import MAX_NODE_BYTES, Part
from certcheck.search.spool import SpooledProof


class Searcher(Protocol):
    """`certcheck.search.runs.prove`, here or on a cluster. Nothing that it returns is trusted."""

    def __call__(self, aim: Aim, roots: Bytes, budget: int, seed: int, exact_only: bool = False) -> Part: ...


class Task(NamedTuple):
    roots: Bytes
    seed: int
    # The checker has refused a subproof for these nodes, so floating point gets no say.
    exact_only: bool


class Done(NamedTuple):
    task: Task
    # None if the checker refused the part, or if the search was stopped.
    checked: tuple[Part, Receipt] | None


def run_task(searcher: Searcher, checker: SubproofChecker, aim: Aim, task: Task, budget: int, encode: bool) -> Done:
    """Search, then check. This is all that happens in parallel."""
    try:
        part = searcher(aim, task.roots, budget, task.seed, task.exact_only)
        if aim.incumbent.stopped() and len(part.opens):
            return Done(task, None)
        receipt = checker.check(part.subproof)
    except ProofError:
        return Done(task, None)
    if receipt.roots != _unmarked(task.roots) or receipt.opens != _unmarked(part.opens):
        return Done(task, None)
    if encode:
        _ = part.subproof.record
    return Done(task, (part, receipt))


def _unmarked(nodes: Bytes) -> list[bytes]:
    return [node.tobytes() for node in nodes & ~np.uint8(IMPLIED)]


class Attempt:
    def __init__(self, aim: Aim, keep_proof: bool = True) -> None:
        points = aim.incumbent.geometry.points
        self.aim, self.ledger, self.proof = aim, Ledger(points), SpooledProof(keep_proof)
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

    def enter(self, done: Done) -> None:
        if done.checked is None:
            self.failed |= done.task.exact_only
            self.refused.append(done.task)
            return
        part, receipt = done.checked
        self.ledger.enter(receipt)
        self.proof.append(part.subproof)
        self.waiting.extend(part.opens)
        self.work += part.work
        if len(part.opens):
            self.aim.hand_back(0)
        self.aim.settle_for(receipt.bound)

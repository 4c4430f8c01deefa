"""Putting subproofs together into a lower bound on OPT."""

from collections import Counter
from typing import NamedTuple

from certcheck.checker.conflicts import check_conflict
from certcheck.checker.points import Points
from certcheck.checker.screen import ConflictChecker
from certcheck.checker.subproof import Subproof
from certcheck.checker.tree import MAX_OPEN_BYTES, replay
from certcheck.problem.errors import ProofError


class Receipt(NamedTuple):
    """What a checked subproof shows."""

    bound: int
    roots: list[bytes]
    opens: list[bytes]


class SubproofChecker:
    """Checks each subproof by itself, so any number may be checked at once."""

    def __init__(self, points: Points) -> None:
        self.points, self._conflicts = points, ConflictChecker(points)

    def check(self, subproof: Subproof) -> Receipt:
        self._conflicts.check(subproof.sizes, subproof.literals, subproof.multipliers)
        for conflict in subproof.long_conflicts:
            check_conflict(self.points, conflict)
        return Receipt(subproof.bound, *replay(self.points, subproof))


class Ledger:
    """Every hypothesis errs on at least `bound` or lies in a node of `open`."""

    def __init__(self, points: Points) -> None:
        self._width = len(points)
        self.open = Counter([bytes(self._width)])
        self.bound: int | None = None

    def enter(self, receipt: Receipt) -> None:
        roots = Counter(receipt.roots)
        if any(self.open[root] < count for root, count in roots.items()):
            raise ProofError("a subproof starts from a node that is not open")
        for root, count in roots.items():
            self.open[root] -= count
            if not self.open[root]:
                del self.open[root]
        self.open.update(receipt.opens)
        if len(self.open) * self._width > MAX_OPEN_BYTES:
            raise ProofError(f"the open nodes take more than {MAX_OPEN_BYTES:,} bytes")
        self.bound = receipt.bound if self.bound is None else min(self.bound, receipt.bound)

    def proved(self) -> int:
        if self.open or self.bound is None:
            raise ProofError(f"the proof leaves {self.open.total():,} of its nodes open")
        return max(0, self.bound)

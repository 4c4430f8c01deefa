"""Exact answers to the questions that a running kernel cannot settle in floating point."""

import ctypes
import threading

import numpy as np

from certcheck.checker.conflicts import Conflict
from certcheck.checker.subproof import WRONG
from certcheck.problem.numbers import total
from certcheck.search.incumbent import Target
from certcheck.search.kernels.basis import Step
from certcheck.search.kernels.node import NO_CONFLICT, NODE_CLOSES, OFFER, SETTLE, Node
from certcheck.search.kernels.space import STOP

_current = threading.local()


class ExactCallback:
    """Serves one run of the kernels, in the thread that created it."""

    def __init__(self, target: Target, node: Node, step: Step) -> None:
        self.target, self.geometry, self._node, self._step = target, target.incumbent.geometry, node, step
        self.conflicts: list[Conflict] = []
        self.failure: BaseException | None = None
        self._numbers: dict[frozenset[int], int] = {}
        _current.callback = self

    def finish(self) -> None:
        _current.callback = None
        if self.failure is not None:
            raise self.failure

    def answer(self, question: int) -> int:
        if self.target.incumbent.stopped():
            self.target.signals[STOP] = 1
            return NO_CONFLICT
        if question == OFFER:
            self.target.incumbent.offer_vector(self._node.view("offered", self.geometry.stride))
            return NO_CONFLICT
        number = self._settle() if question == SETTLE else self._decide()
        if number >= 0:
            literals = list(dict.fromkeys(self.conflicts[number].literals))
            self._step.view("literals", len(literals))[:] = literals
            self._step.fill(size=len(literals))
        return number

    def _settle(self) -> int:
        # FLINT is slow to import, and most runs never get here.
        from certcheck.search import exact

        size, points = self._step.number("size"), self.geometry.points
        literals, multipliers = self._step.view("literals", size), self._step.view("multipliers", size)
        key = frozenset(literals.tolist())
        if key not in self._numbers:
            found = exact.decide(points, literals[(-multipliers).argsort()].tolist(), self.target.incumbent.stopped)
            self._numbers[key] = self._number(found) if isinstance(found, Conflict) else NO_CONFLICT
        return self._numbers[key]

    def _decide(self) -> int:
        from certcheck.search import exact

        geometry, incumbent = self.geometry, self.target.incumbent
        states = self._node.view("states", len(geometry.points))
        wrong = (states & WRONG) != 0
        wrong_weight = total(geometry.points.weights[wrong])
        if wrong_weight < self.target.bound:
            chosen = np.flatnonzero(~wrong)
            slacks = (
                geometry.rows[chosen] @ self._node.view("last_vector", geometry.stride) - geometry.sides[2 * chosen]
            )
            found = exact.decide(geometry.points, (2 * chosen[slacks.argsort()]).tolist(), incumbent.stopped)
            if isinstance(found, Conflict):
                return self._number(found)
            if found is not None:
                incumbent.offer(geometry.halfspace(found))
            if incumbent.stopped():
                return NO_CONFLICT
            # With no witness this is a tie that has no proof, and it caps what can be proved.
            self.target.settle_for(wrong_weight)
        return NODE_CLOSES

    def _number(self, conflict: Conflict) -> int:
        key = frozenset(conflict.literals)
        if self._numbers.get(key, NO_CONFLICT) < 0:
            self._numbers[key] = len(self.conflicts)
            self.conflicts.append(conflict)
        return self._numbers[key]


@ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)
def _callback(question: int) -> int:
    callback: ExactCallback = _current.callback
    try:
        return callback.answer(question)
    except BaseException as error:
        # An exception cannot pass through compiled code, so the kernel is stopped and `finish` raises it.
        callback.failure, callback.target.signals[STOP] = error, 1
        return NO_CONFLICT


CALLBACK = ctypes.cast(_callback, ctypes.c_void_p).value

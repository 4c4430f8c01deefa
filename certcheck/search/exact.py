"""Whether literals can all hold, in rational arithmetic: the last resort at ties that floating point cannot see."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from certcheck.checker.conflicts import Conflict, check_conflict
from certcheck.checker.points import Points
from certcheck.problem.errors import ProofError
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import Integers, magnitude

# A curved ball is approached by tangent planes, which at an exact tie never arrive.
_MAX_CURVED_TANGENTS = 200
# So many products are taken before `stopped` is asked again.
_CELLS_BETWEEN_LOOKS = 1 << 14


class _GaveUp(Exception):
    pass


class _Row(NamedTuple):
    """⟨coefficients, u⟩ ≥ side. A tangent plane of the ball has no literal."""

    literal: int | None
    coefficients: list[Any]
    side: Any


def is_conflict(points: Points, conflict: Conflict) -> bool:
    try:
        check_conflict(points, conflict)
    except ProofError:
        return False
    return True


def decide(points: Points, literals: Sequence[int], stopped: Callable[[], bool]) -> Conflict | list[Fraction] | None:
    """A conflict among the literals, or coordinates that satisfy them, or None. Put the likely tight ones first."""
    system = _System(points, np.array(literals, np.int64), stopped)
    try:
        if system.has_margin and points.norm.p not in (1, None):
            return _decide_in_round_ball(system)
        return _decide_by_tightening(system)
    except _GaveUp:
        return None


class _System:
    def __init__(self, points: Points, literals: Integers, stopped: Callable[[], bool]) -> None:
        self.points, self.literals, self.stopped = points, literals, stopped
        self.table = points.literals[:, literals]
        self.strict = points.strict[literals]
        self.dimension, self.bounded = len(self.table) - 1, points.bounded
        self.has_margin = bool(points.literals[-1, 0])
        self.working = list(range(min(len(literals), 3 * self.dimension)))
        # The point found by the last call of `least_norm`, and the rows and multipliers that hold it or refute all.
        self.vector: list[Any] = []
        self.active: list[_Row] = []
        self.multipliers: list[Any] = []

    def least_norm(self, tightening: Any, ball: Norm | None = None) -> bool:
        """The dual active-set method, with strict literals tightened. False if no point satisfies the rows."""
        self.vector, self.active, self.multipliers = [fmpq(0)] * self.dimension, [], []
        tangents = 0
        while True:
            row = self._violated(self.working, tightening) or self._violated(range(len(self.literals)), tightening)
            if row is None and ball is not None and (row := _tangent(self.vector, self.bounded, ball, tightening)):
                tangents += ball.p not in (1, None)
            if row is None:
                return True
            if tangents > _MAX_CURVED_TANGENTS:
                raise _GaveUp
            if not self._add(row):
                return False

    def _violated(self, places: Sequence[int], tightening: Any) -> _Row | None:
        (*vector, shift), denominator = _whole([*self.vector, tightening])
        chosen = np.array(places, np.intp)
        factors = np.array([-value for value in vector] + [denominator], object)
        shortfalls = self.strict[chosen].astype(object) * shift
        step = max(1, _CELLS_BETWEEN_LOOKS // len(factors))
        for first in range(0, len(chosen), step):
            if self.stopped():
                raise _GaveUp
            shortfalls[first : first + step] += factors @ self.table[:, chosen[first : first + step]]
        violated = np.flatnonzero(shortfalls > 0)
        if not len(violated):
            return None
        worst = chosen[violated[np.argsort(-shortfalls[violated])[: self.dimension + 1]]].tolist()
        if places is not self.working:
            self.working += worst
        *coefficients, side = self.table[:, worst[0]].tolist()
        return _Row(int(self.literals[worst[0]]), coefficients, side + tightening * int(self.strict[worst[0]]))

    def _add(self, row: _Row) -> bool:
        multiplier = fmpq(0)
        while True:
            if self.stopped():
                raise _GaveUp
            direction, rates = self._step(row)
            gain = _dot(row.coefficients, direction)
            lengths = [(self.multipliers[slot] / rate, slot) for slot, rate in enumerate(rates) if rate > 0]
            if gain:
                lengths.append(((row.side - _dot(row.coefficients, self.vector)) / gain, -1))
            if not lengths:
                self.active, self.multipliers = [*self.active, row], [*(-rate for rate in rates), fmpq(1)]
                return False
            length, leaving = min(lengths)
            self.vector = [value + length * change for value, change in zip(self.vector, direction, strict=True)]
            self.multipliers = [value - length * rate for value, rate in zip(self.multipliers, rates, strict=True)]
            # A move of free coordinates alone costs nothing.
            multiplier += length if any(direction[: self.bounded]) or not gain else 0
            if leaving < 0:
                self.active, self.multipliers = [*self.active, row], [*self.multipliers, multiplier]
                return True
            del self.active[leaving], self.multipliers[leaving]

    def _step(self, row: _Row) -> tuple[list[Any], list[Any]]:
        """How the point and the active multipliers change as the row's multiplier rises."""
        bounded, free = self.bounded, self.dimension - self.bounded
        active = [active.coefficients for active in self.active]
        lines = [*active, row.coefficients]
        # The bounded coordinates move by the row less the active ones at their rates, so they need no unknowns.
        parts = fmpz_mat(len(lines), bounded, [value for line in lines for value in line[:bounded]])
        overlaps = (parts * parts.transpose()).tolist()
        held = [[-value for value in line[bounded:]] + own for line, own in zip(active, overlaps, strict=False)]
        stationary = [[0] * free + [line[axis] for line in lines] for axis in range(bounded, self.dimension)]
        if (solution := _solve(held + stationary)) or not held + stationary:
            factors, denominator = _whole([*(-rate for rate in solution[free:]), fmpq(1)])
            moves = (fmpz_mat([factors]) * parts).entries()
            return [fmpq(move, denominator) for move in moves] + solution[:free], solution[free:]
        free_move = _solve([[*line[bounded:], 0] for line in active] + [[*row.coefficients[bounded:], 1]])
        return [fmpq(0)] * bounded + free_move, [fmpq(0)] * len(active)

    def conflict(self) -> Conflict:
        pairs = zip(self.active, self.multipliers, strict=True)
        used = [(row.literal, multiplier) for row, multiplier in pairs if row.literal is not None and multiplier > 0]
        multipliers, _ = _whole([multiplier for _, multiplier in used])
        common = math.gcd(*multipliers)
        return Conflict([literal for literal, _ in used], [multiplier // common for multiplier in multipliers])

    def excess(self) -> int:
        """The sign of the point's norm minus 1."""
        return self.points.norm.dual.compare(*_whole(self.vector[: self.bounded]))

    def coordinates(self) -> list[Fraction]:
        return [Fraction(int(value.p), int(value.q)) for value in self.vector]

    def tightenings(self) -> Any:
        """Ever smaller; for each system, all from some point on give the truth. Without a margin the first does."""
        tightening = fmpq(1, 1000) if self.has_margin else fmpq(magnitude(self.table) or 1)
        while not self.stopped():
            yield tightening
            tightening = min(tightening, fmpq(1, 1000)) ** 2
        raise _GaveUp


def _decide_by_tightening(system: _System) -> Conflict | list[Fraction]:
    ball = system.points.norm.dual if system.has_margin else None
    for tightening in system.tightenings():
        if system.least_norm(tightening, ball):
            break
        if is_conflict(system.points, system.conflict()):
            return system.conflict()
    return system.coordinates()


def _decide_in_round_ball(system: _System) -> Conflict | list[Fraction]:
    """The point of least L2 norm settles every tie for p = 2, and for other p those along an axis or a diagonal."""
    if not system.least_norm(fmpq(0)) or (any(system.multipliers) and is_conflict(system.points, system.conflict())):
        return system.conflict()
    euclidean, sizes = system.points.norm.p == 2, {abs(value) for value in system.vector[: system.bounded] if value}
    if system.excess() == 0 and (euclidean or len(sizes) == 1):
        return _decide_at_pin(system)
    if not euclidean:
        return _decide_by_tightening(system)
    for tightening in system.tightenings():
        if not system.least_norm(tightening):
            if is_conflict(system.points, system.conflict()):
                return system.conflict()
        elif system.excess() <= 0:
            break
    return system.coordinates()


def _decide_at_pin(system: _System) -> Conflict | list[Fraction]:
    """The literals leave one w in the ball. What is left is a problem in the free coordinates alone."""
    points, pin, pinned = system.points, system.conflict(), system.coordinates()[: system.bounded]
    weights, denominator = _whole(system.vector[: system.bounded])
    table = system.table.astype(object)
    sides = table[-1] * denominator - np.array(weights, object) @ table[: system.bounded]
    system.table = np.vstack([table[system.bounded : -1] * denominator, sides])
    system.dimension, system.bounded = system.dimension - system.bounded, 0
    for tightening in system.tightenings():
        if system.least_norm(tightening):
            break
        rest = system.conflict()
        both = Conflict([*pin.literals, *rest.literals], [*pin.multipliers, *rest.multipliers], len(rest.literals))
        if is_conflict(points, both):
            return both
    return pinned + system.coordinates()


def _tangent(vector: list[Any], bounded: int, ball: Norm, tightening: Any) -> _Row | None:
    """A plane that cuts the vector off from the unit ball, or None if it is inside."""
    weights, denominator = _whole(vector[:bounded])
    if ball.compare(weights, denominator) <= 0:
        return None
    largest = max(map(abs, weights))
    if ball.p is None:
        sizes = [int(axis == [abs(weight) for weight in weights].index(largest)) for axis in range(bounded)]
    else:
        sizes = [round((abs(weight) / largest) ** float(ball.p - 1) * 2**52) if weight else 0 for weight in weights]
    side = ball.dual.ceiling(sizes)
    slopes = [-size if weight > 0 else size for size, weight in zip(sizes, weights, strict=True)]
    # On a curved ball the plane must cut a little deep, or the vector would near it from outside for ever.
    reach = side * (fmpq(1) if ball.p in (1, None) else 1 - tightening)
    if -_dot(slopes, weights) <= reach * denominator:
        raise _GaveUp
    return _Row(None, slopes + [0] * (len(vector) - bounded), -reach)


def _solve(augmented: list[list[int]]) -> list[Any]:
    """One solution of the equations, whose last column is the right side; empty if there is none."""
    if not augmented:
        return []
    reduced, rank = fmpq_mat(fmpz_mat(augmented)).rref()
    solution = [fmpq(0)] * (len(augmented[0]) - 1)
    for line in reduced.tolist()[:rank]:
        pivot = next(column for column, value in enumerate(line) if value)
        if pivot == len(solution):
            return []
        solution[pivot] = line[-1]
    return solution


def _dot(left: Sequence[Any], right: Sequence[Any]) -> Any:
    return sum(a * b for a, b in zip(left, right, strict=True))


def _whole(values: Sequence[Any]) -> tuple[list[int], int]:
    denominator = math.lcm(*(int(value.q) for value in values))
    return [int(value.p) * (denominator // int(value.q)) for value in values], denominator

"""Least L1 norm subject to literals: the simplex method on max Σλr subject to |Σλa| ≤ costs."""

import math

from certcheck.search.kernels.basis import (
    AXIS,
    CONFLICT,
    GOING,
    STALLED,
    Basis,
    Step,
    collect_conflict,
    combine_rows,
    enter_literal,
    exchange,
    ratio_test,
    seat,
    shift_multipliers,
)
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.lanes import LANES, filled, lane_max, larger, load, store, tag_of, tagged
from certcheck.search.kernels.space import TOLERANCE, Space, score, sign_of


@kernel
def simplex_add(space: Space, basis: Basis, step: Step, literal: int) -> int:
    """Bring in a violated literal, then every coordinate that this has pushed to the wrong sign."""
    enter_literal(space, step, literal)
    violation = space.sides[literal] - sign_of(literal) * score(space, literal >> 1, basis.vector)
    combine_rows(space, basis, step.entering, step.rates)
    member, start, lowest, highest = literal, 0.0, 0.0, math.inf
    direction = 1.0
    for _ in range(20 * space.dimension + 20):
        space.work += 30 + space.dimension * space.stride // 8
        space.stats[0] += 1
        slot, length = ratio_test(space, basis, step.rates)
        if slot < 0 and member >= 0:
            collect_conflict(space, basis, step, member, 1.0, True)
            return CONFLICT
        crosses = length >= highest - lowest
        length = min(length, highest - lowest)
        shift_multipliers(space, basis, step.rates, length)
        basis.objective += length * violation
        if basis.objective > space.radius + 1e-9:
            collect_conflict(space, basis, step, member, length, False)
            return CONFLICT
        if crosses:
            basis.marks[AXIS - member] = -direction
        else:
            if basis.members[slot] < 0 and AXIS - basis.members[slot] < space.bounded:
                basis.marks[AXIS - basis.members[slot]] = 1.0 if step.rates[slot] > 0.0 else -1.0
            if member < 0:
                basis.marks[AXIS - member] = 0.0
                _copy_row(space, basis, AXIS - member, 1.0, step)
            exchange(space, basis, step.rates, slot, direction * violation)
            seat(basis, slot, member, start + direction * length, lowest, highest)
        axis = _wrong_signed(space, basis)
        if axis < 0:
            return GOING
        direction, violation, cost = basis.marks[axis], abs(basis.vector[axis]), space.costs[axis]
        member, start, lowest, highest = AXIS - axis, -direction * cost, -cost, cost
        _copy_row(space, basis, axis, direction, step)
    return STALLED


@kernel
def _copy_row(space: Space, basis: Basis, axis: int, direction: float, step: Step) -> None:
    for lane in range(0, space.stride, LANES):
        store(step.rates, lane, load(basis.inverse, axis * space.stride + lane) * direction)


@kernel
def _wrong_signed(space: Space, basis: Basis) -> int:
    best = filled(0.0)
    for lane in range(0, space.stride, LANES):
        best = larger(tagged(0.0 - load(basis.marks, lane) * load(basis.vector, lane), lane), best)
    top = lane_max(best)
    return tag_of(top) if top > TOLERANCE / 16 else -1

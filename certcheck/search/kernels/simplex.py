"""Least L1 norm subject to literals: the simplex method on max Σλr subject to |Σλa| ≤ costs."""

import math

from certcheck.search.kernels.basis import (
    AXIS,
    CONFLICT,
    GOING,
    KEPT_SLACK,
    STALLED,
    Basis,
    Step,
    collect_conflict,
    combine_rows,
    enter_literal,
    exchange,
    merit_of_drop,
    ratio_test,
    seat,
    shift_multipliers,
)
from certcheck.search.kernels.blocks import Floats
from certcheck.search.kernels.compiling import inlined, kernel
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
        space.work += 50 + basis.moving_count * space.stride // 12
        slot, length = ratio_test(space, basis, step.rates)
        if slot < 0 and member >= 0:
            collect_conflict(space, basis, step, member, 1.0, True)
            return CONFLICT
        crosses = length >= highest - lowest
        length = min(length, highest - lowest)
        shift_multipliers(space, basis, step.rates, length)
        basis.objective += length * violation
        if crosses:
            basis.marks[AXIS - member] = -direction
        else:
            if basis.members[slot] < 0:
                _release_axis(space, basis, AXIS - basis.members[slot], step.rates[slot])
            if member < 0:
                _copy_row(space, basis, AXIS - member, 1.0, step)
            exchange(space, basis, step, slot, direction * violation)
            if member < 0:
                _hold_axis(space, basis, AXIS - member, slot)
            seat(basis, slot, member, start + direction * length, lowest, highest)
        axis = _wrong_signed(space, basis)
        if axis < 0:
            return GOING
        direction, violation = basis.marks[axis], abs(basis.vector[axis])
        member, lowest, highest = AXIS - axis, -space.costs[axis], space.negative_costs[axis]
        start = lowest if direction > 0.0 else highest
        _copy_row(space, basis, axis, direction, step)
    return STALLED


@kernel
def simplex_shrink(space: Space, basis: Basis, step: Step, literal_costs: Floats) -> bool:
    """Spend the objective's excess over the radius on pivots that each drop a costly literal. True if any did."""
    shrunk = False
    while True:
        excess = basis.objective - space.radius * (1.0 + KEPT_SLACK)
        best_axis, best_slot, best_length, best_merit = -1, -1, 0.0, 0.0
        for index in range(basis.moving_count if excess > 0.0 else 0):
            axis = basis.moving[index]
            if axis >= space.bounded:
                continue
            _copy_row(space, basis, axis, basis.marks[axis], step)
            slot, length = ratio_test(space, basis, step.rates)
            if length < space.costs[axis] + space.negative_costs[axis] and basis.members[slot] >= 0:
                merit = merit_of_drop(literal_costs[basis.members[slot]], length * abs(basis.vector[axis]), excess)
                if merit > best_merit:
                    best_axis, best_slot, best_length, best_merit = axis, slot, length, merit
        space.work += basis.moving_count * (10 + space.stride // 3)
        if best_axis < 0:
            return shrunk
        shrunk = True
        direction, value = basis.marks[best_axis], basis.vector[best_axis]
        lowest, highest = -space.costs[best_axis], space.negative_costs[best_axis]
        _copy_row(space, basis, best_axis, direction, step)
        shift_multipliers(space, basis, step.rates, best_length)
        basis.objective -= best_length * direction * value
        _copy_row(space, basis, best_axis, 1.0, step)
        exchange(space, basis, step, best_slot, -value)
        _hold_axis(space, basis, best_axis, best_slot)
        multiplier = lowest + best_length if direction > 0.0 else highest - best_length
        seat(basis, best_slot, AXIS - best_axis, multiplier, lowest, highest)


@kernel
def _release_axis(space: Space, basis: Basis, axis: int, rate: float) -> None:
    basis.marks[axis] = math.copysign(1.0, rate) if axis < space.bounded else 0.0
    basis.moving[basis.moving_count] = axis
    basis.moving_count += 1


@inlined
def _hold_axis(space: Space, basis: Basis, axis: int, slot: int) -> None:
    last = basis.moving_count - 1
    replacement = basis.moving[last]
    for index in range(last):
        basis.moving[index] = replacement if basis.moving[index] == axis else basis.moving[index]
    basis.moving_count = last
    basis.marks[axis] = basis.vector[axis] = 0.0
    for lane in range(0, space.stride, LANES):
        store(basis.inverse, axis * space.stride + lane, filled(0.0))
    basis.inverse[axis * space.stride + slot] = 1.0


@inlined
def _copy_row(space: Space, basis: Basis, axis: int, direction: float, step: Step) -> None:
    for lane in range(0, space.stride, LANES):
        store(step.rates, lane, load(basis.inverse, axis * space.stride + lane) * direction)


@inlined
def _wrong_signed(space: Space, basis: Basis) -> int:
    best = filled(0.0)
    for lane in range(0, space.stride, LANES):
        best = larger(tagged(0.0 - load(basis.marks, lane) * load(basis.vector, lane), lane), best)
    top = lane_max(best)
    return tag_of(top) if top > TOLERANCE / 16 else -1

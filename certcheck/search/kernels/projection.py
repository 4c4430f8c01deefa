"""Least L2 norm subject to literals, by the dual active-set method of Goldfarb and Idnani.

The open slots' columns are an orthonormal basis of the directions that the active rows leave; flat ones cost nothing.
For other norms the ball enters as tangent planes.
"""

import math

from certcheck.search.kernels.basis import (
    CONFLICT,
    FLAT,
    GOING,
    KEPT_SLACK,
    OPEN,
    PIVOT_TOLERANCE,
    STALLED,
    TANGENT,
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
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.lanes import LANES, filled, lane_sum, load, store
from certcheck.search.kernels.slack import conflict_slack
from certcheck.search.kernels.space import Space, scaled_norm, score, sign_of

# Tangent planes cut a little into the ball, or u would near it from outside for ever.
BALL_CLEARANCE = 1e-6


@kernel
def projection_add(space: Space, basis: Basis, step: Step, literal: int) -> int:
    enter_literal(space, step, literal)
    violation = space.sides[literal] - sign_of(literal) * score(space, literal >> 1, basis.vector)
    outcome = _project(space, basis, step, literal, violation)
    return follow_ball(space, basis, step, 1.02) if outcome == GOING and space.q != 2.0 else outcome


@kernel
def follow_ball(space: Space, basis: Basis, step: Step, allowed: float) -> int:
    """Add one tangent plane if u is longer than `allowed`, unless the multipliers show a conflict already."""
    length = scaled_norm(space, basis.vector, space.costs, space.q)
    if length <= allowed:
        return GOING
    collect_conflict(space, basis, step, -1, 0.0, False)
    if conflict_slack(space, step.literals, step.multipliers, step.size, step.first) > 1e-7:
        return CONFLICT
    taken = False
    for axis in range(space.stride):
        size = abs(basis.vector[axis]) * space.costs[axis] / length
        # At a corner of the box, one face is enough.
        slope = size ** (space.q - 1.0) if space.q < math.inf else 1.0 if size >= 1.0 and not taken else 0.0
        taken |= slope > 0.0
        step.entering[axis] = -math.copysign(slope, basis.vector[axis]) * space.costs[axis]
    space.work += 20 * space.bounded
    return _project(space, basis, step, TANGENT, length - (1.0 - 2 * BALL_CLEARANCE))


@kernel
def projection_shrink(space: Space, basis: Basis, step: Step, literal_costs: Floats) -> bool:
    """For p = 2, spend the squared norm's excess over 1 on releasing costly literals. True if any was. Spoils u."""
    excess, shrunk = scaled_norm(space, basis.vector, space.costs, 2.0) ** 2 - (1.0 + KEPT_SLACK) ** 2, False
    squares, overlaps = step.rates, step.second
    while excess > 0.0:
        for lane in range(0, space.stride, LANES):
            total = filled(0.0)
            for axis in range(space.bounded):
                part = load(basis.inverse, axis * space.stride + lane) * space.costs[axis]
                total = total + part * part
            store(squares, lane, total)
        space.work += 20 + space.dimension * space.stride // 8
        best, best_merit = -1, 0.0
        for slot in range(space.dimension):
            if basis.members[slot] >= 0 and squares[slot] > 1e-12:
                loss = basis.multipliers[slot] ** 2 / squares[slot]
                merit = merit_of_drop(literal_costs[basis.members[slot]], loss, excess)
                if merit > best_merit:
                    best, best_merit = slot, merit
        if best < 0:
            break
        _overlaps_with(space, basis, step, best)
        length = basis.multipliers[best] / squares[best]
        for slot in range(space.dimension):
            if basis.members[slot] < 0:
                overlaps[slot] = 0.0
            elif slot != best and basis.multipliers[slot] < length * overlaps[slot]:
                return shrunk
        excess, shrunk = excess - length * basis.multipliers[best], True
        shift_multipliers(space, basis, overlaps, length)
        _release(space, basis, step, best)
        space.work += 50 + space.dimension * space.stride // 3
    return shrunk


@kernel
def _project(space: Space, basis: Basis, step: Step, member: int, violation: float) -> int:
    """Make the entering row hold, releasing the active rows whose multipliers reach 0 on the way."""
    stride, rates, open_rates, direction = space.stride, step.rates, step.first, step.second
    multiplier = 0.0
    for _ in range(space.dimension + 2):
        space.work += 50 + space.dimension * stride // 3
        combine_rows(space, basis, step.entering, rates)
        flat, pivot, steepest = -1, -1, PIVOT_TOLERANCE
        for slot in range(space.dimension):
            pivot = slot if basis.members[slot] == OPEN else pivot
            if basis.members[slot] == FLAT and abs(rates[slot]) > steepest:
                flat, steepest = slot, abs(rates[slot])
        if flat >= 0:
            exchange(space, basis, step, flat, violation)
            seat(basis, flat, member, multiplier, 0.0, math.inf)
            return GOING
        squares = filled(0.0)
        for lane in range(0, stride, LANES):
            part = load(rates, lane) * load(basis.marks, lane)
            store(open_rates, lane, part)
            store(rates, lane, load(rates, lane) - part)
            squares = squares + part * part
        square = lane_sum(squares)
        # The open columns grow as the margin shrinks, and their rounding errors with them.
        moves = pivot >= 0 and square * space.sensitivity**2 > 1e-21
        leaving, length = ratio_test(space, basis, rates)
        if leaving < 0 and not moves:
            collect_conflict(space, basis, step, member, 1.0, True)
            return CONFLICT
        arrives = moves and violation / square <= length
        length = violation / square if arrives else length
        shift_multipliers(space, basis, rates, length)
        multiplier += length
        if moves:
            for axis in range(space.dimension):
                total = filled(0.0)
                for lane in range(0, stride, LANES):
                    total = total + load(basis.inverse, axis * stride + lane) * load(open_rates, lane)
                direction[axis] = lane_sum(total)
                basis.vector[axis] += length * direction[axis]
            violation -= length * square
        if arrives:
            _activate(space, basis, step, pivot, square)
            seat(basis, pivot, member, multiplier, 0.0, math.inf)
            return GOING
        if leaving < 0:
            break
        _release(space, basis, step, leaving)
    return STALLED


@kernel
def _activate(space: Space, basis: Basis, step: Step, pivot: int, square: float) -> None:
    """Reflect the open columns so that `pivot` is the step's direction, and eliminate it from the active ones."""
    stride, inverse, rates, mirror, direction = space.stride, basis.inverse, step.rates, step.first, step.second
    length = math.copysign(math.sqrt(square), mirror[pivot])
    reflecting, eliminating = 1.0 / (square + length * mirror[pivot]), 1.0 / square
    mirror[pivot] += length
    for axis in range(space.dimension):
        start = axis * stride
        along_mirror = (direction[axis] + length * inverse[start + pivot]) * reflecting
        along_rates = direction[axis] * eliminating
        for lane in range(0, stride, LANES):
            change = load(mirror, lane) * along_mirror + load(rates, lane) * along_rates
            store(inverse, start + lane, load(inverse, start + lane) - change)
        inverse[start + pivot] = along_rates
    basis.marks[pivot] = 0.0


@kernel
def _overlaps_with(space: Space, basis: Basis, step: Step, slot: int) -> None:
    """The inner product of each column with the slot's, into `step.second`."""
    for axis in range(space.dimension):
        step.first[axis] = basis.inverse[axis * space.stride + slot] * space.costs[axis] * space.costs[axis]
    combine_rows(space, basis, step.first, step.second)


@kernel
def _release(space: Space, basis: Basis, step: Step, slot: int) -> None:
    """Open the slot, and make the other active columns orthogonal to its own."""
    stride, inverse, overlaps = space.stride, basis.inverse, step.second
    bounded_size = whole_size = 0.0
    for axis in range(space.dimension):
        entry = inverse[axis * stride + slot]
        whole_size += entry * entry
        bounded_size += entry * entry if axis < space.bounded else 0.0
    if bounded_size <= 1e-18 * whole_size:
        seat(basis, slot, FLAT, 0.0, -math.inf, math.inf)
        return
    _overlaps_with(space, basis, step, slot)
    square = overlaps[slot]
    for lane in range(0, stride, LANES):
        store(overlaps, lane, load(overlaps, lane) * (1.0 - load(basis.marks, lane)) * (1.0 / square))
    overlaps[slot] = 1.0 - 1.0 / math.sqrt(square)
    for axis in range(space.dimension):
        start = axis * stride
        factor = inverse[start + slot]
        for lane in range(0, stride, LANES):
            store(inverse, start + lane, load(inverse, start + lane) - load(overlaps, lane) * factor)
    basis.marks[slot] = 1.0
    seat(basis, slot, OPEN, 0.0, -math.inf, math.inf)

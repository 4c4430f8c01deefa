"""The state that both solvers of the least-norm problem share, and the linear algebra on it."""

import math

from certcheck.search.kernels.blocks import Block, Buffer, Floats, Ints
from certcheck.search.kernels.compiling import inlined, kernel
from certcheck.search.kernels.lanes import (
    LANES,
    TILE,
    absolute,
    filled,
    filled_tile,
    lane_max,
    larger,
    load,
    load_tile,
    store,
    tag_of,
    tagged,
    where_above,
)
from certcheck.search.kernels.space import Space, sign_of

# How a solver's step ends.
FEASIBLE, CONFLICT, STALLED, GOING = 0, 1, 2, 3
# A slot's member is a literal, one of these, or AXIS − j for the equation u_j = 0.
OPEN, FLAT, TANGENT, AXIS = -1, -2, -3, -4

PIVOT_TOLERANCE = 1e-9
# Shrinking a conflict leaves it this much slack, since less would need long multipliers.
KEPT_SLACK = 1e-3


class Basis(Block):
    """One slot for each coordinate. Column k of `inverse` moves slot k's row by 1 and no other slot's."""

    inverse: Floats
    members: Ints
    multipliers: Floats
    lowest: Floats
    highest: Floats
    # The current least-norm point.
    vector: Floats
    # Simplex: the sign that each coordinate must have, 0 where it is held at 0. Projection: 1 in each open slot.
    marks: Floats
    # Simplex: the dual objective, which bounds the norm from below.
    objective: float
    # The coordinates that are not held at 0. A held one's row of `inverse` is a unit vector, which no pivot changes.
    moving_count: int
    moving: Ints


class Step(Block):
    """Scratch for one step, and the conflict that it may end in."""

    entering: Floats
    # How fast each slot's multiplier falls as the entering row's rises.
    rates: Floats
    first: Floats
    second: Floats
    # The multipliers are the basis's own, and not a ray.
    bounded: int
    size: int
    literals: Ints
    multipliers: Floats


def new_basis(dimension: int, stride: int) -> Basis:
    vectors = dict.fromkeys(
        ("members", "multipliers", "lowest", "highest", "vector", "marks", "moving"), Buffer(stride)
    )
    return Basis(inverse=Buffer(dimension * stride), **vectors)


@kernel
def reset_basis(space: Space, basis: Basis, simplex: bool) -> None:
    """No literals, and u = 0."""
    stride = space.stride
    for entry in range(space.dimension * stride):
        basis.inverse[entry] = 0.0
    for slot in range(stride):
        real, bounded = slot < space.dimension, slot < space.bounded
        basis.members[slot] = AXIS - slot if simplex else OPEN if bounded else FLAT
        basis.lowest[slot] = -space.costs[slot] if simplex and real else -math.inf
        basis.highest[slot] = space.negative_costs[slot] if simplex and real else math.inf
        basis.multipliers[slot] = basis.vector[slot] = 0.0
        basis.marks[slot] = 1.0 if bounded and not simplex else 0.0
        if real:
            basis.inverse[slot * stride + slot] = space.inverse_costs[slot] if bounded and not simplex else 1.0
        basis.moving[slot] = slot
    basis.objective, basis.moving_count = 0.0, 0 if simplex else space.dimension


@kernel
def copy_basis(space: Space, source: Basis, target: Basis) -> None:
    for lane in range(0, space.dimension * space.stride, LANES):
        store(target.inverse, lane, load(source.inverse, lane))
    for lane in range(0, space.stride, LANES):
        store(target.multipliers, lane, load(source.multipliers, lane))
        store(target.lowest, lane, load(source.lowest, lane))
        store(target.highest, lane, load(source.highest, lane))
        store(target.vector, lane, load(source.vector, lane))
        store(target.marks, lane, load(source.marks, lane))
        for slot in range(LANES):
            target.members[lane + slot] = source.members[lane + slot]
            target.moving[lane + slot] = source.moving[lane + slot]
    target.objective, target.moving_count = source.objective, source.moving_count


@kernel
def enter_literal(space: Space, step: Step, literal: int) -> None:
    start, sign = (literal >> 1) * space.stride, sign_of(literal)
    for lane in range(0, space.stride, LANES):
        store(step.entering, lane, load(space.rows, start + lane) * sign)


@inlined
def combine_rows(space: Space, basis: Basis, factors: Floats, combined: Floats) -> None:
    stride, dimension = space.stride, space.dimension
    for lane in range(0, stride & -TILE, TILE):
        total = filled_tile(0.0)
        for axis in range(dimension):
            total = total + load_tile(basis.inverse, axis * stride + lane) * factors[axis]
        store(combined, lane, total)
    for lane in range(stride & -TILE, stride, LANES):
        # Two sums, so that each addition need not wait for the last.
        even, odd = filled(0.0), filled(0.0)
        for axis in range(0, dimension - 1, 2):
            even = even + load(basis.inverse, axis * stride + lane) * factors[axis]
            odd = odd + load(basis.inverse, (axis + 1) * stride + lane) * factors[axis + 1]
        if dimension & 1:
            even = even + load(basis.inverse, (dimension - 1) * stride + lane) * factors[dimension - 1]
        store(combined, lane, even + odd)


@inlined
def ratio_test(space: Space, basis: Basis, rates: Floats) -> tuple[int, float]:
    """The slot whose multiplier first meets a bound and the step that takes it there, or −1 and infinity."""
    best = filled(0.0)
    for lane in range(0, space.stride, LANES):
        rate, value = load(rates, lane), load(basis.multipliers, lane)
        room = where_above(rate, 0.0, value - load(basis.lowest, lane), load(basis.highest, lane) - value)
        # The small addend makes the largest pivot win among degenerate slots.
        urgency = where_above(absolute(rate), PIVOT_TOLERANCE, absolute(rate) / (larger(room, 0.0) + 1e-30), 0.0)
        best = larger(tagged(urgency, lane), best)
    top = lane_max(best)
    if top < 1e-300:
        return -1, math.inf
    slot = tag_of(top)
    bound = basis.lowest[slot] if rates[slot] > 0.0 else basis.highest[slot]
    return slot, max(0.0, (basis.multipliers[slot] - bound) / rates[slot])


@inlined
def shift_multipliers(space: Space, basis: Basis, rates: Floats, length: float) -> None:
    for lane in range(0, space.stride, LANES):
        store(basis.multipliers, lane, load(basis.multipliers, lane) - load(rates, lane) * length)


@inlined
def exchange(space: Space, basis: Basis, step: Step, slot: int, violation: float) -> None:
    """Put the entering row in `slot`, and move u until that row holds. Spoils the rates."""
    rates, factors = step.rates, step.second
    stride, inverse, scale = space.stride, basis.inverse, 1.0 / rates[slot]
    rates[slot] -= 1.0
    moving, count, vector = basis.moving, basis.moving_count, basis.vector
    for index in range(count):
        factors[index] = inverse[moving[index] * stride + slot] * scale
        vector[moving[index]] += factors[index] * violation
    for lane in range(0, stride & -TILE, TILE):
        changes = load_tile(rates, lane)
        for index in range(count):
            start = moving[index] * stride + lane
            store(inverse, start, load_tile(inverse, start) - changes * factors[index])
    for lane in range(stride & -TILE, stride, LANES):
        change = load(rates, lane)
        for index in range(count):
            start = moving[index] * stride + lane
            store(inverse, start, load(inverse, start) - change * factors[index])


@kernel
def seat(basis: Basis, slot: int, member: int, multiplier: float, lowest: float, highest: float) -> None:
    basis.members[slot], basis.multipliers[slot] = member, multiplier
    basis.lowest[slot], basis.highest[slot] = lowest, highest


@kernel
def merit_of_drop(saving: float, loss: float, excess: float) -> float:
    """For dropping a literal that costs `saving` from a conflict, at a loss of its excess. 0 if that is no use."""
    return (saving + 0.125) / (2 * loss + excess) if saving > 0.0 and loss < excess else 0.0


@kernel
def collect_conflict(space: Space, basis: Basis, step: Step, entering: int, multiplier: float, ray: bool) -> None:
    """The literals with positive multipliers, the largest scaled to 1. Along a ray only the rates matter."""
    source, sign = (step.rates, -1.0) if ray else (basis.multipliers, 1.0)
    largest = multiplier if entering >= 0 else 0.0
    for slot in range(space.dimension):
        largest = max(largest, sign * source[slot] if basis.members[slot] >= 0 else 0.0)
    step.literals[0], step.multipliers[0] = entering, multiplier / largest
    size = 1 if entering >= 0 and multiplier > 0.0 else 0
    for slot in range(space.dimension):
        share = sign * source[slot] / largest
        step.literals[size], step.multipliers[size] = basis.members[slot], share
        size += (basis.members[slot] >= 0) & (share > 1e-10)
    step.size, step.bounded = size, not ray

"""The literals in play, stored so that a tile of them is tested against u in a few instructions."""

from certcheck.search.kernels.basis import FEASIBLE, GOING, STALLED, Basis, Step
from certcheck.search.kernels.blocks import Block, Floats, Ints
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.lanes import TILE, filled_tile, lane_max, larger, load_tile, store, tag_of, tagged
from certcheck.search.kernels.projection import follow_ball, projection_add
from certcheck.search.kernels.simplex import simplex_add
from certcheck.search.kernels.space import TOLERANCE, Space, scaled_norm, sign_of


class Table(Block):
    size: int
    literals: Ints
    # Tile by tile, and within a tile coordinate by coordinate.
    coefficients: Floats
    sides: Floats
    # The most violated literal is the one with the largest violation times priority. At 0 a literal is left out.
    priorities: Floats
    # Pricing starts at this tile, and settles for the best so far once it has seen `window` literals.
    cursor: int
    window: int


class Solver(Block):
    """Finds the least-norm point that satisfies two tables of literals, or a conflict among them."""

    space: Space
    simplex: int
    basis: Basis
    saved: Basis
    step: Step
    # Literals that cost a conflict nothing, and so are tried first.
    assumed: Table
    candidates: Table
    # The coordinates in which u is not 0.
    axes: Ints


@kernel
def clear_table(table: Table) -> None:
    table.size = table.cursor = 0


@kernel
def append_literal(space: Space, table: Table, literal: int, priority: float) -> None:
    place, dimension = table.size, space.dimension
    lane = place & (TILE - 1)
    start, row, sign = (place - lane) * dimension + lane, (literal >> 1) * space.stride, sign_of(literal)
    if lane == 0:
        store(table.priorities, place, filled_tile(0.0))
        store(table.sides, place, filled_tile(0.0))
        for axis in range(dimension):
            store(table.coefficients, start + axis * TILE, filled_tile(0.0))
    for axis in range(dimension):
        table.coefficients[start + axis * TILE] = sign * space.rows[row + axis]
    table.literals[place], table.priorities[place] = literal, priority
    table.sides[place] = space.sides[literal] - TOLERANCE
    table.size = place + 1


@kernel
def most_violated(solver: Solver, table: Table, axis_count: int) -> int:
    """A violated literal, or −1."""
    space, vector, coefficients, axes = solver.space, solver.basis.vector, table.coefficients, solver.axes
    size, dimension, first = table.size, space.dimension, table.cursor
    best, seen, top = filled_tile(0.0), 0, 0.0
    while seen < size and top < 1e-300:
        limit = min(size, seen + table.window)
        while seen < limit:
            violations, start = load_tile(table.sides, first), first * dimension
            for index in range(axis_count):
                axis = axes[index]
                violations = violations - load_tile(coefficients, start + axis * TILE) * vector[axis]
            best = larger(tagged(violations * load_tile(table.priorities, first), first), best)
            seen += TILE
            first = first + TILE if first + TILE < size else 0
        top = lane_max(best)
    space.work += 10 + seen * (axis_count + 3) // 40
    return table.literals[tag_of(top)] if top >= 1e-300 else -1


@kernel
def solve(solver: Solver) -> int:
    """Go on from the current basis. On CONFLICT the conflict is in `solver.step`, and the basis is spoiled."""
    space, basis, step = solver.space, solver.basis, solver.step
    for _ in range(200 + 50 * space.dimension):
        axis_count = 0
        for axis in range(space.dimension):
            solver.axes[axis_count] = axis
            axis_count += (basis.marks[axis] != 0.0) | (axis >= space.bounded) | (solver.simplex == 0)
        literal = most_violated(solver, solver.assumed, axis_count)
        if literal < 0:
            literal = most_violated(solver, solver.candidates, axis_count)
        if literal >= 0 and solver.simplex:
            outcome = simplex_add(space, basis, step, literal)
        elif literal >= 0:
            outcome = projection_add(space, basis, step, literal)
        elif solver.simplex or scaled_norm(space, basis.vector, space.costs, space.q) <= 1.0 + 1e-7:
            return FEASIBLE
        else:
            outcome = follow_ball(space, basis, step, 1.0)
        if outcome != GOING:
            return outcome
    return STALLED

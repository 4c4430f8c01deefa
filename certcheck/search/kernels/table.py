"""The literals in play, stored so that a tile of them is tested against u in a few instructions."""

from certcheck.search.kernels.basis import CONFLICT, FEASIBLE, GOING, STALLED, Basis, Step, collect_conflict
from certcheck.search.kernels.blocks import Block, Floats, Ints
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.lanes import TILE, filled_tile, lane_max, larger, load_tile, store, tag_of, tagged
from certcheck.search.kernels.projection import BALL_CLEARANCE, follow_ball, projection_add
from certcheck.search.kernels.simplex import simplex_add
from certcheck.search.kernels.space import STOP, TOLERANCE, Space, scaled_norm, sign_of


class LiteralTable(Block):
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
    assumed: LiteralTable
    candidates: LiteralTable


@kernel
def clear_table(table: LiteralTable) -> None:
    table.size = table.cursor = 0


@kernel
def append_literal(space: Space, table: LiteralTable, literal: int, priority: float) -> None:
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
def most_violated(solver: Solver, table: LiteralTable, widening: int) -> int:
    """A violated literal, or −1."""
    space, vector, coefficients, axes = solver.space, solver.basis.vector, table.coefficients, solver.basis.moving
    axis_count = solver.basis.moving_count
    size, dimension, first = table.size, space.dimension, table.cursor
    best, seen, top = filled_tile(0.0), 0, 0.0
    while seen < size and top < 1e-300:
        limit = min(size, seen + (table.window << widening))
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
def _outside_ball(solver: Solver) -> bool:
    space = solver.space
    if solver.simplex:
        return solver.basis.objective > space.radius + 1e-9
    return space.q == 2.0 and scaled_norm(space, solver.basis.vector, space.costs, 2.0) > 1.0 + 1e-9


@kernel
def solve(solver: Solver) -> int:
    """Go on from the current basis. On CONFLICT the conflict is in `solver.step`, and the basis is spoiled."""
    space, basis, step = solver.space, solver.basis, solver.step
    inside = 1.0 - BALL_CLEARANCE
    for steps in range(200 + 50 * space.dimension):
        # A long solve is near its end, where a window rarely holds the literals that matter.
        widening = steps // (16 + 2 * space.dimension)
        literal = most_violated(solver, solver.assumed, widening)
        # Even when u has left the ball the assumed literals come in first: they push free ones out of the conflict.
        if literal < 0 and _outside_ball(solver):
            collect_conflict(space, basis, step, -1, 0.0, False)
            return CONFLICT
        if literal < 0:
            literal = most_violated(solver, solver.candidates, widening)
        if literal >= 0 and solver.simplex:
            outcome = simplex_add(space, basis, step, literal)
        elif literal >= 0:
            outcome = projection_add(space, basis, step, literal)
        elif solver.simplex or space.q == 2.0 or scaled_norm(space, basis.vector, space.costs, space.q) <= inside:
            return FEASIBLE
        else:
            outcome = follow_ball(space, basis, step, inside)
        if outcome != GOING:
            return outcome
        if space.signals[STOP]:
            break
    return STALLED

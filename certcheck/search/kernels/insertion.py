"""Good classifiers by local search: insert the points greedily, in noisy order of their margin under the last one."""

import math

from certcheck.search.kernels.basis import FEASIBLE, copy_basis, reset_basis
from certcheck.search.kernels.blocks import Block, Floats, Ints
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.lanes import TILE
from certcheck.search.kernels.space import INCUMBENT, STOP, TOLERANCE, Space, score, uniform, weigh_errors
from certcheck.search.kernels.table import Solver, append_literal, clear_table, solve

# The mean amount, in typical points, by which a worse classifier may be accepted, to leave a local optimum.
_TEMPERATURE = 0.5
# After this many points in a row that do not fit, the rest are unlikely to.
_MOST_REJECTIONS = 40


class Climb(Block):
    solver: Solver
    # Where the walk stands; the caller keeps it between calls.
    current: Floats
    # The best vector and its error, if that is below the incumbent's.
    best: Floats
    best_error: int
    # An error this low ends the search.
    enough: int
    scaled: Floats
    keys: Floats
    ranking: Ints
    spare_ranking: Ints


@kernel
def climb(state: Climb) -> None:
    solver, space = state.solver, state.solver.space
    error = weigh_errors(space, state.current, state.scaled)
    state.best_error = space.signals[INCUMBENT]
    typical = 0.0
    for point in range(space.count):
        typical += math.log(space.weights[point] + 1.0) / space.count
    while space.work < space.work_limit and state.best_error > state.enough and not space.signals[STOP]:
        allowed = error - int(_TEMPERATURE * math.exp(typical) * math.log(uniform(space)))
        _rank(state, typical)
        _insert(state, allowed)
        found = weigh_errors(space, solver.basis.vector, state.scaled)
        if found <= allowed:
            error = found
            for axis in range(space.stride):
                state.current[axis] = state.scaled[axis]
        if found < state.best_error:
            state.best_error = found
            for axis in range(space.stride):
                state.best[axis] = state.scaled[axis]


@kernel
def _rank(state: Climb, typical: float) -> None:
    space, keys = state.solver.space, state.keys
    for point in range(space.count):
        keys[point] = score(space, point, state.current) - space.sides[2 * point]
    # The noise spans a random number of the points nearest to the margin, from a few to most.
    noise = math.inf
    for _ in range(int((4.0 + space.count / (2 * space.dimension)) ** uniform(space))):
        distance = abs(keys[int(uniform(space) * space.count)])
        noise = min(noise, distance if distance > 1e-5 else 1.0)
    for point in range(space.count):
        weight = space.weights[point]
        heavy = 0.5 * (math.log(weight + 1.0) - typical)
        keys[point] += noise * (3.5 * (uniform(space) + uniform(space) - 1.0) + heavy)
        if weight >= state.best_error:
            keys[point] = math.inf
        state.ranking[point] = space.order[point]
    _sort_descending(space, keys, state.ranking, state.spare_ranking)


@kernel
def _sort_descending(space: Space, keys: Floats, ranking: Ints, spare: Ints) -> None:
    """Merge sort, in an even number of passes so that the result is in `ranking`."""
    count, run, passes = space.count, 1, 0
    while run < count or passes & 1:
        for start in range(0, count, 2 * run):
            middle, end = min(start + run, count), min(start + 2 * run, count)
            left, right, place = start, middle, start
            while left < middle and right < end:
                from_right = keys[ranking[right]] > keys[ranking[left]]
                spare[place] = ranking[right if from_right else left]
                left, right, place = left + 1 - from_right, right + from_right, place + 1
            rest = left if left < middle else right
            for offset in range(end - place):
                spare[place + offset] = ranking[rest + offset]
        ranking, spare, run, passes = spare, ranking, 2 * run, passes + 1
    space.work += 3 * passes * count


@kernel
def _insert(state: Climb, allowed: int) -> None:
    solver, space, table = state.solver, state.solver.space, state.solver.candidates
    clear_table(solver.assumed)
    clear_table(table)
    reset_basis(space, solver.basis, solver.simplex != 0)
    rejected = in_a_row = 0
    for place in range(space.count):
        point = state.ranking[place]
        append_literal(space, table, 2 * point, 1.0)
        if score(space, point, solver.basis.vector) >= space.sides[2 * point] - TOLERANCE:
            continue
        copy_basis(space, solver.basis, solver.saved)
        # The latest points are the likeliest to be violated next.
        table.cursor = max(0, place + 1 - table.window) & -TILE
        if solve(solver) == FEASIBLE:
            in_a_row = 0
        else:
            copy_basis(space, solver.saved, solver.basis)
            table.priorities[place] = 0.0
            rejected, in_a_row = rejected + space.weights[point], in_a_row + 1
        if rejected > allowed or in_a_row > _MOST_REJECTIONS or space.signals[STOP]:
            break
    space.work += table.size * (10 + space.dimension)

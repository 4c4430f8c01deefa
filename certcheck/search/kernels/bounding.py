"""Closing a node by a pack of conflicts, or choosing the point to split it on."""

import math

from certcheck.checker.subproof import CLOSE, FREE, HARDEN, RIGHT, WRONG
from certcheck.search.kernels.basis import CONFLICT, FEASIBLE, copy_basis, reset_basis
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.insertion import STOP, TARGET
from certcheck.search.kernels.lanes import TILE
from certcheck.search.kernels.node import (
    DECIDE,
    IMPLIED,
    NODE_CLOSES,
    Node,
    ask_exactly,
    assume,
    confirm_conflict,
    enlist,
    offer_vector,
    refresh_pool,
)
from certcheck.search.kernels.pool import adjust_share, cost_of, improve_shares, round_shares
from certcheck.search.kernels.space import score, uniform
from certcheck.search.kernels.table import append_literal, clear_table, solve
from certcheck.search.kernels.writer import begin_step, write_assumption, write_use

# What `bound_node` gives when it names no point to split on.
CLOSED, AGAIN = -1, -2


@kernel
def bound_node(node: Node) -> int:
    solver, space, pool = node.solver, node.solver.space, node.pool
    node.forcing = 0
    pool.free_count = 0
    for index in range(space.count):
        pool.free[pool.free_count] = space.order[index]
        pool.free_count += node.states[space.order[index]] == FREE
    space.stats[1] += 1
    cold = pool.count == 0
    bound = last = 0
    turn = 0
    while True:
        if refresh_pool(node):
            return CLOSED
        improve_shares(space, pool, int(space.tune[4] if turn else space.tune[5]))
        last, bound = bound, node.wrong_weight + round_shares(space, pool)
        missing = node.signals[TARGET] - bound
        if missing <= 0:
            _write_pack(node, CLOSE)
            return CLOSED
        if turn >= space.tune[6] + 2 * cold and (turn >= space.tune[7] or (bound - last) * space.tune[8] < missing):
            break
        if turn == 0 and _prepare_solver(node):
            return CLOSED
        _drop_dear_conflicts(node)
        if _find_conflicts(node):
            return CLOSED
        turn += 1
    space.stats[6] += 1
    space.stats[7] += pool.count
    hardened = _harden(node, missing)
    point = _choose_point(node)
    _drop_dear_conflicts(node)
    if point >= 0 and hardened < space.tune[9] * pool.free_count:
        return point
    return AGAIN if hardened or pool.count or node.signals[STOP] else _decide_exactly(node)


@kernel
def _write_pack(node: Node, kind: int) -> None:
    pool = node.pool
    begin_step(node.writer, kind)
    for index in range(pool.count):
        if pool.whole_shares[index]:
            write_use(node.solver.space, node.writer, node.store, pool.conflicts[index], pool.whole_shares[index])


@kernel
def _prepare_solver(node: Node) -> bool:
    """Fill the tables and save the basis of the assumed literals. True if those conflict already."""
    solver, space, pool = node.solver, node.solver.space, node.pool
    clear_table(solver.assumed)
    clear_table(solver.candidates)
    for index in range(node.trail_length - 1, -1, -1):
        point = node.trail[index]
        if not node.states[point] & IMPLIED:
            append_literal(space, solver.assumed, 2 * point + (node.states[point] == WRONG), 1.0)
    reset_basis(space, solver.basis, solver.simplex != 0)
    outcome = solve(solver)
    if outcome == CONFLICT:
        conflict = confirm_conflict(node)
        if conflict >= 0 and enlist(node, conflict, 0.0):
            return True
    if outcome != FEASIBLE:
        # A near tie among the assumptions. Without them the conflicts are weaker but still valid.
        clear_table(solver.assumed)
        reset_basis(space, solver.basis, solver.simplex != 0)
    copy_basis(space, solver.basis, solver.saved)
    for axis in range(space.stride):
        node.first_vector[axis] = node.last_vector[axis] = solver.basis.vector[axis]
    for index in range(pool.free_count):
        node.places[pool.free[index]] = index
        append_literal(space, solver.candidates, 2 * pool.free[index], 0.0)
    space.work += (pool.free_count + solver.assumed.size) * (4 + space.dimension) // 2
    return False


@kernel
def _priority(node: Node, point: int) -> float:
    tune = node.solver.space.tune
    price = max(0.0, node.pool.pressures[point])
    if price > tune[10]:
        return 0.0
    return math.exp(-tune[11] * price + tune[12] * uniform(node.solver.space))


@kernel
def _find_conflicts(node: Node) -> bool:
    """Add conflicts of cheap points until the points that are left can all be right. True if one closes the node."""
    solver, space, pool, store = node.solver, node.solver.space, node.pool, node.store
    table, step = solver.candidates, solver.step
    for place in range(table.size):
        point = table.literals[place] >> 1
        table.priorities[place] = _priority(node, point) if node.states[point] == FREE else 0.0
    space.work += 5 * table.size
    failures = 0.0
    while pool.count < pool.capacity and store.count < store.capacity - 1 and not node.signals[STOP]:
        copy_basis(space, solver.saved, solver.basis)
        if table.size > table.window:
            table.cursor = int(uniform(space) * table.size) & -TILE
        outcome = solve(solver)
        if outcome == FEASIBLE:
            offer_vector(node)
            for axis in range(space.stride):
                node.last_vector[axis] = solver.basis.vector[axis]
            break
        conflict = confirm_conflict(node) if outcome == CONFLICT else -1
        count = pool.count
        if conflict >= 0 and enlist(node, conflict, 0.0):
            return True
        space.stats[2] += 1
        if pool.count > count:
            adjust_share(pool, count)
            space.stats[4] += pool.shares[count] > 0.0
            space.stats[8] += pool.starts[count + 1] - pool.starts[count]
        muted = False
        dearest, top = -1, -math.inf
        for entry in range(step.size if outcome == CONFLICT else 0):
            point = step.literals[entry] >> 1
            if node.states[point] == FREE or node.states[point] & IMPLIED:
                place = node.places[point]
                if place < table.size and place >= 0 and table.literals[place] == 2 * point:
                    muted |= table.priorities[place] > 0.0
                    table.priorities[place] *= space.tune[13]
                    key = pool.pressures[point] + space.tune[14] * step.multipliers[entry]
                    if key > top:
                        dearest, top = place, key
        if not muted:
            break
        table.priorities[dearest] = 0.0
    return False


@kernel
def _drop_dear_conflicts(node: Node) -> None:
    """Forget the conflicts that have no share and are unlikely to get one."""
    pool = node.pool
    kept = end = 0
    for index in range(pool.count):
        start, stop = pool.starts[index], pool.starts[index + 1]
        if pool.shares[index] > 0.0 or cost_of(pool, index) < node.solver.space.tune[15]:
            pool.conflicts[kept], pool.shares[kept] = pool.conflicts[index], pool.shares[index]
            pool.steps[kept], pool.starts[kept] = pool.steps[index], end
            for entry in range(start, stop):
                pool.members[end] = pool.members[entry]
                end += 1
            kept += 1
    pool.count, pool.starts[kept] = kept, end


@kernel
def _harden(node: Node, missing: int) -> int:
    """Assume right the points whose error would complete the bound, and count them."""
    pool, hardened = node.pool, 0
    for index in range(pool.free_count):
        point = pool.free[index]
        if pool.spare[point] >= missing:
            if not hardened:
                _write_pack(node, HARDEN)
            write_assumption(node.writer, 2 * point)
            assume(node, point, RIGHT)
            hardened += 1
    return hardened


@kernel
def _choose_point(node: Node) -> int:
    """The free point that is in the most small conflicts and is the most violated, or −1."""
    space, pool, scores = node.solver.space, node.pool, node.scores
    tune = space.tune
    for index in range(pool.free_count):
        scores[pool.free[index]] = 0.0
    for conflict in range(pool.count):
        size = pool.starts[conflict + 1] - pool.starts[conflict]
        for entry in range(pool.starts[conflict], pool.starts[conflict + 1]):
            scores[pool.members[entry]] += (pool.shares[conflict] + 1e-3) / size ** tune[16]
    best, top = -1, -1.0
    for index in range(pool.free_count):
        point = pool.free[index]
        if scores[point] > 0.0 and node.states[point] == FREE:
            side = space.sides[2 * point]
            first = max(0.0, side - score(space, point, node.first_vector))
            last = max(0.0, side - score(space, point, node.last_vector))
            price = min(1.0, pool.prices[point])
            merit = scores[point] * (tune[17] * first + last + tune[18]) ** tune[19]
            merit *= (price + 0.01) ** tune[25] * (1.01 - price) ** tune[26]
            if merit > top or best < 0:
                best, top = point, merit
    return best


@kernel
def _decide_exactly(node: Node) -> int:
    """Floating point has found no conflict here, and no classifier that closes the node."""
    if node.wrong_weight >= node.signals[TARGET]:
        return AGAIN
    conflict = ask_exactly(node, DECIDE)
    if conflict == NODE_CLOSES:
        begin_step(node.writer, CLOSE)
        return CLOSED
    node.forcing = 0
    if conflict >= 0 and enlist(node, conflict, 1.0):
        return CLOSED
    return node.pool.members[0] if node.pool.count else AGAIN

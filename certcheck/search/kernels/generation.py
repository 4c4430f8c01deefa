"""New conflicts for a node's pool, made of the points that its packing leaves cheap."""

from certcheck.checker.subproof import FREE, WRONG
from certcheck.search.kernels.basis import CONFLICT, FEASIBLE, collect_conflict, copy_basis, reset_basis
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.lanes import TILE
from certcheck.search.kernels.node import IMPLIED, Node, confirm_conflict, enlist, offer_vector, target
from certcheck.search.kernels.pool import adjust_share, cost_of
from certcheck.search.kernels.projection import projection_shrink
from certcheck.search.kernels.simplex import simplex_shrink
from certcheck.search.kernels.space import STOP, score, uniform
from certcheck.search.kernels.table import append_literal, clear_table, solve

# Looking at a stored conflict costs about a thousandth of finding one.
_RECALLED = 4000
# A point, or a stored conflict, that costs this much is unlikely to improve the packing.
_DEAR_POINT, _DEAR_CONFLICT = 0.82, 0.9
_DEAD = 9.0
# The bound gains about this part of what new conflicts promise at their prices.
_YIELD = 0.65
# How much an earlier round's classifier counts in the sums that guide branching.
_MEMORY = 0.95


@kernel
def prepare_solver(node: Node) -> bool:
    """Fill the tables and save the basis of the assumed literals. True if those conflict already."""
    solver, space = node.solver, node.solver.space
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
        node.last_vector[axis] = solver.basis.vector[axis]
    for point in range(space.count):
        node.violations[point], node.distances[point], node.places[point] = 0.0, 0.0, -1
    for index in range(space.count):
        point = space.order[index]
        if node.states[point] == FREE:
            node.places[point] = solver.candidates.size
            append_literal(space, solver.candidates, 2 * point, 0.0)
    space.work += (solver.candidates.size + solver.assumed.size) * (8 + space.dimension)
    return False


@kernel
def _price_literals(node: Node) -> None:
    costs = node.literal_costs
    for point in range(node.solver.space.count):
        state = node.states[point]
        costs[2 * point] = max(1e-9, node.pool.pressures[point]) if state == FREE else _DEAD if state & WRONG else 0.0
        costs[2 * point + 1] = 0.0 if state == WRONG else _DEAD


@kernel
def recall_conflicts(node: Node) -> bool:
    """Take up the latest conflicts from elsewhere in the tree that are cheap here. True if one closes the node."""
    pool, store, costs = node.pool, node.store, node.literal_costs
    _price_literals(node)
    first = max(0, store.count - _RECALLED)
    for conflict in range(store.count - 1, first - 1, -1):
        cost = 0.0
        for entry in range(store.starts[conflict], store.starts[conflict + 1]):
            cost += costs[store.literals[entry]]
        if cost < _DEAR_CONFLICT and pool.count < pool.capacity:
            count = pool.count
            if enlist(node, conflict, 0.0):
                return True
            if pool.count > count:
                adjust_share(pool, count)
                for entry in range(pool.starts[count], pool.starts[count + 1]):
                    costs[2 * pool.members[entry]] = max(0.0, pool.pressures[pool.members[entry]])
    node.solver.space.work += store.starts[store.count] - store.starts[first]
    return False


@kernel
def find_conflicts(node: Node, missing: int) -> bool:
    """Add disjoint conflicts until they may give what is missing, or the points that are left can all be right.

    True if one closes the node.
    """
    solver, space, pool, store, step = node.solver, node.solver.space, node.pool, node.store, node.solver.step
    table = solver.candidates
    _price_literals(node)
    for place in range(table.size):
        price, depth = node.literal_costs[table.literals[place]], space.depths[table.literals[place] >> 1]
        cheapness = max(0.0, _DEAR_POINT - price) / (1.0 + 1.75 * price) ** 2
        table.priorities[place] = cheapness * depth * (3.5 + uniform(space))
    space.work += 6 * table.size
    promised = 0.0
    while pool.count < pool.capacity and store.count < store.capacity - 1 and not space.signals[STOP]:
        copy_basis(space, solver.saved, solver.basis)
        if table.size > table.window:
            table.cursor = int(uniform(space) * table.size) & -TILE
        outcome = solve(solver)
        if outcome == FEASIBLE:
            _note_classifier(node)
        if outcome != CONFLICT:
            break
        if step.bounded and _shrink_conflict(node):
            collect_conflict(space, solver.basis, step, -1, 0.0, False)
        count, conflict = pool.count, confirm_conflict(node)
        if conflict >= 0 and enlist(node, conflict, 0.0):
            return True
        lightest = _leave_out_points(node)
        if pool.count > count:
            promised += lightest * max(0.0, 1.0 - cost_of(pool, count))
            adjust_share(pool, count)
        if lightest < 0 or _YIELD * promised > missing or node.wrong_weight >= target(node):
            break
    return False


@kernel
def _shrink_conflict(node: Node) -> bool:
    solver = node.solver
    if solver.simplex:
        return simplex_shrink(solver.space, solver.basis, solver.step, node.literal_costs)
    return solver.space.q == 2.0 and projection_shrink(solver.space, solver.basis, solver.step, node.literal_costs)


@kernel
def _leave_out_points(node: Node) -> int:
    """Take the conflict's free points out of this round. Give the least of their weights, or −1 if there are none."""
    step, table, weights = node.solver.step, node.solver.candidates, node.solver.space.weights
    lightest = -1
    for entry in range(step.size):
        point = step.literals[entry] >> 1
        if node.places[point] >= 0 and table.priorities[node.places[point]] > 0.0:
            table.priorities[node.places[point]] = 0.0
            lightest = weights[point] if lightest < 0 else min(lightest, weights[point])
    return lightest


@kernel
def _note_classifier(node: Node) -> None:
    space, pool, vector = node.solver.space, node.pool, node.solver.basis.vector
    offer_vector(node)
    for axis in range(space.stride):
        node.last_vector[axis] = vector[axis]
    for index in range(pool.free_count):
        point = pool.free[index]
        violation = space.sides[2 * point] - score(space, point, vector)
        node.violations[point] = _MEMORY * node.violations[point] + max(0.0, violation)
        node.distances[point] += abs(violation)
    space.work += pool.free_count * (16 + space.stride) // 8

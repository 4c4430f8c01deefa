"""Closing a node by a pack of conflicts, or narrowing it as far as its best pack allows."""

from certcheck.checker.subproof import CLOSE, FREE, HARDEN, RIGHT
from certcheck.search.kernels.branching import choose_point, rounds_worth_a_split
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.generation import find_conflicts, prepare_solver, recall_conflicts
from certcheck.search.kernels.node import (
    DECIDE,
    NODE_CLOSES,
    Node,
    ask_exactly,
    assume,
    enlist,
    is_usable,
    refresh_pool,
    target,
)
from certcheck.search.kernels.pool import UNSOLVED, drop_dear_conflicts, improve_shares, round_shares
from certcheck.search.kernels.space import STOP
from certcheck.search.kernels.writer import begin_step, write_assumption, write_use

# What `bound_node` gives when it names no point to split on.
CLOSED, AGAIN = -1, -2

_SWEEPS_OF_INHERITED, _SWEEPS_OF_NEW = 2, 4
# A node gets another round of conflicts if this many rounds like the last would close it: more at first, then fewer.
_EARLY_PATIENCE, _LATE_PATIENCE = 10.0, 2.8
_EARLY_ROUNDS, _EARLY_ROUNDS_UNAIDED, _MOST_ROUNDS = 2, 5, 10


@kernel
def bound_node(node: Node) -> int:
    space, pool = node.solver.space, node.pool
    node.forcing = pool.free_count = 0
    for point in range(space.count):
        pool.free[pool.free_count] = point
        pool.free_count += node.states[point] == FREE
    early_rounds = _EARLY_ROUNDS if pool.count else _EARLY_ROUNDS_UNAIDED
    bound = missing = rounds = 0
    while True:
        if refresh_pool(node):
            return CLOSED
        improve_shares(space, pool, _SWEEPS_OF_NEW if rounds else _SWEEPS_OF_INHERITED)
        last, bound = bound, node.wrong_weight + round_shares(space, pool)
        missing = target(node) - bound
        if missing <= 0:
            if _write_pack(node, CLOSE):
                return CLOSED
            if space.signals[STOP]:
                return AGAIN
            continue
        patience = _EARLY_PATIENCE if rounds < early_rounds else _LATE_PATIENCE
        stalled = rounds >= _MOST_ROUNDS or (rounds > 0 and (bound - last) * patience < missing)
        if stalled and rounds >= rounds_worth_a_split(node, missing / max(1, bound - node.wrong_weight)):
            break
        drop_dear_conflicts(pool)
        if rounds == 0 and (prepare_solver(node) or recall_conflicts(node)):
            return CLOSED
        if find_conflicts(node, missing):
            return CLOSED
        rounds += 1
    hardened = _harden(node, missing)
    point = choose_point(node)
    drop_dear_conflicts(pool)
    if point >= 0:
        return point
    return AGAIN if hardened or space.signals[STOP] else _decide_exactly(node)


@kernel
def _write_pack(node: Node, kind: int) -> bool:
    """False, with no step written, if one of its conflicts turns out to be none."""
    pool, usable = node.pool, True
    for index in range(pool.count):
        if pool.whole_shares[index] and node.store.numbers[pool.conflicts[index]] <= UNSOLVED:
            usable &= is_usable(node, pool.conflicts[index])
    if not usable:
        return False
    begin_step(node.writer, kind)
    for index in range(pool.count):
        if pool.whole_shares[index]:
            write_use(node.solver.space, node.writer, node.store, pool.conflicts[index], pool.whole_shares[index])
    return True


@kernel
def _harden(node: Node, missing: int) -> int:
    """Assume right the points whose error would complete the bound, and count them."""
    pool, hardened = node.pool, 0
    for index in range(pool.free_count):
        point = pool.free[index]
        if pool.spare[point] >= missing:
            if not hardened and not _write_pack(node, HARDEN):
                break
            write_assumption(node.writer, 2 * point)
            assume(node, point, RIGHT)
            hardened += 1
    return hardened


@kernel
def _decide_exactly(node: Node) -> int:
    """Floating point has found no conflict here, and no classifier that closes the node."""
    conflict = ask_exactly(node, DECIDE)
    if conflict == NODE_CLOSES:
        begin_step(node.writer, CLOSE)
        return CLOSED
    node.forcing = node.pool.count = 0
    if conflict >= 0 and enlist(node, conflict, 1.0):
        return CLOSED
    return node.pool.members[0] if node.pool.count else AGAIN

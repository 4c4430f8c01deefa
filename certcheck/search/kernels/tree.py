"""Depth-first branch and bound, which writes the proof as it goes."""

from certcheck.checker.subproof import FREE, RIGHT, SPLIT, WRONG
from certcheck.search.kernels.blocks import Block, Bytes, Floats, Ints
from certcheck.search.kernels.bounding import AGAIN, CLOSED, bound_node
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.node import Node, assume
from certcheck.search.kernels.pool import set_stiffness
from certcheck.search.kernels.space import HAND_BACK, STOP
from certcheck.search.kernels.writer import begin_step, has_room, write_assumption


class Tree(Block):
    node: Node
    # The nodes to close, from the last to the first; how many are left.
    root_count: int
    roots: Bytes
    # One frame for each split whose second child is still to come.
    depth: int
    max_depth: int
    split_points: Ints
    trail_lengths: Ints
    # Frame k's pool is kept_conflicts[kept_starts[k]:kept_starts[k + 1]].
    kept_capacity: int
    kept_starts: Ints
    kept_conflicts: Ints
    kept_shares: Floats
    kept_prices: Floats
    # The search has stopped at a node that is still open.
    unfinished: int


@kernel
def search(tree: Tree) -> None:
    node, space = tree.node, tree.node.solver.space
    set_stiffness(space, node.pool)
    tree.kept_starts[0] = node.store.starts[0] = 0
    while tree.unfinished or tree.depth or tree.root_count:
        if not tree.unfinished:
            if tree.depth:
                _enter_second_child(tree)
            else:
                _enter_root(tree)
            tree.unfinished = 1
        if space.work > space.work_limit or space.signals[STOP] or not _has_room(tree):
            return
        if 0 < space.signals[HAND_BACK] < space.work and tree.depth + tree.root_count:
            return
        point = bound_node(node)
        if point == CLOSED:
            tree.unfinished = 0
        elif point != AGAIN:
            _enter_first_child(tree, point)


@kernel
def _has_room(tree: Tree) -> bool:
    store, needed = tree.node.store, tree.node.pool.capacity
    if tree.depth == tree.max_depth or tree.kept_starts[tree.depth] + needed > tree.kept_capacity:
        return False
    return has_room(tree.node.writer) and store.count + needed < store.capacity


@kernel
def _enter_root(tree: Tree) -> None:
    node, count = tree.node, tree.node.solver.space.count
    tree.root_count -= 1
    node.trail_length = node.wrong_weight = node.pool.count = 0
    for point in range(count):
        node.states[point], node.pool.prices[point] = FREE, 0.0
        if tree.roots[tree.root_count * count + point] != FREE:
            assume(node, point, tree.roots[tree.root_count * count + point])


@kernel
def _enter_first_child(tree: Tree, point: int) -> None:
    node, pool, depth, count = tree.node, tree.node.pool, tree.depth, tree.node.solver.space.count
    tree.split_points[depth], tree.trail_lengths[depth] = point, node.trail_length
    start = tree.kept_starts[depth]
    for index in range(pool.count):
        tree.kept_conflicts[start + index], tree.kept_shares[start + index] = pool.conflicts[index], pool.shares[index]
    for other in range(count):
        tree.kept_prices[depth * count + other] = pool.prices[other]
    tree.kept_starts[depth + 1], tree.depth = start + pool.count, depth + 1
    begin_step(node.writer, SPLIT)
    write_assumption(node.writer, 2 * point + 1)
    assume(node, point, WRONG)


@kernel
def _enter_second_child(tree: Tree) -> None:
    node, pool, space, depth = tree.node, tree.node.pool, tree.node.solver.space, tree.depth - 1
    while node.trail_length > tree.trail_lengths[depth]:
        node.trail_length -= 1
        point = node.trail[node.trail_length]
        node.wrong_weight -= space.weights[point] if node.states[point] & WRONG else 0
        node.states[point] = FREE
    start = tree.kept_starts[depth]
    tree.depth, pool.count = depth, tree.kept_starts[depth + 1] - start
    for index in range(pool.count):
        pool.conflicts[index], pool.shares[index] = tree.kept_conflicts[start + index], tree.kept_shares[start + index]
    for point in range(space.count):
        pool.prices[point] = tree.kept_prices[depth * space.count + point]
    assume(node, tree.split_points[depth], RIGHT)

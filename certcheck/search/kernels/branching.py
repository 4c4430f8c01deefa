"""Choosing the point to split a node on."""

import math

from certcheck.checker.subproof import FREE
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.node import Node
from certcheck.search.kernels.space import score

# Conflicts in a pack for each coordinate: below FEW one rule decides, above MANY the other, and between them both.
_FEW, _MANY = 8.0, 22.0
# Where conflicts have fewer free points than this, a few rounds find nearly all that matter.
_LONG_CONFLICT = 6


@kernel
def _pack_size(node: Node) -> float:
    """The number of conflicts in the pack, each counted by the part of a point's weight that its share is."""
    pool, weights, size = node.pool, node.solver.space.weights, 1e-9
    for conflict in range(pool.count):
        size += pool.shares[conflict] / max(1, weights[pool.members[pool.starts[conflict]]])
    return size


@kernel
def _halving(node: Node, pack_size: float) -> float:
    return min(1.0, max(0.0, math.log(pack_size / node.solver.space.dimension / _FEW) / math.log(_MANY / _FEW)))


@kernel
def rounds_worth_a_split(node: Node, missing_per_packed: float) -> float:
    """Above a large subtree, many rounds cost little beside it, and their prices show the best outlier."""
    if node.pool.starts[node.pool.count] < _LONG_CONFLICT * node.pool.count:
        return 0.0
    size = _pack_size(node)
    log_nodes = missing_per_packed * min(9.0, size / 3)
    return (1.0 - _halving(node, size)) * min(60.0, 9.0 * (log_nodes - 2.6))


@kernel
def choose_point(node: Node) -> int:
    """A free point of some conflict, or −1.

    With few conflicts for the dimension, one more wrong point is real progress, and an outlier is best: assuming it
    right is costly too. With many, only cutting the region of classifiers in half helps both children.
    """
    space, pool, presence = node.solver.space, node.pool, node.presence
    for index in range(pool.free_count):
        presence[pool.free[index]] = 0.0
    for conflict in range(pool.count):
        size = pool.starts[conflict + 1] - pool.starts[conflict]
        for entry in range(pool.starts[conflict], pool.starts[conflict + 1]):
            presence[pool.members[entry]] += (pool.shares[conflict] + 1e-3) / (size * math.sqrt(size))
    halving = _halving(node, _pack_size(node))
    best, top = -1, 0.0
    for index in range(pool.free_count):
        point = pool.free[index]
        if presence[point] > 0.0 and node.states[point] == FREE:
            price, merit = min(1.0, pool.prices[point]) + 0.01, 0.0
            if halving < 1.0:
                at_first = max(0.0, space.sides[2 * point] - score(space, point, node.solver.saved.vector))
                outlying = presence[point] * price**3 * (at_first + 1.0) * (node.violations[point] + 0.3)
                merit += (1.0 - halving) * 1.2 * math.log(outlying)
            if halving > 0.0:
                central = presence[point] * math.sqrt(price * (1.02 - price)) / (node.distances[point] + 0.1)
                merit += halving * math.log(central)
            if best < 0 or merit > top:
                best, top = point, merit
    space.work += 10 * pool.free_count
    return best

"""The conflicts found so far, and the best packing of those that are alive at a node.

The packing is a linear programme, solved roughly by coordinate ascent on its augmented Lagrangian. Its dual values
are prices of points: a conflict is worth adding when its free points cost less than 1 together.
"""

from certcheck.search.kernels.blocks import Block, Floats, Ints
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.space import Space

# A conflict that is not yet in the proof has multipliers still to round, or whole ones, or needs equations solved,
# or has turned out to be none, or is SETTLED − k for the k-th that Python settled.
UNROUNDED, WHOLE, UNSOLVED, REFUTED, SETTLED = -1, -2, -3, -4, -5

# By how much a point's price rises when it carries its weight once more.
_STIFFNESS = 0.75
_PRICE_STEP, SHARE_STEP = 0.5, 1.25
# A conflict without a share is forgotten once it costs this much.
_HOPELESS = 1.05


class Store(Block):
    """The conflicts found in this run. The k-th is literals[starts[k]:starts[k + 1]], at most `width` of them."""

    count: int
    capacity: int
    width: int
    starts: Ints
    literals: Ints
    multipliers: Floats
    # A conflict's number in the proof, or one of the marks above.
    numbers: Ints


class Pool(Block):
    """The conflicts that are alive. The free points of the k-th are members[starts[k]:starts[k + 1]]."""

    count: int
    capacity: int
    conflicts: Ints
    shares: Floats
    # How far a share moves for each unit by which its conflict is underpriced.
    steps: Floats
    starts: Ints
    members: Ints
    # The shares rounded down to a packing that overloads no point.
    whole_shares: Ints
    # The points that are free at this node. The arrays below are indexed by point, and valid for these only.
    free_count: int
    free: Ints
    # The price, where positive: the last price plus stiffness times overload.
    pressures: Floats
    prices: Floats
    stiffness: Floats
    loads: Floats
    spare: Ints


@kernel
def set_stiffness(space: Space, pool: Pool) -> None:
    for point in range(space.count):
        pool.stiffness[point] = _STIFFNESS / max(1, space.weights[point])


@kernel
def start_pressures(space: Space, pool: Pool) -> None:
    for index in range(pool.free_count):
        point = pool.free[index]
        pool.pressures[point] = pool.prices[point] - pool.stiffness[point] * space.weights[point]
    for conflict in range(pool.count):
        share = pool.shares[conflict]
        for entry in range(pool.starts[conflict], pool.starts[conflict + 1]):
            pool.pressures[pool.members[entry]] += pool.stiffness[pool.members[entry]] * share


@kernel
def cost_of(pool: Pool, conflict: int) -> float:
    cost = 0.0
    for entry in range(pool.starts[conflict], pool.starts[conflict + 1]):
        cost += max(0.0, pool.pressures[pool.members[entry]])
    return cost


@kernel
def adjust_share(pool: Pool, conflict: int) -> None:
    change = max(-pool.shares[conflict], (1.0 - cost_of(pool, conflict)) * pool.steps[conflict])
    if change != 0.0:
        pool.shares[conflict] += change
        for entry in range(pool.starts[conflict], pool.starts[conflict + 1]):
            pool.pressures[pool.members[entry]] += pool.stiffness[pool.members[entry]] * change


@kernel
def improve_shares(space: Space, pool: Pool, sweeps: int) -> None:
    for _ in range(sweeps):
        for conflict in range(pool.count):
            adjust_share(pool, conflict)
        for index in range(pool.free_count):
            point = pool.free[index]
            change = _PRICE_STEP * (max(0.0, pool.pressures[point]) - pool.prices[point])
            pool.prices[point] += change
            pool.pressures[point] += change
    space.work += sweeps * (2 * pool.starts[pool.count] + pool.free_count)


@kernel
def round_shares(space: Space, pool: Pool) -> int:
    """Shrink each share by its points' worst overload, hand out the weight that is left, and return the sum."""
    starts, members, loads, spare = pool.starts, pool.members, pool.loads, pool.spare
    for index in range(pool.free_count):
        point = pool.free[index]
        spare[point] = space.weights[point]
        loads[point] = 1.0 + (pool.pressures[point] - pool.prices[point]) / _STIFFNESS
    total = 0
    for conflict in range(pool.count):
        share = 0
        if pool.shares[conflict] > 0.0:
            worst, room = 1.0, 1 << 62
            for entry in range(starts[conflict], starts[conflict + 1]):
                worst, room = max(worst, loads[members[entry]]), min(room, spare[members[entry]])
            share = max(0, min(room, int(pool.shares[conflict] / worst)))
            for entry in range(starts[conflict], starts[conflict + 1]):
                spare[members[entry]] -= share
        pool.whole_shares[conflict] = share
        total += share
    for turn in range(2):
        for conflict in range(pool.count):
            if (pool.shares[conflict] > 0.0) == (turn == 0):
                room = 1 << 62
                for entry in range(starts[conflict], starts[conflict + 1]):
                    room = min(room, spare[members[entry]])
                if room > 0:
                    for entry in range(starts[conflict], starts[conflict + 1]):
                        spare[members[entry]] -= room
                    pool.whole_shares[conflict] += room
                    total += room
    space.work += 4 * starts[pool.count] + pool.free_count
    return total


@kernel
def drop_dear_conflicts(pool: Pool) -> None:
    kept = end = 0
    for index in range(pool.count):
        start, stop = pool.starts[index], pool.starts[index + 1]
        if pool.shares[index] > 0.0 or cost_of(pool, index) < _HOPELESS:
            pool.conflicts[kept], pool.shares[kept] = pool.conflicts[index], pool.shares[index]
            pool.steps[kept], pool.starts[kept] = pool.steps[index], end
            for entry in range(start, stop):
                pool.members[end] = pool.members[entry]
                end += 1
            kept += 1
    pool.count, pool.starts[kept] = kept, end

"""One node of the search: what it assumes, and the conflicts that it inherits or finds."""

from certcheck.checker.subproof import CLOSE, FORCE, FREE, WRONG
from certcheck.search.kernels.blocks import Block, Bytes, Floats, Ints, call_python, shifted
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.pool import (
    REFUTED,
    SETTLED,
    SHARE_STEP,
    UNROUNDED,
    UNSOLVED,
    WHOLE,
    Pool,
    Store,
    start_pressures,
)
from certcheck.search.kernels.slack import CLEAR, conflict_slack
from certcheck.search.kernels.space import INCUMBENT, STOP, TARGET, TOLERANCE, weigh_errors, weigh_wrong
from certcheck.search.kernels.table import Solver
from certcheck.search.kernels.ties import Ties, settle
from certcheck.search.kernels.writer import Writer, begin_step, write_assumption, write_solved, write_use

# Set in a point's state when its literal follows from the others, and so need not be priced.
IMPLIED = 4
# What a kernel may ask of exact arithmetic: multipliers for the conflict in `step`; a witness near `offered`;
# or whether all free points can be right. An answer k ≥ 0 means that the k-th exact conflict is now in `step`.
SETTLE, OFFER, DECIDE = 0, 1, 2
NO_CONFLICT, NODE_CLOSES = -1, -2
NOTHING_HELD = 1 << 62
# Only this early in a run does making a classifier exact take a noticeable part of the time.
_HOLDING_WORK = 10_000_000
_WARY_CONFLICTS = 100


class Node(Block):
    solver: Solver
    store: Store
    pool: Pool
    writer: Writer
    callback: int
    # Floating point is trusted with no conflict at all.
    exact_only: int
    # Rounded multipliers can do, as nothing but an intercept must cancel.
    can_round: int
    ties: Ties
    # This many of the next conflicts have their equations solved at once, because one has failed when it was needed.
    wary: int
    # Scratch: each point's place in the conflict at hand.
    entries: Ints
    states: Bytes
    wrong_weight: int
    # The points in the order in which they were assumed.
    trail_length: int
    trail: Ints
    # Each point's place in the table of candidates, or −1.
    places: Ints
    offered: Floats
    # A better classifier that Python has not seen yet, and its error in the form of signals[INCUMBENT].
    held_vector: Floats
    held_error: int
    # The shares in one unit of error; 0 if no classifier is to be held.
    resolution: int
    # The last step is a Force, which more literals may join.
    forcing: int
    # For each literal: its point's price, 0 if it is assumed, and large if it cannot be used.
    literal_costs: Floats
    # The last classifier met at this node, and for each point sums over all of them, to guide branching.
    last_vector: Floats
    violations: Floats
    distances: Floats
    presence: Floats


@kernel
def assume(node: Node, point: int, state: int) -> None:
    node.states[point] = state
    node.trail[node.trail_length] = point
    node.trail_length += 1
    if state & WRONG:
        node.wrong_weight += node.solver.space.weights[point]


@kernel
def keep_conflict(node: Node, number: int) -> int:
    """Copy the solver's conflict into the store."""
    store, step = node.store, node.solver.step
    conflict = store.count
    for entry in range(step.size):
        store.literals[store.starts[conflict] + entry] = step.literals[entry]
        store.multipliers[store.starts[conflict] + entry] = step.multipliers[entry]
    store.starts[conflict + 1] = store.starts[conflict] + step.size
    store.numbers[conflict], store.count = number, conflict + 1
    return conflict


@kernel
def confirm_conflict(node: Node) -> int:
    """Store the solver's conflict if it is clear, or if exact arithmetic bears it out."""
    space, step = node.solver.space, node.solver.step
    # Rounding errors can seat one literal twice.
    for entry in range(step.size):
        node.entries[step.literals[entry] >> 1] = entry
    shifts = 0
    for entry in range(step.size):
        if node.entries[step.literals[entry] >> 1] != entry:
            return NO_CONFLICT
        shifts |= space.shifts[step.literals[entry] >> 1]
    if step.size == 0:
        return NO_CONFLICT
    if not node.exact_only:
        slack = conflict_slack(space, step.literals, step.multipliers, step.size, step.first)
        if slack > CLEAR and node.can_round and not shifts:
            return keep_conflict(node, UNROUNDED)
        # Only the tightening made it a conflict. Exact arithmetic would be slow to say the same.
        if slack < -CLEAR and space.radius == 1.0:
            return NO_CONFLICT
        # Most conflicts are never used, so their equations can wait unless it is a tie.
        if not node.wary and (slack > CLEAR or space.radius > 1.0):
            return keep_conflict(node, UNSOLVED)
        if settle(space, node.ties, step.literals, step.multipliers, step.size):
            node.wary = max(0, node.wary - 1)
            if node.ties.words:
                return keep_conflict(node, UNSOLVED)
            for entry in range(step.size):
                step.multipliers[entry] = node.ties.whole[entry]
            return keep_conflict(node, WHOLE)
    return NO_CONFLICT if space.signals[STOP] else ask_exactly(node, SETTLE)


@kernel
def is_usable(node: Node, conflict: int) -> bool:
    """Whether a stored conflict has multipliers for the proof. If not, it leaves the pool at the next refresh."""
    if write_solved(node.solver.space, node.writer, node.ties, node.store, conflict):
        return True
    node.wary = _WARY_CONFLICTS
    return False


@kernel
def ask_exactly(node: Node, question: int) -> int:
    """The stored conflict, NO_CONFLICT or NODE_CLOSES."""
    node.solver.space.work += 50_000
    answer = call_python(node.callback, question)
    return keep_conflict(node, SETTLED - answer) if answer >= 0 else answer


@kernel
def offer_vector(node: Node) -> None:
    """One that is sure to survive rounding is held until the run ends, since a better one may follow."""
    space = node.solver.space
    error = weigh_errors(space, node.solver.basis.vector, node.offered)
    if error >= min(space.signals[INCUMBENT], node.held_error):
        return
    if node.resolution and space.work < _HOLDING_WORK and weigh_wrong(space, node.offered, 100 * TOLERANCE) == error:
        node.held_error = error - node.resolution + 1
        for axis in range(space.stride):
            node.held_vector[axis] = node.offered[axis]
    else:
        call_python(node.callback, OFFER)


@kernel
def target(node: Node) -> int:
    return min(node.solver.space.signals[TARGET], node.held_error)


@kernel
def enlist(node: Node, conflict: int, share: float) -> bool:
    """Add a stored conflict to the pool, unless it is dead or forces a point. True if it closes the node."""
    pool, store, states = node.pool, node.store, node.states
    literals, start = shifted(store.literals, store.starts[conflict]), pool.starts[pool.count]
    end, dead = start, store.numbers[conflict] == REFUTED
    for entry in range(store.starts[conflict + 1] - store.starts[conflict]):
        literal = literals[entry]
        state = states[literal >> 1]
        pool.members[end] = literal >> 1
        end += state == FREE
        # A forced literal is not used, since the Force step that assumes it may still be open.
        dead |= state != WRONG if literal & 1 else state & WRONG != 0
    if dead or (end <= start + 1 and not is_usable(node, conflict)):
        return False
    space, writer = node.solver.space, node.writer
    if end == start:
        begin_step(writer, CLOSE)
        write_use(space, writer, store, conflict, target(node))
        return True
    if end == start + 1:
        point = pool.members[start]
        if not node.forcing:
            begin_step(writer, FORCE)
            node.forcing = 1
        write_assumption(writer, 2 * point + 1)
        write_use(space, writer, store, conflict, 0)
        assume(node, point, WRONG | IMPLIED)
        return False
    stiffness = 0.0
    for entry in range(start, end):
        stiffness += pool.stiffness[pool.members[entry]]
    pool.conflicts[pool.count], pool.shares[pool.count] = conflict, share
    pool.steps[pool.count] = SHARE_STEP / stiffness
    pool.count += 1
    pool.starts[pool.count] = end
    return False


@kernel
def refresh_pool(node: Node) -> bool:
    """Bring the pool up to date with the node's assumptions. True if that closes the node."""
    pool, space = node.pool, node.solver.space
    assumed = -1
    while assumed != node.trail_length:
        assumed, count = node.trail_length, pool.count
        pool.count = pool.starts[0] = 0
        space.work += count * (node.store.width + 10)
        for index in range(count):
            if enlist(node, pool.conflicts[index], pool.shares[index]):
                return True
    kept = 0
    for index in range(pool.free_count):
        pool.free[kept] = pool.free[index]
        kept += node.states[pool.free[index]] == FREE
    pool.free_count = kept
    start_pressures(space, pool)
    return False

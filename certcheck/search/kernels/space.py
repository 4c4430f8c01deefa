"""The problem in floating point: centred, with a usual coordinate at most 1 in size and the margin scaled to 1."""

import math

from certcheck.search.kernels.blocks import Block, Floats, Ints
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.lanes import LANES, absolute, filled, lane_max, lane_sum, larger, load

# A literal counts as violated only beyond this.
TOLERANCE = 1e-8
# The places in `Space.signals`. The target and the incumbent's error are in units of a share.
# HAND_BACK, if not 0, is the work after which a run with several open nodes ends, so that idle workers get some.
STOP, TARGET, INCUMBENT, HAND_BACK = 0, 1, 2, 3


class Space(Block):
    """Literal l is ±⟨rows[l // 2], u⟩ ≥ sides[l], and u is in the ball if ‖costs·u‖_q ≤ radius."""

    count: int
    dimension: int
    bounded: int
    # The padded length of a row, and of every vector of coordinates.
    stride: int
    rows: Floats
    # A little tighter than the truth where a literal is strict, so that ties show as conflicts.
    sides: Floats
    # A point with a huge cell has its row and sides multiplied by its height, which is 2^−shift.
    shifts: Ints
    heights: Floats
    # Zero for free coordinates, in both.
    costs: Floats
    inverse_costs: Floats
    # What the simplex method charges for a coordinate below 0. It is never less than `costs`.
    negative_costs: Floats
    p: float
    q: float
    # Infinite at margin 0, where the ball plays no part.
    radius: float
    # 1/(1 + ‖inverse_costs‖_p).
    sensitivity: float
    # The last coordinate is an intercept, and no other is free: rounded multipliers can then be made to cancel it.
    only_intercept: int
    # In units of a share.
    weights: Ints
    # The points in a random order, so that any stretch of a table is a fair sample.
    order: Ints
    # One over each row's length, which turns a violation into a distance.
    depths: Floats
    # Roughly the nanoseconds spent so far. Budgets count this and not time, so that runs repeat.
    work: int
    work_limit: int
    random_state: int
    # Python may change these while a kernel runs.
    signals: Ints


@kernel
def sign_of(literal: int) -> float:
    return 1.0 - 2.0 * (literal & 1)


@kernel
def score(space: Space, point: int, vector: Floats) -> float:
    total, start = filled(0.0), point * space.stride
    for lane in range(0, space.stride, LANES):
        total = total + load(space.rows, start + lane) * load(vector, lane)
    return lane_sum(total)


@kernel
def scaled_norm(space: Space, vector: Floats, factors: Floats, exponent: float) -> float:
    largest, total, squares = filled(0.0), filled(0.0), filled(0.0)
    for lane in range(0, space.stride, LANES):
        size = absolute(load(vector, lane) * load(factors, lane))
        largest, total, squares = larger(size, largest), total + size, squares + size * size
    if exponent == 1.0:
        return lane_sum(total)
    if exponent == 2.0:
        return math.sqrt(lane_sum(squares))
    top = lane_max(largest)
    if exponent == math.inf or top == 0.0:
        return top
    powers = 0.0
    for axis in range(space.bounded):
        powers += (abs(vector[axis] * factors[axis]) / top) ** exponent
    space.work += 20 * space.bounded
    return top * powers ** (1.0 / exponent)


@kernel
def weigh_errors(space: Space, vector: Floats, scaled: Floats) -> int:
    """The weight of the points that miss the margin once `vector` is stretched to the sphere, into `scaled`."""
    length = scaled_norm(space, vector, space.costs, space.q)
    stretch = (1.0 - 1e-9) / length if space.radius == 1.0 and 1e-12 < length < 1.0 - 1e-9 else 1.0
    for axis in range(space.stride):
        scaled[axis] = vector[axis] * stretch
    return weigh_wrong(space, scaled, 0.0)


@kernel
def weigh_wrong(space: Space, vector: Floats, clearance: float) -> int:
    """The weight of the points that are not right with `clearance` to spare."""
    weight = 0
    for point in range(space.count):
        side = space.sides[2 * point]
        # At margin 0 any positive score will do, since the vector can be stretched without end.
        needed = 2 * TOLERANCE if space.radius > 1.0 and side > 0.0 else side - 2 * TOLERANCE
        weight += 0 if score(space, point, vector) >= needed + clearance else space.weights[point]
    space.work += space.count * (8 + space.stride) // 8
    return weight


@kernel
def uniform(space: Space) -> float:
    """A number in (0, 1) from a linear congruential generator with Knuth's constants."""
    space.random_state = space.random_state * 6364136223846793005 + 1442695040888963407
    return (((space.random_state >> 32) & 0xFFFFFFFF) + 0.5) / 4294967296.0

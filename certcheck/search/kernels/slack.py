"""How clearly multipliers show a conflict, and rounding them to integers that still do."""

import math

from certcheck.search.kernels.blocks import Floats, Ints
from certcheck.search.kernels.compiling import inlined, kernel
from certcheck.search.kernels.lanes import LANES, filled, load, store
from certcheck.search.kernels.space import Space, scaled_norm, sign_of

# Relative slack that survives rounding to 52 bits. Anything tighter is settled in exact arithmetic.
CLEAR = 1e-11
# Rounding errors make up less slack than this, for each unit of the multipliers.
ROUNDING = 1e-14


@kernel
def conflict_slack(space: Space, literals: Ints, multipliers: Floats, size: int, total: Floats) -> float:
    """R − ‖v‖, as a fraction of the most that a change of 1 in one multiplier can move it."""
    for lane in range(0, space.stride, LANES):
        part = filled(0.0)
        for entry in range(size):
            row = load(space.rows, (literals[entry] >> 1) * space.stride + lane)
            part = part + row * (multipliers[entry] * sign_of(literals[entry]))
        store(total, lane, part)
    return slack_of(space, side_of(space, literals, multipliers, size), total)


@inlined
def side_of(space: Space, literals: Ints, multipliers: Floats, size: int) -> float:
    side = 0.0
    for entry in range(size):
        side += multipliers[entry] * sign_of(literals[entry]) * space.heights[literals[entry] >> 1]
    return side


@inlined
def slack_of(space: Space, side: float, total: Floats) -> float:
    return (side - scaled_norm(space, total, space.inverse_costs, space.p)) * space.sensitivity


@kernel
def round_multipliers(
    space: Space, literals: Ints, multipliers: Floats, size: int, rounded: Floats, total: Floats
) -> bool:
    """Find short whole multipliers with which the intercept cancels."""
    scale = 0.25 / conflict_slack(space, literals, multipliers, size, total)
    last = space.dimension - 1
    while 0.0 < scale < 2.0**52:
        imbalance = weight = 0.0
        # The largest multiplier on each side of the intercept's equation.
        top_plus = top_minus = -1
        for entry in range(size):
            literal = literals[entry]
            rounded[entry] = max(1.0, math.floor(multipliers[entry] * scale + 0.5))
            weight += rounded[entry]
            if space.rows[(literal >> 1) * space.stride + last] * sign_of(literal) > 0.0:
                imbalance += rounded[entry]
                top_plus = entry if top_plus < 0 or rounded[entry] > rounded[top_plus] else top_plus
            else:
                imbalance -= rounded[entry]
                top_minus = entry if top_minus < 0 or rounded[entry] > rounded[top_minus] else top_minus
        if space.only_intercept:
            if top_plus < 0 or top_minus < 0:
                return False
            rounded[top_minus if imbalance > 0.0 else top_plus] += abs(imbalance)
        if conflict_slack(space, literals, rounded, size, total) > ROUNDING * weight:
            return True
        scale *= 2.0
    return False

"""Moving points between groups, so that no group has a classifier much better than the whole sample's best.

Each group keeps Gaussian beliefs about its good classifiers, by expectation propagation. A point goes to the group
whose classifiers are the likeliest to get it wrong.
"""

import math

from certcheck.search.kernels.blocks import Block, Floats, Ints
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.lanes import LANES, TILE, filled, filled_tile, lane_sum, load, load_tile, store
from certcheck.search.kernels.space import STOP

# The logistic function of this cubic in z is within 0.0002 of the normal distribution function.
_LINEAR, _CUBIC = 1.5976, 0.070566
# One point takes at most this part of the variance along its own direction.
_MOST_SHRINKAGE = 0.95
_MOST_SWAP_PASSES = 4


class Balance(Block):
    """Points come in strata, one for each of at most TILE groups, and swap groups only within their stratum."""

    dimension: int
    stride: int
    group_count: int
    point_count: int
    # The strata in the order of their visits. The first few visits only form the beliefs.
    visit_count: int
    first_swap: int
    visits: Ints
    # A point is right if its score is positive. Before any point, the coordinates are independent with variance 1.
    rows: Floats
    groups: Ints
    # Each view has its own belief for each group, its say in swaps, and the variance of a noise on every score.
    view_count: int
    says: Floats
    blurs: Floats
    # For each view and point: the likelihood of a classifier that gets it wrong, and its factor in the belief.
    leniencies: Floats
    precisions: Floats
    pulls: Floats
    # For each view and group.
    covariances: Floats
    means: Floats
    # The stratum's rows, coordinate by coordinate; and for each group, tiles about the stratum's points.
    tile: Floats
    scores: Floats
    variances: Floats
    fits: Floats
    # A covariance times a row, and the mean and variance of that row's score.
    direction: Floats
    score: float
    variance: float
    signals: Ints


@kernel
def balance(state: Balance) -> None:
    square, beliefs = state.dimension * state.stride, state.view_count * state.group_count
    for entry in range(beliefs * square):
        state.covariances[entry] = 0.0
    for belief in range(beliefs):
        for axis in range(state.stride):
            state.means[belief * state.stride + axis] = 0.0
        for axis in range(state.dimension):
            state.covariances[belief * square + axis * state.stride + axis] = 1.0
    for visit in range(state.visit_count):
        if state.signals[STOP]:
            return
        first = state.visits[visit] * state.group_count
        if visit >= state.first_swap:
            _multiply_beliefs(state, first, -1.0, False)
            _measure_fits(state, first)
            _swap(state, first)
        _multiply_beliefs(state, first, 1.0, visit >= state.first_swap)


@kernel
def _multiply_beliefs(state: Balance, first: int, power: float, refit: bool) -> None:
    """Put a stratum's factors into their groups' beliefs, or with power −1 take them out."""
    stride, direction, covariances = state.stride, state.direction, state.covariances
    for view in range(state.view_count):
        for point in range(first, first + state.group_count):
            belief, factor = view * state.group_count + state.groups[point], view * state.point_count + point
            _look_along(state, belief, point)
            if refit:
                _match_moments(state, factor, state.blurs[view])
            precision = power * state.precisions[factor]
            # Only rounding errors bring this near 0.
            divisor = max(1e-6, 1.0 + precision * state.variance)
            shift = (power * state.pulls[factor] - precision * state.score) / divisor
            for lane in range(0, stride, LANES):
                place = belief * stride + lane
                store(state.means, place, load(state.means, place) + load(direction, lane) * shift)
            for axis in range(state.dimension if precision != 0.0 else 0):
                start, part = (belief * state.dimension + axis) * stride, direction[axis] * precision / divisor
                for lane in range(0, stride, LANES):
                    store(covariances, start + lane, load(covariances, start + lane) - load(direction, lane) * part)


@kernel
def _look_along(state: Balance, belief: int, point: int) -> None:
    """The point's score under the belief."""
    stride, row = state.stride, point * state.stride
    score, variance = filled(0.0), filled(0.0)
    for lane in range(0, stride, LANES):
        store(state.direction, lane, filled(0.0))
    for axis in range(state.dimension):
        start, factor = (belief * state.dimension + axis) * stride, state.rows[row + axis]
        for lane in range(0, stride, LANES):
            store(state.direction, lane, load(state.direction, lane) + load(state.covariances, start + lane) * factor)
    for lane in range(0, stride, LANES):
        entries = load(state.rows, row + lane)
        score = score + entries * load(state.means, belief * stride + lane)
        variance = variance + entries * load(state.direction, lane)
    state.score, state.variance = lane_sum(score), max(1e-12, lane_sum(variance))


@kernel
def _match_moments(state: Balance, factor: int, blur: float) -> None:
    """The factor that changes the score's mean and variance as the point's true likelihood would."""
    score, variance, leniency = state.score, state.variance, state.leniencies[factor]
    width = math.sqrt(variance + blur)
    z = score / width
    slope = (1.0 - leniency) * math.exp(-z * z / 2) / (math.sqrt(2 * math.pi) * width * _likelihood(z, leniency))
    shrinkage = min(_MOST_SHRINKAGE, variance * slope * (slope + z / width))
    # An outlier would widen the belief, which is unstable. A point far from the boundary is not worth an update.
    precision = shrinkage / (1.0 - shrinkage) / variance if shrinkage > 1e-4 else 0.0
    state.precisions[factor], state.pulls[factor] = precision, slope + precision * (score + variance * slope)


@kernel
def _measure_fits(state: Balance, first: int) -> None:
    """The logarithm of each point's likelihood under each group's beliefs."""
    dimension, stride, tile, count = state.dimension, state.stride, state.tile, state.group_count
    for axis in range(dimension):
        store(tile, axis * TILE, filled_tile(0.0))
        for place in range(count):
            tile[axis * TILE + place] = state.rows[(first + place) * stride + axis]
    for group in range(count):
        store(state.fits, group * TILE, filled_tile(0.0))
    for belief in range(state.view_count * count):
        view, group = belief // count, belief % count
        scores, variances = filled_tile(0.0), filled_tile(0.0)
        for axis in range(dimension):
            start, entries = (belief * dimension + axis) * stride, load_tile(tile, axis * TILE)
            half = entries * (0.5 * state.covariances[start + axis])
            for other in range(axis):
                half = half + load_tile(tile, other * TILE) * state.covariances[start + other]
            scores, variances = scores + entries * state.means[belief * stride + axis], variances + entries * half
        store(state.scores, 0, scores)
        store(state.variances, 0, variances * 2.0)
        for place in range(count):
            z = state.scores[place] / math.sqrt(max(0.0, state.variances[place]) + state.blurs[view])
            leniency = state.leniencies[view * state.point_count + first + place]
            state.fits[group * TILE + place] += state.says[view] * math.log(_likelihood(z, leniency))


@kernel
def _likelihood(z: float, leniency: float) -> float:
    """Of a point whose score is normal, with a mean of z standard deviations."""
    return leniency + (1.0 - leniency) / (1.0 + math.exp(min(50.0, -z * (_LINEAR + _CUBIC * z * z))))


@kernel
def _swap(state: Balance, first: int) -> None:
    groups, fits = state.groups, state.fits
    for _ in range(_MOST_SWAP_PASSES):
        swapped = False
        for one in range(state.group_count):
            best, best_gain, mine = one, 1e-9, groups[first + one] * TILE
            for other in range(state.group_count):
                theirs = groups[first + other] * TILE
                gain = fits[mine + one] + fits[theirs + other] - fits[theirs + one] - fits[mine + other]
                if gain > best_gain:
                    best, best_gain = other, gain
            groups[first + one], groups[first + best] = groups[first + best], groups[first + one]
            swapped |= best != one
        if not swapped:
            return

"""Moving points between groups, so that no group has a classifier much better than the whole sample's best.

Each group keeps a Gaussian belief about its good classifiers, by expectation propagation. A point goes to the group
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
    stratum_count: int
    # The strata in the order of their visits. The first sweep only forms the beliefs.
    visit_count: int
    visits: Ints
    # A point is right if its score is positive. Before any point, the coordinates are independent with variance 1.
    rows: Floats
    groups: Ints
    # For each point, the likelihood of a classifier that gets it wrong.
    leniencies: Floats
    # The variance of a noise that is added to every score.
    blur: float
    # For each point, the Gaussian factor that stands for it in its group's belief.
    precisions: Floats
    pulls: Floats
    # For each group.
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
    square = state.dimension * state.stride
    for entry in range(state.group_count * square):
        state.covariances[entry] = 0.0
    for group in range(state.group_count):
        for axis in range(state.stride):
            state.means[group * state.stride + axis] = 0.0
        for axis in range(state.dimension):
            state.covariances[group * square + axis * state.stride + axis] = 1.0
    for point in range(state.stratum_count * state.group_count):
        if not state.signals[STOP]:
            _look_along(state, point)
            _multiply_belief(state, point, 1.0)
    for visit in range(state.visit_count):
        if not state.signals[STOP]:
            _visit(state, state.visits[visit] * state.group_count, visit >= state.stratum_count)


@kernel
def _visit(state: Balance, first: int, swaps: bool) -> None:
    for point in range(first, first + state.group_count):
        _look_along(state, point)
        _multiply_belief(state, point, -1.0)
    if swaps:
        _measure_fits(state, first)
        _swap(state, first)
    for point in range(first, first + state.group_count):
        _look_along(state, point)
        _match_moments(state, point)
        _multiply_belief(state, point, 1.0)


@kernel
def _look_along(state: Balance, point: int) -> None:
    """The point's score under its group's belief."""
    stride, group, row = state.stride, state.groups[point], point * state.stride
    score, variance = filled(0.0), filled(0.0)
    for lane in range(0, stride, LANES):
        store(state.direction, lane, filled(0.0))
    for axis in range(state.dimension):
        start, factor = (group * state.dimension + axis) * stride, state.rows[row + axis]
        for lane in range(0, stride, LANES):
            store(state.direction, lane, load(state.direction, lane) + load(state.covariances, start + lane) * factor)
    for lane in range(0, stride, LANES):
        entries = load(state.rows, row + lane)
        score = score + entries * load(state.means, group * stride + lane)
        variance = variance + entries * load(state.direction, lane)
    state.score, state.variance = lane_sum(score), max(1e-12, lane_sum(variance))


@kernel
def _multiply_belief(state: Balance, point: int, power: float) -> None:
    """Put the point's factor into its group's belief, or with power −1 take it out."""
    stride, group, precision = state.stride, state.groups[point], power * state.precisions[point]
    # Only rounding errors bring this near 0.
    divisor = max(1e-6, 1.0 + precision * state.variance)
    shift = (power * state.pulls[point] - precision * state.score) / divisor
    for lane in range(0, stride, LANES):
        place = group * stride + lane
        store(state.means, place, load(state.means, place) + load(state.direction, lane) * shift)
    for axis in range(state.dimension):
        start, factor = (group * state.dimension + axis) * stride, state.direction[axis] * precision / divisor
        for lane in range(0, stride, LANES):
            place = start + lane
            store(state.covariances, place, load(state.covariances, place) - load(state.direction, lane) * factor)


@kernel
def _match_moments(state: Balance, point: int) -> None:
    """The factor that changes the score's mean and variance as the point's true likelihood would."""
    score, variance, leniency = state.score, state.variance, state.leniencies[point]
    width = math.sqrt(variance + state.blur)
    z = score / width
    slope = (1.0 - leniency) * math.exp(-z * z / 2) / (math.sqrt(2 * math.pi) * width * _likelihood(z, leniency))
    # An outlier would widen the belief, which is unstable.
    shrinkage = min(_MOST_SHRINKAGE, max(0.0, variance * slope * (slope + z / width)))
    precision = shrinkage / (1.0 - shrinkage) / variance
    state.precisions[point], state.pulls[point] = precision, slope + precision * (score + variance * slope)


@kernel
def _measure_fits(state: Balance, first: int) -> None:
    """The logarithm of each point's likelihood under each group's belief."""
    dimension, stride, tile = state.dimension, state.stride, state.tile
    for axis in range(dimension):
        store(tile, axis * TILE, filled_tile(0.0))
        for place in range(state.group_count):
            tile[axis * TILE + place] = state.rows[(first + place) * stride + axis]
    for group in range(state.group_count):
        scores, variances = filled_tile(0.0), filled_tile(0.0)
        for axis in range(dimension):
            start, entries = (group * dimension + axis) * stride, load_tile(tile, axis * TILE)
            half = entries * (0.5 * state.covariances[start + axis])
            for other in range(axis):
                half = half + load_tile(tile, other * TILE) * state.covariances[start + other]
            scores, variances = scores + entries * state.means[group * stride + axis], variances + entries * half
        store(state.scores, 0, scores)
        store(state.variances, 0, variances * 2.0)
        for place in range(state.group_count):
            z = state.scores[place] / math.sqrt(max(0.0, state.variances[place]) + state.blur)
            state.fits[group * TILE + place] = math.log(_likelihood(z, state.leniencies[first + place]))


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

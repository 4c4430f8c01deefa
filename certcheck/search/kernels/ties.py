"""Exact multipliers near floating-point ones, for conflicts in which some sums must cancel or tie exactly."""

import math

from certcheck.search.kernels.blocks import Block, Bytes, Floats, Ints, shifted
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.modular import LIMB_BITS, System, solve_system
from certcheck.search.kernels.slack import CLEAR, ROUNDING, conflict_slack, side_of, slack_of
from certcheck.search.kernels.space import Space

# An equation that holds this nearly is kept. The second is tried if those of the first have no solution.
_NEGLIGIBLE, _TINY = 1e-7, 1e-12
# Guesses are whole multiples of the largest multiplier over this, at the finest.
_FINEST = 2.0**51
# An anchor's sum is set to a multiple of R with this denominator.
_ANCHOR_STEPS = 2.0**24
# What `_choose_equations` gives in place of the hash of a tie's equations.
_HOPELESS, _NO_TIE = -1, 0


class Ties(Block):
    system: System
    # `Points.strict`.
    strict: Bytes
    # The anchors of `Coordinates`. Each has a row of `shears`: what 1 more in its sum adds to every coordinate's.
    anchor_count: int
    anchors: Ints
    shears: Floats
    anchored: Floats
    negligible: float
    # Each entry's place among the system's unknowns.
    places: Ints
    # The solution, if it is short enough for a double; or else the words of 64 bits that its longest entry takes.
    whole: Ints
    words: int
    # The solution, roughly, as multipliers of `Space.rows`.
    approximate: Floats
    total: Floats


@kernel
def settle(space: Space, ties: Ties, literals: Ints, multipliers: Floats, size: int) -> bool:
    """Keep the equations that nearly hold, solve them for the largest multipliers, and round the others."""
    system, keys, most_shifted = ties.system, ties.approximate, 0
    for entry in range(size):
        # A row with a huge cell comes last: the least change of its multiplier moves that cell's sum far.
        keys[entry] = multipliers[entry] - min(1, space.shifts[literals[entry] >> 1])
    for entry in range(size):
        place = 0
        for other in range(size):
            place += keys[other] > keys[entry] or (keys[other] == keys[entry] and other < entry)
        if not multipliers[entry] <= 1.0:
            return False
        ties.places[entry], system.literals[place] = place, literals[entry]
        most_shifted = max(most_shifted, space.shifts[literals[entry] >> 1])
    system.size, ties.negligible = size, _NEGLIGIBLE
    slack = conflict_slack(space, literals, multipliers, size, ties.total)
    scale = 2.0 / slack if slack > CLEAR and space.radius == 1.0 else 2.0**12
    while True:
        tie = _choose_equations(space, ties, literals, multipliers, size)
        for entry in range(size):
            system.guesses[ties.places[entry]] = max(1.0, math.floor(multipliers[entry] * scale + 0.5))
            system.exponents[ties.places[entry]] = most_shifted - space.shifts[literals[entry] >> 1]
        if tie == _HOPELESS:
            return False
        system.rank = size
        solved = solve_system(space, system)
        if solved and _holds(space, ties, literals, size, tie):
            _shorten(ties, size)
            return True
        # With one unknown left over the guesses play no part.
        if system.rank < size - 1 and scale < _FINEST:
            scale = min(64.0 * scale, _FINEST)
        elif tie != _NO_TIE and space.radius == 1.0 and ties.negligible > _TINY:
            ties.negligible = _TINY
        else:
            return False


@kernel
def _choose_equations(space: Space, ties: Ties, literals: Ints, multipliers: Floats, size: int) -> int:
    system, total, margin_row, negligible = ties.system, ties.total, space.dimension, ties.negligible
    slack, side = conflict_slack(space, literals, multipliers, size, total), side_of(space, literals, multipliers, size)
    system.count = system.starts[0] = system.starts[1] = 0
    for axis in range(space.bounded if space.radius == 1.0 else 0, space.dimension):
        _equate(system, axis, 1.0, margin_row, 0.0)
    if space.radius == 1.0 and slack > CLEAR:
        for index in range(ties.anchor_count):
            axis = ties.anchors[index]
            steps = math.floor(total[axis] * space.inverse_costs[axis] / side * _ANCHOR_STEPS + 0.5)
            ties.anchored[index] = steps / _ANCHOR_STEPS
            _equate(system, axis, _ANCHOR_STEPS, margin_row, -float(steps))
        return _NO_TIE
    strict, vanishes = False, True
    for entry in range(size):
        strict |= ties.strict[literals[entry]] != 0
    if space.radius > 1.0:
        return 1 if strict else _HOPELESS
    for axis in range(space.bounded):
        vanishes &= abs(total[axis]) < negligible
    if (side < -negligible if vanishes else side < negligible or ties.anchor_count > 0) or (
        not strict and not (vanishes and side >= negligible)
    ):
        return _HOPELESS
    for axis in range(space.bounded):
        if vanishes or (space.p < math.inf and abs(total[axis]) < negligible):
            _equate(system, axis, 1.0, margin_row, 0.0)
        elif space.p == math.inf and abs(total[axis]) * space.inverse_costs[axis] > side * (1.0 - negligible):
            _equate(system, axis, math.copysign(1.0, total[axis]), margin_row, -1.0)
    if vanishes and side < negligible:
        _equate(system, margin_row, 1.0, margin_row, 0.0)
    elif not vanishes and space.p < math.inf:
        # ‖v‖₁ = R, which is the tie for p = 1, and for any p when one coordinate is left.
        for axis in range(space.bounded):
            if abs(total[axis]) >= negligible:
                _add_term(system, axis, math.copysign(1.0, total[axis]))
        _equate(system, margin_row, -1.0, margin_row, 0.0)
    tie = system.count
    for term in range(system.starts[system.count]):
        tie = (tie * 1_000_003 + 2 * system.rows[term] + (system.factors[term] > 0.0)) & ((1 << 61) - 1)
    return tie + 1


@kernel
def _add_term(system: System, row: int, factor: float) -> None:
    term = system.starts[system.count + 1]
    system.rows[term], system.factors[term], system.starts[system.count + 1] = row, factor, term + 1


@kernel
def _equate(system: System, row: int, factor: float, margin_row: int, margins: float) -> None:
    """End an equation with these terms."""
    _add_term(system, row, factor)
    if margins != 0.0:
        _add_term(system, margin_row, margins)
    system.count += 1
    system.starts[system.count + 1] = system.starts[system.count]


@kernel
def _holds(space: Space, ties: Ties, literals: Ints, size: int, tie: int) -> bool:
    """Whether what the equations leave open is still clear under their solution."""
    if space.radius > 1.0:
        return True
    system, approximate, total, highest, largest = ties.system, ties.approximate, ties.total, 0, 0.0
    for entry in range(size):
        highest = max(highest, LIMB_BITS * system.lengths[ties.places[entry]] + space.shifts[literals[entry] >> 1])
    for entry in range(size):
        limbs, length = shifted(system.limbs, ties.places[entry] * system.stride), system.lengths[ties.places[entry]]
        value = 0.0
        for place in range(max(0, length - 3), length):
            value = (value + limbs[place]) / 2.0**LIMB_BITS
        approximate[entry] = value * 0.5 ** float(highest - LIMB_BITS * length - space.shifts[literals[entry] >> 1])
        largest = max(largest, approximate[entry])
    for entry in range(size):
        approximate[entry] /= largest
    if tie != _NO_TIE:
        return _choose_equations(space, ties, literals, approximate, size) == tie
    conflict_slack(space, literals, approximate, size, total)
    side = side_of(space, literals, approximate, size)
    for index in range(ties.anchor_count):
        anchor = ties.anchors[index]
        change = ties.anchored[index] * side - total[anchor] * space.inverse_costs[anchor]
        for axis in range(space.bounded):
            total[axis] += change * ties.shears[index * space.stride + axis]
    return slack_of(space, side, total) > ROUNDING * size


@kernel
def _shorten(ties: Ties, size: int) -> None:
    system, longest, common = ties.system, 0, 0
    for entry in range(size):
        longest = max(longest, system.lengths[entry])
    ties.words = (longest + 1) // 2
    if ties.words > 1:
        return
    for entry in range(size):
        ties.whole[entry] = word_of(ties, entry, 0)
        if ties.whole[entry] < 0:
            return
        common = math.gcd(common, ties.whole[entry]) if common != 1 else 1
    for entry in range(size):
        ties.whole[entry] //= common
        if ties.whole[entry] >= 1 << 53:
            return
    ties.words = 0


@kernel
def word_of(ties: Ties, entry: int, word: int) -> int:
    """64 bits of a multiplier."""
    system, place = ties.system, ties.places[entry]
    low = system.limbs[place * system.stride + 2 * word] if 2 * word < system.lengths[place] else 0
    high = system.limbs[place * system.stride + 2 * word + 1] if 2 * word + 1 < system.lengths[place] else 0
    return low | high << LIMB_BITS

"""Whole multipliers, of any length, that satisfy linear equations exactly.

The equations are solved modulo a prime in each lane, and the Chinese remainder theorem puts the results together.
Residues lie around 0 and have 25 bits, so that a difference of two products is exact in a double.
"""

import math
from typing import Any

from certcheck.search.kernels.blocks import Block, Floats, Ints, shifted
from certcheck.search.kernels.compiling import inlined, kernel
from certcheck.search.kernels.lanes import LANES, absolute, filled, lane_max, load, store, where_above
from certcheck.search.kernels.space import STOP, Space, sign_of

PRIME_BITS = DIGIT_BITS = 26
LEADING_DIGIT_BITS = 51
LIMB_BITS = 32
_RADIX, _LIMB_MASK = float(1 << DIGIT_BITS), (1 << LIMB_BITS) - 1
# Adding this and taking it away again rounds to an integer.
_ROUNDER = 1.5 * 2.0**52


class System(Block):
    """Equation k says that the sum of factors[t]·Σλ·(row rows[t] of the literal), over its terms t, is 0."""

    # Each point's exact coordinates and then the margin, in digits from the highest. Row j starts at digit_starts[j].
    digits: Floats
    digit_starts: Ints
    # For each prime, `inverses` has the inverse of the product of those before it.
    prime_count: int
    primes: Floats
    inverses: Floats
    # Equation k has the terms from starts[k] to starts[k + 1].
    count: int
    starts: Ints
    rows: Ints
    factors: Floats
    # The first unknowns are solved for. Those left over are set in proportion to guesses·2^exponents.
    size: int
    literals: Ints
    guesses: Floats
    exponents: Ints
    # Unknown k is the first lengths[k] limbs from limbs[k·stride] on, the lowest first.
    stride: int
    limbs: Ints
    lengths: Ints
    # The entries of `matrix`; and of `limbs`, `residues` and `mixed`.
    matrix_room: int
    room: int
    matrix: Floats
    scalings: Floats
    rank: int
    pivots: Ints
    residues: Floats
    mixed: Floats
    products: Floats


@kernel
def solve_system(space: Space, system: System) -> bool:
    """False if the solution is not positive or is too long, or if a prime happens to divide a pivot."""
    # One spare prime covers the sign, and that the primes fall a little short of their bits.
    needed = int(_bound_bits(space, system) / (PRIME_BITS - 0.01)) + 2
    system.stride = stride = (needed + LANES - 1) & -LANES
    if stride > system.prime_count or stride * system.size > system.room:
        return False
    if system.count * system.size * LANES > system.matrix_room:
        return False
    pattern = 0
    for first in range(0, stride, LANES):
        _fill(space, system, first)
        found = _eliminate(space, system, first)
        if system.rank == system.size or found < 0 or (first > 0 and found != pattern):
            return False
        pattern = found
        _substitute(system, first)
    _mix(system, needed)
    space.work += system.size * needed * (12 + needed) // 2
    return _to_limbs(system, needed)


@inlined
def _reduced(value: Any, primes: Any, reciprocals: Any) -> Any:
    return value - ((value * reciprocals + _ROUNDER) - _ROUNDER) * primes


@kernel
def _bound_bits(space: Space, system: System) -> float:
    """Hadamard's bound on every minor, times the guesses. Equations that hold trivially are dropped."""
    per_point, total, longest, kept = system.digit_starts[space.dimension + 1], 0.0, 0.0, 0
    last = 0
    for equation in range(system.count):
        first, last, bits = last, system.starts[equation + 1], -1.0
        for term in range(first, last):
            start = system.digit_starts[system.rows[term]]
            lower, squares = system.digit_starts[system.rows[term] + 1] - start - 1, 0.0
            for entry in range(system.size):
                leading = abs(system.digits[(system.literals[entry] >> 1) * per_point + start]) + min(lower, 1)
                squares += (leading * system.factors[term] * (last - first)) ** 2
            if squares > 0.0:
                bits = max(bits, math.log2(squares) / 2 + lower * DIGIT_BITS)
        if bits >= 0.0:
            end = system.starts[kept]
            for term in range(first, last):
                system.rows[end], system.factors[end] = system.rows[term], system.factors[term]
                end += 1
            total, longest, kept = total + bits, max(longest, bits), kept + 1
            system.starts[kept] = end
    system.count, guessed = kept, 0.0
    for entry in range(system.size):
        guessed = max(guessed, math.log2(system.guesses[entry] * system.size) + system.exponents[entry])
    return min(total, longest * system.size) + guessed


@kernel
def _fill(space: Space, system: System, first: int) -> None:
    primes, size, matrix = load(system.primes, first), system.size, system.matrix
    reciprocals, per_point = 1.0 / primes, system.digit_starts[space.dimension + 1]
    for equation in range(system.count):
        store(system.scalings, equation * LANES, filled(1.0))
        for entry in range(size):
            literal, total = system.literals[entry], filled(0.0)
            digits = shifted(system.digits, (literal >> 1) * per_point)
            for term in range(system.starts[equation], system.starts[equation + 1]):
                row, value = system.rows[term], filled(0.0)
                for place in range(system.digit_starts[row], system.digit_starts[row + 1]):
                    value = _reduced(value * _RADIX + digits[place], primes, reciprocals)
                total = _reduced(total + value * (system.factors[term] * sign_of(literal)), primes, reciprocals)
            store(matrix, (equation * size + entry) * LANES, total)
    space.work += 300 + 5 * system.count * size


@kernel
def _eliminate(space: Space, system: System, first: int) -> int:
    """Echelon form without division; `scalings` has what each row was multiplied by. A hash of the pivots, or −1."""
    primes, matrix, scalings = load(system.primes, first), system.matrix, system.scalings
    reciprocals, count, width = 1.0 / primes, system.count, system.size * LANES
    rank = pattern = 0
    for column in range(0, width, LANES):
        found = rank
        while found < count and lane_max(absolute(load(matrix, found * width + column))) == 0.0:
            found += 1
        if found == count:
            continue
        above, pivot = shifted(matrix, rank * width), load(matrix, found * width + column)
        if lane_max(0.0 - absolute(pivot)) == 0.0 or space.signals[STOP]:
            return -1
        if found != rank:
            _swap(scalings, rank * LANES, found * LANES, LANES)
            _swap(matrix, rank * width, found * width, width)
        for row in range(found + 1, count):
            below = shifted(matrix, row * width)
            factor = load(below, column)
            if lane_max(absolute(factor)) > 0.0:
                store(scalings, row * LANES, _reduced(load(scalings, row * LANES) * pivot, primes, reciprocals))
                for other in range(column + LANES, width, LANES):
                    combined = load(below, other) * pivot - load(above, other) * factor
                    store(below, other, _reduced(combined, primes, reciprocals))
                space.work += 4 + (width - column) // 6
        system.pivots[rank], rank = column // LANES, rank + 1
        pattern = (pattern * 1_000_003 + found * width + column + 1) & ((1 << 62) - 1)
    system.rank = rank
    return pattern


@inlined
def _swap(values: Floats, one: int, other: int, length: int) -> None:
    for lane in range(0, length, LANES):
        kept = load(values, one + lane)
        store(values, one + lane, load(values, other + lane))
        store(values, other + lane, kept)


@kernel
def _substitute(system: System, first: int) -> None:
    """The solution times the determinant of the pivots' rows and columns, which makes it whole."""
    primes, size, stride, unknowns = load(system.primes, first), system.size, system.stride, system.residues
    reciprocals, scaling = 1.0 / primes, filled(1.0)
    for entry in range(size):
        value = filled(1.0)
        if system.rank < size - 1:
            value = _reduced(filled(system.guesses[entry]), primes, reciprocals)
            for left in range(system.exponents[entry], 0, -DIGIT_BITS):
                value = _reduced(value * float(1 << min(left, DIGIT_BITS)), primes, reciprocals)
        store(unknowns, entry * stride + first, value)
    for row in range(system.rank - 1, -1, -1):
        column, line, total = system.pivots[row], shifted(system.matrix, row * size * LANES), filled(0.0)
        pivot = load(line, column * LANES)
        for entry in range(size):
            value = load(unknowns, entry * stride + first)
            if entry > column:
                total = total - _reduced(value * load(line, entry * LANES), primes, reciprocals)
            store(unknowns, entry * stride + first, _reduced(value * pivot, primes, reciprocals))
        store(unknowns, column * stride + first, _reduced(total, primes, reciprocals))
        scaling = _reduced(scaling * load(system.scalings, row * LANES), primes, reciprocals)
    # Fermat: the inverse is the power p − 2.
    inverse, exponents = filled(1.0), primes - 2.0
    for _ in range(PRIME_BITS):
        halves = ((exponents * 0.5 - 0.25) + _ROUNDER) - _ROUNDER
        inverse = _reduced(inverse * where_above(exponents - halves * 2.0, 0.5, scaling, 1.0), primes, reciprocals)
        scaling, exponents = _reduced(scaling * scaling, primes, reciprocals), halves
    for start in range(first, size * stride, stride):
        store(unknowns, start, _reduced(load(unknowns, start) * inverse, primes, reciprocals))


@kernel
def _mix(system: System, needed: int) -> None:
    """Garner's method: the digits d of d0 + p0·(d1 + p1·(d2 + …)), into `mixed`."""
    stride, residues, mixed, products = system.stride, system.residues, system.mixed, system.products
    for index in range(stride):
        products[index] = 1.0
    for index in range(needed):
        prime = system.primes[index]
        for start in range(index, system.size * stride, stride):
            mixed[start] = _reduced(residues[start] * system.inverses[index], prime, 1.0 / prime)
        for first in range((index + 1) & -LANES, stride, LANES):
            primes, product = load(system.primes, first), load(products, first)
            reciprocals = 1.0 / primes
            for start in range(0, system.size * stride, stride):
                rest = load(residues, start + first) - product * mixed[start + index]
                store(residues, start + first, _reduced(rest, primes, reciprocals))
            store(products, first, _reduced(product * prime, primes, reciprocals))


@kernel
def _to_limbs(system: System, needed: int) -> bool:
    """False unless all unknowns have one sign, which is then dropped."""
    sign = 0.0
    for entry in range(system.size):
        digits, limbs = shifted(system.mixed, entry * system.stride), shifted(system.limbs, entry * system.stride)
        top, length = needed - 1, 0
        while top >= 0 and digits[top] == 0.0:
            top -= 1
        if top < 0 or sign * digits[top] < 0.0:
            return False
        sign = math.copysign(1.0, digits[top])
        for index in range(top, -1, -1):
            carry, prime = int(sign * digits[index]), int(system.primes[index])
            for place in range(length):
                carry += limbs[place] * prime
                limbs[place], carry = carry & _LIMB_MASK, carry >> LIMB_BITS
            if carry:
                limbs[length], length = carry, length + 1
            length -= limbs[length - 1] == 0
        system.lengths[entry] = length
    return True

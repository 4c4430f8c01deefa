"""Exact multipliers for a conflict that is a tie, where short data let 64-bit integers find them."""

import math

from certcheck.search.kernels.basis import Step
from certcheck.search.kernels.blocks import Block, Bytes, Ints, shifted
from certcheck.search.kernels.compiling import kernel
from certcheck.search.kernels.space import Space

NEGLIGIBLE = 1e-7


class Ties(Block):
    # Not if the data are too long for int64.
    usable: int
    # `Points.literals` and `Points.strict`.
    table: Ints
    strict: Bytes
    equations: Ints
    solution: Ints


@kernel
def settle_tie(space: Space, ties: Ties, step: Step) -> bool:
    """Replace the multipliers by whole ones that tie exactly. `step.first` must hold their sum of rows."""
    size, dimension, width = step.size, space.dimension, 2 * space.count
    side, strict, vanishes = 0.0, 0, True
    for entry in range(size):
        side += step.multipliers[entry] * (1 - 2 * (step.literals[entry] & 1))
        strict |= ties.strict[step.literals[entry]]
    for axis in range(dimension):
        vanishes &= abs(step.first[axis]) < NEGLIGIBLE
    if not strict or not (vanishes or (space.p == math.inf and space.radius == 1.0)):
        return False
    count = 0
    for axis in range(dimension):
        reach = step.first[axis] * space.inverse_costs[axis]
        if vanishes or axis >= space.bounded or abs(reach) > side * (1.0 - NEGLIGIBLE):
            sides = 0 if vanishes or axis >= space.bounded else 1 if reach > 0.0 else -1
            for entry in range(size):
                column = shifted(ties.table, step.literals[entry])
                ties.equations[count * size + entry] = column[axis * width] - sides * column[dimension * width]
            count += 1
    space.work += 3 * count * size * size
    if not _null_vector(ties.equations, count, size, ties.solution):
        return False
    common = whole_side = 0
    for entry in range(size):
        common = math.gcd(common, ties.solution[entry]) if common != 1 else 1
    for entry in range(size):
        ties.solution[entry] //= common
        whole_side += ties.solution[entry] * (1 - 2 * (step.literals[entry] & 1))
        if not 0 < ties.solution[entry] < 1 << 53:
            return False
    if whole_side < 0 and space.radius == 1.0:
        return False
    for entry in range(size):
        step.multipliers[entry] = ties.solution[entry]
    return True


@kernel
def _null_vector(matrix: Ints, rows: int, columns: int, solution: Ints) -> bool:
    """Fraction-free Gauss–Jordan elimination. False unless just the last column depends on the others."""
    last, previous = columns - 1, 1
    for column in range(last):
        found = column
        while found < rows and matrix[found * columns + column] == 0:
            found += 1
        if found == rows:
            return False
        for other in range(column, columns):
            here, there = column * columns + other, found * columns + other
            matrix[here], matrix[there] = matrix[there], matrix[here]
        pivot = matrix[column * columns + column]
        for row in range(rows):
            factor = matrix[row * columns + column]
            for other in range(column + 1, columns if row != column else 0):
                entry, above = matrix[row * columns + other], matrix[column * columns + other]
                left, right = float(pivot) * float(entry), float(factor) * float(above)
                estimate = (left - right) / previous
                if abs(estimate) > 2.0**55 or abs(left) + abs(right) > 2.0**110:
                    return False
                # The products may wrap around, but the remainder is small and so comes out right.
                remainder = pivot * entry - factor * above - int(estimate) * previous
                matrix[row * columns + other] = int(estimate) + (remainder // previous if remainder else 0)
        previous = pivot
    for row in range(last, rows):
        if matrix[row * columns + last]:
            return False
    solution[last] = abs(previous)
    for row in range(last):
        solution[row] = matrix[row * columns + last] * (-1 if previous > 0 else 1)
    return True

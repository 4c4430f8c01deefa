"""The update of each online learner on a mistake z = y·x. docs/learners.md has the formulas."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from certcheck.search.kernels.compiling import kernel

Vector = NDArray[np.float64]

# FOREIGN is a learner written in Python, which the compiled loop leaves to its caller.
FOREIGN, MULTIPLICATIVE, FIXED_STEP, ALMA = range(4)
# A weight that underflowed to 0 could never grow again.
_LEAST_WEIGHT = 1e-150


class Rule(NamedTuple):
    kind: int
    # The weights stay in the ball of this norm.
    q: float
    # The step η. ALMA has its own, falling steps.
    rate: float = 0.0
    # The exponent r of the link function.
    exponent: float = 2.0
    # ALMA's ρ, by which the cube is shrunk into the ball of L_r.
    shrink: float = 1.0


# A Rule in Python; in compiled code, a block that has the same fields.
RuleFields = Any


@kernel
def length(vector: Vector, count: int, p: float) -> float:
    """The L_p norm of the first `count` entries."""
    largest = total = 0.0
    for axis in range(count):
        size = abs(vector[axis])
        largest = max(largest, size)
        total += size if p == 1 else size * size
    if p == 1 or p == 2:
        return total if p == 1 else math.sqrt(total)
    if p == math.inf or largest == 0:
        return largest
    total = 0.0
    for axis in range(count):
        total += (abs(vector[axis]) / largest) ** p
    return largest * total ** (1 / p)


@kernel
def update(rule: RuleFields, memory: Vector, weights: Vector, z: Vector, count: int, updates: int) -> None:
    """Change the first `count` weights. `memory` has 2·count entries, and `updates` counts this one too."""
    if rule.kind == MULTIPLICATIVE:
        _multiply(rule, memory, weights, z, count)
    elif rule.kind == FIXED_STEP:
        for axis in range(count):
            memory[axis] += rule.rate * z[axis]
        _link(rule.exponent, memory, weights, count)
        _divide(weights, count, max(1.0, length(weights, count, rule.q)))
    elif rule.kind == ALMA:
        step = math.sqrt(2 / ((rule.exponent - 1) * updates)) / rule.shrink
        for axis in range(count):
            memory[axis] += step * z[axis]
        _divide(memory, count, max(1.0, length(memory, count, rule.exponent)))
        _link(rule.exponent, memory, weights, count)
        _divide(weights, count, rule.shrink)


@kernel
def _multiply(rule: RuleFields, memory: Vector, weights: Vector, z: Vector, count: int) -> None:
    total = 0.0
    for axis in range(count):
        memory[axis] = max(memory[axis] * (1 + rule.rate * z[axis]), _LEAST_WEIGHT)
        memory[count + axis] = max(memory[count + axis] * (1 - rule.rate * z[axis]), _LEAST_WEIGHT)
        total += memory[axis] + memory[count + axis]
    _divide(memory, 2 * count, total)
    for axis in range(count):
        weights[axis] = memory[axis] - memory[count + axis]


@kernel
def _link(exponent: float, dual: Vector, weights: Vector, count: int) -> None:
    """The gradient of ‖dual‖²/2, whose dual norm equals the norm of `dual`."""
    size = length(dual, count, exponent)
    for axis in range(count):
        if exponent == 2 or size == 0:
            weights[axis] = dual[axis]
        else:
            weights[axis] = math.copysign(size * (abs(dual[axis]) / size) ** (exponent - 1), dual[axis])


@kernel
def _divide(vector: Vector, count: int, divisor: float) -> None:
    factor = 1 / divisor
    for axis in range(count):
        vector[axis] *= factor

"""One run of Lemma 6: judge the iterate, feed a random mistake to the online learner, and repeat."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from certcheck.learners.kernels.updates import FOREIGN, Rule, Vector, length, update
from certcheck.search.kernels.blocks import Block, Floats, Ints
from certcheck.search.kernels.compiling import entry, kernel

Masses = NDArray[np.int64]

# Indices into Run.tally.
UPDATES, LEAST_ERROR, MISTAKE = range(3)


class Run(NamedTuple):
    # Row j has coordinate j of every z = y·x. The first `bounded` coordinates count in the norm.
    columns: Vector
    mass: Masses
    # The masses by which a mistake is drawn: 0 for a point that this run takes for noise.
    offered: Masses
    bounded: int
    margin: float
    # The current iterate, what the online learner remembers, and the best iterate scaled to unit norm.
    weights: Vector
    memory: Vector
    best: Vector
    tally: Vector
    # Scratch space, for each point and for each coordinate.
    scores: Vector
    z: Vector
    # An iterate is divided by its norm, or by this if that is less. So 1 leaves those in the ball as they are.
    shortest: float = 1e-9


class _Stretch(Block):
    """Some steps of a run, as the kernels see them. It has the fields of a Run and of a Rule."""

    columns: Floats
    mass: Ints
    offered: Ints
    bounded: int
    margin: float
    weights: Floats
    memory: Floats
    best: Floats
    tally: Floats
    scores: Floats
    z: Floats
    shortest: float
    kind: int
    q: float
    rate: float
    exponent: float
    shrink: float
    dimension: int
    count: int
    free_rate: float
    steps: int
    draws: Floats
    enough: float


def _advance(run: _Stretch) -> int:
    weights, tally, z = run.weights, run.tally, run.z
    for step in range(run.steps):
        _score(run)
        size = max(length(weights, run.bounded, run.q), run.shortest)
        # Scaling up only helps, so a mistake of the scaled iterate is one of the online learner too.
        threshold = run.margin * size
        error, offered = _masses_up_to(run, threshold)
        if error < tally[LEAST_ERROR]:
            tally[LEAST_ERROR] = error
            for axis in range(run.dimension):
                run.best[axis] = weights[axis] / size
            if error <= run.enough:
                return step
        if not offered:
            return step
        mistake = _pick(run, threshold, run.draws[step] * offered)
        tally[MISTAKE] = mistake
        tally[UPDATES] += 1
        for axis in range(run.dimension):
            z[axis] = run.columns[axis * run.count + mistake]
        for axis in range(run.bounded, run.dimension):
            weights[axis] += run.free_rate * z[axis]
        if run.kind != FOREIGN:
            update(run, run.memory, weights, z, run.bounded, int(tally[UPDATES]))
    return run.steps


@kernel
def _score(run: _Stretch) -> None:
    scores, columns = run.scores, run.columns
    for point in range(run.count):
        scores[point] = 0.0
    for axis in range(run.dimension):
        weight, start = run.weights[axis], axis * run.count
        for point in range(run.count):
            scores[point] += weight * columns[start + point]


@kernel
def _masses_up_to(run: _Stretch, threshold: float) -> tuple[int, int]:
    scores, error, offered = run.scores, 0, 0
    for point in range(run.count):
        wrong = scores[point] <= threshold
        error += run.mass[point] * wrong
        offered += run.offered[point] * wrong
    return error, offered


@kernel
def _pick(run: _Stretch, threshold: float, position: float) -> int:
    scores, mass, left = run.scores, run.offered, int(position)
    for point in range(run.count):
        left -= mass[point] * (scores[point] <= threshold)
        if left < 0:
            return point
    return run.count - 1


_loaded = entry(_advance, "the learner")


def _take_steps(run: Run, rule: Rule, free_rate: float, draws: Vector, enough: float) -> int:
    """Take a step for each draw from [0, 1), and count them. Stop at no mistake, or at a new best within `enough`."""
    sizes = {"dimension": len(run.weights), "count": len(run.scores), "steps": len(draws)}
    stretch = _Stretch(**run._asdict(), **rule._asdict(), **sizes, free_rate=free_rate, draws=draws, enough=enough)
    return _loaded()(stretch.lay_out())


def advance() -> Callable[[Run, Rule, float, Vector, float], int]:
    """Loads the kernel. The arrays of a run must be contiguous."""
    _loaded()
    return _take_steps

"""One run of Lemma 6: judge the iterate, feed a random mistake to the online learner, and repeat."""

import threading
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import float64, typeof
from numpy.typing import NDArray

from certcheck.learners.kernels.updates import FOREIGN, Rule, Vector, length, update
from certcheck.search.kernels.compiling import compiled, kernel

Masses = NDArray[np.int64]

# Indices into Run.tally.
UPDATES, LEAST_ERROR, MISTAKE = range(3)
# An iterate that is shorter than this is a constant classifier, or one on the free features alone.
_SHORTEST = 1e-9
_loading = threading.Lock()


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


def _advance(run: Run, rule: Rule, free_rate: float, draws: Vector, enough: float) -> int:
    """Take a step for each draw from [0, 1), and count them. Stop at no mistake, or at a new best within `enough`."""
    weights, tally, z = run.weights, run.tally, run.z
    for step in range(len(draws)):
        _score(run)
        size = max(length(weights, run.bounded, rule.q), _SHORTEST)
        # Scaling up only helps, so a mistake of the scaled iterate is one of the online learner too.
        threshold = run.margin * size
        error, offered = _masses_up_to(run, threshold)
        if error < tally[LEAST_ERROR]:
            tally[LEAST_ERROR] = error
            for axis in range(len(weights)):
                run.best[axis] = weights[axis] / size
            if error <= enough:
                return step
        if not offered:
            return step
        mistake = _pick(run, threshold, draws[step] * offered)
        tally[MISTAKE] = mistake
        tally[UPDATES] += 1
        for axis in range(len(weights)):
            z[axis] = run.columns[axis, mistake]
        for axis in range(run.bounded, len(weights)):
            weights[axis] += free_rate * z[axis]
        if rule.kind != FOREIGN:
            update(rule, run.memory, weights, z, run.bounded, int(tally[UPDATES]))
    return len(draws)


@kernel
def _score(run: Run) -> None:
    scores, columns = run.scores, run.columns
    for point in range(len(scores)):
        scores[point] = 0.0
    for axis in range(len(run.weights)):
        weight = run.weights[axis]
        for point in range(len(scores)):
            scores[point] += weight * columns[axis, point]


@kernel
def _masses_up_to(run: Run, threshold: float) -> tuple[int, int]:
    scores, error, offered = run.scores, 0, 0
    for point in range(len(scores)):
        wrong = scores[point] <= threshold
        error += run.mass[point] * wrong
        offered += run.offered[point] * wrong
    return error, offered


@kernel
def _pick(run: Run, threshold: float, position: float) -> int:
    scores, mass, left = run.scores, run.offered, int(position)
    for point in range(len(scores)):
        left -= mass[point] * (scores[point] <= threshold)
        if left < 0:
            return point
    return len(scores) - 1


@cache
def _loaded() -> Callable[..., int]:
    vector, masses = np.zeros(2), np.zeros(2, np.int64)
    run = Run(np.zeros((2, 2)), masses, masses, 0, 0.0, *[vector] * 6)
    return compiled(_advance, (typeof(run), typeof(Rule(0, 1.0)), float64, typeof(vector), float64))


def advance() -> Callable[..., int]:
    with _loading:
        return _loaded()

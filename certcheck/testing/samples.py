"""Seeded random samples that are hard on learners. All have short decimals in the unit ball, and both labels."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.learners.lengths import row_lengths
from certcheck.problem.counts import require_whole
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import Number, non_negative
from certcheck.problem.sample import Sample, require_size

Table = NDArray[np.float64]


def planted(
    points: int = 30, dimension: int = 3, *, gamma: Number, norm: Number = "inf", noise: Number = "0.1", seed: int = 0
) -> Sample:
    """A hidden unit vector has margin γ on every point; then the share `noise` of the labels is flipped.

    Args:
        points, dimension: The numbers of rows and features.
        gamma, norm: The margin, and the perturbations' norm.
        seed: Fixes the sample.
    """
    scene = _Scene(points, dimension, gamma, norm, seed)
    X = scene.at_scores(scene.labels * scene.clear_scores())
    return scene.sample(X, scene.flipped(noise))


def outliers(
    points: int = 30, dimension: int = 3, *, gamma: Number, norm: Number = "inf", noise: Number = "0.1", seed: int = 0
) -> Sample:
    """Clean points just beyond the margin, and a cluster far on the wrong side, which drags any convex loss.

    Args:
        points, dimension, gamma, norm, seed: As in `planted`.
        noise: The part of the points that lies in the cluster.
    """
    scene = _Scene(points, dimension, gamma, norm, seed)
    labels = scene.flipped(noise)
    X = scene.at_scores(scene.labels * np.minimum(scene.least_score * scene.random.uniform(1, 1.5, points), 1))
    far = scene.at_scores(np.array([max(0.6, scene.least_score)]), stretch=True)
    return scene.sample(np.where((labels != scene.labels)[:, None], scene.labels[:, None] * far, X), labels)


def ties(
    points: int = 30, dimension: int = 3, *, gamma: Number, norm: Number = "inf", noise: Number = "0.1", seed: int = 0
) -> Sample:
    """Points on a grid of step γ, so that many repeat, are collinear or lie exactly on the margin of an axis.

    Args:
        points, dimension, gamma, norm, noise, seed: As in `planted`.
    """
    scene = _Scene(points, dimension, gamma, norm, seed)
    step = round(scene.gamma * scene.unit) or scene.unit // 4
    reach = max(1, min(3, int(scene.unit / step / dimension ** (1 / scene.p))))
    grid = scene.random.integers(-reach, reach + 1, (points, dimension))
    axis = scene.random.integers(dimension)
    grid[:, axis] = scene.labels * np.maximum(np.abs(grid[:, axis]), 1)
    outside = row_lengths(grid * step / scene.unit, scene.p) > 1 - (scene.p < math.inf) * 1e-9
    grid[outside] *= np.arange(dimension) == axis
    return Sample.of_integers(grid * step, scene.unit, scene.flipped(noise))


class _Scene:
    """A hidden unit vector, clean labels, and a grid fine enough that rounding to it keeps the margin."""

    def __init__(self, points: int, dimension: int, gamma: Any, norm: Any, seed: int) -> None:
        for name, value, least in (("points", points, 2), ("dimension", dimension, 1), ("seed", seed, 0)):
            require_whole(value, name, least)
        require_size((points, dimension))
        self.gamma, self.p = float(non_negative(gamma, "gamma", at_most=1)), float(Norm.of(norm))
        self.random = np.random.default_rng(seed)
        blur = dimension ** (1 / self.p)
        self.unit = 10 ** min(15, max(3, math.ceil(math.log10(20 * blur / (self.gamma or 1)))))
        self.least_score = min(1.0, self.gamma + 2 * blur / self.unit)
        self.labels = self.random.permutation(np.resize([1, -1], points))
        q = float(Norm.of(norm).dual)
        direction = self.random.normal(size=dimension)
        self.hidden = direction / row_lengths(direction, q)
        # The point of the ball on which the hidden vector scores 1.
        sizes = np.abs(direction) / np.abs(direction).max()
        pole = np.sign(direction) * sizes ** (q - 1)
        self.pole = pole / row_lengths(pole, self.p)

    def clear_scores(self) -> Table:
        spread = np.abs(self.random.normal(size=len(self.labels))) * 0.6 / math.sqrt(len(self.hidden))
        return self.least_score + (1 - self.least_score) * np.minimum(spread, 1)

    def at_scores(self, scores: Table, *, stretch: bool = False) -> Table:
        """Random points of the ball with these scores under the hidden vector."""
        sideways = self.random.uniform(-1, 1, (len(scores), len(self.hidden)))
        sideways -= np.outer(sideways @ self.hidden, self.pole)
        sideways *= 1 + 7 * stretch
        centres = np.outer(scores, self.pole)
        for _ in range(200):
            outside = row_lengths(centres + sideways, self.p) > 1
            if not outside.any():
                break
            sideways[outside] *= 0.75
        return centres + sideways

    def flipped(self, noise: Any) -> NDArray[np.int64]:
        count = round(non_negative(noise, "noise", at_most=1) * len(self.labels))
        # Taking the classes in turn keeps both of them in the sample.
        ranks = np.where(self.labels > 0, 2 * (self.labels > 0).cumsum() - 2, 2 * (self.labels < 0).cumsum() - 1)
        labels = np.where(ranks < count, -self.labels, self.labels)
        return labels if labels.min() < labels.max() else self.labels

    def sample(self, X: Table, labels: NDArray[np.int64]) -> Sample:
        return Sample.of_integers(np.trunc(X * (1 - 1e-12) * self.unit).astype(np.int64), self.unit, labels)

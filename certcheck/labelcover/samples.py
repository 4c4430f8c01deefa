"""Samples from the reduction that makes proper robust learning hard."""

from fractions import Fraction
from functools import lru_cache

import numpy as np

from certcheck.problem.counts import require_whole
from certcheck.problem.numbers import Number, non_negative
from certcheck.problem.sample import Sample

# With four vertices, the gadget's points stay in the cube up to this margin.
_LARGEST_MARGIN = Fraction(3, 8)
_INSTANCES = 8


def gadget(points: int = 30, *, gamma: Number, seed: int = 0) -> Sample:
    """Unweighted points of a Label Cover gadget with 9 features, for L∞. Some are mirrored, to have both labels.

    Args:
        points: The number of rows.
        gamma: The margin that the gadget is built for.
        seed: Fixes the instance and the rows.
    """
    require_whole(points, "points", 2)
    random = np.random.default_rng(require_whole(seed, "seed", 0))
    margin = min(round(non_negative(gamma, "gamma", at_most=1), 12), _LARGEST_MARGIN) or _LARGEST_MARGIN
    support = _support(margin, int(random.integers(_INSTANCES)))
    rows = np.resize(random.permutation(len(support)), points)
    labels = np.where(np.arange(points) % 3 == 1, -1, 1)
    return Sample.of_integers(support.numerators[rows] * labels[:, None], support.denominator, labels)


@lru_cache(4 * _INSTANCES)
def _support(margin: Fraction, instance: int) -> Sample:
    from certcheck.labelcover import generate, reduce

    kind, maps = ("satisfiable", "random") if instance % 2 else ("weak-zero", "constant")
    return reduce(
        generate(kind, k=4, degree=4 if instance % 4 < 2 else 2, maps=maps, gamma=margin, seed=instance)
    ).sample

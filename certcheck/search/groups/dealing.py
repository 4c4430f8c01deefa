"""Cutting a sample into groups that each resemble the whole."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from certcheck.checker.groups import Group
from certcheck.problem.numbers import Integers
from certcheck.search.blas import one_blas_thread
from certcheck.search.geometry import Geometry, Vector
from certcheck.search.kernels.balancing import Balance
from certcheck.search.kernels.blocks import Buffer, Ints
from certcheck.search.kernels.entry import balancing_kernel
from certcheck.search.kernels.lanes import TILE


class _View(NamedTuple):
    """One way to weigh classifiers."""

    # The likelihood of a classifier falls by this factor for each typical point that it gets wrong.
    leniency: float
    # The noise on a score, as a part of the median distance from the witness's boundary.
    blur: float
    say: float


# Several views balance the groups at several scales. With little work there is only one.
_VIEWS = _View(0.01, 0.05, 1), _View(0.2, 0.1, 2), _View(0.01, 0.5, 1)
_SINGLE_VIEW = (_View(0.015, 0.14, 1),)
# A stratum this many median distances from the boundary is not worth swapping.
_FAR = 2.0
# Past either of these, the points are sorted by their plain scores.
_MOST_AXES, _MOST_CELLS = 500, 2_000_000
_LEAST_VARIANCE = 0.01
# In beliefs, no point counts for more than this many typical ones.
_MOST_MASS = 4
_CORNER_BLUR = 0.7
# A belief starts at most this many times as wide as the witness is long.
_WIDEST_PRIOR = 30.0
_LEAST_SWEEPS, _ENOUGH_SWEEPS, _MOST_SWEEPS = 2, 3, 12
_WORK_PER_FIT, _WORK_PER_UPDATE = 20, 150


def united(groups: Sequence[Group]) -> Group:
    return _group_of(np.concatenate([g.members for g in groups]), np.concatenate([g.weights for g in groups]))


def _group_of(members: Ints, weights: Integers) -> Group:
    distinct, places = np.unique(members, return_inverse=True)
    sums = np.zeros(len(distinct), weights.dtype)
    np.add.at(sums, places, weights)
    return Group(distinct, sums)


def _first_precisions(scores: Vector, masses: Vector) -> Vector:
    """At first each point pulls its score towards the witness's, the more so the nearer it is to the boundary."""
    return 0.3 * masses / (scores**2 + 0.25)


class Deal:
    """Points dealt out like cards, in order of label and of how surely a good classifier, the `witness`, is right.

    A point that weighs several times the `typical` weight is cut into pieces, which go to different groups.
    """

    def __init__(self, geometry: Geometry, whole: Group, witness: Vector, typical: int, count: int) -> None:
        self._geometry, self._witness, self._typical = geometry, witness, typical
        order = np.lexsort((self._certainties(whole, count), geometry.points.strict[2 * whole.members]))
        weights = whole.weights[order]
        pieces = np.clip(weights // typical, 1, count).astype(np.int64)
        owners = np.arange(len(order)).repeat(pieces)
        ranks = np.arange(len(owners)) - (pieces.cumsum() - pieces)[owners]
        members = whole.members[order][owners]
        weights = (weights // pieces)[owners] + (ranks < (weights % pieces)[owners])
        # Each label is filled up to whole strata with weightless pieces, so that its deal begins at the first group.
        # Then the heavier class is the heavier in every group, and a constant classifier's error adds up exactly.
        negatives = int(geometry.points.strict[2 * members].sum())
        positives = len(members) - negatives
        ends = np.repeat([positives, len(members)], [-positives % count, -negatives % count])
        self._members, self._weights = np.insert(members, ends, members[0]), np.insert(weights, ends, 0)
        self._count, self._groups = count, np.arange(len(self._members)) % count

    def _certainties(self, whole: Group, count: int) -> Vector:
        """Each point's score, over how much it varies among the good classifiers of one group."""
        with one_blas_thread(), np.errstate(all="ignore"):
            geometry = self._geometry
            if geometry.dimension > _MOST_AXES or len(whole.members) * geometry.dimension > _MOST_CELLS:
                return (geometry.rows @ self._witness - geometry.sides[::2])[whole.members]
            rows, scores = self._standardised(whole.members)
            precisions = _first_precisions(scores, self._masses(whole.weights)) / count
            values, axes = np.linalg.eigh(np.nan_to_num((rows.T * precisions) @ rows, posinf=0, neginf=0))
            variances = (rows @ axes) ** 2 @ (1 / (1 + np.abs(values)))
            return scores / np.sqrt(variances + _LEAST_VARIANCE)

    def _masses(self, weights: Integers) -> Vector:
        return np.minimum(weights / self._typical, _MOST_MASS).astype(float)

    def groups(self) -> list[Group]:
        real = np.flatnonzero(self._weights)
        order = real[self._groups[real].argsort(kind="stable")]
        parts = np.split(order, np.bincount(self._groups[real]).cumsum()[:-1])
        return [_group_of(self._members[part], self._weights[part]) for part in parts if len(part)]

    def balance(self, work_limit: float, seed: int, signals: Ints) -> int:
        """Swap points between the groups, a tile of groups at a time. Return the work done."""
        blocks = -(-self._count // TILE)
        block_of, work = self._groups % blocks, 0
        for block in range(blocks):
            chosen = np.flatnonzero(block_of == block)
            count = len(range(block, self._count, blocks))
            within, spent = self._balanced(chosen, count, work_limit / blocks, seed, signals)
            self._groups[chosen], work = within * blocks + block, work + spent
        return work

    def _balanced(self, chosen: Ints, count: int, work_limit: float, seed: int, signals: Ints) -> tuple[Ints, int]:
        dimension, stride = self._geometry.dimension, self._geometry.stride
        strata, groups = len(chosen) // count, np.arange(len(chosen)) % count
        rows, scores = self._standardised(self._members[chosen])
        masses = self._masses(self._weights[chosen])
        swappable = (scores.reshape(strata, count).min(axis=1) < _FAR) & masses.reshape(strata, count).all(axis=1)
        near = np.flatnonzero(swappable)
        sweep_work = len(near) * count * (count * _WORK_PER_FIT + _WORK_PER_UPDATE + dimension * stride) + 1
        views = _VIEWS if work_limit > len(_VIEWS) * _ENOUGH_SWEEPS * sweep_work else _SINGLE_VIEW
        sweeps = int(min(_MOST_SWEEPS, max(_LEAST_SWEEPS, work_limit / len(views) / sweep_work)))
        draw = np.random.default_rng(seed)
        visits = np.concatenate([np.arange(strata), *(draw.permutation(near) for _ in range(sweeps))])
        leniencies, blurs, says = np.array(views, float).T.copy()
        precisions = np.tile(_first_precisions(scores, masses) * (scores < _FAR), (len(views), 1))
        state = Balance(
            dimension=dimension,
            stride=stride,
            group_count=count,
            point_count=len(rows),
            visit_count=len(visits),
            first_swap=strata,
            visits=visits,
            rows=rows,
            groups=groups,
            view_count=len(views),
            says=says,
            blurs=blurs**2,
            leniencies=leniencies[:, None] ** masses,
            precisions=precisions,
            pulls=precisions * scores,
            covariances=Buffer(len(views) * count * dimension * stride),
            means=Buffer(len(views) * count * stride),
            tile=Buffer(dimension * TILE),
            scores=Buffer(TILE),
            variances=Buffer(TILE),
            fits=Buffer(count * TILE),
            direction=Buffer(stride),
            signals=signals,
        )
        balancing_kernel()(state.lay_out())
        return groups, len(views) * sweeps * sweep_work

    def _standardised(self, members: Ints) -> tuple[Vector, Vector]:
        """Rows with the margin taken in, in coordinates where the witness is typical; and the witness's scores."""
        geometry, witness = self._geometry, self._witness
        rows = geometry.rows[members]
        if geometry.margin:
            rows -= np.outer(geometry.sides[2 * members], geometry.norm_gradient(witness, blur=_CORNER_BLUR)[0])
        scores = rows @ witness
        spread = float(np.median(np.abs(scores))) or 1.0
        bounded = max(1, geometry.bounded)
        length = max(float(np.linalg.norm(witness * geometry.costs)) / math.sqrt(bounded), 1 / bounded)
        widest = _WIDEST_PRIOR * max(float(np.abs(witness).max()), spread)
        widths = np.where(geometry.costs > 0, np.minimum(length * geometry.inverse_costs, widest), widest)
        return rows * (widths / spread), scores / spread

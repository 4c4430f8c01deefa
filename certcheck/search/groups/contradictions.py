"""Equal points with opposite labels. Every classifier gets one of the two wrong, so they need no search."""

from fractions import Fraction

import numpy as np

from certcheck.checker.groups import Group
from certcheck.checker.ledger import Ledger, SubproofChecker
from certcheck.checker.subproof import CLOSE, Subproof
from certcheck.problem.errors import ProofError
from certcheck.problem.numbers import total
from certcheck.search.geometry import Geometry
from certcheck.search.groups.solving import GroupSearch, Workshop
from certcheck.search.kernels.blocks import Ints
from certcheck.search.spool import SpooledProof

_PAIRS_PER_GROUP = 100_000


def contradictions(shop: Workshop) -> list[GroupSearch]:
    """Closed groups in which both points of each pair have the lesser of their weights."""
    geometry = shop.incumbent.geometry
    pairs = _pairs(geometry)
    shares = geometry.points.weights[pairs].min(axis=1, initial=2**62)
    pairs, shares = pairs[shares > 0], shares[shares > 0].astype(np.int64)
    try:
        chunks = (slice(first, first + _PAIRS_PER_GROUP) for first in range(0, len(pairs), _PAIRS_PER_GROUP))
        return [_closed(shop, pairs[chunk], shares[chunk]) for chunk in chunks]
    except ProofError:
        # Floating point took two different points for equal.
        return []


def _pairs(geometry: Geometry) -> Ints:
    negative = geometry.points.strict[::2]
    # Equal points have equal keys, and different ones almost never do.
    keys = np.einsum("ij,j->i", geometry.rows, np.random.default_rng(0).normal(size=geometry.stride))
    ones, others = np.flatnonzero(~negative), np.flatnonzero(negative)
    _, of_ones, of_others = np.intersect1d(keys[ones], -keys[others], return_indices=True)
    return np.column_stack([ones[of_ones], others[of_others]])


def _closed(shop: Workshop, pairs: Ints, shares: Ints) -> GroupSearch:
    order, count = pairs.ravel().argsort(), len(pairs)
    group = Group(pairs.ravel()[order], shares.repeat(2)[order])
    subproof = Subproof(
        bound=total(shares),
        share_unit=Fraction(1),
        roots=np.zeros(2 * count, np.int64),
        kinds=np.array([CLOSE]),
        assume_counts=np.array([0]),
        assumes=np.zeros(0, np.int64),
        use_counts=np.array([count]),
        uses=np.arange(count),
        shares=shares,
        sizes=np.full(count, 2),
        literals=2 * order.argsort(),
        multipliers=np.ones(2 * count, np.int64),
    )
    points = group.points(shop.points)
    ledger, proof = Ledger(points), SpooledProof(shop.spool)
    ledger.enter(SubproofChecker(points).check(subproof))
    proof.append(subproof)
    search = GroupSearch(group, np.zeros(shop.incumbent.geometry.stride), 1)
    search.proved, search.ceiling = (ledger.proved(), proof), ledger.proved()
    return search

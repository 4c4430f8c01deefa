"""The memory that the kernels work in, sized for a problem."""

import math
import os

import numpy as np

from certcheck.search.kernels.basis import Step, new_basis
from certcheck.search.kernels.blocks import Room
from certcheck.search.kernels.lanes import TILE
from certcheck.search.kernels.pool import Pool, Store
from certcheck.search.kernels.space import Space
from certcheck.search.kernels.table import Solver, Table
from certcheck.search.kernels.writer import Writer
from certcheck.search.standing import Aim

TUNE = np.zeros(64)
for _k, _v in {1:0.5, 2:0.5, 3:1.0, 4:8, 5:4, 6:1, 7:6, 8:1.5, 9:0.3, 10:0.7, 11:5, 12:0.5, 13:0.3, 14:0.1, 15:1.1,
               16:2, 17:1, 18:0.1, 19:1, 20:0.5, 21:4, 22:2, 23:1, 24:40, 25:0, 26:0, 27:512}.items():
    TUNE[_k] = _v
STATS = np.zeros(16)

# Entries of one list of a subproof, after which it ends. It keeps a record well under the format's limit.
_WRITER_LIMIT = 1 << 21


def new_solver(aim: Aim, budget: int, seed: int) -> Solver:
    geometry = aim.incumbent.geometry
    count, dimension, stride = len(geometry.points), geometry.dimension, geometry.stride
    space = Space(
        count=count,
        dimension=dimension,
        bounded=geometry.bounded,
        stride=stride,
        rows=geometry.rows,
        sides=geometry.sides,
        costs=geometry.costs,
        inverse_costs=geometry.inverse_costs,
        p=geometry.p,
        q=geometry.q,
        radius=1.0 if geometry.margin else math.inf,
        sensitivity=geometry.sensitivity,
        only_intercept=geometry.problem.intercept,
        weights=aim.weights,
        order=geometry.order,
        budget=budget,
        random_state=(geometry.seed * 1_000_003 + seed) % 2**63,
        tune=TUNE,
        stats=STATS,
    )
    padded, vector, conflict = Room(count + TILE), Room(stride), Room(conflict_width(dimension))
    assumed, candidates = (
        Table(
            literals=padded,
            coefficients=Room((count + TILE) * dimension),
            sides=padded,
            priorities=padded,
            window=int(TUNE[27]),
        )
        for _ in range(2)
    )
    return Solver(
        space=space,
        simplex=geometry.simplex,
        basis=new_basis(dimension, stride),
        saved=new_basis(dimension, stride),
        step=Step(entering=vector, rates=vector, first=vector, second=vector, literals=conflict, multipliers=conflict),
        assumed=assumed,
        candidates=candidates,
        axes=Room(stride + 1),
    )


def conflict_width(dimension: int) -> int:
    """A basis and one more literal; or, for the pin rule, two such sets."""
    return 2 * dimension + 2


def new_pool(count: int, dimension: int) -> tuple[Pool, Store]:
    width = conflict_width(dimension)
    capacity = max(16, min(6 * count + 256, _WRITER_LIMIT // width))
    each_conflict, each_point = Room(capacity + 2), Room(count + 1)
    pool = Pool(
        capacity=capacity,
        members=Room((capacity + 2) * width),
        **dict.fromkeys(("conflicts", "shares", "steps", "starts", "whole_shares"), each_conflict),
        **dict.fromkeys(("free", "pressures", "prices", "stiffness", "loads", "spare"), each_point),
    )
    stored = 3 * capacity + _WRITER_LIMIT // 2 // width
    each_entry = Room(stored * width)
    return pool, Store(
        capacity=stored, width=width, sizes=Room(stored), literals=each_entry, multipliers=each_entry, numbers=Room(stored)
    )


def new_writer(count: int, dimension: int, stride: int, pool: Pool, store: Store) -> Writer:
    # One node writes each stored conflict at most once, and assumes each point at most once.
    conflicts = store.given("capacity")
    steps, uses = Room(_WRITER_LIMIT // 8 + 8), Room(_WRITER_LIMIT + conflicts + count)
    entries, written = Room(_WRITER_LIMIT + conflicts * store.given("width")), _WRITER_LIMIT // 16 + conflicts
    slots = 1 << (written + written // 2).bit_length()
    return Writer(
        **dict.fromkeys(("kinds", "assume_counts", "use_counts"), steps),
        **dict.fromkeys(("assumes", "uses", "shares"), uses),
        **dict.fromkeys(("sizes", "slot_of", "hashes"), Room(written)),
        literals=entries,
        multipliers=entries,
        limit=_WRITER_LIMIT,
        slot_mask=slots - 1,
        slots=Room(slots),
        rounded=Room(conflict_width(dimension)),
        total=Room(stride),
    )

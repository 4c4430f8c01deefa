"""The memory that the kernels work in, sized for a problem."""

import math

from certcheck.problem.errors import InputError
from certcheck.search.digits import prime_table
from certcheck.search.geometry import Geometry
from certcheck.search.incumbent import Target
from certcheck.search.kernels.basis import Step, new_basis
from certcheck.search.kernels.blocks import Buffer
from certcheck.search.kernels.lanes import LANES, TILE
from certcheck.search.kernels.modular import System
from certcheck.search.kernels.pool import Pool, Store
from certcheck.search.kernels.space import Space
from certcheck.search.kernels.table import LiteralTable, Solver
from certcheck.search.kernels.ties import Ties
from certcheck.search.kernels.writer import Writer

# A basis is a dense square of this side.
MAX_FEATURES = 5000
# Pricing settles for the best of this many literals, so that a pivot costs the same in a sample of any size.
_WINDOW = 384
# A subproof ends when one of its lists has a number of entries between these. The second keeps a record well under
# the format's limit.
_LEAST_ENTRIES, _MOST_ENTRIES = 1 << 12, 1 << 21
# Equations on a thousand multipliers fit this. More go to rational arithmetic.
_MOST_MATRIX_ENTRIES = 1 << 23


def require_room(features: int) -> None:
    if features > MAX_FEATURES:
        raise InputError(f"the sample has {features:,} features; the search takes {MAX_FEATURES:,}, so drop some")


def new_solver(target: Target, work_limit: int, seed: int) -> Solver:
    geometry = target.incumbent.geometry
    count, dimension, stride = len(geometry.points), geometry.dimension, geometry.stride
    space = Space(
        count=count,
        dimension=dimension,
        bounded=geometry.bounded,
        stride=stride,
        rows=geometry.rows,
        sides=geometry.sides,
        shifts=geometry.shifts,
        heights=geometry.heights,
        costs=geometry.costs,
        inverse_costs=geometry.inverse_costs,
        negative_costs=geometry.negative_costs,
        p=geometry.p,
        q=geometry.q,
        radius=1.0 if geometry.margin else math.inf,
        sensitivity=geometry.sensitivity,
        only_intercept=geometry.problem.intercept,
        weights=target.weights,
        depths=geometry.depths,
        order=geometry.order,
        work_limit=work_limit,
        random_state=(geometry.seed * 1_000_003 + seed) % 2**63,
        signals=target.signals,
    )
    padded, vector, conflict = Buffer(count + TILE), Buffer(stride), Buffer(conflict_width(dimension))
    assumed, candidates = (
        LiteralTable(
            literals=padded,
            coefficients=Buffer((count + TILE) * dimension),
            sides=padded,
            priorities=padded,
            window=_WINDOW,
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
    )


def new_ties(geometry: Geometry) -> Ties:
    digits, dimension = geometry.digits, geometry.dimension
    size, equations = dimension + 1, dimension + 3
    primes, inverses = prime_table(digits.solution_bits)
    room, matrix_room = min(_MOST_ENTRIES, size * len(primes)), min(_MOST_MATRIX_ENTRIES, equations * size * LANES)
    each_unknown, each_term = Buffer(size), Buffer(2 * equations)
    system = System(
        digits=digits.table,
        digit_starts=digits.starts,
        prime_count=len(primes),
        primes=primes,
        inverses=inverses,
        starts=Buffer(equations),
        rows=each_term,
        factors=each_term,
        **dict.fromkeys(("literals", "guesses", "exponents", "lengths", "pivots"), each_unknown),
        **dict.fromkeys(("limbs", "residues", "mixed"), Buffer(room)),
        room=room,
        matrix_room=matrix_room,
        matrix=Buffer(matrix_room),
        scalings=Buffer(equations * LANES),
        products=Buffer(len(primes)),
    )
    return Ties(
        system=system,
        strict=geometry.points.strict,
        anchor_count=len(geometry.coordinates.anchors),
        anchors=geometry.coordinates.anchors,
        shears=geometry.coordinates.shears,
        **dict.fromkeys(("anchored", "places", "whole", "approximate"), each_unknown),
        total=Buffer(geometry.stride),
    )


def conflict_width(dimension: int) -> int:
    """A basis and one more literal; or, for the pin rule, two such sets."""
    return 2 * dimension + 2


def _entry_limit(count: int, dimension: int) -> int:
    """A small problem has a short proof, and one that outgrows this limit only takes several subproofs."""
    return min(_MOST_ENTRIES, max(_LEAST_ENTRIES, 4 * count * count * conflict_width(dimension)))


def new_pool(count: int, dimension: int) -> tuple[Pool, Store]:
    width = conflict_width(dimension)
    capacity = max(16, min(6 * count + 256, _MOST_ENTRIES // width))
    each_conflict, each_point = Buffer(capacity + 2), Buffer(count + 1)
    pool = Pool(
        capacity=capacity,
        members=Buffer((capacity + 2) * width),
        **dict.fromkeys(("conflicts", "shares", "steps", "starts", "whole_shares"), each_conflict),
        **dict.fromkeys(("free", "pressures", "prices", "stiffness", "loads", "spare"), each_point),
    )
    stored = 3 * capacity + _entry_limit(count, dimension) // width
    each_entry = Buffer(stored * width)
    return pool, Store(
        capacity=stored,
        width=width,
        starts=Buffer(stored + 1),
        literals=each_entry,
        multipliers=each_entry,
        numbers=Buffer(stored),
    )


def new_writer(count: int, dimension: int, stride: int, store: Store, bits: int) -> Writer:
    """For multipliers of up to so many bits."""
    # One node writes each stored conflict at most once, and assumes each point at most once.
    conflicts, limit = store.given("capacity"), _entry_limit(count, dimension)
    steps, uses = Buffer(limit // 8 + 8), Buffer(limit + conflicts + count)
    entries, written = Buffer(limit + conflicts * store.given("width")), limit // 16 + conflicts
    slots = 1 << (written + written // 2).bit_length()
    words = min(2 * _MOST_ENTRIES, limit * (1 + bits // 256))
    return Writer(
        **dict.fromkeys(("kinds", "assume_counts", "use_counts"), steps),
        **dict.fromkeys(("assumes", "uses", "shares"), uses),
        **dict.fromkeys(("sizes", "widths", "slot_of", "hashes"), Buffer(written)),
        literals=entries,
        multipliers=entries,
        word_capacity=words,
        words=Buffer(words),
        limit=limit,
        slot_mask=slots - 1,
        slots=Buffer(slots),
        rounded=Buffer(conflict_width(dimension)),
        total=Buffer(stride),
    )

"""The memory that the kernels work in, sized for a problem."""

import math

from certcheck.problem.errors import InputError
from certcheck.search.digits import prime_table
from certcheck.search.exact_callback import CALLBACK
from certcheck.search.incumbent import Target
from certcheck.search.kernels.basis import Step, new_basis
from certcheck.search.kernels.blocks import Buffer, reused
from certcheck.search.kernels.insertion import Climb
from certcheck.search.kernels.lanes import LANES, TILE
from certcheck.search.kernels.modular import System
from certcheck.search.kernels.node import NOTHING_HELD, Node
from certcheck.search.kernels.pool import Pool, Store
from certcheck.search.kernels.space import Space
from certcheck.search.kernels.table import LiteralTable, Solver
from certcheck.search.kernels.ties import Ties
from certcheck.search.kernels.tree import Tree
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


def climb_for(target: Target, work_limit: int, seed: int) -> Climb:
    geometry = target.incumbent.geometry
    state = reused(_new_climb, len(geometry.points), geometry.dimension, geometry.stride)
    _fill_solver(state.given("solver"), target, work_limit, seed)
    return state


def tree_for(target: Target, work_limit: int, seed: int, depth: int) -> Tree:
    geometry = target.incumbent.geometry
    count, dimension, digits = len(geometry.points), geometry.dimension, geometry.digits
    primes, inverses = prime_table(digits.solution_bits)
    limit = _entry_limit(count, dimension)
    words = min(2 * _MOST_ENTRIES, limit * (1 + digits.solution_bits // 256))
    tree = reused(_new_tree, count, dimension, geometry.stride, depth, limit, words, len(primes))
    node, anchors = tree.given("node"), geometry.coordinates.anchors
    _fill_solver(node.given("solver"), target, work_limit, seed)
    ties = node.given("ties")
    ties.fill(
        strict=geometry.points.strict, anchor_count=len(anchors), anchors=anchors, shears=geometry.coordinates.shears
    )
    ties.given("system").fill(digits=digits.table, digit_starts=digits.starts, primes=primes, inverses=inverses)
    return tree


def _fill_solver(solver: Solver, target: Target, work_limit: int, seed: int) -> None:
    geometry = target.incumbent.geometry
    solver.fill(simplex=geometry.simplex)
    solver.given("space").fill(
        bounded=geometry.bounded,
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


def _new_climb(count: int, dimension: int, stride: int) -> Climb:
    return Climb(
        solver=_new_solver(count, dimension, stride),
        **dict.fromkeys(("best", "scaled"), Buffer(stride)),
        **dict.fromkeys(("keys", "ranking", "spare_ranking"), Buffer(count)),
    )


def _new_tree(count: int, dimension: int, stride: int, depth: int, limit: int, words: int, primes: int) -> Tree:
    pool, store = _new_pool(count, dimension, limit)
    node = Node(
        solver=_new_solver(count, dimension, stride),
        store=store,
        pool=pool,
        writer=_new_writer(count, dimension, stride, store, limit, words),
        callback=CALLBACK,
        literal_costs=Buffer(2 * count),
        held_error=NOTHING_HELD,
        ties=_new_ties(dimension, stride, primes),
        **dict.fromkeys(("states", "trail", "places", "entries", "violations", "distances", "presence"), Buffer(count)),
        **dict.fromkeys(("offered", "held_vector", "last_vector"), Buffer(stride)),
    )
    kept = 4 * store.given("capacity")
    return Tree(
        node=node,
        max_depth=depth,
        **dict.fromkeys(("split_points", "trail_lengths", "kept_starts"), Buffer(depth + 1)),
        kept_capacity=kept,
        **dict.fromkeys(("kept_conflicts", "kept_shares"), Buffer(kept)),
        kept_prices=Buffer(depth * count),
    )


def _new_solver(count: int, dimension: int, stride: int) -> Solver:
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
        space=Space(count=count, dimension=dimension, stride=stride),
        basis=new_basis(dimension, stride),
        saved=new_basis(dimension, stride),
        step=Step(entering=vector, rates=vector, first=vector, second=vector, literals=conflict, multipliers=conflict),
        assumed=assumed,
        candidates=candidates,
    )


def _new_ties(dimension: int, stride: int, primes: int) -> Ties:
    size, equations = dimension + 1, dimension + 3
    room, matrix_room = min(_MOST_ENTRIES, size * primes), min(_MOST_MATRIX_ENTRIES, equations * size * LANES)
    each_unknown, each_term = Buffer(size), Buffer(2 * equations)
    system = System(
        prime_count=primes,
        starts=Buffer(equations),
        rows=each_term,
        factors=each_term,
        **dict.fromkeys(("literals", "guesses", "exponents", "lengths", "pivots"), each_unknown),
        **dict.fromkeys(("limbs", "residues", "mixed"), Buffer(room)),
        room=room,
        matrix_room=matrix_room,
        matrix=Buffer(matrix_room),
        scalings=Buffer(equations * LANES),
        products=Buffer(primes),
    )
    return Ties(
        system=system,
        **dict.fromkeys(("anchored", "places", "whole", "approximate"), each_unknown),
        total=Buffer(stride),
    )


def conflict_width(dimension: int) -> int:
    """A basis and one more literal; or, for the pin rule, two such sets."""
    return 2 * dimension + 2


def _entry_limit(count: int, dimension: int) -> int:
    """A small problem has a short proof, and one that outgrows this limit only takes several subproofs."""
    return min(_MOST_ENTRIES, max(_LEAST_ENTRIES, 4 * count * count * conflict_width(dimension)))


def _new_pool(count: int, dimension: int, limit: int) -> tuple[Pool, Store]:
    width = conflict_width(dimension)
    capacity = max(16, min(6 * count + 256, _MOST_ENTRIES // width))
    each_conflict, each_point = Buffer(capacity + 2), Buffer(count + 1)
    pool = Pool(
        capacity=capacity,
        members=Buffer((capacity + 2) * width),
        **dict.fromkeys(("conflicts", "shares", "steps", "starts", "whole_shares"), each_conflict),
        **dict.fromkeys(("free", "pressures", "prices", "stiffness", "loads", "spare"), each_point),
    )
    stored = 3 * capacity + limit // width
    each_entry = Buffer(stored * width)
    return pool, Store(
        capacity=stored,
        width=width,
        starts=Buffer(stored + 1),
        literals=each_entry,
        multipliers=each_entry,
        numbers=Buffer(stored),
    )


def _new_writer(count: int, dimension: int, stride: int, store: Store, limit: int, words: int) -> Writer:
    # One node writes each stored conflict at most once, and assumes each point at most once.
    conflicts = store.given("capacity")
    steps, uses = Buffer(limit // 8 + 8), Buffer(limit + conflicts + count)
    entries, written = Buffer(limit + conflicts * store.given("width")), limit // 16 + conflicts
    slots = 1 << (written + written // 2).bit_length()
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

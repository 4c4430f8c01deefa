"""One run of the kernels: a stretch of local search, or of branch and bound."""

import math
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from certcheck.checker.conflicts import Conflict
from certcheck.checker.subproof import FREE, RIGHT, Subproof
from certcheck.search.exact_callback import CALLBACK, ExactCallback
from certcheck.search.geometry import Vector
from certcheck.search.incumbent import Target
from certcheck.search.kernels.blocks import Buffer, Bytes, Ints
from certcheck.search.kernels.entry import kernels
from certcheck.search.kernels.insertion import Climb
from certcheck.search.kernels.node import IMPLIED, NOTHING_HELD, Node
from certcheck.search.kernels.pool import SETTLED
from certcheck.search.kernels.space import INCUMBENT
from certcheck.search.kernels.tree import Tree
from certcheck.search.kernels.writer import Writer
from certcheck.search.layout import new_pool, new_solver, new_ties, new_writer

# The states of a subproof's roots, or of the nodes that it leaves open, take at most this many bytes.
MAX_NODE_BYTES = 1 << 22


@dataclass(frozen=True)
class Run:
    subproof: Subproof
    # The nodes left open, one to a row, with the search's own marks on them.
    opens: Bytes
    work: int


def climb(target: Target, start: Vector, work_limit: int, seed: int, enough: int = 0) -> int:
    """Look for a better incumbent, moving `start` along. Return the work done."""
    geometry, solver = target.incumbent.geometry, new_solver(target, work_limit, seed)
    vector, each_point = Buffer(geometry.stride), Buffer(len(geometry.points))
    state = Climb(
        solver=solver,
        current=start,
        enough=target.in_shares(enough + 1) - 1,
        **dict.fromkeys(("best", "scaled"), vector),
        **dict.fromkeys(("keys", "ranking", "spare_ranking"), each_point),
    )
    kernels()(state.lay_out(), 0)
    if state.number("best_error") < target.signals[INCUMBENT]:
        target.incumbent.offer_vector(state.view("best", geometry.stride))
    return solver.given("space").number("work")


def prove(target: Target, roots: Bytes, work_limit: int, seed: int, exact_only: bool = False) -> Run:
    """Work on the nodes `roots`, from the last to the first, until they are closed or the work limit is reached."""
    geometry, solver = target.incumbent.geometry, new_solver(target, work_limit, seed)
    count, roots = len(geometry.points), np.ascontiguousarray(roots)
    pool, store = new_pool(count, geometry.dimension)
    writer = new_writer(count, geometry.dimension, geometry.stride, store, geometry.digits.solution_bits)
    node = Node(
        solver=solver,
        store=store,
        pool=pool,
        writer=writer,
        callback=CALLBACK,
        literal_costs=Buffer(2 * count),
        exact_only=exact_only,
        held_error=NOTHING_HELD,
        resolution=target.share_unit.denominator if target.share_unit.numerator == 1 and not exact_only else 0,
        can_round=not geometry.needs_exact_multipliers,
        ties=new_ties(geometry),
        **dict.fromkeys(("states", "trail", "places", "entries", "violations", "distances", "presence"), Buffer(count)),
        **dict.fromkeys(("offered", "held_vector", "last_vector"), Buffer(geometry.stride)),
    )
    depth, kept = max(8, min(count, 4 * MAX_NODE_BYTES // count)), 4 * store.given("capacity")
    tree = Tree(
        node=node,
        root_count=len(roots),
        roots=roots,
        max_depth=depth,
        **dict.fromkeys(("split_points", "trail_lengths", "kept_starts"), Buffer(depth + 1)),
        kept_capacity=kept,
        **dict.fromkeys(("kept_conflicts", "kept_shares"), Buffer(kept)),
        kept_prices=Buffer(depth * count),
    )
    callback = ExactCallback(target, node, solver.given("step"))
    kernels()(0, tree.lay_out())
    callback.finish()
    if node.number("held_error") < target.signals[INCUMBENT]:
        # Should this fail, the steps fall short of the bound and the checker refuses them.
        target.incumbent.offer_vector(node.view("held_vector", geometry.stride))
    subproof = _subproof(target, roots, writer, callback.conflicts)
    return Run(subproof, _open_nodes(tree, node, roots), solver.given("space").number("work"))


def _subproof(target: Target, roots: Bytes, writer: Writer, settled: list[Conflict]) -> Subproof:
    lists = {
        "step_count": ("kinds", "assume_counts", "use_counts"),
        "assume_count": ("assumes",),
        "use_count": ("uses", "shares"),
        "conflict_count": ("sizes",),
        "entry_count": ("literals", "multipliers"),
    }
    arrays = {name: writer.view(name, writer.number(length)).copy() for length in lists for name in lists[length]}
    if writer.number("word_count"):
        settled = settled + _take_long(arrays, writer, len(settled))
    long = _number_settled(arrays, settled) if settled else ()
    states = (roots & ~np.uint8(IMPLIED)).ravel().astype(np.int64)
    return Subproof(target.bound, target.share_unit, states, **arrays, long_conflicts=long)


def _take_long(arrays: dict[str, Ints], writer: Writer, first: int) -> list[Conflict]:
    """Take the conflicts with long multipliers out of the arrays, and number them as settled ones from `first` on."""
    sizes, uses = arrays["sizes"], arrays["uses"]
    widths, data = writer.view("widths", len(sizes)), writer.view("words", writer.number("word_count")).tobytes()
    long = widths > 0
    in_long, ends = np.repeat(long, sizes), 8 * np.repeat(widths[long], sizes[long]).cumsum()
    multipliers = [int.from_bytes(data[start:end], "little") for start, end in pairwise([0, *ends.tolist()])]
    literals, spans = arrays["literals"][in_long].tolist(), pairwise([0, *sizes[long].cumsum().tolist()])
    numbers = np.where(long, SETTLED - first - (long.cumsum() - 1), (~long).cumsum() - 1)
    uses[uses >= 0] = numbers[uses[uses >= 0]]
    arrays.update(
        sizes=sizes[~long], literals=arrays["literals"][~in_long], multipliers=arrays["multipliers"][~in_long]
    )
    return [Conflict(literals[start:end], _coprime(multipliers[start:end])) for start, end in spans]


def _coprime(values: list[int]) -> list[int]:
    common = math.gcd(*values)
    return values if common == 1 else [value // common for value in values]


def _number_settled(arrays: dict[str, Ints], settled: list[Conflict]) -> tuple[Conflict, ...]:
    """Append the exactly settled conflicts that the steps use, and return those that do not fit the arrays."""
    uses = arrays["uses"]
    used = sorted(set((SETTLED - uses[uses < 0]).tolist()))
    fits = {index: not settled[index].refuted and max(settled[index].multipliers) < 2**62 for index in used}
    short, long = [index for index in used if fits[index]], [index for index in used if not fits[index]]
    numbers = np.zeros(len(settled), np.int64)
    numbers[short + long] = np.arange(len(used)) + len(arrays["sizes"])
    uses[uses < 0] = numbers[SETTLED - uses[uses < 0]]
    added = {
        "sizes": [len(settled[index].literals) for index in short],
        "literals": list(chain.from_iterable(settled[index].literals for index in short)),
        "multipliers": list(chain.from_iterable(settled[index].multipliers for index in short)),
    }
    for name, values in added.items():
        arrays[name] = np.concatenate([arrays[name], np.array(values, np.int64)])
    return tuple(settled[index] for index in long)


def _open_nodes(tree: Tree, node: Node, roots: Bytes) -> Bytes:
    """The untouched roots, the second child of each split on the path, and the node at which the search stopped."""
    if not tree.number("unfinished"):
        return roots[:0]
    depth, states = tree.number("depth"), node.view("states", roots.shape[1])
    trail = node.view("trail", node.number("trail_length"))
    path = np.tile(states, (depth + 1, 1))
    frames = zip(tree.view("trail_lengths", depth), tree.view("split_points", depth), strict=True)
    for level, (length, point) in enumerate(frames):
        path[level, trail[length:]] = FREE
        path[level, point] = RIGHT
    return np.concatenate([roots[: tree.number("root_count")], path])

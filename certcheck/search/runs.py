"""One run of the kernels: a stretch of local search, or of branch and bound."""

import math
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from certcheck.checker.conflicts import Conflict
from certcheck.checker.subproof import FREE, RIGHT, Subproof
from certcheck.search.exact_callback import ExactCallback
from certcheck.search.geometry import Vector
from certcheck.search.incumbent import Target
from certcheck.search.kernels.blocks import Bytes, Ints
from certcheck.search.kernels.entry import kernels
from certcheck.search.kernels.node import IMPLIED, Node
from certcheck.search.kernels.pool import SETTLED
from certcheck.search.kernels.space import INCUMBENT
from certcheck.search.kernels.tree import Tree
from certcheck.search.kernels.writer import Writer
from certcheck.search.layout import climb_for, tree_for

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
    geometry, state = target.incumbent.geometry, climb_for(target, work_limit, seed)
    state.fill(current=start, enough=target.in_shares(enough + 1) - 1)
    kernels()(state.address, 0)
    if state.number("best_error") < target.signals[INCUMBENT]:
        target.incumbent.offer_vector(state.view("best", geometry.stride))
    return state.given("solver").given("space").number("work")


def prove(target: Target, roots: Bytes, work_limit: int, seed: int, exact_only: bool = False) -> Run:
    """Work on the nodes `roots`, from the last to the first, until they are closed or the work limit is reached."""
    geometry, roots, unit = target.incumbent.geometry, np.ascontiguousarray(roots), target.share_unit
    count = len(geometry.points)
    tree = tree_for(target, work_limit, seed, depth=max(8, min(count, 4 * MAX_NODE_BYTES // count)))
    node = tree.given("node")
    solver, writer = node.given("solver"), node.given("writer")
    tree.fill(root_count=len(roots), roots=roots)
    node.fill(
        exact_only=exact_only,
        resolution=unit.denominator if unit.numerator == 1 and not exact_only else 0,
        can_round=not geometry.needs_exact_multipliers,
    )
    callback = ExactCallback(target, node, solver.given("step"))
    kernels()(0, tree.address)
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
    lengths = zip(map(writer.number, lists), lists.values(), strict=True)
    arrays = {name: writer.view(name, length).copy() for length, names in lengths for name in names}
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

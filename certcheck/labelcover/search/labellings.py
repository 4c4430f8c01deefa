"""Finding labellings: the best ones, and the one that a vector stands for."""

import heapq
import time
from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random

from certcheck.labelcover.checker.rounding import rounding_odds, weak_cover_chance
from certcheck.labelcover.checker.values import LEAF, PartialLabelling, Value
from certcheck.labelcover.model.instance import LabelCover
from certcheck.runtime.effort import Effort

MAX_TREE_NODES = 2_000_000
_GREEDY_STARTS = 8
# Where a gadget is solved too, the fraction of a time limit for each of val and wval.
VALUE_TIME = 1 / 8


def best_labelling(instance: LabelCover, effort: Effort, *, weak: bool, time_fraction: float) -> Value:
    """Checked bounds on val or wval. The search takes at most `time_fraction` of the time that is left."""
    deadline = time.monotonic() + time_fraction * effort.seconds_left
    search = _Search(instance, weak, lambda: time.monotonic() >= deadline)
    try:
        search.run(Random(effort.seed))
    except KeyboardInterrupt:
        effort.interrupted = True
    return Value.checked(instance, search.labelling, search.tree, weak)


class _Search:
    def __init__(self, instance: LabelCover, weak: bool, stopped: Callable[[], bool]) -> None:
        self.instance, self.weak, self.stopped = instance, weak, stopped
        self.order = _connected_order(instance)
        self.labelling: Sequence[int | None] = [0] * instance.k
        self.best = int(instance.value([0] * instance.k, weak=weak) * len(instance.blocks))
        self.tree, self.upper = [LEAF], PartialLabelling(instance, weak).coverable

    def run(self, random: Random) -> None:
        for start in range(_GREEDY_STARTS):
            if self.best < self.upper and not (start and self.stopped()):
                self._greedy(random)
        # Small steps first: a satisfiable instance is solved by the first, and a time limit finds a bound proved.
        step = 1
        while self.best < self.upper and self._refute(self.upper - step):
            step *= 2

    def _offer(self, partial: PartialLabelling) -> None:
        if partial.coverable > self.best:
            self.labelling, self.best = list(partial.labels), partial.coverable

    def _greedy(self, random: Random) -> None:
        partial, labels = PartialLabelling(self.instance, self.weak), range(self.instance.sigma_u)
        for vertex in self.order:
            scores = {}
            for label in random.sample(labels, len(labels)):
                partial.assign(vertex, label)
                scores[label] = partial.coverable
            partial.assign(vertex, max(scores, key=scores.__getitem__))
        self._offer(partial)

    def _refute(self, floor: int) -> bool:
        """Go through every labelling that covers more than `floor` blocks. False if a limit comes first."""
        partial, tree, path, upper = PartialLabelling(self.instance, self.weak), list[int](), list[int](), 0
        while len(tree) < MAX_TREE_NODES and not self.stopped():
            if len(path) == len(self.order):
                self._offer(partial)
            elif partial.coverable > max(floor, self.best):
                tree.append(self.order[len(path)])
                path.append(0)
                partial.assign(tree[-1], 0)
                continue
            if self.best == self.upper:
                return True
            tree.append(LEAF)
            upper = max(upper, partial.coverable)
            while path and path[-1] == self.instance.sigma_u - 1:
                path.pop()
                partial.assign(self.order[len(path)], None)
            if not path:
                self.tree, self.upper = tree, upper
                return True
            path[-1] += 1
            partial.assign(self.order[len(path) - 1], path[-1])
        return False


def _connected_order(instance: LabelCover) -> list[int]:
    """Next is the vertex with the most blocks that have an earlier one, so that blocks are settled early."""
    links, touched, order = [0] * instance.k, set[int](), dict[int, None]()
    queue = [(0, vertex) for vertex in range(instance.k)]
    while queue:
        _, vertex = heapq.heappop(queue)
        if vertex not in order:
            order[vertex] = None
            for place in set(instance.incident[vertex]) - touched:
                touched.add(place)
                for other in instance.blocks[place].nbrs:
                    links[other] += 1
                    heapq.heappush(queue, (-links[other], other))
    return list(order)


def decode(instance: LabelCover, weights: Sequence[Fraction]) -> tuple[int, ...]:
    """The rounding of Lemma 21, derandomised: each vertex takes the label that keeps the expected wval highest."""
    odds, labels, labelling = rounding_odds(instance, weights), range(instance.sigma_u), []
    for vertex, places in enumerate(instance.incident):
        scores = {}
        for label, weight in enumerate(odds[vertex]):
            if weight:
                odds[vertex] = [int(other == label) for other in labels]
                scores[label] = (sum(weak_cover_chance(instance.blocks[place], odds) for place in places), weight)
        labelling.append(max(scores, key=scores.__getitem__))
        odds[vertex] = [int(other == labelling[-1]) for other in labels]
    return tuple(labelling)

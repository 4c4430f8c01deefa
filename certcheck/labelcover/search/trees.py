"""Going through the labellings of an instance, in one process or in several."""

import heapq
import json
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import as_completed
from itertools import product
from random import Random
from typing import NamedTuple

from certcheck.labelcover.checker.values import LEAF, PartialLabelling
from certcheck.labelcover.model.instance import LabelCover
from certcheck.runtime.processes import Processes

MAX_TREE_NODES = 2_000_000
_SUBTREES_PER_PROCESS = 8

# A tree, or None if a limit came first or none is needed; and the best labellings that were met.
Explored = tuple[list[int] | None, list[list[int | None]]]


class Goal(NamedTuple):
    """In blocks: find every labelling that covers more than `floor`. The optimum is from `best` to `upper`."""

    floor: int
    best: int
    upper: int


def require_time(deadline: float) -> None:
    if time.monotonic() >= deadline:
        raise TimeoutError


class Explorer:
    def __init__(self, instance: LabelCover, weak: bool) -> None:
        self.instance, self.weak, self.order = instance, weak, _connected_order(instance)

    def greedy(self, random: Random, deadline: float) -> list[int | None]:
        require_time(deadline)
        partial, labels = PartialLabelling(self.instance, self.weak), range(self.instance.sigma_u)
        for vertex in self.order:
            scores = {}
            for label in random.sample(labels, len(labels)):
                require_time(deadline)
                partial.assign(vertex, label)
                scores[label] = partial.coverable
            partial.assign(vertex, max(scores, key=scores.__getitem__))
        return partial.labels

    def explore(self, goal: Goal, start: list[int], deadline: float) -> Explored:
        """The subtree in which the first vertices have the labels `start`."""
        partial, order, best = PartialLabelling(self.instance, self.weak), self.order, goal.best
        for vertex, label in zip(order, start, strict=False):
            partial.assign(vertex, label)
        tree, path, found = list[int](), list(start), []
        while len(tree) < MAX_TREE_NODES and time.monotonic() < deadline:
            if len(path) < len(order) and partial.coverable > max(goal.floor, best):
                tree.append(order[len(path)])
                path.append(0)
                partial.assign(tree[-1], 0)
                continue
            if len(path) == len(order) and partial.coverable > best:
                found, best = [list(partial.labels)], partial.coverable
            if best == goal.upper:
                break
            tree.append(LEAF)
            while len(path) > len(start) and path[-1] == self.instance.sigma_u - 1:
                path.pop()
                partial.assign(order[len(path)], None)
            if len(path) == len(start):
                return tree, found
            path[-1] += 1
            partial.assign(order[len(path) - 1], path[-1])
        return None, found

    def explore_in(self, processes: Processes, count: int, goal: Goal, deadline: float) -> Explored:
        """Split on the first vertices, and give each subtree to one of `count` processes."""
        labels = range(self.instance.sigma_u)
        depth = min(math.ceil(math.log(_SUBTREES_PER_PROCESS * count, max(2, len(labels)))), len(self.order))
        starts = {
            processes.threads.submit(processes.ask, json.dumps([goal, start]).encode()): start
            for start in product(labels, repeat=depth)
        }
        subtrees, found, nodes = {}, [], 0
        try:
            for future in as_completed(starts, None if deadline == math.inf else deadline - time.monotonic()):
                subtree, labellings = json.loads(future.result())
                found += labellings
                if subtree is None or (nodes := nodes + len(subtree)) > MAX_TREE_NODES:
                    return None, found
                subtrees[starts[future]] = subtree
        except (TimeoutError, ChildProcessError):
            return None, found

        def joined(start: tuple[int, ...]) -> Iterator[int]:
            if len(start) == depth:
                yield from subtrees[start]
                return
            yield self.order[len(start)]
            for label in labels:
                yield from joined((*start, label))

        return list(joined(())), sorted(found)


def explorer_service(greeting: bytes) -> Callable[[bytes], bytes]:
    document, weak = json.loads(greeting)
    explorer = Explorer(LabelCover.of(document), weak)

    def answer(request: bytes) -> bytes:
        goal, start = json.loads(request)
        return json.dumps(explorer.explore(Goal(*goal), start, math.inf)).encode()

    return answer


def _connected_order(instance: LabelCover) -> list[int]:
    """Next is the vertex with the most blocks that have an earlier one, so that blocks are settled early."""
    links, touched, order = [0] * instance.k, set[int](), dict[int, None]()
    queue = [(0, vertex) for vertex in range(instance.k)]
    while len(order) < instance.k:
        _, vertex = heapq.heappop(queue)
        if vertex not in order:
            order[vertex] = None
            for place in set(instance.incident[vertex]) - touched:
                touched.add(place)
                for other in instance.blocks[place].nbrs:
                    links[other] += 1
                    heapq.heappush(queue, (-links[other], other))
    return list(order)

"""Finding labellings: the best ones, and the one that a vector stands for."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any

from certcheck.labelcover.checker.rounding import rounding_odds, weak_cover_chance
from certcheck.labelcover.checker.values import LEAF, Value, tree_bound
from certcheck.labelcover.model.instance import LabelCover
from certcheck.labelcover.search.trees import Explored, Explorer, Goal, explorer_service, require_time
from certcheck.runtime.effort import Effort
from certcheck.runtime.processes import Processes

_GREEDY_STARTS = 8
# The first greedy labelling may pass a time limit by so much, so that a small instance always has one.
_GRACE_SECONDS = 0.1
# Setting up a search cannot be stopped, so it is not begun with less time than this.
_SETUP_SECONDS_PER_EDGE = 4e-6
# A tree that takes longer than this is worth starting processes for.
_ALONE_SECONDS = 0.3
# Where a gadget is solved too, the fraction of a time limit for each of val and wval.
VALUE_TIME = 1 / 8


def best_labelling(instance: LabelCover, effort: Effort, *, weak: bool, time_fraction: float) -> Value:
    """Checked bounds on val or wval. The search takes at most `time_fraction` of the time that is left."""
    search = _Search(instance, weak, time.monotonic() + time_fraction * effort.seconds_left, effort)
    try:
        with suppress(TimeoutError), ExitStack() as resources:
            search.run(resources)
    except KeyboardInterrupt:
        effort.interrupted = True
    return search.value


class _Search:
    """`value` is checked after each step, so that a stop leaves nothing to do."""

    def __init__(self, instance: LabelCover, weak: bool, deadline: float, effort: Effort) -> None:
        self.instance, self.weak, self.deadline, self.effort = instance, weak, deadline, effort
        self.value = Value.checked(instance, [0] * instance.k, [LEAF], weak)
        self._processes: Processes | None = None

    def run(self, resources: ExitStack) -> None:
        if self.value.exact is not None:
            return
        require_time(self.deadline + _GRACE_SECONDS - _SETUP_SECONDS_PER_EDGE * self.instance.k * self.instance.t)
        explorer, random = Explorer(self.instance, self.weak), Random(self.effort.seed)
        for start in range(_GREEDY_STARTS):
            if self.value.exact is None:
                self._offer(explorer.greedy(random, self.deadline + _GRACE_SECONDS * (not start)))
        # Small steps first: a satisfiable instance is solved by the first, and a time limit finds a bound proved.
        step, blocks = 1, len(self.instance.blocks)
        while self.value.exact is None:
            best, upper = (int(end * blocks) for end in self.value.ends)
            tree, labellings = self._explore(explorer, Goal(max(best, upper - step), best, upper), resources)
            for labelling in labellings:
                self._offer(labelling)
            if tree is None:
                return
            bound = tree_bound(self.instance, self._in_time(tree), self.weak)
            self.value, step = replace(self.value, upper=Fraction(bound, blocks), tree=tree), 2 * step

    def _explore(self, explorer: Explorer, goal: Goal, resources: ExitStack) -> Explored:
        workers = self.effort.workers
        if self._processes is None:
            patience = self.deadline if workers == 1 else min(self.deadline, time.monotonic() + _ALONE_SECONDS)
            tree, labellings = explorer.explore(goal, [], patience)
            if tree is not None or not patience <= time.monotonic() < self.deadline:
                return tree, labellings
            for labelling in labellings:
                self._offer(labelling)
            greeting = json.dumps([self.instance.to_json(), self.weak]).encode()
            self._processes = resources.enter_context(Processes(workers, explorer_service, greeting))
        return explorer.explore_in(self._processes, workers, goal, self.deadline)

    def _offer(self, labels: Sequence[Any]) -> None:
        labelling = self.instance.labelling(labels)
        if (lower := self.instance.value(labelling, weak=self.weak)) > self.value.lower:
            self.value = replace(self.value, lower=lower, labelling=labelling)

    def _in_time(self, tree: list[int]) -> Iterator[int]:
        """Checking a tree takes as long as finding it."""
        for node in tree:
            require_time(self.deadline + _GRACE_SECONDS)
            yield node


def decode(instance: LabelCover, weights: Sequence[Fraction]) -> tuple[int, ...]:
    """The rounding of Lemma 21, derandomised: each vertex takes the label that keeps the expected wval highest."""
    odds, labels, labelling = rounding_odds(instance, weights), range(instance.sigma_u), []
    for vertex, places in enumerate(instance.incident):
        possible, scores = {label: weight for label, weight in enumerate(odds[vertex]) if weight}, {}
        for label, weight in possible.items():
            odds[vertex] = [int(other == label) for other in labels]
            chances = (weak_cover_chance(instance.blocks[place], odds) for place in places)
            scores[label] = (sum(chances) if len(possible) > 1 else 0, weight)
        labelling.append(max(scores, key=scores.__getitem__))
        odds[vertex] = [int(other == labelling[-1]) for other in labels]
    return tuple(labelling)

"""Branching on signs. Where a_i > 0, the linear program can gain by making both p_i and n_i positive. No w can."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from certcheck.labelcover.checker.lemma import Question
from certcheck.labelcover.search.simplex import Program
from certcheck.problem.halfspace import Halfspace

MAX_NODES = 50_000
# Once the user's own bound is settled, the best one is still worth a small tree.
_NODES_WHEN_SETTLED = 100


def best_bound(question: Question, stopped: Callable[[], bool]) -> tuple[Halfspace | None, list[Any]]:
    """A witness and a tree."""
    waiting, tree = [Program(question)], list[Any]()
    witness, best = None, Fraction(0)
    while waiting:
        program = waiting.pop()
        if program.solve(stopped) == "optimal":
            vector = program.vector
            if (value := question.value(vector.weights)) > best or witness is None:
                witness, best = vector, value
            is_open = question.at_most is None or best <= question.at_most < program.bound
            if best < program.bound and len(tree) < (MAX_NODES if is_open else _NODES_WHEN_SETTLED):
                gains = [
                    factor * both for factor, both in zip(question.absolute, program.parts.min(axis=0), strict=True)
                ]
                split = gains.index(max(gains))
                tree.append(split)
                waiting += [program.restricted(split), program.restricted(split + len(gains))]
                continue
        tree.append(program.leaf())
    return witness, tree

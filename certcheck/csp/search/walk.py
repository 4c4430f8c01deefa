"""A good assignment by tabu search, for any predicate."""

from collections.abc import Callable

import numpy as np

from certcheck.csp.model.basics import Flags, Literals, Signs
from certcheck.csp.model.instance import Instance, patterns_under

_WORK = 30_000_000
_MOST_FLIPS = 20_000


def good_assignment(instance: Instance, seed: int, stopped: Callable[[], bool]) -> Signs:
    rng, arity, variables = np.random.default_rng(seed), instance.predicate.arity, instance.variables
    scopes = abs(instance.constraints) - 1
    # Start with each variable's more frequent sign.
    votes = np.bincount(scopes.ravel(), np.sign(instance.constraints).ravel(), variables)
    assignment = np.where(votes < 0, -1, 1).astype(np.int8)
    if scopes.size * arity > _WORK:
        return assignment
    order = np.argsort(scopes.ravel(), kind="stable")
    occurrences = np.split(order // arity, np.searchsorted(scopes.ravel()[order], np.arange(1, variables)))
    # Row 0 leaves a pattern as it is, and row l negates its coordinate l.
    changes = 1 - 2 * np.eye(arity + 1, arity, -1, dtype=np.int8)

    def effects(rows: Literals) -> tuple[Flags, Literals]:
        """Which of these constraints hold, and what each gains when one of its variables flips."""
        holds = instance.predicate.accepts(patterns_under(assignment, instance.constraints[rows])[:, None] * changes)
        return holds[:, 0], holds[:, 1:].astype(np.int64) - holds[:, :1]

    holds, gains = effects(np.arange(len(instance)))
    scores = np.bincount(scopes.ravel(), gains.ravel(), variables)
    best, violated = assignment.copy(), int((~holds).sum())
    fewest, free_at = violated, np.zeros(variables, np.int64)
    work_per_flip = 1 + variables // 4 + scopes.size * arity * arity // variables
    for flip in range(min(_MOST_FLIPS, 100 * variables, _WORK // work_per_flip)):
        if not fewest or stopped():
            break
        allowed = (free_at <= flip) | (violated - scores < fewest)
        variable = int(np.where(allowed, scores + rng.random(variables), -np.inf).argmax())
        violated -= int(scores[variable])
        assignment[variable] *= -1
        free_at[variable] = flip + 2 + rng.integers(2 + min(variables // 4, 10 + variables // 50))
        rows = occurrences[variable]
        _, changed = effects(rows)
        scores += np.bincount(scopes[rows].ravel(), (changed - gains[rows]).ravel(), variables)
        gains[rows] = changed
        if violated < fewest:
            best, fewest = assignment.copy(), violated
    return best

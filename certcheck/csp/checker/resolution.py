"""Replaying a resolution refutation. The replay searches for nothing, so its time is that of reading the proof."""

from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from certcheck.checker.records import field
from certcheck.csp.checker.evidence import integer_list
from certcheck.csp.model.instance import Clause
from certcheck.problem.errors import ProofError

MAX_STEPS = 1_500_000
# The literals of all premises, counted at each use, and those of the clauses that are kept.
MAX_READ_LITERALS = 50_000_000
MAX_KEPT_LITERALS = 10_000_000


class Size(NamedTuple):
    axioms: int
    steps: int
    width: int


class Step(NamedTuple):
    # The clause that was resolved with the one before, by its number in the proof.
    premise: int
    variable: int
    # This set changes at the next step.
    resolvent: set[int]


def resolvents(clauses: list[Clause], chain: list[int]) -> Iterator[Step]:
    """Resolve the first clause of the chain with each of the others in turn, and add the result to `clauses`."""
    if len(chain) < 2 or min(chain) < 0 or max(chain) >= len(clauses):
        raise ProofError(f"the chain for clause {len(clauses)} must name two or more earlier clauses")
    current = set(clauses[chain[0]])
    for premise in chain[1:]:
        clashes = [literal for literal in clauses[premise] if -literal in current]
        if len(clashes) != 1:
            raise ProofError(
                f"clause {premise} clashes in {len(clashes)} variables on the way to clause {len(clauses)}"
            )
        current.update(clauses[premise])
        current.difference_update((clashes[0], -clashes[0]))
        yield Step(premise, abs(clashes[0]), current)
    clauses.append(tuple(current))


def replay(proof: Any, formula: Container[Clause]) -> Size:
    """Check that the proof derives the empty clause from clauses of the formula."""
    clauses = [tuple(sorted(integer_list(axiom, "an axiom"))) for axiom in field(proof, "axioms", list)]
    for number, clause in enumerate(clauses):
        if clause not in formula:
            raise ProofError(f"axiom {number}, {list(clause)!r:.60}, is not a clause of the instance")
    axioms, width = len(clauses), max(map(len, clauses), default=0)
    steps = read = kept = 0
    for chain in field(proof, "chains", list):
        for step in resolvents(clauses, integer_list(chain, "a chain")):
            steps, read = steps + 1, read + len(clauses[step.premise])
            width = max(width, len(step.resolvent))
            if steps > MAX_STEPS or read > MAX_READ_LITERALS or kept > MAX_KEPT_LITERALS:
                raise ProofError("the refutation has more steps or literals than the checker's limits")
        read, kept = read + len(clauses[chain[0]]), kept + len(clauses[-1])
    if not clauses or clauses[-1]:
        raise ProofError("the refutation does not end with the empty clause")
    return Size(axioms, steps, width)

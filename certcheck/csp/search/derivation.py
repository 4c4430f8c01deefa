"""Writing resolution proofs, and the two kinds that come from a tree of decisions."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from certcheck.csp.model.basics import Literals
from certcheck.csp.model.instance import Clause, Instance


class Derivation:
    """Clauses by number: the formula's, then those that were derived."""

    def __init__(self, formula: Iterable[Clause]) -> None:
        self.clauses = list(formula)
        self.chains: dict[int, list[int]] = {}

    def resolve(self, first: int, steps: Iterable[tuple[int, int]]) -> int:
        """Resolve with each (literal, clause that has it) in turn. A step that a stronger clause spares is left out."""
        chain, current = [first], set(self.clauses[first])
        for literal, premise in steps:
            if -literal not in current:
                continue
            if literal in self.clauses[premise]:
                chain.append(premise)
                current.update(self.clauses[premise])
                current.difference_update((literal, -literal))
            else:
                chain, current = [premise], set(self.clauses[premise])
        if len(chain) == 1:
            return chain[0]
        self.chains[len(self.clauses)] = chain
        self.clauses.append(tuple(current))
        return len(self.clauses) - 1

    def proof_of(self, goal: int) -> dict[str, Any]:
        """The evidence for one clause, with nothing that it does not need."""
        needed = {goal}
        for number in reversed(self.chains):
            if number in needed:
                needed.update(self.chains[number])
        order = {number: at for at, number in enumerate(sorted(needed))}
        return {
            "axioms": [list(self.clauses[number]) for number in order if number not in self.chains],
            "chains": [
                [order[premise] for premise in self.chains[number]] for number in order if number in self.chains
            ],
        }


def tree_refutation(formula: list[Clause], choose: Callable[[list[int]], int]) -> dict[str, Any]:
    """`choose` names the variable to branch on, given the literals that are true so far."""
    derivation = Derivation(formula)

    def falsified_clause(decided: list[int], open_clauses: list[tuple[int, int]]) -> int:
        """`open_clauses` are those not yet satisfied, each with the count of its unset literals."""
        for number, unset in open_clauses:
            if not unset:
                return number
        variable, below = choose(decided), []
        for literal in (variable, -variable):
            rest = [(at, unset - (-literal in formula[at])) for at, unset in open_clauses if literal not in formula[at]]
            below.append(falsified_clause([*decided, literal], rest))
        return derivation.resolve(below[0], [(variable, below[1])])

    return derivation.proof_of(falsified_clause([], [(at, len(clause)) for at, clause in enumerate(formula)]))


def block_refutation(instance: Instance) -> dict[str, Any] | None:
    """The constant-size refutation: some variables occur in clauses with all their sign patterns."""
    by_scope: dict[tuple[int, ...], list[Clause]] = defaultdict(list)
    for clause in instance.axioms:
        by_scope[tuple(sorted(map(abs, clause)))].append(clause)
    complete = [scope for scope, clauses in by_scope.items() if len(clauses) == 1 << len(scope)]
    if not complete:
        return None
    block = min(complete, key=len)
    return tree_refutation(by_scope[block], lambda decided: block[len(decided)])


def shortest_tree_refutation(instance: Instance, leaves: Literals) -> dict[str, Any]:
    def choose(decided: list[int]) -> int:
        state = sum(3 ** (abs(literal) - 1) * (1 + (literal < 0)) for literal in decided)
        free = [at for at in range(instance.variables) if state // 3**at % 3 == 0]
        return 1 + min(free, key=lambda at: leaves[state + 3**at] + leaves[state + 2 * 3**at])

    return tree_refutation(list(instance.axioms), choose)

"""From a SAT solver's learned clauses to resolution steps, so that the checker needs no unit propagation."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from certcheck.checker.csp.resolution import MAX_KEPT_LITERALS, MAX_READ_LITERALS, MAX_STEPS
from certcheck.problem.csp.instance import Clause
from certcheck.search.csp.derivation import Derivation

# The conflicting clause, then each propagated literal that it rests on, latest first, with its reason.
Analysis = tuple[int, list[tuple[int, int]]]


class GaveUp(Exception):
    """No proof will come. The message says why."""


def elaborate(formula: list[Clause], lemmas: list[Clause], stopped: Callable[[], bool]) -> dict[str, Any]:
    """Each lemma must follow by unit propagation from the clauses before it, and the empty clause from them all."""
    derivation = Derivation(formula)
    if () in formula:
        return derivation.proof_of(formula.index(()))
    propagator = _Propagator([*formula, *filter(None, lemmas), ()])
    analyses: dict[int, Analysis] = {}
    steps = 0
    # Backwards, so that only the lemmas that are needed get a derivation.
    for number in reversed(range(len(formula), len(propagator.clauses))):
        if propagator.needed[number]:
            if stopped():
                raise GaveUp("The search was stopped while it wrote a proof.")
            analyses[number] = propagator.analyse(number)
            steps += len(analyses[number][1])
            _require_room(steps, MAX_STEPS, "steps")
    derived = dict(enumerate(range(len(formula))))
    for number, (conflict, reasons) in reversed(analyses.items()):
        derived[number] = derivation.resolve(derived[conflict], [(literal, derived[at]) for literal, at in reasons])
    sizes = [len(clause) for clause in derivation.clauses]
    _require_room(sum(sizes[len(formula) :]), MAX_KEPT_LITERALS, "literals")
    _require_room(sum(sizes[at] for chain in derivation.chains.values() for at in chain), MAX_READ_LITERALS, "literals")
    return derivation.proof_of(derived[len(propagator.clauses) - 1])


def _require_room(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise GaveUp(f"The SAT solver's proof has more than {limit:,} {unit}, which is a certificate's limit.")


class _Propagator:
    """Two watched literals in each clause. Clauses that are needed already go first, which keeps the proof small."""

    def __init__(self, clauses: list[Clause]) -> None:
        self.clauses = [list(clause) for clause in clauses]
        self.needed = [False] * (len(clauses) - 1) + [True]
        self.units = [number for number, clause in enumerate(clauses) if len(clause) == 1]
        # For the clauses not needed so far, and for the needed ones.
        self.watches: tuple[dict[int, list[int]], ...] = defaultdict(list), defaultdict(list)
        for number in range(len(clauses)):
            self._watch(number)

    def _watch(self, number: int) -> None:
        if len(self.clauses[number]) > 1:
            for literal in self.clauses[number][:2]:
                self.watches[self.needed[number]][literal].append(number)

    def analyse(self, lemma: int) -> Analysis:
        # The true literals in order, each with its reason; −1 for an assumption.
        reasons = dict.fromkeys((-literal for literal in self.clauses[lemma]), -1)
        conflict = self._conflict(lemma, reasons)
        wanted, used = set(self.clauses[conflict]), []
        for literal, reason in reversed(reasons.items()):
            if reason >= 0 and -literal in wanted:
                wanted.update(self.clauses[reason])
                used.append((literal, reason))
        for number in (conflict, *(reason for _, reason in used)):
            if not self.needed[number]:
                self.needed[number] = True
                self._watch(number)
        return conflict, used

    def _conflict(self, lemma: int, reasons: dict[int, int]) -> int:
        while self.units and self.units[-1] >= lemma:
            self.units.pop()
        for number in self.units:
            if -self.clauses[number][0] in reasons:
                return number
            reasons.setdefault(self.clauses[number][0], number)
        trail, visited = list(reasons), [0, 0]
        while visited[False] < len(trail):
            needed = visited[True] < len(trail)
            visited[needed] += 1
            if (conflict := self._visit(-trail[visited[needed] - 1], needed, lemma, reasons, trail)) is not None:
                return conflict
        raise GaveUp("A step of the SAT solver's proof does not follow.")

    def _visit(self, false: int, needed: bool, lemma: int, true: dict[int, int], trail: list[int]) -> int | None:
        watches, clauses, is_needed = self.watches[needed], self.clauses, self.needed
        watching = iter(watches[false])
        watches[false] = staying = []
        for number in watching:
            if number >= lemma or is_needed[number] is not needed:
                continue
            clause = clauses[number]
            other = clause[clause[0] == false]
            if other in true:
                staying.append(number)
                continue
            for at in range(2, len(clause)):
                if -clause[at] not in true:
                    clause[0], clause[1], clause[at] = other, clause[at], false
                    watches[clause[1]].append(number)
                    break
            else:
                staying.append(number)
                if -other in true:
                    staying.extend(watching)
                    return number
                true[other] = number
                trail.append(other)
        return None

"""From a SAT solver's LRAT proof to resolution steps, so that the checker needs no unit propagation."""

from collections.abc import Callable, Iterable
from itertools import count, filterfalse
from typing import Any

from certcheck.csp.checker.resolution import MAX_KEPT_LITERALS, MAX_READ_LITERALS, MAX_STEPS
from certcheck.csp.model.instance import Clause
from certcheck.csp.search.derivation import Derivation


class GaveUp(Exception):
    """No answer will come. The message says why."""


def elaborate(formula: list[Clause], lrat: Iterable[bytes], stopped: Callable[[], bool]) -> dict[str, Any]:
    """A line is `number literals 0 hints 0`. Under the negated literals each hint is a unit, and the last is false."""
    derivation = Derivation(formula)
    lines = {int(number): rest for number, rest in (line.split(None, 1) for line in lrat) if rest[:1] != b"d"}
    # The solver numbers clauses from 1 as they come, and may derive some while it still reads the formula.
    derived = dict(zip(filterfalse(lines.__contains__, count(1)), range(len(formula)), strict=False))
    goal = steps = read = kept = 0
    for number, literals, hints in _needed_lemmas(lines):
        if stopped():
            raise GaveUp("The search was stopped while it wrote a proof.")
        goal = derived[number] = _derive(derivation, set(literals), [derived[at] for at in hints if at in derived])
        if chain := derivation.chains.get(goal):
            steps, kept = steps + len(chain) - 1, kept + len(derivation.clauses[goal])
            read += sum(len(derivation.clauses[premise]) for premise in chain)
        if steps > MAX_STEPS or read > MAX_READ_LITERALS or kept > MAX_KEPT_LITERALS:
            raise TooLong
    return derivation.proof_of(goal)


class TooLong(GaveUp):
    def __init__(self) -> None:
        super().__init__(f"The SAT solver's proof is too long for a certificate, which holds {MAX_STEPS:,} steps.")


def _needed_lemmas(lines: dict[int, bytes]) -> list[tuple[int, list[int], list[int]]]:
    """Those that the empty clause rests on, in order."""
    needed = set([number for number, rest in lines.items() if rest[:1] == b"0"][:1])
    if not needed:
        raise GaveUp("The SAT solver's proof has no empty clause.")
    lemmas, hints = [], 0
    for number in reversed(lines):
        if number in needed:
            values = [*map(int, lines[number].split())]
            end = values.index(0)
            lemmas.append((number, values[:end], values[end + 1 : -1]))
            needed.update(lemmas[-1][2])
            # Some hints turn out to be spare, but never most.
            if (hints := hints + len(values) - end - 3) > 2 * MAX_STEPS:
                raise TooLong
    return lemmas[::-1]


def _derive(derivation: Derivation, false: set[int], hints: list[int]) -> int:
    """A clause within `false`. A hint may be stronger than the solver's clause, and then conflicts early."""
    propagated: list[tuple[int, int]] = []
    for hint in hints:
        unset = [literal for literal in derivation.clauses[hint] if literal not in false]
        if not unset:
            return derivation.resolve(hint, reversed(propagated))
        if len(unset) == 1 and -unset[0] not in false:
            false.add(-unset[0])
            propagated.append((unset[0], hint))
    raise GaveUp("A step of the SAT solver's proof does not follow.")

"""certcheck csp value, and export."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np

from certcheck.csp.checker.predicate import MAX_T
from certcheck.csp.checker.value import UpperBound, check_upper, enumerated, judge_value
from certcheck.csp.dimacs import as_instance
from certcheck.csp.model.basics import Signs, TooLarge, one_of
from certcheck.csp.model.counting import Polynomial, formula, fourier_expansion
from certcheck.csp.model.instance import Instance
from certcheck.csp.model.predicate import Predicate, TruthTable
from certcheck.csp.model.symmetric import Symmetric
from certcheck.csp.results import ValueResult
from certcheck.csp.search.elaboration import GaveUp
from certcheck.csp.search.sat import Answer, refutation, solve
from certcheck.csp.search.waiting import answer_in_time
from certcheck.csp.search.walk import good_assignment
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError
from certcheck.runtime.effort import Effort, Progress
from certcheck.runtime.files import PathLike
from certcheck.runtime.pacing import portion

METHODS = ("auto", "enumerate", "sat", "polynomial")
_QUICK_CONFLICTS = 20_000
_PROOF_SPACING = 3
_TRIVIAL = UpperBound({"by": "trivial"})


def value(
    instance: Any,
    *,
    method: str = "auto",
    degree: int | None = None,
    time_limit: Any = None,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> ValueResult:
    """Prove VAL, the largest fraction of the constraints that one assignment satisfies, or bounds on it.

    Args:
        instance: An `Instance`, what `generate` returns, or the name of a DIMACS file.
        method: How the upper bound is proved: "enumerate", "sat", "polynomial" or "auto".
        degree: For the method "polynomial", the degree of the polynomial above the predicate; by default 2.
        time_limit: Seconds, after which the result has what is proved so far.
        jobs: The most threads to use. This search needs one.
        seed: Fixes every random choice.
        progress: Called with the lower and the upper bound as they improve.
    """
    effort, instance = Effort(time_limit, jobs, seed, progress), as_instance(instance)
    if one_of(method, "method", METHODS) != "polynomial" and degree is not None:
        raise InputError(f"degree is {degree!r:.40}, but the method is {method}; give the method polynomial")
    search = _Search(instance, effort)
    degree = require_whole(2 if degree is None else degree, "degree", 1, MAX_T)
    answer_in_time(lambda: search.run(method, degree), effort)
    facts = judge_value(instance, search.assignment, search.upper)
    stop = ("The search was stopped.",) * (effort.spent and facts.value is None)
    return ValueResult.of(facts, notes=search.notes or stop, interrupted=effort.interrupted)


def best_assignment(instance: Instance, effort: Effort) -> Signs:
    """An optimal assignment of a tiny instance, and otherwise the best one that a short search finds."""
    # The rest of the time is for what is done with the assignment.
    with portion(effort, effort.seconds_left / 2) as part:
        search = _Search(instance, part)
        answer_in_time(search.find_assignment, part)
    return search.assignment


class _Search:
    """The best assignment and the best checked upper bound so far. Both may be read while the search goes on."""

    def __init__(self, instance: Instance, effort: Effort) -> None:
        self.instance, self.effort = instance, effort
        self.assignment, self.violated = np.ones(instance.variables, np.int8), len(instance) + 1
        self.upper = _TRIVIAL
        self.notes: tuple[str, ...] = ()

    @property
    def least(self) -> int:
        return self.upper.least

    def stopped(self) -> bool:
        return self.effort.spent

    def run(self, method: str, degree: int) -> None:
        if method == "polynomial":
            self.try_polynomial(degree)
            self.walk()
        elif method == "enumerate":
            self.enumerate()
        elif method == "sat" or not self.can_enumerate():
            self.walk()
            if method == "auto":
                self.try_polynomials()
            self.ask_solver()

    def find_assignment(self) -> None:
        if not self.can_enumerate():
            self.walk()
            # The SAT solver is an optional help here, so it may be missing.
            with suppress(GaveUp, InputError):
                if self.violated and not self.stopped():
                    clauses = formula(self.instance, 0)
                    self.offer(solve(clauses, self.instance.variables, self.stopped, _QUICK_CONFLICTS).model)

    def offer(self, assignment: Signs | None) -> None:
        if assignment is not None and (violated := self.instance.violated(assignment)) < self.violated:
            self.assignment, self.violated = assignment, violated

    def walk(self) -> None:
        self.offer(good_assignment(self.instance, self.effort.seed, self.stopped))

    def enumerate(self) -> None:
        assignment, upper = enumerated(self.instance)
        self.offer(assignment)
        if upper.least:
            self.upper = upper

    def can_enumerate(self) -> bool:
        try:
            self.enumerate()
        except TooLarge:
            return False
        return True

    def try_polynomial(self, degree: int) -> None:
        polynomial = _polynomial_above(self.instance.predicate, degree, self.stopped)
        terms = [{"monomial": subset, "coefficient": str(factor)} for subset, factor in polynomial.items()]
        upper = check_upper(self.instance, {"by": "polynomial", "polynomial": terms})
        if upper.least > self.least or self.upper is _TRIVIAL:
            self.upper = upper

    def try_polynomials(self) -> None:
        """They prove something only where monomials meet, so at degree t from about n^t/t! constraints on."""
        arity, variables = self.instance.predicate.arity, self.instance.variables
        for degree in range(1, min(arity, 4) + 1):
            dense = math.comb(variables, degree) <= 4 * len(self.instance) * math.comb(arity, degree)
            if dense and self.least < self.violated and not self.stopped():
                with suppress(TooLarge):
                    self.try_polynomial(degree)
        if not self.least:
            self.upper = _TRIVIAL

    def ask_solver(self) -> None:
        """Ask for no violation, then one, and so on. Proofs cost more than answers, so only some answers get one."""
        instance, proved_conflicts = self.instance, 0
        unproved: dict[int, Answer] = {}
        with self._noting_a_stop():
            for most in range(self.least, self.violated):
                if self.effort.progress:
                    self.effort.progress(instance.value_at(self.violated), instance.value_at(self.least))
                answer = solve(formula(instance, most), instance.variables, self.stopped)
                if answer.model is not None:
                    self.offer(answer.model)
                    break
                unproved[most] = answer
                if answer.conflicts > _PROOF_SPACING * proved_conflicts:
                    self._prove(*unproved.popitem())
                    proved_conflicts = answer.conflicts
        for most, answer in reversed(unproved.items()):
            if most >= self.least and not self.stopped():
                with self._noting_a_stop():
                    self._prove(most, answer)

    def _prove(self, most: int, answer: Answer) -> None:
        proof = refutation(formula(self.instance, most), answer, self.stopped)
        self.upper = check_upper(self.instance, {"by": "resolution", "least_violated": most + 1, "resolution": proof})

    @contextmanager
    def _noting_a_stop(self) -> Iterator[None]:
        try:
            yield
        except GaveUp as reason:
            self.notes = self.notes or (str(reason),)
        except TooLarge as reason:
            self.notes = (f"The SAT solver was not asked further: {reason}.",)


def _polynomial_above(predicate: Predicate, degree: int, stopped: Callable[[], bool]) -> Polynomial:
    from certcheck.csp.search.programs import solve_program

    table = TruthTable(predicate.name, predicate.table)
    if degree >= predicate.arity:
        return fourier_expansion(table)
    solved = predicate if isinstance(predicate, Symmetric) else table
    coefficients = solve_program(solved, degree, stopped)["polynomial"]
    if coefficients is None:
        return {0: Fraction(1)}
    places = range(1, predicate.arity + 1)
    return {
        sum(1 << place - 1 for place in subset): Fraction(coefficient)
        for monomial, coefficient in zip(solved.monomials(degree), coefficients, strict=True)
        for subset in ([monomial] if solved is table else combinations(places, monomial[0]))
        if coefficient != "0"
    }


def export(instance: Any, *, output: PathLike, form: str = "prime") -> Instance:
    """Write an instance as a CNF, for any SAT solver.

    Args:
        instance: An `Instance`, what `generate` returns, or the name of a DIMACS file.
        output: The file to write.
        form: "prime" keeps the satisfying assignments, and "full" also the violation counts.
    """
    own = as_instance(instance)
    own.save(output, form=form)
    return own

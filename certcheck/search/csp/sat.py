"""Asking a SAT solver for an assignment or a proof."""

from collections.abc import Callable
from typing import Any

import numpy as np

from certcheck.problem.csp.basics import Signs
from certcheck.problem.csp.instance import Clause
from certcheck.problem.errors import require_extra
from certcheck.search.csp.elaboration import GaveUp, elaborate

MAX_CONFLICTS = 1_000_000
# A longer search gives no proof that fits a certificate.
MAX_PROOF_CONFLICTS = 150_000
_SLICE = 1000


def decide(formula: list[Clause], variables: int, stopped: Callable[[], bool]) -> Signs | dict[str, Any]:
    """The first `variables` values of a model, or a resolution refutation. Raises GaveUp."""
    if () in formula:
        return elaborate(formula, [], stopped)
    # A solver that logs its proof fills a temporary file, so the long search runs without one.
    with _solver(formula, with_proof=False) as solver:
        if _solve(solver, MAX_CONFLICTS, stopped):
            return _assignment(solver, variables)
        if solver.accum_stats()["conflicts"] > MAX_PROOF_CONFLICTS:
            raise GaveUp("The SAT solver answers 'unsatisfiable', but its proof is too long to check.")
    with _solver(formula, with_proof=True) as solver:
        _solve(solver, 2 * MAX_PROOF_CONFLICTS, stopped)
        lines = solver.get_proof()
    return elaborate(formula, [tuple({*map(int, line.split()[:-1])}) for line in lines if line[:1] != "d"], stopped)


def find_model(formula: list[Clause], variables: int, conflicts: int, stopped: Callable[[], bool]) -> Signs | None:
    """None if there is no model. Raises GaveUp."""
    with _solver(formula, with_proof=False) as solver:
        return _assignment(solver, variables) if _solve(solver, conflicts, stopped) else None


def _solver(formula: list[Clause], *, with_proof: bool) -> Any:
    return require_extra("pysat.solvers", "sat").Glucose4(bootstrap_with=formula, with_proof=with_proof)


def _solve(solver: Any, conflicts: int, stopped: Callable[[], bool]) -> bool:
    while solver.accum_stats()["conflicts"] < conflicts:
        if stopped():
            raise GaveUp("The search was stopped.")
        solver.conf_budget(_SLICE)
        # With expect_interrupt, PySAT leaves the handler of Ctrl-C alone.
        if (answer := solver.solve_limited(expect_interrupt=True)) is not None:
            return bool(answer)
    raise GaveUp(f"The SAT solver had no answer after {conflicts:,} conflicts, which is its limit.")


def _assignment(solver: Any, variables: int) -> Signs:
    assignment, model = np.ones(variables, np.int8), solver.get_model()[:variables]
    assignment[: len(model)] = np.sign(model)
    return assignment

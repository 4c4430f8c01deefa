"""Asking CaDiCaL, through PySAT, for an assignment or a proof. In the main thread it would take over Ctrl-C."""

import tempfile
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple

import numpy as np

from certcheck.csp.model.basics import Signs
from certcheck.csp.model.instance import Clause
from certcheck.csp.search.derivation import Derivation
from certcheck.csp.search.elaboration import GaveUp, TooLong, elaborate
from certcheck.problem.errors import require_extra

MAX_CONFLICTS = 1_000_000
# A longer search gives no proof that fits a certificate.
MAX_PROOF_CONFLICTS = 200_000
# Python stands still while the solver runs, and a conflict takes longer in a larger formula.
_SLICE, _LEAST_SLICE, _SLICE_WORK = 2000, 100, 40_000_000
_NO_ROOM = "set TMPDIR to a folder with room."


class Answer(NamedTuple):
    # The first variables of a model, or None for the solver's word that there is none.
    model: Signs | None
    conflicts: int


def solve(formula: list[Clause], variables: int, stopped: Callable[[], bool], most: int = MAX_CONFLICTS) -> Answer:
    """With no proof, which would fill a temporary file during a long search. Raises GaveUp."""
    if () in formula:
        return Answer(None, 0)
    with _solver() as solver:
        if not _satisfiable(solver, formula, most, stopped):
            return Answer(None, _conflicts(solver))
        assignment, model = np.ones(variables, np.int8), solver.get_model()[:variables]
        assignment[: len(model)] = np.sign(model)
        return Answer(assignment, _conflicts(solver))


def refutation(formula: list[Clause], answer: Answer, stopped: Callable[[], bool]) -> dict[str, Any]:
    """The resolution proof behind an answer with no model. Raises GaveUp."""
    if () in formula:
        return Derivation([()]).proof_of(0)
    if answer.conflicts > MAX_PROOF_CONFLICTS:
        raise TooLong
    try:
        with tempfile.TemporaryFile() as trace:
            return _traced_refutation(formula, trace, stopped)
    except OSError as error:
        raise GaveUp(f"The SAT solver's proof could not be kept ({error.strerror}); {_NO_ROOM}") from None


def _traced_refutation(formula: list[Clause], trace: IO[bytes], stopped: Callable[[], bool]) -> dict[str, Any]:
    bindings = require_extra("pysolvers", "sat")
    with _solver() as solver:
        # PySAT's with_proof starts the trace before LRAT can be chosen, so it is started here instead.
        solver.configure({"lrat": 1, "binary": 0})
        solver.prfile, solver.prfp = trace, bindings.cadical195_tracepr(solver.cadical, trace)
        _satisfiable(solver, formula, 2 * MAX_PROOF_CONFLICTS, stopped)
        bindings.flushpr(solver.prfp)
        trace.seek(0)
        return elaborate(formula, _whole_lines(trace), stopped)


def _whole_lines(trace: IO[bytes]) -> Iterator[bytes]:
    """The solver does not report a failed write, so a full disk shows only as a line that is cut off."""
    for line in trace:
        if not line.endswith(b"\n"):
            raise GaveUp(f"The SAT solver's proof is cut off; {_NO_ROOM}")
        yield line


def _solver() -> Any:
    return require_extra("pysat.solvers", "sat").Cadical195()


def _conflicts(solver: Any) -> int:
    return solver.accum_stats()["conflicts"]


def _satisfiable(solver: Any, formula: list[Clause], most: int, stopped: Callable[[], bool]) -> bool:
    solver.append_formula(formula)
    while _conflicts(solver) < most:
        if stopped():
            raise GaveUp("The search was stopped.")
        solver.conf_budget(max(_LEAST_SLICE, min(_SLICE, _SLICE_WORK // (1 + len(formula)))))
        if (answer := solver.solve_limited()) is not None:
            return answer
    raise GaveUp(f"The SAT solver had no answer after {most:,} conflicts, which is its limit.")

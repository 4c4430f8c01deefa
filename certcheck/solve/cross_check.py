"""A second opinion on OPT from another solver. It never changes what was proved."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from certcheck.problem.errors import CertcheckError, InputError, require_extra
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.runtime.effort import Effort
from certcheck.search.other_solvers.common import InexpressibleError, Proposal
from certcheck.search.other_solvers.milp import require_solver
from certcheck.solve.opt import BoundedResult
from certcheck.solve.second_solver import ask_solver

DEFAULT_SECONDS = 60
DEFAULT_MILP_SOLVER = "HiGHS"

Agreement = Literal["agrees", "disagrees", "inconclusive", "not_applicable"]


@dataclass(frozen=True)
class CrossCheck:
    method: str
    solver: str
    status: Agreement
    reason: str
    # The least error that the solver reports, unchecked.
    reported: Fraction | None = None
    # The solver's halfspace, and its error counted exactly.
    witness: Halfspace | None = None
    recounted: Fraction | None = None
    seconds: float = 0.0

    def __bool__(self) -> bool:
        return self.status == "agrees"

    def describe(self) -> str:
        recount = "" if self.recounted is None else f" Counted exactly, its halfspace has error {self.recounted}."
        return f"Cross-check with {self.solver}: {self.status.replace('_', ' ')}; {self.reason}.{recount}"

    def to_json(self) -> dict[str, Any]:
        errors = {
            name: None if (error := getattr(self, name)) is None else str(error) for name in ("reported", "recounted")
        }
        return vars(self) | errors | {"witness": self.witness and self.witness.to_json()}


def require_method(method: str, solver: str | None = None) -> str:
    """The name of the solver, if it can be run. Call this before a long search."""
    if method == "milp":
        require_solver(solver or DEFAULT_MILP_SOLVER)
        return solver or DEFAULT_MILP_SOLVER
    if method != "z3":
        raise InputError(f"the cross-check is {method!r:.60}; give z3 or milp")
    if solver is not None:
        raise InputError(f"the solver is {solver!r:.60}, but only the milp cross-check takes one; leave it out")
    require_extra("z3", "solvers")
    return "Z3"


def cross_check(result: BoundedResult, method: str, solver: str | None = None, time_limit: Any = None) -> CrossCheck:
    """Solve the result's problem afresh with "z3" or "milp", for a minute unless `time_limit` says otherwise.

    Args:
        result: A result of `opt`, `certify` or `learn`.
        method: "z3" for exact arithmetic, or "milp" for a floating-point solver.
        solver: For "milp", the name of a solver that PuLP can call.
    """
    name, problem = require_method(method, solver), result.problem
    seconds = Effort(DEFAULT_SECONDS if time_limit is None else time_limit).seconds_left
    try:
        proposal = ask_solver(problem, method, name, seconds)
    except InexpressibleError as error:
        return CrossCheck(method, name, "not_applicable", str(error))
    except KeyboardInterrupt:
        return CrossCheck(method, name, "inconclusive", "it was interrupted")
    witness = min((_in_class(problem, reading) for reading in proposal.witnesses), key=problem.error, default=None)
    recounted = None if witness is None else problem.error(witness)
    if recounted is not None and recounted < result.lower:
        raise CertcheckError(f"{witness} has error {recounted}, which refutes the proved lower bound {result.lower}")
    status, reason = _compare(result, proposal, floating=method == "milp")
    return CrossCheck(method, name, status, reason, proposal.error, witness, recounted, proposal.seconds)


def _in_class(problem: MarginProblem, halfspace: Halfspace) -> Halfspace:
    return halfspace if problem.contains(halfspace) else halfspace.normalized(problem.norm, problem.budget)


def _compare(result: BoundedResult, proposal: Proposal, *, floating: bool) -> tuple[Agreement, str]:
    if proposal.error is None:
        return "inconclusive", f"it gave no solution in {proposal.seconds:.3g} s"
    if not proposal.finished and proposal.error >= result.lower:
        return "inconclusive", f"it had reached {proposal.error} at its time limit, after {proposal.seconds:.3g} s"
    if result.lower <= proposal.error <= result.upper:
        within = "" if result.lower == result.upper else ", which is within the proved bounds"
        return "agrees", f"it reports the optimum {proposal.error}{within}"
    caveat = "it works in floating point, with tolerances, so " if floating else ""
    return "disagrees", f"it reports {proposal.error}, but {caveat}the proof of {result.proved.describe()} stands"

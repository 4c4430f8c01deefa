"""Bounds on OPT, and the claim of kind "opt". Other kinds of claim build on `check_bounds`."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Finding, Outcome, model_field, only, rational_field
from certcheck.checker.points import Points
from certcheck.checker.proof import Proof
from certcheck.checker.records import field
from certcheck.checker.stream import proved_lower_bound
from certcheck.problem.boxes import UNBOUNDED, Interval
from certcheck.problem.errors import ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import exact, non_negative
from certcheck.problem.sample import Sample
from certcheck.problem.wording import brief

Status = Literal["optimal", "bounded"]

# Less of a proof than this does not repay starting a process.
_BYTES_PER_PROCESS = 1 << 24


@dataclass(frozen=True)
class Bounds:
    """lower ≤ OPT ≤ upper. The proof shows the first, and the witness the second."""

    lower: Fraction
    upper: Fraction
    witness: Halfspace
    proof: Proof

    @property
    def status(self) -> Status:
        return "optimal" if self.lower == self.upper else "bounded"

    def to_json(self) -> dict[str, Any]:
        return {"lower": str(self.lower), "upper": str(self.upper), "witness": self.witness.to_json()}

    def describe(self) -> str:
        if self.lower == self.upper:
            return f"OPT = {brief(self.upper)}".replace("= ≈", "≈ ")
        return f"{brief(self.lower, 'down')} ≤ OPT ≤ {brief(self.upper, 'up')}"


def witness_error(problem: MarginProblem, witness: Halfspace) -> Fraction:
    if len(witness.weights) != problem.sample.dimension or witness.ties != 1 or not problem.contains(witness):
        raise ProofError("the witness is not in the class of halfspaces")
    return problem.error(witness)


def check_bounds(problem: MarginProblem, claimed: Any, proof: Proof, jobs: int = 1) -> Bounds:
    """Check what `Bounds.to_json` wrote."""
    lower, upper = rational_field(claimed, "lower"), rational_field(claimed, "upper")
    witness = model_field(claimed, "witness", problem.sample)
    error = witness_error(problem, witness)
    if error != upper:
        raise ProofError(f"the witness errs on {error}, but the claimed upper bound is {upper}")
    jobs = min(jobs, proof.size // _BYTES_PER_PROCESS)
    proved = proved_lower_bound(Points.of(problem), proof, jobs) if len(proof) else 0
    if not 0 <= lower <= proved:
        raise ProofError(f"the proof shows OPT ≥ {proved}, but the claimed lower bound is {lower}")
    return Bounds(lower, upper, witness, proof)


def claimed_problem(claimed: Any, sample: Sample) -> MarginProblem:
    """Read what `MarginProblem.to_json` wrote."""
    gamma, norm = rational_field(claimed, "gamma"), field(claimed, "norm", str)
    intercept = field(claimed, "intercept", bool)
    budget, bounds = _claimed_budget(claimed, sample), _claimed_feature_bounds(claimed, sample)
    return MarginProblem(sample, non_negative(gamma, "gamma"), Norm.of(norm), intercept, budget, bounds)


def _claimed_budget(claimed: Any, sample: Sample) -> tuple[Fraction, ...] | None:
    if claimed.get("budget") is None:
        return None
    stated = field(claimed, "budget", list)
    if len(stated) != sample.dimension:
        raise ProofError(f"the budget needs {sample.dimension} values, one for each feature")
    budget = tuple(non_negative(factor, "a feature's budget") for factor in stated)
    return None if all(factor == 1 for factor in budget) else budget


def _claimed_feature_bounds(claimed: Any, sample: Sample) -> tuple[Interval, ...] | None:
    if claimed.get("bounds") is None:
        return None
    stated = field(claimed, "bounds", list)
    if len(stated) != sample.dimension or any(type(ends) is not list or len(ends) != 2 for ends in stated):
        raise ProofError(f"the bounds need {sample.dimension} pairs, one for each feature")
    bounds = tuple((_claimed_end(low), _claimed_end(high)) for low, high in stated)
    return None if set(bounds) == {UNBOUNDED} else bounds


def _claimed_end(end: Any) -> Fraction | None:
    return None if end is None else exact(end, "a feature's bound")


def opt_claim(problem: MarginProblem, bounds: Bounds) -> dict[str, Any]:
    total = str(problem.sample.total)
    return {"kind": "opt", **problem.to_json(), "status": bounds.status, "total": total, **bounds.to_json()}


def check_opt(certificate: Certificate, jobs: int) -> Finding:
    problem = claimed_problem(certificate.claim, only(certificate.samples, "sample"))
    bounds = check_bounds(problem, certificate.claim, only(certificate.proofs, "proof"), jobs)
    outcome = Outcome.PROVED if bounds.lower == bounds.upper else Outcome.UNDECIDED
    return Finding(opt_claim(problem, bounds), f"{bounds.describe()} for {problem.describe()}.", outcome)

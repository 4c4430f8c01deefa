"""Checking a certificate for a user."""

import os
from dataclasses import dataclass, field
from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Outcome
from certcheck.checker.kinds import check_certificate
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.files import PathLike
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import Number, non_negative
from certcheck.problem.processes import cores
from certcheck.problem.sample import Sample
from certcheck.readers import matching
from certcheck.readers.arguments import as_halfspace


@dataclass(frozen=True, eq=False)
class Verification:
    # The proof holds, and the claim matches everything that was given.
    valid: bool
    # Only what was proved: empty, like `statement`, if the proof is rejected.
    claim: dict[str, Any] = field(repr=False)
    statement: str
    outcome: Outcome
    # Why it is not valid.
    reason: str | None = None
    # The data that the claim's sample was compared with.
    sample: Sample | None = None
    # Whether the claim was found to be about the given data. None if no one file could match it.
    tied: bool | None = None

    def __bool__(self) -> bool:
        """True only for a valid proof of a settled, passing claim."""
        return self.outcome is Outcome.PROVED

    def describe(self) -> str:
        return f"Valid certificate. {self.statement}" if self.valid else f"REJECTED: {self.reason}."

    def to_json(self) -> dict[str, Any]:
        return {
            "valid": self.valid,
            "claim": self.claim,
            "statement": self.statement,
            "outcome": self.outcome.name.lower(),
            "reason": self.reason,
        }


def verify(
    certificate: Certificate | PathLike,
    *,
    data: Any = None,
    model: Any = None,
    gamma: Number | None = None,
    norm: Number | None = None,
    delta: Number | None = None,
    nu: Number | None = None,
    epsilon: Number | None = None,
    expect_opt: Number | None = None,
    jobs: int | None = None,
) -> Verification:
    """Check a certificate of any kind, with no solver. Each other argument that is given must match its claim.

    `data` is a file or a Sample; for a claim about a CSP or Label Cover instance, that instance or its file.
    """
    jobs = cores() if jobs is None else require_whole(jobs, "jobs", 1, 1024)
    if not isinstance(certificate, Certificate | str | os.PathLike):
        raise InputError(f"the certificate is a {type(certificate).__name__}; give a file name or result.certificate")
    given = {"gamma": gamma, "delta": delta, "nu": nu, "epsilon": epsilon}
    expected: dict[str, Any] = {name: non_negative(value, name) for name, value in given.items() if value is not None}
    expected |= {} if norm is None else {"norm": Norm.of(norm)}
    optimum = None if expect_opt is None else non_negative(expect_opt, "expect_opt")
    halfspace = None if model is None else as_halfspace(model)
    try:
        stored = certificate if isinstance(certificate, Certificate) else Certificate.load(certificate)
        instance = None if data is None else matching.given_instance(data, stored)
        about_sample = data is not None and instance is None and len(stored.samples) == 1
        sample = matching.reread(data, stored) if about_sample else None
        claim, statement, outcome = check_certificate(stored, jobs)
    except ProofError as error:
        return Verification(False, {}, "", Outcome.FAILED, str(error))
    try:
        if instance is not None:
            matching.match_instance(claim, *instance)
        elif data is not None:
            matching.match_data(stored, sample)
        matching.match_values(claim, expected)
        if optimum is not None:
            matching.match_optimum(claim, optimum)
        if halfspace is not None:
            matching.match_model(stored, sample, halfspace)
    except matching.Mismatch as mismatch:
        return Verification(False, claim, statement, Outcome.FAILED, str(mismatch), sample)
    tied = data is not None if matching.can_match_a_file(stored) else None
    return Verification(True, claim, statement, outcome, None, sample, tied)

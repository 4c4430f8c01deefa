"""Checking a certificate for a referee: its proof, and that its claim is the one that the referee means."""

import inspect
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Outcome
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.numbers import Number
from certcheck.problem.sample import Sample
from certcheck.registry import REDUCTIONS
from certcheck.results import Result
from certcheck.runtime.files import PathLike
from certcheck.runtime.processes import cores
from certcheck.verification.advice import as_options, matching_options, reading_for
from certcheck.verification.formal import check_formally, formal_program
from certcheck.verification.kinds import check_certificate
from certcheck.verification.matching import compare

_JSON_KEYS = ("kind", "terms", "compared", "not_compared", "not_shown", "matching_options", "formal")


@dataclass(frozen=True, eq=False, repr=False)
class VerifyResult(Result):
    """True only for a valid proof of a settled, passing claim."""

    # The proof holds, the claim matches everything that was given, and every required check holds.
    valid: bool
    # Only what was proved: empty, like `statement`, if the proof is rejected.
    claim: dict[str, Any]
    statement: str
    outcome: Outcome
    # Why it is not valid.
    reason: str | None = None
    # The command that makes such a claim, and the claim's terms as its options.
    kind: str | None = None
    terms: str = ""
    compared: list[str] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)
    # The status of each check that is not applicable or undecided, by its name.
    not_shown: dict[str, str] = field(default_factory=dict)
    # After a mismatch: options under which the certificate matches the referee's files, if there are any.
    matching_options: str | None = None
    # The verified checker has also accepted the proof.
    formal: bool = False
    # The referee's samples, and the certificate that they were compared with.
    samples: Sequence[Sample] = ()
    certificate: Certificate | None = None

    def describe(self) -> str:
        return f"Valid certificate. {self.statement}" if self.valid else f"REJECTED: {self.reason}."

    def to_json(self) -> dict[str, Any]:
        return {
            "valid": self.valid,
            "claim": self.claim,
            "statement": self.statement,
            "outcome": self.outcome.name.lower(),
            "reason": self.reason,
            **{name: getattr(self, name) for name in _JSON_KEYS},
        }


def verify(
    certificate: Certificate | PathLike,
    *,
    data: Any = None,
    model: Any = None,
    kind: str | None = None,
    gamma: Any = None,
    norm: Number | None = None,
    intercept: bool | None = None,
    budget: Any = None,
    bounds: Any = None,
    delta: Number | None = None,
    nu: Number | None = None,
    epsilon: Number | None = None,
    as_given: bool | None = None,
    holdout: Any = None,
    confidence: Number | None = None,
    expect_opt: Number | None = None,
    require: str | Sequence[str] | None = None,
    formal: bool = False,
    jobs: int | None = None,
    **options: Any,
) -> VerifyResult:
    """Check a certificate of any kind, with no solver, and compare its claim with every term that is given.

    Args:
        certificate: A certificate, or its file.
        data: A file or a Sample; for a claim about a reduction's instance, that instance or its file. For a gap, a
            list of two: YES and NO.
        model: The model that the claim must be about; for a curve, perhaps several.
        kind: The command that must have made the claim, like "certify".
        gamma: The margin, or a curve's margins. With it, a term that is left out has its command's default.
        norm, intercept, budget, bounds, delta, nu, epsilon, as_given: As in the function that made the claim.
        holdout, confidence: As in `certify`. The holdout may also be a file, which is read like `data`.
        expect_opt: Both proved bounds must be this number.
        require: The names of checks that must hold.
        formal: Also run the verified checker, which `make formal` builds. Both checkers must accept.
        jobs: The processes for a long proof; by default one for each core.
        options: Those of `read`, like label= and drop=, for the files in `data`; and the terms of a claim about a
            reduction, named as in the function that made it.
    """
    reduction_terms, reading = _split(options)
    stated = {
        "data": data,
        "model": model,
        "kind": kind,
        "gamma": gamma,
        "norm": norm,
        "intercept": intercept,
        "budget": budget,
        "bounds": bounds,
        "delta": delta,
        "nu": nu,
        "epsilon": epsilon,
        "as_given": as_given,
        "holdout": holdout,
        "confidence": confidence,
        **reduction_terms,
        "expect_opt": expect_opt,
    }
    arguments = {name: value for name, value in stated.items() if value is not None}
    given = dict(arguments)
    jobs = cores() if jobs is None else require_whole(jobs, "jobs", 1, 1024)
    if not isinstance(certificate, Certificate | str | os.PathLike):
        raise InputError(f"the certificate is a {type(certificate).__name__}; give a file name or result.certificate")
    if not isinstance(formal, bool):
        raise InputError(f"formal is {formal!r:.60}; give True or False")
    reading = _reader_options(reading)
    if data is not None:
        given["data"] = list(data) if isinstance(data, list | tuple) and data else [data]
    if model is not None:
        given["model"] = _checked_model(model)
    try:
        stored = certificate if isinstance(certificate, Certificate) else Certificate.load(certificate)
        program = formal_program(stored) if formal else None
        with _advising(stored, given, reading):
            files = _read_early(stored, given, reading)
        finding = check_certificate(stored, jobs)
        if program is not None:
            check_formally(stored, program)
    except ProofError as error:
        return VerifyResult(False, {}, "", Outcome.FAILED, str(error))
    with _advising(stored, given, reading):
        comparison = compare(stored, finding.claim, given, reading, files)
    if reading and not comparison.has_read and not comparison.differences:
        raise InputError(
            f"no sample file is read, so {as_options(reading)} has no use; add --data FILE or leave it out"
        )
    checks = finding.claim.get("checks", [])
    reasons = comparison.differences + _unmet(checks, [require] if isinstance(require, str) else require or ())
    return VerifyResult(
        valid=not reasons,
        claim=finding.claim,
        statement=finding.statement,
        outcome=Outcome.FAILED if reasons else finding.outcome,
        reason="; ".join(reasons) or None,
        kind=comparison.command,
        terms=as_options(comparison.claimed_terms),
        compared=comparison.compared,
        not_compared=comparison.not_compared,
        not_shown={check["name"]: check["status"] for check in checks if check["status"] not in ("holds", "fails")},
        matching_options=matching_options(comparison, arguments) if comparison.differences else None,
        formal=formal,
        samples=comparison.samples,
        certificate=stored,
    )


def _read_early(stored: Certificate, given: dict[str, Any], reading: dict[str, Any]) -> dict[Any, Sample]:
    """The referee's samples, so that a mistyped name or option shows before a long proof is checked."""
    named = [*given.get("data", ()), given.get("holdout")]
    paths = [path for path in named if isinstance(path, str | os.PathLike)]
    if not paths or stored.claim.get("kind") in REDUCTIONS:
        return {}
    from certcheck.readers.data import read

    return {path: read(path, **reading) for path in paths}


@contextmanager
def _advising(stored: Certificate, given: dict[str, Any], reading: dict[str, Any]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if "data" in given and (advised := reading_for(stored, given["data"])) and advised != reading:
            raise InputError(f"{error}. The certificate's author read the data with {as_options(advised)}") from None
        raise


def _checked_model(model: Any) -> Any:
    """A file is read once. A pipeline is kept, so that its imputers are compared with the data's."""
    from certcheck.readers.arguments import as_halfspace
    from certcheck.readers.several import is_several

    if is_several(model):
        return model
    halfspace = as_halfspace(model)
    return halfspace if isinstance(model, str | os.PathLike) else model


def _split(options: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The terms that a reduction declares, and the other options."""
    declared = {name for reduction in REDUCTIONS for name in import_module(f"certcheck.{reduction}.terms").TERMS}
    terms = {name: value for name, value in options.items() if name in declared}
    others = {name: value for name, value in options.items() if name not in declared}
    return terms, others


def _reader_options(reading: dict[str, Any]) -> dict[str, Any]:
    """Those that differ from the defaults of `read`."""
    if not reading:
        return {}
    from certcheck.readers.data import read

    known = inspect.signature(read).parameters
    for name in reading:
        if name not in known or name == "path":
            raise TypeError(f"verify() got an unexpected keyword argument {name!r}")
    return {name: value for name, value in reading.items() if value is not known[name].default}


def _unmet(checks: list[dict[str, Any]], required: Sequence[str]) -> list[str]:
    reasons = []
    for name in required:
        statuses = {check["status"] for check in checks if check["name"] == name}
        if not statuses:
            names = ", ".join(check["name"] for check in checks) or "none"
            reasons.append(f"the required check {name!r:.60} is not in the claim, whose checks are: {names}")
        elif statuses != {"holds"}:
            reasons.append(f"the required check {name} does not hold: its status is {min(statuses - {'holds'})}")
    return reasons

"""Checking a certificate, and that its claim is the one that the user means."""

import inspect
import os
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Outcome, model_field
from certcheck.checker.kinds import check_certificate
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.files import PathLike
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.labels import folded, label_key
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import Number, exact, magnitude, non_negative, plain, wide_enough
from certcheck.problem.sample import Sample
from certcheck.readers.arguments import as_halfspace, in_terms_of
from certcheck.readers.data import read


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
    # For a claim about a CSP, the summary of the instance that it was found to be about.
    instance: dict[str, Any] | None = None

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


class _Mismatch(Exception):
    """The proof holds, but of another claim than the user's."""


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
    jobs: int = 1,
) -> Verification:
    """Check a certificate of any kind, with no solver. Each other argument that is given must match its claim.

    `data` is a file or a Sample; for a claim from `certcheck.csp`, a file or an Instance.
    """
    jobs = require_whole(jobs, "jobs", 1, 1024)
    if not isinstance(certificate, Certificate | str | os.PathLike):
        raise InputError(f"the certificate is a {type(certificate).__name__}; give a file name or result.certificate")
    given = {"gamma": gamma, "delta": delta, "nu": nu, "epsilon": epsilon}
    expected: dict[str, Any] = {name: non_negative(value, name) for name, value in given.items() if value is not None}
    expected |= {} if norm is None else {"norm": Norm.of(norm)}
    optimum = None if expect_opt is None else non_negative(expect_opt, "expect_opt")
    halfspace = None if model is None else as_halfspace(model)
    try:
        stored = certificate if isinstance(certificate, Certificate) else Certificate.load(certificate)
        about_instance = stored.claim.get("kind") == "csp"
        instance = _instance_summary(data) if data is not None and about_instance else None
        sample = _reread(data, stored) if data is not None and not about_instance and len(stored.samples) == 1 else None
        claim, statement, outcome = check_certificate(stored, jobs)
    except ProofError as error:
        return Verification(False, {}, "", Outcome.FAILED, str(error))
    try:
        if instance is not None:
            _match_instance(claim, instance)
        elif data is not None:
            _match_data(stored, sample)
        _match_values(claim, expected)
        if optimum is not None:
            _match_optimum(claim, optimum)
        if halfspace is not None:
            _match_model(stored, sample, halfspace)
    except _Mismatch as mismatch:
        return Verification(False, claim, statement, Outcome.FAILED, str(mismatch), sample)
    return Verification(True, claim, statement, outcome, None, sample, instance)


def _instance_summary(data: Any) -> dict[str, Any]:
    from certcheck.readers.dimacs import as_instance

    return as_instance(data).summary


def _match_instance(claim: dict[str, Any], summary: dict[str, Any]) -> None:
    claimed = _claimed(claim, "instance")
    for name, value in summary.items():
        if claimed[name] != value:
            raise _Mismatch(f"the data's instance has {name} {value}, but the certificate's has {claimed[name]}")


def _reread(data: Sample | PathLike, certificate: Certificate) -> Sample:
    if isinstance(data, Sample):
        return data
    if not isinstance(data, str | os.PathLike):
        raise InputError(f"data is a {type(data).__name__}; give a file name or certcheck.Sample(X, y)")
    claimed = certificate.samples[0]
    if claimed.source is None:
        # A sample made in Python has no recorded options, but it does name its positive class.
        sample = read(data)
        if [*map(label_key, reversed(sample.classes))] != [*map(label_key, claimed.classes)]:
            return sample
        source = {**(sample.source or {}), "positive": sample.classes[0]}
        return sample.changed(labels=-sample.labels, classes=sample.classes[::-1], source=source)
    options = {name: value for name, value in claimed.source.items() if name != "format"}
    if unknown := options.keys() - list(inspect.signature(read).parameters)[1:]:
        raise ProofError(f"the recorded option {min(unknown)!r:.40} is unknown")
    return read(data, **options)


def _match_data(certificate: Certificate, sample: Sample | None) -> None:
    if sample is None:
        raise _Mismatch(f"the claim is about {len(certificate.samples)} samples, so it cannot match one data file")
    claimed = certificate.samples[0]
    if claimed.numerators.shape != sample.numerators.shape:
        sizes = (f"{len(side):,} rows of {side.dimension} features" for side in (sample, claimed))
        raise _Mismatch("the data has {}, but the certificate has {}".format(*sizes))
    if not claimed.same_values(sample):
        raise _Mismatch(_first_difference(sample, claimed))
    if sample.features and claimed.features:
        for ours, theirs in zip(sample.features, claimed.features, strict=True):
            if folded(ours) != folded(theirs):
                raise _Mismatch(f"the data has the feature {ours!r:.60} where the certificate has {theirs!r:.60}")
    if claimed.source is not None and [*map(label_key, sample.classes)] != [*map(label_key, claimed.classes)]:
        raise _Mismatch(f"the data's classes are {sample.classes}, but the certificate's are {claimed.classes}")


def _first_difference(ours: Sample, theirs: Sample) -> str:
    def differ(numerators: str, denominator: str) -> Any:
        sides = [
            (getattr(one, numerators), getattr(other, denominator)) for one, other in ((ours, theirs), (theirs, ours))
        ]
        left, right = (wide_enough(values, (magnitude(values) + 1) * factor) * factor for values, factor in sides)
        return left != right

    cells = [differ("numerators", "denominator"), ours.labels != theirs.labels]
    table = np.column_stack([*cells, differ("weight_numerators", "weight_denominator")])
    row, column = divmod(int(table.argmax()), table.shape[1])
    name = [*(f"feature {name!r:.60}" for name in ours.feature_names), "the label", "the weight"][column]
    found, claimed = (
        plain([*side.point(row), Fraction(int(side.labels[row])), side.rows([row]).total][column])
        for side in (ours, theirs)
    )
    return f"in row {row + 1} of the sample, {name} is {found:.60} in the data, but {claimed:.60} in the certificate"


def _claimed(claim: dict[str, Any], name: str) -> Any:
    if claim.get(name) is None:
        raise _Mismatch(f"this claim, of kind {claim['kind']!r}, has no {name}")
    return claim[name]


def _match_values(claim: dict[str, Any], expected: dict[str, Fraction | Norm]) -> None:
    for name, value in expected.items():
        # The checker wrote the claim, so its numbers are in the one form that str gives.
        if _claimed(claim, name) != str(value):
            raise _Mismatch(f"the claim's {name} is {claim[name]}, not {value}")


def _match_optimum(claim: dict[str, Any], optimum: Fraction) -> None:
    if not all(isinstance(claim.get(end), str) for end in ("lower", "upper")):
        raise _Mismatch(f"this claim, of kind {claim['kind']!r}, is not about one OPT")
    lower, upper = exact(claim["lower"], "lower"), exact(claim["upper"], "upper")
    if not lower == upper == optimum:
        proved = f"OPT = {lower}" if lower == upper else f"only {lower} ≤ OPT ≤ {upper}"
        raise _Mismatch(f"the certificate proves {proved}, not OPT = {optimum}")


def _match_model(certificate: Certificate, sample: Sample | None, model: Halfspace) -> None:
    _claimed(certificate.claim, "model")
    claimed = model_field(certificate.claim, "model", certificate.samples[0])
    try:
        model = in_terms_of(sample or certificate.samples[0], model)
    except InputError as error:
        raise _Mismatch(str(error)) from None
    names = [*(f"weight of {name!r:.60}" for name in certificate.samples[0].feature_names), "intercept", "ties"]
    values = ([*side.weights, side.intercept or Fraction(0), Fraction(side.ties)] for side in (model, claimed))
    for name, ours, theirs in zip(names, *values, strict=True):
        if ours != theirs:
            raise _Mismatch(f"the model's {name} is {plain(ours):.60}, but {plain(theirs):.60} in the certificate")

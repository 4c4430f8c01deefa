"""OPT at rising margins, and the claim of kind "curve".

A point that is right at some margin is right at every smaller one, so a lower bound holds at every larger margin.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any

from certcheck.checker.bounds import Bounds, check_bounds, claimed_problem
from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Finding, Outcome, model_field, only, rational_field
from certcheck.checker.proof import Proof
from certcheck.checker.records import field
from certcheck.checker.verdict import Promise
from certcheck.problem.errors import ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import plain
from certcheck.problem.rising import rising_errors
from certcheck.problem.sample import Sample
from certcheck.problem.wording import brief


@dataclass(frozen=True, eq=False)
class Curve:
    # They differ only in their margins, which rise.
    problems: Sequence[MarginProblem]
    proved: Sequence[Bounds]
    # One model without a name, or several by name; never both.
    model: Halfspace | None
    models: Mapping[str, Halfspace]

    @cached_property
    def errors(self) -> list[Fraction | None]:
        """The model's robust error at each margin."""
        if self.model is None:
            return [None] * len(self.problems)
        return [*self._errors_of(self.model)]

    @cached_property
    def errors_by_model(self) -> dict[str, list[Fraction]]:
        return {name: self._errors_of(model) for name, model in self.models.items()}

    def _errors_of(self, model: Halfspace) -> list[Fraction]:
        promise = Promise.of(self.problems[0], model, 0, 0, 0, as_given=False)
        return rising_errors(self.problems, promise.model, normalize=True)

    @property
    def constant_error(self) -> Fraction:
        """The error, at every margin, of always predicting the heavier class."""
        sample = self.problems[0].sample
        return min(sample.weight_of(sample.labels > 0), sample.weight_of(sample.labels < 0))

    @property
    def outcome(self) -> Outcome:
        return Outcome.PROVED if all(bounds.lower == bounds.upper for bounds in self.proved) else Outcome.UNDECIDED

    def claim(self) -> dict[str, Any]:
        shared = self.problems[0].to_json()
        del shared["gamma"]
        points = [
            {"gamma": str(problem.gamma), "status": bounds.status, **bounds.to_json()}
            | ({} if error is None else {"error": str(error)})
            for problem, bounds, error in zip(self.problems, self.proved, self.errors, strict=True)
        ]
        judged: dict[str, Any] = {"model": self.model and self.model.to_json()}
        if self.models:
            judged["models"] = [{"name": name, "model": model.to_json()} for name, model in self.models.items()]
            for at, point in enumerate(points):
                point["errors"] = [str(errors[at]) for errors in self.errors_by_model.values()]
        return {
            "kind": "curve",
            **shared,
            **judged,
            "status": "optimal" if self.outcome is Outcome.PROVED else "bounded",
            "total": str(self.problems[0].sample.total),
            "points": points,
        }

    def heading(self) -> str:
        first = self.problems[0]
        setting = first.describe().replace(f", margin {plain(first.gamma)},", ",")
        return f"{'OPT' if self.outcome is Outcome.PROVED else 'Bounds on OPT'} at each margin γ, for {setting}."

    def table(self) -> list[list[str]]:
        """A header, and a row for each margin."""
        # Names are quoted, so that none can pass for the column of OPT.
        columns = {repr(name): errors for name, errors in self.errors_by_model.items()}
        if self.model is not None:
            columns["model's error"] = [error or Fraction(0) for error in self.errors]
        rows = [["γ", "OPT", *columns]]
        for at, (problem, bounds) in enumerate(zip(self.problems, self.proved, strict=True)):
            is_met = bounds.lower == bounds.upper
            value = brief(bounds.upper) if is_met else f"{brief(bounds.lower, 'down')} to {brief(bounds.upper, 'up')}"
            rows.append([plain(problem.gamma), value, *(brief(errors[at]) for errors in columns.values())])
        return rows

    def describe(self) -> str:
        rows = self.table()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
        constant = f"The best constant classifier has error {brief(self.constant_error)} at every margin."
        return "\n  ".join([self.heading(), *lines]) + f"\n{constant}"


def check_rising(
    problems: Sequence[MarginProblem], claimed: Sequence[Any], proofs: Sequence[Proof], jobs: int
) -> list[Bounds]:
    """Check bounds for problems that differ only in their margins. An earlier bound needs no second proof."""
    if not problems or not len(problems) == len(claimed) == len(proofs):
        raise ProofError("a curve needs at least one margin, and one proof, which may be empty, for each")
    if any(earlier.gamma >= later.gamma for earlier, later in pairwise(problems)):
        raise ProofError("a curve's margins must rise")
    checked, inherited = [], Fraction(0)
    for problem, point, proof in zip(problems, claimed, proofs, strict=True):
        lower = rational_field(point, "lower")
        own = {**point, "lower": "0"} if 0 <= lower <= inherited else point
        checked.append(replace(check_bounds(problem, own, proof, jobs), lower=lower))
        inherited = max(inherited, lower)
    return checked


def _claimed_models(claim: Any, sample: Sample) -> dict[str, Halfspace]:
    entries = [] if claim.get("models") is None else field(claim, "models", list)
    return {field(entry, "name", str): model_field(entry, "model", sample) for entry in entries}


def check_curve(certificate: Certificate, jobs: int) -> Finding:
    claim, sample = certificate.claim, only(certificate.samples, "sample")
    points = field(claim, "points", list)
    problems = [claimed_problem({**claim, "gamma": field(point, "gamma", str)}, sample) for point in points]
    model = None if claim.get("model") is None else model_field(claim, "model", sample)
    models = _claimed_models(claim, sample)
    if models and model is not None:
        raise ProofError("a curve has one model or a list of them, not both")
    curve = Curve(problems, check_rising(problems, points, certificate.proofs, jobs), model, models)
    return Finding(curve.claim(), curve.describe(), curve.outcome)

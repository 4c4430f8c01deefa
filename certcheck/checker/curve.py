"""OPT at rising margins, and the claim of kind "curve".

A point that is right at some margin is right at every smaller one, so a lower bound holds at every larger margin.
"""

from collections.abc import Sequence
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


@dataclass(frozen=True, eq=False)
class Curve:
    # They differ only in their margins, which rise.
    problems: Sequence[MarginProblem]
    bounds: Sequence[Bounds]
    model: Halfspace | None

    @cached_property
    def errors(self) -> list[Fraction | None]:
        """The model's robust error at each margin."""
        if self.model is None:
            return [None] * len(self.problems)
        return [Promise.of(problem, self.model, 0, 0, 0, as_given=False).error for problem in self.problems]

    @property
    def outcome(self) -> Outcome:
        return Outcome.PROVED if all(bounds.lower == bounds.upper for bounds in self.bounds) else Outcome.UNDECIDED

    def claim(self) -> dict[str, Any]:
        shared = self.problems[0].to_json()
        del shared["gamma"]
        points = [
            {"gamma": str(problem.gamma), "status": bounds.status, **bounds.to_json()}
            | ({} if error is None else {"error": str(error)})
            for problem, bounds, error in zip(self.problems, self.bounds, self.errors, strict=True)
        ]
        return {
            "kind": "curve",
            **shared,
            "model": self.model and self.model.to_json(),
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
        rows = [["γ", "OPT", "model's error"]]
        for problem, bounds, error in zip(self.problems, self.bounds, self.errors, strict=True):
            value = str(bounds.upper) if bounds.lower == bounds.upper else f"{bounds.lower} to {bounds.upper}"
            rows.append([plain(problem.gamma), value, str(error)])
        return rows if self.model else [row[:2] for row in rows]

    def describe(self) -> str:
        rows = self.table()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
        return "\n  ".join([self.heading(), *lines])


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


def check_curve(certificate: Certificate, jobs: int) -> Finding:
    claim, sample = certificate.claim, only(certificate.samples, "sample")
    points = field(claim, "points", list)
    problems = [claimed_problem({**claim, "gamma": field(point, "gamma", str)}, sample) for point in points]
    model = None if claim.get("model") is None else model_field(claim, "model", sample)
    curve = Curve(problems, check_rising(problems, points, certificate.proofs, jobs), model)
    return Finding(curve.claim(), curve.describe(), curve.outcome)

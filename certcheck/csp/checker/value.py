"""Bounds on VAL: an assignment from below; from above, enumeration, a refutation or a polynomial."""

import math
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from certcheck.checker.bounds import Status
from certcheck.checker.checks import fraction_text
from certcheck.checker.claims import Outcome, rational_field
from certcheck.checker.records import field
from certcheck.csp.checker.evidence import assignment_field, instance_field, optional
from certcheck.csp.checker.resolution import replay
from certcheck.csp.model.basics import Signs, one_of, patterns_of
from certcheck.csp.model.counting import Polynomial, dominates, formula, polynomial_bound, violated_everywhere
from certcheck.csp.model.instance import Instance
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import ProofError

_REASONS = {
    "trivial": "",
    "enumeration": " Every assignment was counted.",
    "resolution": " The upper bound is a replayed resolution proof.",
    "polynomial": " The upper bound is a polynomial's.",
}


@dataclass(frozen=True, eq=False, repr=False)
class ValueFacts:
    instance: Instance
    assignment: list[int]
    # What the assignment violates, and what every assignment is proved to.
    violated: int
    least_violated: int
    upper_by: str
    # Before it is rounded down to a multiple of 1/m.
    polynomial_bound: Fraction | None
    _: KW_ONLY
    evidence: dict[str, Any]

    @property
    def lower(self) -> Fraction:
        return self.instance.value_at(self.violated)

    @property
    def upper(self) -> Fraction:
        return self.instance.value_at(self.least_violated)

    @property
    def value(self) -> Fraction | None:
        return self.lower if self.outcome is Outcome.PROVED else None

    @property
    def status(self) -> Status:
        return "optimal" if self.outcome is Outcome.PROVED else "bounded"

    @property
    def outcome(self) -> Outcome:
        return Outcome.PROVED if self.violated == self.least_violated else Outcome.UNDECIDED

    def describe(self) -> str:
        bounds = f"VAL = {self.lower}" if self.outcome is Outcome.PROVED else f"{self.lower} ≤ VAL ≤ {self.upper}"
        return f"{bounds} for {self.instance.describe()}.{_REASONS[self.upper_by]}"

    def claim(self) -> dict[str, Any]:
        rationals = {
            name: fraction_text(getattr(self, name)) for name in ("value", "lower", "upper", "polynomial_bound")
        }
        others = {
            name: getattr(self, name) for name in ("status", "violated", "least_violated", "upper_by", "assignment")
        }
        return {"kind": "csp", "check": "value", "instance": self.instance.summary, **rationals, **others}


class UpperBound(NamedTuple):
    """Checked: every assignment violates at least `least` constraints."""

    evidence: dict[str, Any]
    least: int = 0
    polynomial_bound: Fraction | None = None


def check_value(evidence: dict[str, Any]) -> ValueFacts:
    instance = instance_field(evidence)
    assignment = assignment_field(evidence, instance)
    return judge_value(instance, assignment, check_upper(instance, field(evidence, "upper", dict)))


def judge_value(instance: Instance, assignment: Signs, upper: UpperBound) -> ValueFacts:
    evidence = {"instance": instance.to_json(), "assignment": assignment.tolist(), "upper": upper.evidence}
    bounds = instance.violated(assignment), upper.least, upper.evidence["by"], upper.polynomial_bound
    return ValueFacts(instance, assignment.tolist(), *bounds, evidence=evidence)


def check_upper(instance: Instance, upper: dict[str, Any]) -> UpperBound:
    reason = one_of(upper.get("by"), "the kind of upper bound", _REASONS)
    if reason == "enumeration":
        return enumerated(instance)[1]
    if reason == "resolution":
        least = require_whole(field(upper, "least_violated", int), "least_violated", 1, len(instance))
        replay(optional(upper, "resolution", dict), set(formula(instance, least - 1)))
        return UpperBound(upper, least)
    if reason == "polynomial":
        bound = polynomial_bound(instance, _dominating_polynomial(field(upper, "polynomial", list), instance))
        return UpperBound(upper, max(0, math.ceil((1 - bound) * len(instance))), bound)
    return UpperBound(upper)


def enumerated(instance: Instance) -> tuple[Signs, UpperBound]:
    """A best assignment, and the bound that it meets."""
    violated = violated_everywhere(instance)
    return patterns_of(violated.argmin(), instance.variables), UpperBound({"by": "enumeration"}, int(violated.min()))


def _dominating_polynomial(terms: list[Any], instance: Instance) -> Polynomial:
    last = len(instance.predicate.table) - 1
    polynomial = {
        require_whole(field(term, "monomial", int), "a monomial", 0, last): rational_field(term, "coefficient")
        for term in terms
    }
    if not dominates(polynomial, instance.predicate):
        raise ProofError("the polynomial is below the predicate at some pattern")
    return polynomial

"""Confidence limits from a holdout: the member `population` of a claim. See docs/certificate-claims.md."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from certcheck.checker.binomial import is_lower_limit, is_upper_limit
from certcheck.checker.bounds import Bounds
from certcheck.checker.verdict import Promise, Verdict
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import exact, plain
from certcheck.problem.sample import Sample
from certcheck.problem.wording import percent

DEFAULT_CONFIDENCE = Fraction(95, 100)
LIMITS = ("error_lower", "error_upper", "opt_lower", "opt_upper")
PREMISE = (
    "The held-out rows were drawn independently from the population, and played no part in choosing the model, "
    "the witness or the problem."
)
_COUNTS = ("errors", "clean_errors", "witness_errors", "witness_clean_errors", "lower")


def as_confidence(value: Any) -> Fraction:
    confidence = exact(value, "confidence")
    if not 0 < confidence < 1:
        raise InputError(f"confidence is {value}; give a probability above 0 and below 1, like 0.95")
    return confidence


def risk_of_each_limit(confidence: Fraction) -> Fraction:
    """By the union bound, the limits then hold together."""
    return (1 - confidence) / len(LIMITS)


def on_holdout(promise: Promise, holdout: Sample) -> Promise:
    """Only the rows change. Budgets and bounds keep their numbers, wherever those came from."""
    try:
        return replace(promise, problem=replace(promise.problem, sample=holdout))
    except InputError as error:
        raise InputError(f"in the holdout, {error}") from None


@dataclass(frozen=True, eq=False, repr=False)
class Population:
    """Limits on the model's error rate and on OPT's, which all hold with probability `confidence`, given PREMISE."""

    # The promise on the holdout, and checked bounds on OPT there. Their witness is the sample's.
    promise: Promise
    bounds: Bounds
    confidence: Fraction
    error_lower: Fraction
    error_upper: Fraction
    opt_lower: Fraction
    opt_upper: Fraction

    def __post_init__(self) -> None:
        risk = risk_of_each_limit(self.confidence)
        # No halfspace has fewer than `lower` errors on the holdout, the population's best one included.
        checks = {
            "error_lower": is_lower_limit(self.error_lower, self.errors, self.rows, risk),
            "error_upper": is_upper_limit(self.error_upper, self.errors, self.rows, risk),
            "opt_lower": is_lower_limit(self.opt_lower, self.lower, self.rows, risk),
            "opt_upper": is_upper_limit(self.opt_upper, self.witness_errors, self.rows, risk),
        }
        for name, holds in checks.items():
            if not holds:
                raise ProofError(f"the holdout does not support {name} = {plain(getattr(self, name)):.40}")

    def __repr__(self) -> str:
        return f"<Population: {self.describe()}>"

    @property
    def holdout(self) -> Sample:
        return self.promise.problem.sample

    @property
    def rows(self) -> int:
        return len(self.holdout)

    @property
    def errors(self) -> int:
        return int(self.promise.error)

    @cached_property
    def clean_errors(self) -> int:
        return self._misclassified(self.promise.model)

    @property
    def witness_errors(self) -> int:
        return int(self.bounds.upper)

    @cached_property
    def witness_clean_errors(self) -> int:
        return self._misclassified(self.bounds.witness)

    @property
    def lower(self) -> int:
        return math.floor(self.bounds.lower)

    def _misclassified(self, model: Halfspace) -> int:
        return int((model.predict(self.holdout) != self.holdout.labels).sum())

    @property
    def verdict(self) -> Verdict:
        factor, epsilon = 1 + self.promise.delta, self.promise.epsilon
        if self.promise.outside_ball or self.error_lower > factor * self.opt_upper + epsilon:
            return "fail"
        return "pass" if self.error_upper <= factor * self.opt_lower + epsilon else "undecided"

    def to_json(self) -> dict[str, Any]:
        numbers = {name: str(getattr(self, name)) for name in ("confidence", *_COUNTS, *LIMITS)}
        return {"rows": self.rows, **numbers, "verdict": self.verdict}

    def describe(self) -> str:
        return (
            f"On {self.rows:,} held-out rows the model has error {self.errors} ({self.clean_errors} unperturbed), and "
            f"the witness {self.witness_errors} ({self.witness_clean_errors} unperturbed).\n"
            f"In the population, with confidence {plain(100 * self.confidence)}%: {self.verdict.upper()}. The model's "
            f"error is {_percentages(self.error_lower, self.error_upper)}, and OPT is "
            f"{_percentages(self.opt_lower, self.opt_upper)}.\n"
            f"Premise, which is not checked: {PREMISE}"
        )


def _percentages(low: Fraction, high: Fraction) -> str:
    return f"{percent(low, direction='down')} to {percent(high, direction='up')}"

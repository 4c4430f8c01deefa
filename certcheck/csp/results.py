"""What `predicate`, `value`, `refute` and `reduce` return: the checker's facts, and how the search ended."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

from certcheck.checker.certificate import Certificate
from certcheck.checker.checks import fraction_text
from certcheck.csp.checker.predicate import PredicateFacts
from certcheck.csp.checker.reduction import ReductionFacts
from certcheck.csp.checker.refutation import RefutationFacts
from certcheck.csp.checker.value import ValueFacts
from certcheck.results import CheckedResult


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CspResult(CheckedResult):
    evidence: dict[str, Any]
    # Why a search stopped short. Not part of the claim.
    notes: tuple[str, ...] = ()
    # Ctrl-C ended the search. A caller that loops should stop too.
    interrupted: bool = False
    kind: ClassVar[str] = "csp"

    @classmethod
    def of(cls, facts: Any, *, interrupted: bool, notes: tuple[str, ...] = ()) -> Self:
        checked = {own.name: getattr(facts, own.name) for own in fields(facts)}
        return cls(**checked, notes=notes, interrupted=interrupted)

    @property
    def certificate(self) -> Certificate:
        return Certificate(self.claim(), self.evidence)

    def _shown(self) -> str:
        return " ".join([self.describe(), *self.notes])


@dataclass(frozen=True, eq=False, repr=False)
class PredicateResult(PredicateFacts, CspResult):
    check: ClassVar[str] = "predicate"


@dataclass(frozen=True, eq=False, repr=False)
class ValueResult(ValueFacts, CspResult):
    check: ClassVar[str] = "value"

    def extra_json(self) -> dict[str, Any]:
        return {"notes": self.notes}


@dataclass(frozen=True, eq=False, repr=False)
class RefuteResult(RefutationFacts, CspResult):
    check: ClassVar[str] = "refute"

    def extra_json(self) -> dict[str, Any]:
        return {"block_probability": fraction_text(self.block_probability), "notes": self.notes}


@dataclass(frozen=True, eq=False, repr=False)
class ReduceResult(ReductionFacts, CspResult):
    check: ClassVar[str] = "reduce"

    @property
    def certificate(self) -> Certificate:
        return Certificate(self.claim(), self.evidence, self.samples, self.proofs)

    def extra_json(self) -> dict[str, Any]:
        return {"chance_premise": self.chance_premise}

"""What `predicate`, `value`, `refute` and `reduce` return: the checker's facts, and how the search ended."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

from certcheck.checker.certificate import Certificate
from certcheck.checker.checks import fraction_text
from certcheck.csp.checker.predicate import PredicateFacts
from certcheck.csp.checker.reduction import ReductionFacts
from certcheck.csp.checker.refutation import RefutationFacts
from certcheck.csp.checker.resolution import resolvents
from certcheck.csp.checker.value import ValueFacts
from certcheck.csp.model.instance import Instance
from certcheck.problem.errors import InputError
from certcheck.results import CheckedResult
from certcheck.runtime.files import PathLike, whole_file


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

    def for_output(self, path: PathLike | None) -> Self:
        """With a note, if a proof was asked for and there is none."""
        if path is None or self.status == "refuted":
            return self
        return replace(self, notes=(*self.notes, f"There is no refutation, so {path} was not written."))

    def save_proof(self, path: PathLike) -> None:
        """As text, one clause a line."""
        if self.status != "refuted":
            raise InputError(f"the status is {self.status}, so there is no proof to save")
        with whole_file(path) as stream:
            stream.writelines(f"{line}\n".encode() for line in _proof_lines(self.instance, self.evidence["resolution"]))


@dataclass(frozen=True, eq=False, repr=False)
class ReduceResult(ReductionFacts, CspResult):
    check: ClassVar[str] = "reduce"

    @property
    def certificate(self) -> Certificate:
        return Certificate(self.claim(), self.evidence, self.samples, self.proofs)

    def extra_json(self) -> dict[str, Any]:
        return {"chance_premise": self.chance_premise}

    def save_sample(self, path: PathLike) -> None:
        with whole_file(path) as stream:
            stream.write(self.reduction.csv())

    def save_witness(self, path: PathLike) -> None:
        with whole_file(path) as stream:
            stream.write(json.dumps(self.witness.to_json()).encode() + b"\n")


def _proof_lines(instance: Instance, proof: dict[str, Any]) -> Iterator[str]:
    def text(clause: Any) -> str:
        return " ".join(map(str, [*sorted(clause, key=abs), 0]))

    clauses = [tuple(axiom) for axiom in proof["axioms"]]
    line_of = list(range(1, len(clauses) + 1))
    yield from (f"{at}: {text(axiom)} axiom {instance.axioms[axiom]}" for at, axiom in enumerate(clauses, 1))
    for chain in proof["chains"]:
        previous, line = line_of[chain[0]], line_of[-1]
        for step in resolvents(clauses, chain):
            line += 1
            yield f"{line}: {text(step.resolvent)} resolve {previous} {line_of[step.premise]} on {step.variable}"
            previous = line
        line_of.append(line)

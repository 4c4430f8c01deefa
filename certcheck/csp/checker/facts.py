"""What the checks of this package return, and how they read untrusted evidence."""

from dataclasses import dataclass
from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Outcome
from certcheck.checker.records import field
from certcheck.csp.model.basics import Signs
from certcheck.csp.model.instance import Instance, as_assignment
from certcheck.problem.errors import ProofError


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Facts:
    evidence: dict[str, Any]
    # Why a search stopped short. Not part of the claim.
    notes: tuple[str, ...] = ()
    # Ctrl-C ended the search. A caller that loops should stop too.
    interrupted: bool = False

    @property
    def outcome(self) -> Outcome:
        raise NotImplementedError

    def describe(self) -> str:
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        raise NotImplementedError

    def extra_json(self) -> dict[str, Any]:
        """Keys of --json that are no part of the claim."""
        return {}

    @property
    def certificate(self) -> Certificate:
        return Certificate(self.to_json(), self.evidence)

    def __bool__(self) -> bool:
        return self.outcome is Outcome.PROVED

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {' '.join([self.describe(), *self.notes])}>"


def optional(document: Any, name: str, kind: type) -> Any:
    return None if isinstance(document, dict) and document.get(name) is None else field(document, name, kind)


def integer_list(values: Any, name: str) -> list[int]:
    if type(values) is not list or not all(type(value) is int for value in values):
        raise ProofError(f"{name} must be a list of integers")
    return values


def instance_field(evidence: Any) -> Instance:
    stated = field(evidence, "instance", dict)
    return Instance(
        field(stated, "predicate", str), field(stated, "variables", int), field(stated, "constraints", list)
    )


def assignment_field(evidence: Any, instance: Instance) -> Signs:
    return as_assignment(field(evidence, "assignment", list), instance.variables)

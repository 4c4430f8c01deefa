"""How the checks of this package read untrusted evidence."""

from typing import Any

from certcheck.checker.records import field
from certcheck.csp.model.basics import Signs
from certcheck.csp.model.instance import Instance, as_assignment
from certcheck.problem.errors import ProofError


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

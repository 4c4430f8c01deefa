"""What every kind of claim shares: its outcome, and reading its untrusted fields."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from fractions import Fraction
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from certcheck.checker.records import field
from certcheck.problem.errors import ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import exact
from certcheck.problem.sample import Sample

Item = TypeVar("Item")


class Outcome(IntEnum):
    """The values are the command line's exit statuses."""

    PROVED = 0
    FAILED = 1
    UNDECIDED = 3


class Finding(NamedTuple):
    # The claim as the checker derives it. A certificate is valid only if its own claim is the same.
    claim: dict[str, Any]
    statement: str
    outcome: Outcome
    # Values that an earlier release wrote under keys of the claim. They are checked, but no longer asserted.
    superseded: Mapping[str, Any] = MappingProxyType({})


def rational_field(document: Any, name: str) -> Fraction:
    return exact(field(document, name, str), name)


def model_field(document: Any, name: str, sample: Sample) -> Halfspace:
    """A model in the sample's own terms. Names, if it has any, must be the sample's, or they would mislead."""
    model = field(document, name, dict)
    for key, names in (("features", sample.features), ("classes", sample.classes)):
        if key in model and (names is None or model[key] != list(names)):
            raise ProofError(f"the {name}'s {key} are not the sample's")
    stated_weights = field(model, "weights", list)
    weights = [exact(weight, f"weight {position} of the model") for position, weight in enumerate(stated_weights, 1)]
    intercept = None if model.get("intercept") is None else rational_field(model, "intercept")
    ties = field(model, "ties", int) if "ties" in model else 1
    return Halfspace.of_fractions(weights, intercept, model.get("features"), model.get("classes"), ties)


def only(items: Sequence[Item], name: str) -> Item:
    if len(items) != 1:
        raise ProofError(f"this kind of claim has one {name}, not {len(items)}")
    return items[0]

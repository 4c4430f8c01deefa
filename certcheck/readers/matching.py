"""Whether a proved claim is about the data, the model and the values that the user means."""

import inspect
import os
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import model_field
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.files import PathLike
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.labels import folded, label_key
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import exact, plain, scalable
from certcheck.problem.sample import Sample
from certcheck.readers.arguments import in_terms_of
from certcheck.readers.arrays import is_numpy
from certcheck.readers.content import read_bytes, text_lines
from certcheck.readers.data import read


class Mismatch(Exception):
    """The proof holds, but of another claim than the user's."""


def can_match_a_file(certificate: Certificate) -> bool:
    return len(certificate.samples) == 1 or bool({"instance", "label_cover"} & certificate.claim.keys())


def given_instance(data: Any, certificate: Certificate) -> tuple[str, dict[str, Any]] | None:
    """The claim's key for a CSP or Label Cover instance, and what `data` would have there. None for a sample."""
    if certificate.claim.get("kind") == "csp":
        from certcheck.readers.dimacs import as_instance

        return "instance", as_instance(data).summary
    if "label_cover" in certificate.claim and not _is_gadget(data):
        from certcheck.readers.labelcover import as_case

        return "label_cover", as_case(data).instance.to_json()
    return None


def _is_gadget(data: Any) -> bool:
    """A case is a JSON object. Standard input can be read only once, so it is taken for a case."""
    if isinstance(data, str | os.PathLike) and str(data) != "-":
        content = read_bytes(data)
        return is_numpy(content) or not next(filter(str.strip, text_lines(content)), "").lstrip().startswith("{")
    return isinstance(data, Sample)


def match_instance(claim: dict[str, Any], key: str, given: dict[str, Any]) -> None:
    claimed = _claimed(claim, key)
    for name, value in given.items():
        if claimed[name] != value:
            values = "" if isinstance(value, list) else f": {value}, not {claimed[name]}"
            raise Mismatch(f"the data's instance differs from the certificate's in its {name}{values}")


def reread(data: Sample | PathLike, certificate: Certificate) -> Sample:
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


def match_data(certificate: Certificate, sample: Sample | None) -> None:
    if sample is None:
        raise Mismatch(f"the claim is about {len(certificate.samples)} samples, so it cannot match one data file")
    claimed = certificate.samples[0]
    if claimed.numerators.shape != sample.numerators.shape:
        sizes = (f"{len(side):,} rows of {side.dimension} features" for side in (sample, claimed))
        raise Mismatch("the data has {}, but the certificate has {}".format(*sizes))
    if not claimed.same_values(sample):
        raise Mismatch(_first_difference(sample, claimed))
    if sample.features and claimed.features:
        for ours, theirs in zip(sample.features, claimed.features, strict=True):
            if folded(ours) != folded(theirs):
                raise Mismatch(f"the data has the feature {ours!r:.60} where the certificate has {theirs!r:.60}")
    if claimed.source is not None and [*map(label_key, sample.classes)] != [*map(label_key, claimed.classes)]:
        raise Mismatch(f"the data's classes are {sample.classes}, but the certificate's are {claimed.classes}")


def _first_difference(ours: Sample, theirs: Sample) -> str:
    def differ(numerators: str, denominator: str) -> Any:
        sides = [
            (getattr(one, numerators), getattr(other, denominator)) for one, other in ((ours, theirs), (theirs, ours))
        ]
        left, right = (scalable(values, factor) * factor for values, factor in sides)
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
        raise Mismatch(f"this claim, of kind {claim['kind']!r}, has no {name}")
    return claim[name]


def match_values(claim: dict[str, Any], expected: dict[str, Fraction | Norm]) -> None:
    for name, value in expected.items():
        # The checker wrote the claim, so its numbers are in the one form that str gives.
        if _claimed(claim, name) != str(value):
            raise Mismatch(f"the claim's {name} is {claim[name]}, not {value}")


def match_optimum(claim: dict[str, Any], optimum: Fraction) -> None:
    if not all(isinstance(claim.get(end), str) for end in ("lower", "upper")):
        raise Mismatch(f"this claim, of kind {claim['kind']!r}, is not about one OPT")
    lower, upper = exact(claim["lower"], "lower"), exact(claim["upper"], "upper")
    if not lower == upper == optimum:
        proved = f"OPT = {lower}" if lower == upper else f"only {lower} ≤ OPT ≤ {upper}"
        raise Mismatch(f"the certificate proves {proved}, not OPT = {optimum}")


def match_model(certificate: Certificate, sample: Sample | None, model: Halfspace) -> None:
    _claimed(certificate.claim, "model")
    claimed = model_field(certificate.claim, "model", certificate.samples[0])
    try:
        model = in_terms_of(sample or certificate.samples[0], model)
    except InputError as error:
        raise Mismatch(str(error)) from None
    names = [*(f"weight of {name!r:.60}" for name in certificate.samples[0].feature_names), "intercept", "ties"]
    values = ([*side.weights, side.intercept or Fraction(0), Fraction(side.ties)] for side in (model, claimed))
    for name, ours, theirs in zip(names, *values, strict=True):
        if ours != theirs:
            raise Mismatch(f"the model's {name} is {plain(ours):.60}, but {plain(theirs):.60} in the certificate")

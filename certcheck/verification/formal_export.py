"""A certificate as the plain text that the verified checker reads. See docs/formal.md."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import model_field, only, rational_field
from certcheck.checker.groups import is_group
from certcheck.checker.proof import Proof
from certcheck.checker.records import decode_record, field
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.numbers import Integers, exact
from certcheck.problem.sample import Sample

_SHARED = {"kind", "gamma", "norm", "intercept", "budget", "bounds", "total", "lower", "upper", "witness"}
_MEMBERS = {
    "opt": _SHARED | {"status"},
    "certify": _SHARED | {"model", "as_given", "nu", "delta", "epsilon", "error", "verdict"},
}
_NORMS = ("1", "2", "inf")
_WITNESS_MEMBERS = {"weights", "intercept", "features", "classes"}


def require_covered(claim: dict[str, Any]) -> None:
    """A member that the theorem does not speak of could change what the claim means, so it is never left out."""
    kind = field(claim, "kind", str)
    if kind not in _MEMBERS:
        raise _not_covered(f"claims of kind {kind!r:.40}, only opt and certify")
    if (norm := field(claim, "norm", str)) not in _NORMS:
        raise _not_covered(f"the norm {norm!r:.40}, only 1, 2 and inf")
    _require_known(claim, _MEMBERS[kind], "claim")
    _require_known(field(claim, "witness", dict), _WITNESS_MEMBERS, "witness")
    if kind == "certify":
        _require_known(field(claim, "model", dict), _WITNESS_MEMBERS | {"ties"}, "model")


def _require_known(document: dict[str, Any], known: set[str], title: str) -> None:
    for name, value in document.items():
        if name not in known and value is not None:
            raise _not_covered(f"the {title}'s member {name!r:.40}")


def _not_covered(what: str) -> InputError:
    return InputError(f"the verified checker does not cover {what}; `certcheck verify` checks it without --formal")


def export_lines(certificate: Certificate) -> Iterator[str]:
    claim = claim_lines(certificate)
    yield "certcheck export 1\n"
    yield from claim
    yield from sample_lines(only(certificate.samples, "sample"))
    yield from _proof_lines(only(certificate.proofs, "proof"))


def claim_lines(certificate: Certificate) -> list[str]:
    """The verified checker prints these same lines when it accepts."""
    claim = certificate.claim
    require_covered(claim)
    sample = only(certificate.samples, "sample")

    def words(*names: str) -> list[str]:
        for name in names:
            if not field(claim, name, str).isalnum():
                raise ProofError(f"the claim's {name!r} is not one word")
        return [_line(name, [claim[name]]) for name in names]

    def rationals(*names: str) -> list[str]:
        return [_line(name, [rational_field(claim, name)]) for name in names]

    def flag(name: str) -> str:
        return _line(name, ["true" if field(claim, name, bool) else "false"])

    def halfspace(name: str) -> list[str]:
        model = model_field(claim, name, sample)
        return [_line(f"{name}.weights", model.weights), _line(f"{name}.intercept", [model.intercept or 0])]

    lines = words("kind")
    if claim["kind"] == "opt":
        lines += words("status")
    else:
        lines += [*halfspace("model"), _line("model.ties", [claim["model"].get("ties", 1)]), flag("as_given")]
        lines += rationals("nu", "delta", "epsilon", "error") + words("verdict")
    budget = [1] * sample.dimension if claim.get("budget") is None else field(claim, "budget", list)
    lines += [*rationals("gamma"), *words("norm"), flag("intercept")]
    lines.append(_line("budget", [exact(share, "budget") for share in budget]))
    bounds = [] if claim.get("bounds") is None else field(claim, "bounds", list)
    lines.append(_line("bounds", map(_interval, bounds)))
    return lines + rationals("total", "lower", "upper") + halfspace("witness")


def _interval(ends: Any) -> str:
    if type(ends) is not list or len(ends) != 2:
        raise ProofError("a feature's bounds must be a pair")
    return ":".join("" if end is None else str(exact(end, "a feature's bound")) for end in ends)


def sample_lines(sample: Sample) -> Iterator[str]:
    yield _line("sample", [len(sample), sample.dimension, sample.denominator, sample.weight_denominator])
    for label, weight, x in zip(
        sample.labels.tolist(), sample.weight_numerators.tolist(), sample.numerators, strict=True
    ):
        yield _array_line(f"row {label} {weight}", x)


def _proof_lines(proof: Proof) -> Iterator[str]:
    ungrouped = len(proof) > 0 and not is_group(decode_record(next(iter(proof)))[0])
    yield _line("records", [len(proof) + ungrouped])
    if ungrouped:
        yield "whole\n"
    for fields, arrays in map(decode_record, proof):
        if not is_group(fields):
            unit = rational_field(fields, "share_unit")
            # No error is negative, so a lower bound says no more than 0 does.
            yield _line("subproof", [max(0, field(fields, "bound", int)), unit.numerator, unit.denominator])
        for name, values in arrays.items():
            if not name.isidentifier():
                raise ProofError(f"a record has the unknown array {name!r:.40}")
            yield _array_line(name, values)


def _line(name: str, values: Iterable[Any]) -> str:
    return " ".join([name, *map(str, values)]) + "\n"


def _array_line(name: str, values: Integers) -> str:
    if values.dtype == object:
        # Python refuses to write an int of over 4,300 digits, but not a Decimal.
        return _line(name, map(Decimal, values.tolist()))
    return (name + " %d" * len(values) + "\n") % tuple(values.tolist())

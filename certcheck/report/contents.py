"""A certificate's whole content as JSON that a person can follow. Nothing here is checked."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.checker.groups import Group, is_group
from certcheck.checker.records import decode_record
from certcheck.checker.subproof import CLOSE, FORCE, HARDEN, RIGHT, SPLIT, WRONG, Subproof
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.numbers import Integers, plain
from certcheck.problem.sample import Sample
from certcheck.runtime.files import PathLike

_STEPS = {SPLIT: "split", FORCE: "force", HARDEN: "harden", CLOSE: "close"}
_LINE_WIDTH = 110


def show(certificate: Certificate | PathLike, *, limit: int | None = 1000) -> dict[str, Any]:
    """Decode a certificate. Of each sample's rows and each proof's steps, give the first `limit`, or with None all.

    Args:
        certificate: A certificate, or its file. Its proof is not checked.
    """
    if limit is not None and limit < 0:
        raise InputError(f"limit is {limit}; give a whole number of 0 or more")
    try:
        stored = certificate if isinstance(certificate, Certificate) else Certificate.load(certificate)
        return {
            "format": stored.version,
            "claim": stored.claim,
            "evidence": stored.evidence,
            "samples": [_sample(sample, limit) for sample in stored.samples],
            "proofs": [_proof(iter(proof), len(proof), limit) for proof in stored.proofs],
        }
    except ProofError as error:
        raise InputError(f"the certificate is damaged: {error}; make it again") from error


def _sample(sample: Sample, limit: int | None) -> dict[str, Any]:
    shown = range(len(sample))[:limit]
    points: dict[tuple[Any, ...], int] = {}
    rows = []
    for row in shown:
        x, y = [plain(value) for value in sample.point(row)], int(sample.labels[row])
        # Proofs number the distinct (x, y) from 0, in order of first appearance.
        point = points.setdefault((*x, y), len(points))
        rows.append({"point": point, "x": x, "y": y, "weight": plain(sample.rows([row]).total)})
    names = {"features": sample.features, "classes": sample.classes, "source": sample.source}
    return {**names, "rows": rows, "rows_left_out": len(sample) - len(shown)}


def _proof(records: Iterator[bytes], count: int, limit: int | None) -> dict[str, Any]:
    """A subproof about a group is shown with that group, whose members it numbers from 0."""
    subproofs: list[dict[str, Any]] = []
    group: dict[str, Any] = {}
    while count and limit != 0:
        record, count = next(records), count - 1
        if is_group(decode_record(record)[0]):
            chosen, _ = Group.from_record(record)
            group = {"group": {"members": chosen.members.tolist(), "weights": chosen.weights.tolist()}}
            continue
        subproofs.append(group | _subproof(Subproof.from_record(record), limit))
        limit = None if limit is None else limit - len(subproofs[-1]["steps"])
    return {"subproofs": subproofs, "subproofs_left_out": count}


def _subproof(proof: Subproof, limit: int | None) -> dict[str, Any]:
    starts = [0, *proof.sizes.cumsum().tolist()]

    def conflict(number: int) -> dict[str, Any]:
        if number < len(proof.sizes):
            span = slice(starts[number], starts[number + 1])
            return {"conflict": _terms(proof.literals[span].tolist(), proof.multipliers[span].tolist())}
        if number - len(proof.sizes) >= len(proof.long_conflicts):
            raise ProofError("a step names a conflict that does not exist")
        literals, multipliers, refuted = proof.long_conflicts[number - len(proof.sizes)]
        return {"conflict": _terms(literals, multipliers), **({"refuted_at_pin": refuted} if refuted else {})}

    assumes, uses = iter(proof.assumes.tolist()), zip(proof.uses.tolist(), proof.shares.tolist(), strict=True)
    steps = []
    for kind, assumed, used in islice(zip(proof.kinds, proof.assume_counts, proof.use_counts, strict=True), limit):
        step = {
            "step": _STEPS.get(kind, f"unknown ({kind})"),
            "assume": [_literal(literal) for literal in islice(assumes, assumed)],
            "using": [
                conflict(number) | ({} if kind == FORCE else {"share": str(share * proof.share_unit)})
                for number, share in islice(uses, used)
            ],
        }
        steps.append({name: value for name, value in step.items() if value})
    left_out = len(proof.kinds) - len(steps)
    return {"bound": proof.bound, "roots": _states(proof.roots), "steps": steps, "steps_left_out": left_out}


def _literal(literal: int) -> str:
    return f"{'wrong' if literal % 2 else 'right'}({literal // 2})"


def _terms(literals: Any, multipliers: Any) -> list[str]:
    return [f"{multiplier} * {_literal(literal)}" for literal, multiplier in zip(literals, multipliers, strict=True)]


def _states(roots: Integers) -> str:
    """One letter for each point of each root: right, wrong, or a dot for free."""
    return "".join({0: ".", RIGHT: "R", WRONG: "W"}.get(state, "?") for state in roots.tolist())


def readable_json(value: Any, indent: str = "") -> str:
    """JSON with whatever fits on one line kept there."""
    flat = json.dumps(value)
    if len(indent) + len(flat) <= _LINE_WIDTH or not isinstance(value, dict | list | tuple):
        return flat
    inner = indent + "  "
    if isinstance(value, dict):
        items = [f"{json.dumps(name)}: {readable_json(item, inner)}" for name, item in value.items()]
    else:
        items = [readable_json(item, inner) for item in value]
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{flat[-1]}"

"""What the command line says beside a result's own statement."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from certcheck.problem.counts import counted
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.sample import Sample
from certcheck.problem.wording import brief, percent, rounded

if TYPE_CHECKING:
    from certcheck.solve.certify import CertifyResult
    from certcheck.solve.curve import CurveResult
    from certcheck.solve.opt import BoundedResult, OptResult

_MOST_TERMS = 40


def sample_lines(sample: Sample) -> list[str]:
    return [*sample.notes, "Labels: " + ", ".join(_class_phrase(sample, sign) for sign in (1, -1)) + "."]


def _class_phrase(sample: Sample, sign: int) -> str:
    return f"{sample.classes[sign > 0]!r} is {sign:+} ({counted(int((sample.labels == sign).sum()), 'row')})"


def sample_json(sample: Sample) -> dict[str, Any]:
    return {
        "rows": len(sample),
        "features": list(sample.feature_names),
        "classes": list(sample.classes),
        "options": sample.source,
        "notes": list(sample.notes),
    }


def aligned(table: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table]


def formula(model: Halfspace, sample: Sample) -> str:
    """The score, rounded for reading."""
    names = [name if name.isprintable() else repr(name) for name in sample.feature_names]
    terms = [(weight, f"·{name}") for weight, name in zip(model.weights, names, strict=True) if weight]
    shown = terms[:_MOST_TERMS] + ([(model.intercept, "")] if model.intercept else [])
    text = " ".join(f"{'-' if value < 0 else '+'} {rounded(abs(value))}{name}" for value, name in shown) or "0"
    more = f" and {len(terms) - _MOST_TERMS:,} more terms" if len(terms) > _MOST_TERMS else ""
    return (f"-{text[2:]}" if text.startswith("-") else text.removeprefix("+ ")) + more


def opt_lines(result: "OptResult") -> list[str]:
    title = "An optimal halfspace" if result.lower == result.upper else "The best halfspace found"
    by_class = class_lines("Its error", result.errors_by_class, result.problem.sample)
    return [_witness_line(title, result), *by_class, *stop_lines(result)]


def class_lines(title: str, errors: dict[str, Fraction], sample: Sample) -> list[str]:
    """A line on the errors in each class, unless there are none."""
    totals = sample.weight_by_class(sample.labels != 0)
    parts = [
        f"{brief(error)} of {brief(totals[name])} ({percent(error, totals[name])}) in {name!r}"
        for name, error in errors.items()
        if totals[name]
    ]
    return [f"{title} by class: {', '.join(parts)}."] if any(errors.values()) else []


def _witness_line(title: str, result: "BoundedResult") -> str:
    score = formula(result.witness, result.problem.sample)
    error = f"{brief(result.upper)} of {brief(result.total)}"
    return f"{title}, with error {error} (rounded; --json is exact): {score}"


def stop_lines(result: "BoundedResult | CurveResult") -> list[str]:
    if result.outcome.name != "UNDECIDED":
        return []
    cause = "Interrupted" if result.interrupted else "The search ended before the bounds settled the question"
    return [f"{cause}. The bounds are proved."]


def certify_lines(result: "CertifyResult") -> list[str]:
    lines = [_ratio_line(result), *class_lines("The model's error", result.errors_by_class, result.problem.sample)]
    lines.append(f"The best constant classifier has error {brief(result.constant_error)}")
    lines[-1] += ", and would pass too." if result.constant_passes else "."
    if result.verdict == "fail" and result.upper < result.error:
        lines.append(_witness_line("A better halfspace", result))
    lines += stop_lines(result)
    if result.verdict == "undecided" and result.least_delta is not None:
        lines.append(f"They prove a pass at δ = {rounded(result.least_delta, 'up', 3)}.")
    return lines


def _ratio_line(result: "CertifyResult") -> str:
    low, high = result.ratio
    if low is None or not result.error:
        return "The model makes no error." if not result.error else "OPT is 0, so no factor 1 + δ covers an error."
    if low == high:
        exactly = f" = {low}" if low.denominator < 1000 else ""
        return f"error/OPT{exactly}" + (f" ≈ {rounded(low)}." if low.denominator > 1 else ".")
    # Rounded outwards, so that the range stays true.
    least = Decimal(math.floor(low * 1000)).scaleb(-3)
    if high is None:
        return f"error/OPT ≥ {least}."
    return f"{least} ≤ error/OPT ≤ {Decimal(math.ceil(high * 1000)).scaleb(-3)}."

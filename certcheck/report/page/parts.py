"""Which certificates are about the same thing, and so may share a part of the page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from certcheck.problem.sample import Sample
from certcheck.report.page.checking import Checked

# The kinds that are about one sample under perturbations. An earlier one says more, and so leads a part.
MARGIN_KINDS = ("certify", "opt", "attack", "curve")
_THREAT = ("norm", "budget", "bounds")


@dataclass(eq=False)
class Part:
    # The first is what the part is about. The others add to it.
    certificates: list[Checked]
    # Two parts have the same number under a name only if they have the same sample, problem or model.
    subjects: dict[str, int | None] = field(default_factory=dict)

    @property
    def lead(self) -> Checked:
        return self.certificates[0]


def parts_of(certificates: Sequence[Checked]) -> list[Part]:
    def rank(checked: Checked) -> int:
        return MARGIN_KINDS.index(checked.kind) if checked.kind in MARGIN_KINDS else len(MARGIN_KINDS)

    parts: list[Part] = []
    for checked in sorted(certificates, key=rank):
        home = next((part for part in parts if _adds_to(part.lead, checked)), None)
        if home is None:
            parts.append(Part([checked]))
        else:
            home.certificates.append(checked)
    about_margins = [part for part in parts if part.lead.kind in MARGIN_KINDS]
    _number(about_margins, "sample", lambda lead: lead.sample, _same_sample)
    _number(about_margins, "problem", lambda lead: _terms(lead, *_THREAT, "gamma", "intercept", "points"))
    _number(about_margins, "model", lambda lead: lead.claim.get("model"))
    return parts


def claimed_models(claim: dict[str, Any]) -> list[tuple[str | None, dict[str, Any]]]:
    """Each model of a claim, with its name if it has one."""
    if claim.get("model"):
        return [(None, claim["model"])]
    return [(entry["name"], entry["model"]) for entry in claim.get("models") or ()]


def _adds_to(lead: Checked, other: Checked) -> bool:
    if lead.kind == other.kind or other.kind not in MARGIN_KINDS or not _same_sample(lead.sample, other.sample):
        return False
    shared = list(_THREAT)
    shared += [] if other.kind == "curve" else ["gamma"]
    shared += [] if "attack" in (lead.kind, other.kind) else ["intercept"]
    models = [model for _, model in claimed_models(other.claim)]
    return _terms(lead, *shared) == _terms(other, *shared) and (not models or lead.claim.get("model") in models)


def _terms(checked: Checked, *names: str) -> list[Any]:
    return [checked.claim.get(name) for name in names]


def _same_sample(first: Sample, second: Sample) -> bool:
    return (first.features, first.classes) == (second.features, second.classes) and first.same_values(second)


def _number(
    parts: list[Part],
    name: str,
    subject: Callable[[Checked], Any],
    same: Callable[[Any, Any], bool] = lambda first, second: first == second,
) -> None:
    distinct: list[Any] = []
    for part in parts:
        own = subject(part.lead)
        if own is not None and not any(same(own, other) for other in distinct):
            distinct.append(own)
        numbers = (number for number, other in enumerate(distinct, 1) if own is not None and same(own, other))
        part.subjects[name] = next(numbers, None)

"""What `verify` says after its verdict: the rest of the claim, and how much of it was compared."""

import json

from certcheck.report.summary import sample_lines
from certcheck.verification.advice import as_options, authors_reading
from certcheck.verification.verify import VerifyResult


def verification_lines(result: VerifyResult) -> list[str]:
    if result.certificate is None:
        return []
    lines = [] if result.valid else [f"The certificate proves this instead: {result.statement}"]
    if result.formal:
        lines.append("The verified checker has also accepted the proof.")
    lines.append(f"The claim is that of: certcheck {result.kind} {result.terms}".rstrip())
    if result.kind in ("attack", "curve") and "model" in result.compared and "kind" not in result.compared:
        lines.append("It counts the model's errors, and is no PASS or FAIL. To demand a verdict, add --kind certify.")
    if result.claim.get("model") and "model" not in result.compared:
        lines.append(f"Its model: {json.dumps(result.claim['model'])}")
    if not result.samples:
        for sample in result.certificate.samples:
            features = ", ".join(map(repr, sample.features or ()))
            lines += [f"Its features: {features}."] if features else []
        if recorded := authors_reading(result.certificate):
            lines.append(f"Its author says that the data was read with: {as_options(recorded)}")
    for status, title in (("not_applicable", "Not applicable"), ("undecided", "Undecided")):
        if names := [name for name, own in result.not_shown.items() if own == status]:
            lines.append(f"{title}, so not shown: {', '.join(names)}.")
    if result.compared:
        lines.append(f"Compared: {', '.join(result.compared)}.")
    else:
        lines.append("The claim was compared with nothing, so it may not be the one that you mean.")
    if result.not_compared:
        lines.append(f"Not compared: {', '.join(result.not_compared)}.")
    if result.matching_options:
        lines.append(f"It would match with these options: {result.matching_options}")
    if len(result.samples) > 1:
        # One sample is described by `finish`, as in every command.
        lines += [line for sample in result.samples for line in sample_lines(sample)]
    return lines

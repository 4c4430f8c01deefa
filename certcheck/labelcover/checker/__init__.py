"""Claims of kind "labelcover". Each rebuilds its reduction from the instance. See docs/labelcover.md."""

from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Finding
from certcheck.checker.records import field
from certcheck.labelcover.checker.constants import Constants
from certcheck.labelcover.checker.lemma23 import PaddingReview
from certcheck.labelcover.checker.pair import GadgetGap
from certcheck.labelcover.checker.review import Review
from certcheck.labelcover.checker.values import Values
from certcheck.problem.errors import ProofError

_CHECKS: dict[str, Any] = {
    "constants": Constants,
    "gap": GadgetGap,
    "lemma23": PaddingReview,
    "reduction": Review,
    "value": Values,
}


def check_labelcover(certificate: Certificate, jobs: int) -> Finding:
    name = field(certificate.claim, "check", str)
    if name not in _CHECKS:
        raise ProofError(f"the check {name!r:.40} is unknown")
    checked = _CHECKS[name].of_certificate(certificate, jobs)
    superseded = checked.superseded(certificate.claim) if isinstance(checked, GadgetGap) else {}
    return Finding(checked.claim(), checked.describe(), checked.outcome, superseded=superseded)

"""Claims of kind "labelcover". See docs/certificate-labelcover.md."""

from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Finding
from certcheck.checker.records import field
from certcheck.labelcover.checker.constants import Constants
from certcheck.labelcover.checker.lemma import Lemma
from certcheck.labelcover.checker.lemma23 import PaddingReview
from certcheck.labelcover.checker.own import OwnGap, OwnReview
from certcheck.labelcover.checker.pair import GadgetGap
from certcheck.labelcover.checker.review import Review
from certcheck.labelcover.checker.values import Values
from certcheck.problem.errors import ProofError

_CHECKS: dict[str, Any] = {
    "constants": Constants,
    "gap": GadgetGap,
    "lemma": Lemma,
    "lemma23": PaddingReview,
    "own_gap": OwnGap,
    "own_reduction": OwnReview,
    "reduction": Review,
    "value": Values,
}
# The first release had none of these rows.
_LATER_ROWS = ("theorem_13_margin", "theorem_13_error", "theorem_13_error_general", "proposition_22")


def check_labelcover(certificate: Certificate, jobs: int) -> Finding:
    name = field(certificate.claim, "check", str)
    if name not in _CHECKS:
        raise ProofError(f"the check {name!r:.40} is unknown")
    checked = _CHECKS[name].of_certificate(certificate, jobs)
    superseded = checked.superseded(certificate.claim) if isinstance(checked, GadgetGap) else {}
    claim, stated = checked.claim(), certificate.claim.get("checks")
    if certificate.version == 1 and isinstance(stated, list) and len(stated) < len(claim.get("checks", ())):
        superseded["checks"] = [row for row in claim["checks"] if row["name"] not in _LATER_ROWS]
    return Finding(claim, checked.describe(), checked.outcome, superseded=superseded)

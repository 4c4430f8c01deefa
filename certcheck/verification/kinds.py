"""Checking a certificate of any kind."""

import json
from importlib import import_module

from certcheck.checker.certificate import Certificate, without_wording
from certcheck.checker.claims import Finding
from certcheck.checker.records import field
from certcheck.problem.errors import InputError, ProofError
from certcheck.registry import CHECKERS


def check_certificate(certificate: Certificate, jobs: int = 1) -> Finding:
    """Return what the certificate proves, or raise ProofError."""
    claim = certificate.claim
    kind = field(claim, "kind", str)
    if kind not in CHECKERS:
        raise ProofError(f"the kind of claim {kind!r:.40} is unknown")
    check = getattr(import_module(CHECKERS[kind]), f"check_{kind}")
    try:
        finding: Finding = check(certificate, jobs)
    except InputError as error:
        raise ProofError(str(error)) from error
    except ValueError as error:
        if "integer string conversion" not in str(error):
            raise
        raise ProofError("a number that follows from the claim has too many digits to write") from error
    found = without_wording({**finding.claim, **finding.superseded})
    for name in sorted(claim.keys() | found.keys()):
        # As text, because in Python 1 == True.
        stated = json.dumps(claim.get(name), sort_keys=True)
        derived = json.dumps(found.get(name), sort_keys=True)
        if stated != derived:
            raise ProofError(f"the claim's {name!r:.40} is {stated:.200}, but the evidence gives {derived:.200}")
    return finding

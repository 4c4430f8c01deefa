"""Claims about predicates, CSP instances and the reductions. See docs/certificate-csp.md.

Each check takes the evidence alone and derives the claim from it.
"""

from collections.abc import Callable
from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Finding
from certcheck.checker.records import field
from certcheck.csp.checker.predicate import PredicateFacts, check_predicate
from certcheck.csp.checker.reduction import ReductionFacts, check_reduction
from certcheck.csp.checker.refutation import RefutationFacts, check_refutation
from certcheck.csp.checker.value import ValueFacts, check_value
from certcheck.problem.errors import ProofError

_CHECKS: dict[str, Callable[[Any], PredicateFacts | ValueFacts | RefutationFacts]] = {
    "predicate": check_predicate,
    "value": check_value,
    "refute": check_refutation,
}


def check_csp(certificate: Certificate, jobs: int) -> Finding:
    name = field(certificate.claim, "check", str)
    facts: PredicateFacts | ValueFacts | RefutationFacts | ReductionFacts
    superseded = {}
    if name == "reduce":
        facts = reduction = check_reduction(certificate.evidence, certificate.samples, certificate.proofs, jobs)
        if "coin_source" not in certificate.claim:
            superseded = reduction.superseded()
    elif name in _CHECKS and not certificate.samples and not certificate.proofs:
        facts = _CHECKS[name](certificate.evidence)
    else:
        raise ProofError(f"the check {name!r:.40} is unknown, or has samples or proofs that it does not use")
    return Finding(facts.claim(), facts.describe(), facts.outcome, superseded=superseded)

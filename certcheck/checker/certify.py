"""The claim of kind "certify": a verdict on the sample and, with a holdout, one on the population."""

from typing import Any

from certcheck.checker.bounds import Bounds, check_bounds, claimed_problem
from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Finding, model_field, rational_field
from certcheck.checker.holdout import require_holdout
from certcheck.checker.population import LIMITS, Population, as_confidence, on_holdout
from certcheck.checker.records import field
from certcheck.checker.verdict import OUTCOMES, Promise
from certcheck.problem.errors import ProofError
from certcheck.problem.sample import Sample


def certify_finding(promise: Promise, bounds: Bounds, population: Population | None) -> Finding:
    claim, statement = promise.claim(bounds), promise.describe(bounds)
    if population is not None:
        claim["population"] = population.to_json()
        statement += f"\n{population.describe()}"
    return Finding(claim, statement, OUTCOMES[promise.verdict(bounds)])


def claimed_promise(claim: dict[str, Any], sample: Sample) -> Promise:
    nu, delta, epsilon = (rational_field(claim, name) for name in ("nu", "delta", "epsilon"))
    model = model_field(claim, "model", sample)
    return Promise.of(claimed_problem(claim, sample), model, nu, delta, epsilon, field(claim, "as_given", bool))


def check_certify(certificate: Certificate, jobs: int) -> Finding:
    claim = certificate.claim
    has_holdout = claim.get("population") is not None
    if not len(certificate.samples) == len(certificate.proofs) == 1 + has_holdout:
        raise ProofError("this kind of claim has one sample and one proof, or two of each with a population")
    promise = claimed_promise(claim, certificate.samples[0])
    bounds = check_bounds(promise.problem, claim, certificate.proofs[0], jobs)
    return certify_finding(promise, bounds, _check_population(certificate, promise, jobs) if has_holdout else None)


def _check_population(certificate: Certificate, promise: Promise, jobs: int) -> Population:
    claimed = field(certificate.claim, "population", dict)
    sample, holdout = certificate.samples
    require_holdout(holdout, sample)
    held = on_holdout(promise, holdout)
    claimed_bounds = {
        "lower": field(claimed, "lower", str),
        "upper": field(claimed, "witness_errors", str),
        "witness": certificate.claim["witness"],
    }
    bounds = check_bounds(held.problem, claimed_bounds, certificate.proofs[1], jobs)
    confidence = as_confidence(rational_field(claimed, "confidence"))
    return Population(held, bounds, confidence, *(rational_field(claimed, name) for name in LIMITS))

"""The terms that a holdout adds to a claim of `certify`."""

import os
from typing import Any

from certcheck.checker.population import DEFAULT_CONFIDENCE, as_confidence
from certcheck.problem.errors import InputError
from certcheck.verification.matching import Comparison
from certcheck.verification.matching_samples import match_sample, referees_sample


def match_population(comparison: Comparison) -> None:
    """Comes after the sample is compared. A referee who states the data and the problem means no further rows."""
    population = comparison.claim.get("population")
    if population is None:
        return
    comparison.term("confidence", population["confidence"], _confidence, default=str(DEFAULT_CONFIDENCE))
    given = comparison.take("holdout")
    if given is None:
        if comparison.strict and "data" in comparison.given:
            comparison.differ("the claim is also about held-out rows; give their file to --holdout")
        return
    from certcheck.readers.holdout import as_holdout

    claimed_sample, claimed_holdout = comparison.certificate.samples
    rows = referees_sample(comparison, given) if isinstance(given, str | os.PathLike) else given
    sample = comparison.samples[0] if comparison.samples else claimed_sample
    try:
        holdout = as_holdout(rows, sample, comparison.given.get("model"))
    except InputError as error:
        comparison.differ(str(error))
        return
    match_sample(comparison, holdout, claimed_holdout, "for the holdout, ")


def _confidence(value: Any, _: str) -> str:
    return str(as_confidence(value))

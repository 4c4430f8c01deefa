"""A classifier's robust error, shown point by point: the claim of kind "attack". See docs/certificate-claims.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.checker.bounds import claimed_problem
from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Finding, Outcome, model_field, only
from certcheck.checker.records import field
from certcheck.problem.boxes import clipped
from certcheck.problem.errors import ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import exact, over_common_denominator, plain, scalable
from certcheck.problem.sample import Sample
from certcheck.problem.wording import brief, percent


@dataclass(frozen=True, eq=False)
class Target:
    """A classifier under attack. The problem has an intercept, so that zero weights are a constant classifier."""

    problem: MarginProblem
    model: Halfspace

    @cached_property
    def misclassified(self) -> NDArray[np.bool_]:
        return self.model.predict(self.problem.sample) != self.problem.sample.labels

    @cached_property
    def vulnerable(self) -> NDArray[np.bool_]:
        """By Hölder's inequality, no allowed perturbation changes the prediction at any other point."""
        return self.problem.wrong(self.model, normalize=True)

    def examples(self, perturbation: Sequence[Fraction]) -> Sample:
        """The sample with x − y·budget·perturbation, within the bounds, where a right point is vulnerable."""
        sample = self.problem.sample
        budget = self.problem.budget or (Fraction(1),) * sample.dimension
        moves = [step * factor for step, factor in zip(perturbation, budget, strict=True)]
        (scale, *shift), denominator = over_common_denominator([Fraction(1, sample.denominator), *moves])
        points = scalable(sample.numerators, scale, max(map(abs, shift)))
        signs = (sample.labels * (self.vulnerable & ~self.misclassified)).astype(points.dtype)
        moved = points * scale - np.outer(signs, np.array(shift, points.dtype))
        examples = sample.changed(numerators=moved, denominator=denominator, source=None, notes=())
        return examples if self.problem.bounds is None else clipped(examples, self.problem.bounds)

    def confirm(self, perturbation: Sequence[Fraction]) -> Sample:
        """The adversarial examples, once they are seen to be allowed and misclassified."""
        if len(perturbation) != self.problem.sample.dimension:
            raise ProofError("the perturbation needs one number for each feature")
        (gamma, *steps), _ = over_common_denominator([self.problem.gamma, *perturbation])
        if self.problem.norm.compare(steps, gamma) > 0:
            raise ProofError(f"the perturbation is longer than {plain(self.problem.gamma)}")
        examples = self.examples(perturbation)
        misclassified = self.model.predict(examples) != examples.labels
        differs = misclassified != self.vulnerable
        if differs.any():
            raise ProofError(f"the perturbation does not change the prediction in row {differs.argmax() + 1}")
        return examples

    def finding(self) -> Finding:
        problem, sample = self.problem, self.problem.sample
        error, clean = sample.weight_of(self.vulnerable), sample.weight_of(self.misclassified)
        claim: dict[str, Any] = {"kind": "attack", **problem.to_json(), "model": self.model.to_json()}
        claim |= {"error": str(error), "clean_error": str(clean), "total": str(sample.total)}
        share = f" ({percent(error, sample.total)})" if sample.is_weighted else ""
        statement = (
            f"The classifier's robust error is {brief(error)} of {brief(sample.total)}{share} under L{problem.norm} "
            f"perturbations of size {plain(problem.gamma)}{problem.describe_limits()}, and {brief(clean)} without "
            f"them. Points with a checked adversarial example: {self.vulnerable.sum():,}. "
            f"Points proved robust: {(~self.vulnerable).sum():,}."
        )
        return Finding(claim, statement, Outcome.PROVED)


def check_attack(certificate: Certificate, jobs: int) -> Finding:
    problem = claimed_problem(certificate.claim, only(certificate.samples, "sample"))
    if not problem.intercept or certificate.proofs:
        raise ProofError("a claim of kind attack has intercept true, and no proof of a lower bound")
    target = Target(problem, model_field(certificate.claim, "model", problem.sample))
    target.confirm([exact(step, "the perturbation") for step in field(certificate.evidence, "perturbation", list)])
    return target.finding()

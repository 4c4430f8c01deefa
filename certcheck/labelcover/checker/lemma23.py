"""Both directions of Lemma 23, on one sample. Errors are weights, not rates."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from certcheck.checker.bounds import Bounds, check_bounds
from certcheck.checker.certificate import Certificate
from certcheck.checker.checks import OPTIMUM, THIS_W, Check, Condition, outcome_of, tally
from certcheck.checker.claims import Outcome, model_field, only, rational_field
from certcheck.checker.records import field
from certcheck.labelcover.checker.construction import ball_check
from certcheck.labelcover.model.padding import Padding, lifted
from certcheck.problem.errors import ProofError
from certcheck.problem.halfspace import Halfspace


@dataclass(frozen=True, eq=False, repr=False)
class PaddingReview:
    padding: Padding
    opt_source: Bounds
    opt_image: Bounds
    # The witness that the completeness direction starts from.
    model: Halfspace

    @classmethod
    def of_certificate(cls, certificate: Certificate, jobs: int) -> "PaddingReview":
        claim, source = certificate.claim, only(certificate.samples, "sample")
        padding = Padding.of(source, rational_field(claim, "alpha"), rational_field(claim, "gamma"))
        if len(certificate.proofs) != 2:
            raise ProofError("this kind of claim has two proofs, for the sample and for its image")
        sides = zip(padding.problems, ("opt_source", "opt_image"), certificate.proofs, strict=True)
        before, after = (check_bounds(problem, field(claim, name, dict), proof, jobs) for problem, name, proof in sides)
        return cls(padding, before, after, model_field(claim, "model", source))

    @cached_property
    def checks(self) -> list[Check]:
        (source, image), model, best = self.padding.problems, self.model, self.opt_image.witness
        before, after = ((bounds.lower, bounds.upper) for bounds in (self.opt_source, self.opt_image))
        needs: list[Condition] = [
            ("w̃ has no negative weight", all(weight >= 0 for weight in model.weights)),
            ("w̃ is not 0", any(model.weights)),
            ("w̃ has no intercept, and gives a score of 0 the label +1", not model.intercept and model.ties == 1),
        ]
        error, carried = source.error(model), image.error(lifted(model))
        dropped = source.error(Halfspace.of_fractions(best.weights[:-1]))
        statement = "err_0(w without its last weight) ≤ err_γ(w), for the best w on the image"
        return [
            ball_check(image.sample),
            Check("completeness_vector", THIS_W, "err_γ((w̃/2‖w̃‖₁) ∘ 1/2) = err_0(w̃)", carried, "=", error, needs),
            Check("completeness", OPTIMUM, "OPT_γ(image) ≤ err_0(w̃)", after, "≤", error, needs),
            Check("soundness_vector", THIS_W, statement, dropped, "≤", self.opt_image.upper),
            Check("soundness", OPTIMUM, "OPT_γ(image) ≥ OPT_0(sample)", after, "≥", before),
            self._proposition_22(needs),
        ]

    def _proposition_22(self, needs: list[Condition]) -> Check:
        """Without its last weight, such a learner's vector is then within α of w̃ on the sample."""
        alpha, bounds = self.padding.alpha, self.opt_image
        statement = "the added copies > α·OPT_γ(image), so an α-agnostic learner with ν = 0 gets them right"
        allowed = alpha * bounds.lower, alpha * bounds.upper
        return Check("proposition_22", OPTIMUM, statement, self.padding.copies, ">", allowed, needs)

    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.checks, self.opt_source.status == self.opt_image.status == "optimal")

    def claim(self) -> dict[str, Any]:
        padding = self.padding
        return {
            "kind": "labelcover",
            "check": "lemma23",
            "alpha": str(padding.alpha),
            "gamma": str(padding.gamma),
            "norm": "inf",
            "copies": padding.copies,
            "model": self.model.to_json(),
            "opt_source": {**self.opt_source.to_json(), "total": str(padding.source.total)},
            "opt_image": {**self.opt_image.to_json(), "total": str(padding.image.total)},
            "checks": [check.to_json() for check in self.checks],
        }

    def describe(self) -> str:
        source, image = self.padding.problems
        lines = [
            f"Lemma 23 with α = {self.padding.alpha}, which adds {self.padding.copies:,} copies of one point.",
            f"The sample: {self.opt_source.describe()} for {source.describe()}.",
            f"Its image: {self.opt_image.describe()} for {image.describe()}.",
            tally(self.checks),
        ]
        return "\n".join(lines)

"""The gap between the gadgets of two instances, beside the thresholds of Theorem 13."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from certcheck.checker.certificate import Certificate
from certcheck.checker.checks import OPTIMUM, Check, outcome_of
from certcheck.checker.claims import Outcome
from certcheck.checker.gap import Gap, two_samples
from certcheck.labelcover.checker.construction import completeness_conditions, rebuilt
from certcheck.labelcover.checker.review import NO_HARDNESS, claimed_case, describe_optimum, soundness_check
from certcheck.labelcover.checker.values import Value
from certcheck.labelcover.model.gadget import Gadget, Listed
from certcheck.labelcover.model.instance import LabelCover

Construction = TypeVar("Construction", bound=Listed)


def shape_fault(yes: LabelCover, no: LabelCover) -> str | None:
    """Theorem 13 compares instances of one k and one Δ. Otherwise the shapes alone can make a gap."""
    if (yes.k, yes.degree) == (no.k, no.degree):
        return None
    return f"YES has k = {yes.k} and Δ = {yes.degree}, but NO has k = {no.k} and Δ = {no.degree}"


def value_fault(val: Value, wval: Value) -> str | None:
    """Why the instances are proved unfit for their places, from the val of YES and the wval of NO."""
    if val.upper < 1:
        return f"the YES instance is not satisfiable ({val.describe('val')})"
    if wval.lower == 1:
        return "the NO instance has wval = 1, as every satisfiable instance has"
    return None


@dataclass(frozen=True, eq=False, repr=False)
class InstanceGap(Gap, Generic[Construction]):
    """Both gadgets have the same γ, δ, ℓ and q, and ν is δ."""

    yes_gadget: Construction
    no_gadget: Construction
    # val of the YES instance, and wval of the NO instance.
    val_bounds: Value
    wval_bounds: Value

    @classmethod
    def of_certificate(cls, certificate: Certificate, jobs: int) -> Self:
        yes, no = cls.claimed_gadgets(certificate)
        gap = Gap.checked(certificate, (yes.problem(), no.problem(relaxed=True)), yes.case.delta, jobs)
        val = Value.of_evidence(yes.case.instance, certificate.evidence, "val")
        wval = Value.of_evidence(no.case.instance, certificate.evidence, "wval")
        return cls(gap.yes_problem, gap.no_problem, gap.nu, gap.yes, gap.no, yes, no, val, wval)

    @staticmethod
    def claimed_gadgets(certificate: Certificate) -> tuple[Construction, Construction]:
        raise NotImplementedError

    @cached_property
    def checks(self) -> list[Check]:
        raise NotImplementedError

    @property
    def fault(self) -> str | None:
        """`gap` refuses such a pair, but a certificate may hold one."""
        yes, no = self.yes_gadget.case.instance, self.no_gadget.case.instance
        return shape_fault(yes, no) or value_fault(self.val_bounds, self.wval_bounds)

    @property
    def outcome(self) -> Outcome:
        if self.fault:
            return Outcome.FAILED
        values_known = None not in (self.val_bounds.exact, self.wval_bounds.exact)
        return outcome_of(self.checks, self.status == "optimal" and values_known)

    def claim(self) -> dict[str, Any]:
        return {
            **super().claim(),
            "kind": "labelcover",
            "yes_label_cover": self.yes_gadget.case.instance.to_json(),
            "no_label_cover": self.no_gadget.case.instance.to_json(),
            **self.yes_gadget.case.parameters,
            **self.val_bounds.claim("val"),
            **self.wval_bounds.claim("wval"),
            "checks": [check.to_json() for check in self.checks],
        }

    def headline(self) -> str:
        return f"NOT a gap between YES and NO: {self.fault}." if self.fault else super().headline()


class GadgetGap(InstanceGap[Gadget]):
    @staticmethod
    def claimed_gadgets(certificate: Certificate) -> tuple[Gadget, Gadget]:
        cases = (claimed_case(certificate.claim, name) for name in ("yes_label_cover", "no_label_cover"))
        yes, no = map(rebuilt, cases, two_samples(certificate))
        return yes, no

    @property
    def epsilon_star(self) -> Fraction:
        return self.yes_gadget.case.epsilon_star

    @cached_property
    def checks(self) -> list[Check]:
        needs = completeness_conditions(self.yes_gadget.case, self.val_bounds)
        yes = Check(
            "completeness", OPTIMUM, "OPT_γ ≤ ε*", (self.yes.lower, self.yes.upper), "≤", self.epsilon_star, needs
        )
        return [yes, soundness_check(self.no_gadget, self.no, self.wval_bounds)]

    @property
    def missing_premise(self) -> str | None:
        """Theorem 13 is about a YES instance with val = 1 and a NO instance with wval < μ."""
        mu = self.no_gadget.case.instance.mu
        if self.val_bounds.lower < 1:
            return f"val = 1 for YES, which has {self.val_bounds.describe('val')}"
        if self.wval_bounds.upper >= mu:
            return f"wval < μ = {mu} for NO, which has {self.wval_bounds.describe('wval')}"
        return None

    @property
    def optima_meet_thresholds(self) -> bool | None:
        """Whether YES ≤ ε* and NO > 1.6ε*, whatever the instances are. None if the bounds do not tell."""
        met = [check.met for check in self.checks]
        if False in met:
            return False
        return None if None in met else True

    @property
    def meets_thresholds(self) -> bool | None:
        """True only for a proved YES and a proved NO instance of one shape."""
        if self.fault or (self.optima_meet_thresholds and self.missing_premise):
            return None
        return self.optima_meet_thresholds

    def superseded(self, claim: dict[str, Any]) -> dict[str, Any]:
        """The first release compared the optima alone. Its certificates stay valid, but assert no more than ours."""
        if claim.get("meets_thresholds") is self.optima_meet_thresholds:
            return {"meets_thresholds": self.optima_meet_thresholds}
        return {}

    def claim(self) -> dict[str, Any]:
        thresholds = {"epsilon_star": str(self.epsilon_star), "meets_thresholds": self.meets_thresholds}
        return {**super().claim(), "check": "gap", **thresholds}

    def describe(self) -> str:
        yes, no = self.yes_gadget.case, self.no_gadget.case
        lines = [
            self.headline(),
            f"YES: {yes.describe()}; {self.val_bounds.describe('val')}.",
            f"  {describe_optimum('OPT', self.yes, yes)}, for {self.yes_problem.describe()}.",
            f"NO: {no.describe()}; {self.wval_bounds.describe('wval')}.",
            f"  {describe_optimum('OPT', self.no, no)}, for {self.no_problem.describe()}.",
            self._describe_thresholds(),
            NO_HARDNESS,
        ]
        return "\n".join(lines)

    def _describe_thresholds(self) -> str:
        subject = "The paper's thresholds, YES ≤ 0.6·q/4 and NO > 0.96·q/4,"
        if self.fault:
            return f"{subject} do not apply."
        if self.missing_premise:
            return f"{subject} are not shown to apply: they need {self.missing_premise}."
        met = {True: "met", False: "not met", None: "undecided"}[self.meets_thresholds]
        return f"{subject} are {met}."

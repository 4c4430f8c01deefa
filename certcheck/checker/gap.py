"""The ratio between the optima of two samples, and the claim of kind "gap"."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from certcheck.checker.bounds import Bounds, Status, check_bounds, claimed_problem
from certcheck.checker.certificate import Certificate
from certcheck.checker.checks import with_decimal
from certcheck.checker.claims import Finding, Outcome, rational_field
from certcheck.checker.records import field
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import non_negative
from certcheck.problem.sample import Sample


def gap_problems(yes: MarginProblem, no: Sample, nu: Fraction) -> tuple[MarginProblem, MarginProblem]:
    """The YES sample at γ, and the NO sample at (1 − ν)γ."""
    if not yes.sample.total or not no.total:
        raise InputError("a sample has total weight 0, so it has no error rate; give it a positive weight")
    if yes.budget or no.fixed:
        raise InputError(
            "a gap is taken without budgets or fixed features; divide each column by its budget, "
            "and give --intercept in place of a constant column"
        )
    if yes.bounds:
        raise InputError("a gap is taken without feature bounds; leave them out")
    return yes, replace(yes, sample=no, gamma=(1 - nu) * yes.gamma)


@dataclass(frozen=True, eq=False, repr=False)
class Gap:
    """The ratio is OPT_(1−ν)γ(NO) / OPT_γ(YES), with each optimum as a share of its sample's weight."""

    yes_problem: MarginProblem
    no_problem: MarginProblem
    nu: Fraction
    yes: Bounds
    no: Bounds

    @classmethod
    def checked(
        cls, certificate: Certificate, problems: tuple[MarginProblem, MarginProblem], nu: Fraction, jobs: int
    ) -> "Gap":
        sides = zip(problems, ("yes", "no"), certificate.proofs, strict=True)
        yes, no = (
            check_bounds(problem, field(certificate.claim, name, dict), proof, jobs) for problem, name, proof in sides
        )
        return Gap(*problems, nu, yes, no)

    @property
    def gamma(self) -> Fraction:
        return self.yes_problem.gamma

    def _ratio(self, no: Fraction, yes: Fraction) -> Fraction | None:
        return no / self.no_problem.sample.total / (yes / self.yes_problem.sample.total) if yes else None

    @property
    def ratio_lower(self) -> Fraction | None:
        """None where the YES optimum is 0."""
        return self._ratio(self.no.lower, self.yes.upper)

    @property
    def ratio_upper(self) -> Fraction | None:
        """None where the YES optimum may be 0."""
        return self._ratio(self.no.upper, self.yes.lower)

    @property
    def ratio(self) -> Fraction | None:
        return self.ratio_lower if self.ratio_lower == self.ratio_upper else None

    @property
    def status(self) -> Status:
        return "optimal" if self.yes.status == self.no.status == "optimal" else "bounded"

    @property
    def outcome(self) -> Outcome:
        return Outcome.PROVED if self.status == "optimal" else Outcome.UNDECIDED

    def claim(self) -> dict[str, Any]:
        ratios = {name: getattr(self, name) for name in ("ratio", "ratio_lower", "ratio_upper")}
        sides = {"yes": (self.yes_problem, self.yes), "no": (self.no_problem, self.no)}
        return {
            "kind": "gap",
            **self.yes_problem.to_json(),
            "nu": str(self.nu),
            "status": self.status,
            **{name: None if ratio is None else str(ratio) for name, ratio in ratios.items()},
            **{
                name: {"margin": str(problem.gamma), "total": str(problem.sample.total), **bounds.to_json()}
                for name, (problem, bounds) in sides.items()
            },
        }

    def headline(self) -> str:
        low, high = self.ratio_lower, self.ratio_upper
        if low is None:
            size = "infinite" if self.no.lower else "undefined" if not self.no.upper else "infinite or undefined"
            return f"The gap NO/YES is {size}, as the YES optimum is 0."
        if high is None:
            size = f"at least {with_decimal(low)}"
        elif low == high:
            size = with_decimal(low)
        else:
            size = f"between {with_decimal(low)} and {with_decimal(high)}"
        reversal = ", which is reversed: the NO sample is the easier one" if high is not None and high < 1 else ""
        return f"The gap NO/YES is {size}{reversal}."

    def describe(self) -> str:
        yes = f"YES: {self.yes.describe()} for {self.yes_problem.describe()}."
        return f"{self.headline()}\n{yes}\nNO: {self.no.describe()} for {self.no_problem.describe()}."


def two_samples(certificate: Certificate) -> tuple[Sample, Sample]:
    if len(certificate.samples) != 2 or len(certificate.proofs) != 2:
        raise ProofError("a gap needs two samples, and a proof for each")
    return certificate.samples[0], certificate.samples[1]


def check_gap(certificate: Certificate, jobs: int) -> Finding:
    yes, no = two_samples(certificate)
    nu = non_negative(rational_field(certificate.claim, "nu"), "nu", at_most=1)
    gap = Gap.checked(certificate, gap_problems(claimed_problem(certificate.claim, yes), no, nu), nu, jobs)
    return Finding(gap.claim(), gap.describe(), gap.outcome)

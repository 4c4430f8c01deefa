"""Everything that is checked about the reduction of one instance."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import attrgetter
from typing import Any

from certcheck.checker.bounds import Bounds
from certcheck.checker.certificate import Certificate
from certcheck.checker.checks import OPTIMUM, Check, compare, outcome_of, side_text, tally, with_decimal
from certcheck.checker.claims import Outcome, model_field
from certcheck.checker.curve import check_rising
from certcheck.checker.records import field
from certcheck.labelcover.checker import conditions, construction
from certcheck.labelcover.checker.consequences import consequence_checks
from certcheck.labelcover.checker.constants import LEAST_K0
from certcheck.labelcover.checker.theorem13 import theorem_13_checks
from certcheck.labelcover.checker.values import Value, Values
from certcheck.labelcover.checker.vector import VectorSteps
from certcheck.labelcover.model.case import PARAMETERS, Case
from certcheck.labelcover.model.figure import labelling_vector
from certcheck.labelcover.model.gadget import Gadget, Listed
from certcheck.problem.errors import ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.sample import Sample

NO_HARDNESS = f"Theorem 13 needs k ≥ {LEAST_K0:,}: this checks the construction with free parameters, not hardness."
_MASSES = ("min_hard_mass", "epsilon_star", "soundness_threshold", "err_labelling", "err_vector")


def claimed_case(claim: dict[str, Any], name: str = "label_cover") -> Case:
    return Case.of(
        field(claim, name, dict), **{key: field(claim, key, int if key == "ell" else str) for key in PARAMETERS}
    )


def rising_problems(gadget: Listed) -> list[MarginProblem]:
    """At the margin (1 − δ)γ, and at γ if that is another."""
    return [gadget.problem(relaxed=True), gadget.problem()][: 1 + bool(gadget.case.delta)]


def checked_optima(gadget: Listed, certificate: Certificate, jobs: int) -> tuple[Bounds, Bounds]:
    """At (1 − δ)γ and at γ."""
    problems = rising_problems(gadget)
    claimed = [field(certificate.claim, name, dict) for name in ("opt_relaxed", "opt_gamma")[: len(problems)]]
    bounds = check_rising(problems, claimed, certificate.proofs, jobs)
    return bounds[0], bounds[-1]


def soundness_check(gadget: Gadget, relaxed: Bounds, wval: Value) -> Check:
    """A small instance may pass the threshold, but only Lemma 21 would oblige it to."""
    case = gadget.case
    needs = [("wval < μ", compare(case.instance.mu, ">", wval.ends))]
    check = Check(
        "soundness", OPTIMUM, "OPT_γ' > 1.6ε*", (relaxed.lower, relaxed.upper), ">", case.soundness_threshold, needs
    )
    return check.unless_met(conditions.for_lemma_21(gadget)) if check.met is False else check


def describe_optimum(name: str, bounds: Bounds, case: Case) -> str:
    low, high = (4 * end / case.q for end in (bounds.lower, bounds.upper))
    if low == high:
        return f"{name} = {bounds.upper}, or q/4 times {with_decimal(high)}"
    return f"{bounds.lower} ≤ {name} ≤ {bounds.upper}, or q/4 times {with_decimal(low)} to {with_decimal(high)}"


@dataclass(frozen=True, eq=False, repr=False)
class Review(Values):
    gadget: Gadget
    opt_relaxed: Bounds
    opt_gamma: Bounds
    # The vector for the steps that are not linear. Without one it is the witness at the relaxed margin.
    model: Halfspace | None
    # A labelling that was rounded from that vector.
    decoded: tuple[int, ...]
    # Somebody's own construction of the gadget.
    compared: Sample | None

    @classmethod
    def of_certificate(cls, certificate: Certificate, jobs: int) -> "Review":
        claim, samples = certificate.claim, certificate.samples
        if len(samples) not in (1, 2):
            raise ProofError(f"this kind of claim has one sample or two, not {len(samples)}")
        gadget = construction.rebuilt(claimed_case(claim), samples[0])
        instance, optima = gadget.case.instance, checked_optima(gadget, certificate, jobs)
        val, wval = (Value.of_evidence(instance, certificate.evidence, name) for name in ("val", "wval"))
        model = None if claim.get("model") is None else model_field(claim, "model", gadget.sample)
        decoded = instance.labelling(field(claim, "decoded", list))
        return cls(instance, val, wval, gadget, *optima, model, decoded, samples[1] if samples[1:] else None)

    def __post_init__(self) -> None:
        if self.model and (self.model.intercept or self.model.ties != 1 or len(self.model.weights) != self.dimension):
            raise ProofError("the model is not one of the paper's halfspaces")

    @property
    def case(self) -> Case:
        return self.gadget.case

    dimension = property(attrgetter("case.dimension"))
    epsilon_star = property(attrgetter("case.epsilon_star"))
    soundness_threshold = property(attrgetter("case.soundness_threshold"))
    min_hard_mass = property(attrgetter("gadget.min_hard_mass"))
    labelling = property(attrgetter("val_bounds.labelling"))
    err_vector = property(attrgetter("steps.error"))

    @property
    def support(self) -> int:
        return len(self.gadget.sample)

    @property
    def hard_points(self) -> int:
        return int(self.gadget.hard.sum())

    @property
    def test_points(self) -> int:
        return self.support - self.hard_points

    @cached_property
    def steps(self) -> VectorSteps:
        return VectorSteps(self.gadget, self.model or self.opt_relaxed.witness)

    @cached_property
    def err_labelling(self) -> Fraction:
        return self.gadget.problem().error(labelling_vector(self.instance, self.val_bounds.labelling))

    @property
    def _heavy(self) -> bool:
        return self.gadget.min_hard_mass >= self.case.q / 4

    def closed_form(self, margin: Fraction) -> Fraction:
        """The lower bound on OPT that rounding every vertex and Markov's inequality give."""
        case, k, loss = self.case, self.case.instance.k, 1 - margin / self.case.gamma
        energy = k * (loss + (1 - loss) / (2 * k)) ** 2 * (1 + (case.instance.degree - 1) * self.wval_bounds.upper)
        return case.q / 4 * max(Fraction(1, 2), 1 - energy / (2 * margin**2))

    @cached_property
    def checks(self) -> list[Check]:
        gadget = self.gadget
        return [
            *theorem_13_checks(gadget.case),
            *construction.sample_checks(gadget),
            *([] if self.compared is None else [construction.comparison_check(gadget, self.compared)]),
            *construction.completeness_checks(gadget, self.val_bounds),
            *self._optimum_checks(),
            construction.observation_16_check(gadget),
            *consequence_checks(gadget),
            *self.steps.checks(self.decoded),
        ]

    def _optimum_checks(self) -> Iterator[Check]:
        case, relaxed = self.case, (self.opt_relaxed.lower, self.opt_relaxed.upper)
        yield Check("sign_symmetry", OPTIMUM, "OPT_γ' ≥ q/8", relaxed, "≥", case.q / 8)
        heavy = [("every hard point weighs at least q/4", self._heavy)]
        statement = "OPT_γ' ≥ (q/4)·max(1/2, 1 − kM²(1 + (Δ − 1)wval)/2γ'²)"
        bound = self.closed_form(case.relaxed_gamma)
        statement += " (only q/8 here)" if bound == case.q / 8 else ""
        yield Check("closed_form", OPTIMUM, statement, relaxed, "≥", bound, heavy)
        yield soundness_check(self.gadget, self.opt_relaxed, self.wval_bounds)

    @property
    def outcome(self) -> Outcome:
        bounded = self.val_bounds, self.wval_bounds, self.opt_relaxed, self.opt_gamma
        return outcome_of(self.checks, all(each.lower == each.upper for each in bounded))

    def claim(self) -> dict[str, Any]:
        case = self.case
        return {
            **super().claim(),
            "check": "reduction",
            **case.parameters,
            "norm": "inf",
            **{name: getattr(self, name) for name in ("dimension", "support", "hard_points", "test_points")},
            **{name: str(getattr(self, name)) for name in _MASSES},
            "labelling": list(self.labelling),
            "opt_gamma": self._optimum_claim(self.opt_gamma, case.gamma),
            "opt_relaxed": self._optimum_claim(self.opt_relaxed, case.relaxed_gamma),
            "model": self.model and self.model.to_json(),
            "decoded": list(self.decoded),
            "checks": [check.to_json() for check in self.checks],
        }

    def _optimum_claim(self, bounds: Bounds, margin: Fraction) -> dict[str, Any]:
        closed_form = side_text(self.closed_form(margin)) if self._heavy else None
        return {"margin": str(margin), "status": bounds.status, **bounds.to_json(), "closed_form": closed_form}

    def describe(self) -> str:
        case = self.case
        lines = [
            f"Label Cover with {case.describe()}: {self.describe_values()}.",
            f"The problem of Figure 1: {self.gadget.problem().describe()}.",
            f"{describe_optimum('OPT_γ', self.opt_gamma, case)}.",
            f"At γ' = (1 − δ)γ = {case.relaxed_gamma}: " + describe_optimum("OPT_γ'", self.opt_relaxed, case) + ".",
            tally(self.checks),
            NO_HARDNESS,
        ]
        return "\n".join(lines)

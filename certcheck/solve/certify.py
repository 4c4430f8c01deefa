"""Whether a model's robust error is within 1 + δ of the best possible."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

from certcheck.checker.bounds import Bounds, check_bounds, claimed_problem
from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Outcome
from certcheck.checker.verdict import OUTCOMES, Promise, Verdict
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Number
from certcheck.readers.arguments import as_model_and_sample
from certcheck.runtime.effort import Effort, Progress
from certcheck.runtime.files import PathLike
from certcheck.runtime.pacing import portion
from certcheck.search.prover import prove_bounds
from certcheck.solve.opt import BoundedResult


@dataclass(frozen=True, eq=False, repr=False)
class CertifyResult(BoundedResult):
    promise: Promise
    kind: ClassVar[str] = "certify"

    @property
    def nu(self) -> Fraction:
        return self.promise.nu

    @property
    def delta(self) -> Fraction:
        return self.promise.delta

    @property
    def epsilon(self) -> Fraction:
        return self.promise.epsilon

    @property
    def as_given(self) -> bool:
        return self.promise.as_given

    @property
    def verdict(self) -> Verdict:
        return self.promise.verdict(self.bounds)

    @property
    def model(self) -> Halfspace:
        return self.promise.model

    @property
    def error(self) -> Fraction:
        return self.promise.error

    @property
    def ratio(self) -> tuple[Fraction | None, Fraction | None]:
        """The proved range of error/OPT. An end is None where the bound on OPT is 0."""
        return self.error / self.upper if self.upper else None, self.error / self.lower if self.lower else None

    @property
    def constant_error(self) -> Fraction:
        """The error of always predicting the heavier class."""
        sample = self.problem.sample
        return min(sample.weight_of(sample.labels > 0), sample.weight_of(sample.labels < 0))

    @property
    def constant_passes(self) -> bool:
        return self.lower >= self.promise.opt_needed(self.constant_error)

    @property
    def outcome(self) -> Outcome:
        return OUTCOMES[self.verdict]

    def describe(self) -> str:
        return self.promise.describe(self.bounds)

    def to_json(self) -> dict[str, Any]:
        return self.promise.claim(self.bounds)

    def extra_json(self) -> dict[str, Any]:
        low, high = (None if end is None else str(end) for end in self.ratio)
        return {
            "ratio": {"lower": low, "upper": high},
            "constant_error": str(self.constant_error),
            "constant_passes": self.constant_passes,
        }


def certify(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    gamma: Number,
    norm: Number = "inf",
    nu: Number = 0,
    delta: Number = 0,
    epsilon: Number = 0,
    intercept: bool = False,
    as_given: bool = False,
    using: Certificate | PathLike | None = None,
    budget: Any = None,
    sample_weight: Any = None,
    positive: Any = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    scheduler: Any = None,
    checkpoint: PathLike | None = None,
) -> CertifyResult:
    """Decide whether the model's error at margin (1 − ν)γ is at most (1 + δ)·OPT_γ + ε·total.

    Args:
        model: A Halfspace, a vector, a pandas Series, a model file, or a fitted linear estimator or pipeline.
        X, y, gamma, norm, intercept, budget, sample_weight, positive: As in `opt`.
        nu: The part of the margin that the model may lose, from 0 to 1.
        delta: The model's error may be 1 + δ times OPT.
        epsilon: The further error that is allowed, as a part of the total weight.
        as_given: Judge the vector itself, which must lie in the unit ball, and not the classifier scaled to unit norm.
        using: A certificate about the same problem, or its file. Its bounds on OPT are checked and used.
        time_limit, jobs, seed, progress, scheduler, checkpoint: As in `opt`.
    """
    effort = Effort(time_limit, jobs, seed, progress, scheduler, checkpoint)
    halfspace, sample = as_model_and_sample(model, X, y, sample_weight, positive=positive)
    problem = MarginProblem.of(sample, gamma, norm, intercept, budget)
    promise = Promise.of(problem, halfspace, nu, delta, epsilon, as_given)
    return decide(promise, effort, None if using is None else stored_bounds(using, problem, effort.workers))


def decide(promise: Promise, effort: Effort, known: Bounds | None = None) -> CertifyResult:
    """Prove only what the verdict needs, beyond the checked bounds that are `known`."""
    needed = promise.opt_needed(promise.error)
    goal = Fraction(0) if promise.outside_ball else needed
    bounds = prove_bounds(promise.problem, effort, goal=goal, hints=[promise.model], known=known, polish=True)
    return CertifyResult(promise.problem, bounds, effort.interrupted, promise)


def decide_briefly(promise: Promise, effort: Effort, seconds: float, known: Bounds | None = None) -> CertifyResult:
    with portion(effort, seconds) as part:
        return decide(promise, part, known)


def stored_bounds(stored: Certificate | PathLike, problem: MarginProblem, jobs: int) -> Bounds:
    """Check the bounds in a certificate from `opt` or `certify`, which must be about this very problem."""
    remedy = "make a new one with `certcheck opt --certificate`"
    try:
        certificate = stored if isinstance(stored, Certificate) else Certificate.load(stored)
        if certificate.claim.get("kind") not in ("opt", "certify") or len(certificate.proofs) != 1:
            raise InputError(f"the stored certificate is not from opt or certify; {remedy}")
        if len(certificate.samples) != 1 or not certificate.samples[0].same_values(problem.sample):
            raise InputError(f"the stored certificate is about another sample; {remedy}")
        theirs = claimed_problem(certificate.claim, certificate.samples[0])
        for name, value in theirs.to_json().items():
            if value != (ours := problem.to_json()[name]):
                raise InputError(f"the stored certificate has {name} {value}, not {ours}; {remedy}")
        return check_bounds(theirs, certificate.claim, certificate.proofs[0], jobs)
    except ProofError as error:
        raise InputError(f"the stored certificate is rejected: {error}; {remedy}") from error

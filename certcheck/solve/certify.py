"""Whether a model's robust error is within 1 + δ of the best possible."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar

from certcheck.checker.bounds import Bounds, check_bounds, claimed_problem
from certcheck.checker.certificate import Certificate
from certcheck.checker.certify import certify_finding
from certcheck.checker.claims import Outcome
from certcheck.checker.population import DEFAULT_CONFIDENCE, PREMISE, Population, as_confidence
from certcheck.checker.verdict import OUTCOMES, Promise, Verdict
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Number
from certcheck.problem.sample import Sample
from certcheck.readers.arguments import as_model_and_sample
from certcheck.readers.holdout import model_and_holdout
from certcheck.runtime.effort import Effort, Progress
from certcheck.runtime.files import PathLike
from certcheck.runtime.pacing import portion
from certcheck.search.prover import prove_bounds
from certcheck.solve.holdout import HoldoutTest
from certcheck.solve.opt import BoundedResult
from certcheck.solve.population import BRIEF_SECONDS, population_limits

# Of a time limit. The search on the holdout gets what is left.
_SAMPLES_SHARE = 2 / 3


@dataclass(frozen=True, eq=False, repr=False)
class CertifyResult(BoundedResult):
    promise: Promise
    # With a holdout: confidence limits, and the verdict on the population.
    population: Population | None = field(default=None, kw_only=True)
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
        return self.promise.verdict(self.proved)

    @property
    def model(self) -> Halfspace:
        return self.promise.model

    @property
    def error(self) -> Fraction:
        return self.promise.error

    @property
    def errors_by_class(self) -> dict[str, Fraction]:
        """The model's error, by the name of the rows' class."""
        return self.problem.sample.weight_by_class(self.promise.wrong)

    @property
    def ratio(self) -> tuple[Fraction | None, Fraction | None]:
        """The proved range of error/OPT. An end is None where the bound on OPT is 0."""
        return self.error / self.upper if self.upper else None, self.error / self.lower if self.lower else None

    @property
    def least_delta(self) -> Fraction | None:
        """The least δ that these bounds prove to pass; None if they prove that of no δ."""
        return self.promise.least_delta(self.proved)

    @property
    def premise(self) -> str | None:
        """What the population's limits rest on."""
        return None if self.population is None else PREMISE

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

    @property
    def certificate(self) -> Certificate:
        if self.population is None:
            return super().certificate
        samples = [self.problem.sample, self.population.holdout]
        return Certificate(self.to_json(), samples=samples, proofs=[self.proved.proof, self.population.bounds.proof])

    def describe(self) -> str:
        return certify_finding(self.promise, self.proved, self.population).statement

    def to_json(self) -> dict[str, Any]:
        return certify_finding(self.promise, self.proved, self.population).claim

    def extra_json(self) -> dict[str, Any]:
        low, high = (None if end is None else str(end) for end in self.ratio)
        return {
            "ratio": {"lower": low, "upper": high},
            "errors_by_class": {name: str(error) for name, error in self.errors_by_class.items()},
            "least_delta": None if self.least_delta is None else str(self.least_delta),
            "constant_error": str(self.constant_error),
            "constant_passes": self.constant_passes,
            **({} if self.premise is None else {"premise": self.premise}),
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
    holdout: Any = None,
    confidence: Number | None = None,
    using: Certificate | PathLike | None = None,
    budget: Any = None,
    bounds: Any = None,
    sample_weight: Any = None,
    class_weight: Any = None,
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
        X, y, gamma, norm, intercept, budget, bounds, sample_weight, class_weight, positive: As in `opt`.
        nu: The part of the margin that the model may lose, from 0 to 1.
        delta: The model's error may be 1 + δ times OPT.
        epsilon: The further error that is allowed, as a part of the total weight.
        as_given: Judge the vector itself, which must lie in the unit ball, and not the classifier scaled to unit norm.
        holdout: Rows that played no part in choosing the model or the problem, as (X, y) or a Sample. They give
            `population`: confidence limits on the model's error rate and on OPT, and a second verdict.
        confidence: The probability with which all of those limits hold; by default 0.95.
        using: A certificate about the same problem, or its file. Its bounds on OPT are checked and used.
        time_limit, jobs, seed, progress, scheduler, checkpoint: As in `opt`.
    """
    effort = Effort(time_limit, jobs, seed, progress, scheduler, checkpoint)
    halfspace, sample = as_model_and_sample(model, X, y, sample_weight, positive=positive, class_weight=class_weight)
    problem = MarginProblem.of(sample, gamma, norm, intercept, budget, bounds)
    promise = Promise.of(problem, halfspace, nu, delta, epsilon, as_given)
    known = None if using is None else stored_bounds(using, problem, effort.workers)
    if holdout is None:
        if confidence is not None:
            raise InputError(f"confidence is {confidence}, but there is no holdout; add --holdout, or leave it out")
        return decide(promise, effort, known)
    level = DEFAULT_CONFIDENCE if confidence is None else as_confidence(confidence)
    data = X if isinstance(X, Sample) else (X, y)
    test = HoldoutTest.of(promise, *model_and_holdout(model, data, holdout, positive=positive))
    return _decide_with_holdout(promise, test, level, effort, known)


def _decide_with_holdout(
    promise: Promise, test: HoldoutTest, confidence: Fraction, effort: Effort, known: Bounds | None
) -> CertifyResult:
    """The sample's search comes first and is told nothing of the holdout, so its witness is independent of that."""
    with portion(effort, _SAMPLES_SHARE * effort.seconds_left) as first:
        bounds = decide(promise, first, known).proved
        # A pass needs no good witness, but the population's upper limit on OPT does.
        with portion(first, BRIEF_SECONDS) as brief:
            bounds = prove_bounds(promise.problem, brief, known=bounds)
    bounds = test.widened(bounds)
    population = population_limits(test.on_holdout, bounds.witness, confidence, effort)
    return CertifyResult(test.on_sample.problem, bounds, effort.interrupted, test.on_sample, population=population)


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
        if certificate.claim.get("kind") not in ("opt", "certify") or not certificate.proofs:
            raise InputError(f"the stored certificate is not from opt or certify; {remedy}")
        if not certificate.samples or not certificate.samples[0].same_values(problem.sample):
            raise InputError(f"the stored certificate is about another sample; {remedy}")
        theirs = claimed_problem(certificate.claim, certificate.samples[0])
        stated, ours = theirs.to_json(), problem.to_json()
        for name in stated | ours:
            if (value := stated.get(name)) != ours.get(name):
                raise InputError(
                    f"the stored certificate has {name} {value!s:.200}, not {ours.get(name)!s:.200}; {remedy}"
                )
        return check_bounds(theirs, certificate.claim, certificate.proofs[0], jobs)
    except ProofError as error:
        raise InputError(f"the stored certificate is rejected: {error}; {remedy}") from error

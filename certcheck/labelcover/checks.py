"""Checking the reduction of one instance."""

import os
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, cast, overload

from certcheck.checker.bounds import Bounds
from certcheck.checker.certificate import Certificate
from certcheck.checker.proof import Proof
from certcheck.labelcover.checker.construction import comparison_check
from certcheck.labelcover.checker.own import OwnReview
from certcheck.labelcover.checker.review import Review, rising_problems
from certcheck.labelcover.gadgets import GadgetLike, OwnGadget, Parameters, listed_in_time
from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.figure import labelling_vector
from certcheck.labelcover.model.gadget import OWN, Gadget, Listing
from certcheck.labelcover.parameters import CaseParameters
from certcheck.labelcover.reading import CaseLike, as_case
from certcheck.labelcover.search.labellings import VALUE_TIME, best_labelling, decode
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Number
from certcheck.problem.sample import Sample
from certcheck.readers.arguments import as_model_and_sample, as_sample
from certcheck.readers.data import read
from certcheck.results import CheckedResult
from certcheck.runtime.effort import Effort, Progress
from certcheck.runtime.files import PathLike
from certcheck.search.prover import prove_bounds


@dataclass(frozen=True, eq=False, repr=False)
class CheckResult(Review, CheckedResult, CaseParameters):
    interrupted: bool
    kind: ClassVar[str] = "labelcover"
    check: ClassVar[str] = "reduction"
    norm: ClassVar[str] = "inf"

    def _case(self) -> Case:
        return self.case

    @property
    def certificate(self) -> Certificate:
        samples = [self.gadget.sample, *([] if self.compared is None else [self.compared])]
        proofs = [self.opt_relaxed.proof, self.opt_gamma.proof][: len(rising_problems(self.gadget))]
        return Certificate(self.claim(), self.evidence(), samples, proofs)


@dataclass(frozen=True, eq=False, repr=False)
class OwnCheckResult(OwnReview, CheckedResult, CaseParameters):
    interrupted: bool
    kind: ClassVar[str] = "labelcover"
    check: ClassVar[str] = "own_reduction"
    construction: ClassVar[str] = OWN
    norm: ClassVar[str] = "inf"

    def _case(self) -> Case:
        return self.gadget.case

    @property
    def families(self) -> list[dict[str, Any]]:
        return self.gadget.to_json()

    @property
    def certificate(self) -> Certificate:
        proofs = [self.opt_relaxed.proof, self.opt_gamma.proof][: len(rising_problems(self.gadget))]
        return Certificate(self.claim(), self.evidence(), [self.gadget.sample], proofs)


@overload
def check(case: CaseLike, *, gadget: OwnGadget, **options: Any) -> OwnCheckResult: ...
@overload
def check(case: CaseLike, *, gadget: None = None, **options: Any) -> CheckResult: ...
def check(  # type: ignore[misc]
    case: CaseLike,
    *,
    gadget: GadgetLike = None,
    parameters: Parameters = None,
    gamma: Number | None = None,
    delta: Number | None = None,
    ell: int | None = None,
    q: Number | None = None,
    model: Any = None,
    sample: Sample | PathLike | None = None,
    search: bool = True,
    time_limit: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> CheckResult | OwnCheckResult:
    """Check completeness, both optima and each step of the soundness proof.

    Args:
        case: A file name, a dict in the file's form, a `Case` or a `LabelCover`.
        gadget: Your own, in place of Figure 1: a function from a `Case` to a dict of `Family`, or "module:function".
        parameters: Numbers by name, which that function gets as keywords, each as a Fraction.
        gamma: The margin γ*; by default the case's, or min(Δ, k − ℓ)/2k.
        delta: Soundness is at the margin (1 − δ)γ; by default the case's, or 1/100.
        ell: The largest subset in steps 4a and 4b; by default the case's, or 1.
        q: The chance of step 4c; by default the case's, or so small that no hard point weighs less than q/4.
        model: The vector, as given, on which the steps that are not linear are evaluated; by default an optimal one.
        sample: Your own construction of the gadget, or its file, to compare with Figure 1.
        search: Without it, the optima are only bounded.
        time_limit: Seconds, after which the result has what is proved so far.
        jobs: How many cores to use; by default all.
        seed: Fixes every random choice.
        progress: Called with the lower and the upper bound as they improve.
    """
    effort = Effort(time_limit, jobs, seed, progress)
    if gadget is not None and (model is not None or sample is not None):
        raise InputError("model and sample are for the rows of Figure 1; leave them out with a gadget of your own")
    listed = listed_in_time(as_case(case, gamma=gamma, delta=delta, ell=ell, q=q), gadget, parameters, effort)
    vector = None if model is None else paper_halfspace(model, listed.sample)
    compared = None if sample is None else _given_sample(sample)
    if compared is not None and isinstance(listed, Gadget):
        # A sample of the wrong shape is refused before the search.
        comparison_check(listed, compared)
    return review(listed, effort, vector=vector, compared=compared, search=search)


def review(
    gadget: Gadget | Listing,
    effort: Effort,
    *,
    vector: Halfspace | None = None,
    compared: Sample | None = None,
    search: bool = True,
    relaxed: Bounds | None = None,
) -> CheckResult | OwnCheckResult:
    """`relaxed` has bounds at (1 − δ)γ that are proved already."""
    instance = gadget.case.instance
    val, wval = (best_labelling(instance, effort, weak=weak, time_fraction=VALUE_TIME) for weak in (False, True))
    starts = [labelling_vector(instance, labelling) for labelling in dict.fromkeys([val.labelling, wval.labelling])]
    starts += [vector] if vector else []
    bounds: list[Bounds] = []
    for problem in rising_problems(gadget):
        if bounds:
            # What is proved at the smaller margin holds at γ too, and nearly always settles it.
            known = best_of(problem, [*starts, bounds[0].witness], bounds[0].lower)
        else:
            known = relaxed or best_of(problem, starts)
        is_needed = search and known.status != "optimal" and not effort.spent
        bounds.append(prove_bounds(problem, effort, hints=[known.witness], known=known) if is_needed else known)
    if isinstance(gadget, Listing):
        return OwnCheckResult(instance, val, wval, gadget, bounds[0], bounds[-1], effort.interrupted)
    decoded = decode(instance, (vector or bounds[0].witness).weights)
    return CheckResult(
        instance, val, wval, gadget, bounds[0], bounds[-1], vector, decoded, compared, effort.interrupted
    )


def _given_sample(given: Sample | PathLike) -> Sample:
    return read(given) if isinstance(given, str | os.PathLike) else as_sample(given)


def paper_halfspace(model: Any, sample: Sample) -> Halfspace:
    halfspace, _ = as_model_and_sample(model, sample)
    if halfspace.intercept:
        raise InputError("the model has an intercept, but the paper's halfspaces pass through the origin; leave it out")
    return Halfspace(halfspace.weights, features=halfspace.features)


def best_of(problem: MarginProblem, vectors: list[Halfspace], lower: Fraction = Fraction(0)) -> Bounds:
    """Bounds without a search. Some vector must be in the ball."""
    best = None
    for vector in filter(problem.contains, vectors):
        error = problem.error(vector)
        if best is None or error < best.upper:
            best = Bounds(lower, error, vector, Proof())
        if error == lower:
            break
    return cast(Bounds, best)

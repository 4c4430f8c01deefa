"""Checking the reduction of one instance, and the gap between two."""

import os
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar

from certcheck.checker.bounds import Bounds, witness_error
from certcheck.checker.certificate import Certificate
from certcheck.checker.proof import Proof
from certcheck.labelcover.checker.construction import comparison_check
from certcheck.labelcover.checker.pair import GadgetGap, shape_fault, value_fault
from certcheck.labelcover.checker.review import Review, rising_problems
from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.gadget import Gadget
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
from certcheck.solve.gap import GapResult, prove_each


@dataclass(frozen=True, eq=False, repr=False)
class CheckResult(Review, CheckedResult, CaseParameters):
    interrupted: bool
    kind: ClassVar[str] = "labelcover"
    check: ClassVar[str] = "reduction"
    norm: ClassVar[str] = "inf"

    def _case(self) -> Case:
        return self.case

    @property
    def label_cover(self) -> dict[str, Any]:
        return self.instance.to_json()

    @property
    def certificate(self) -> Certificate:
        samples = [self.gadget.sample, *([] if self.compared is None else [self.compared])]
        proofs = [self.opt_relaxed.proof, self.opt_gamma.proof][: len(rising_problems(self.gadget))]
        return Certificate(self.claim(), self.evidence(), samples, proofs)


def check(
    case: CaseLike,
    *,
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
) -> CheckResult:
    """Check completeness, both optima and each step of the soundness proof.

    Args:
        case: A file name, a dict in the file's form, a `Case` or a `LabelCover`.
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
    gadget = Gadget(as_case(case, gamma=gamma, delta=delta, ell=ell, q=q))
    instance, vector = gadget.case.instance, None if model is None else paper_halfspace(model, gadget.sample)
    compared = None if sample is None else _own_gadget(sample)
    if compared is not None:
        # A sample of the wrong shape is refused before the search.
        comparison_check(gadget, compared)
    val, wval = (best_labelling(instance, effort, weak=weak, time_fraction=VALUE_TIME) for weak in (False, True))
    starts = [*(gadget.figure.vector(each.labelling) for each in (val, wval)), *([vector] if vector else [])]
    bounds: list[Bounds] = []
    for problem in rising_problems(gadget):
        # What is proved at the smaller margin holds at γ too, and nearly always settles it.
        known = _best_of(problem, starts, bounds[-1].lower if bounds else Fraction(0))
        bounds.append(prove_bounds(problem, effort, hints=[known.witness], known=known) if search else known)
        starts.append(bounds[-1].witness)
    decoded = decode(instance, (vector or bounds[0].witness).weights)
    return CheckResult(
        instance, val, wval, gadget, bounds[0], bounds[-1], vector, decoded, compared, effort.interrupted
    )


def _own_gadget(given: Sample | PathLike) -> Sample:
    return read(given) if isinstance(given, str | os.PathLike) else as_sample(given)


def paper_halfspace(model: Any, sample: Sample) -> Halfspace:
    halfspace, _ = as_model_and_sample(model, sample)
    if halfspace.intercept:
        raise InputError("the model has an intercept, but the paper's halfspaces pass through the origin; leave it out")
    return Halfspace(halfspace.weights, features=halfspace.features)


def _best_of(problem: MarginProblem, vectors: list[Halfspace], lower: Fraction) -> Bounds:
    errors = {vector: witness_error(problem, vector) for vector in vectors if problem.contains(vector)}
    best = min(errors, key=errors.__getitem__)
    return Bounds(lower, errors[best], best, Proof())


@dataclass(frozen=True, eq=False, repr=False)
class GadgetGapResult(GadgetGap, GapResult, CaseParameters):
    # What was adjusted in the input. Not part of the claim.
    notes: tuple[str, ...]
    kind: ClassVar[str] = "labelcover"
    check: ClassVar[str] = "gap"
    relaxation_letter: ClassVar[str] = "δ"

    def _case(self) -> Case:
        return self.yes_gadget.case

    @property
    def yes_label_cover(self) -> dict[str, Any]:
        return self.yes_gadget.case.instance.to_json()

    @property
    def no_label_cover(self) -> dict[str, Any]:
        return self.no_gadget.case.instance.to_json()

    @property
    def val(self) -> Fraction | None:
        return self.val_bounds.exact

    @property
    def wval(self) -> Fraction | None:
        return self.wval_bounds.exact

    def picture_unit(self) -> tuple[Fraction, str]:
        return self.q / 4, "OPT, in units of q/4"

    def extra_json(self) -> dict[str, Any]:
        return {"notes": self.notes}

    def _evidence(self) -> dict[str, Any]:
        return {"val": self.val_bounds.evidence(), "wval": self.wval_bounds.evidence()}


def gap(
    yes: CaseLike,
    no: CaseLike,
    *,
    gamma: Number | None = None,
    delta: Number | None = None,
    ell: int | None = None,
    q: Number | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> GadgetGapResult:
    """Prove OPT_(1−δ)γ(no) / OPT_γ(yes) for two instances of one k and one Δ.

    Args:
        yes: A satisfiable case: a file name, a dict, a `Case` or a `LabelCover`.
        no: A case with wval < 1. The paper's thresholds apply only if wval < μ.
        gamma: The margin γ*; by default the case's, or min(Δ, k − ℓ)/2k.
        delta: Soundness is at the margin (1 − δ)γ; by default the case's, or 1/100.
        ell: The largest subset in steps 4a and 4b; by default the case's, or 1.
        q: The chance of step 4c; by default the smaller of the two cases' values.
        time_limit: Seconds, after which the result has what is proved so far.
        jobs: How many cores to use; by default all.
        seed: Fixes every random choice.
        progress: Called with the lower and the upper bound as they improve.
    """
    effort = Effort(time_limit, jobs, seed, progress)
    cases = [as_case(case, gamma=gamma, delta=delta, ell=ell, q=q) for case in (yes, no)]
    if fault := shape_fault(cases[0].instance, cases[1].instance):
        raise InputError(f"{fault}, so their optima say nothing about val and wval; give instances of one k and one Δ")
    for name in ("gamma", "delta", "ell"):
        ours, theirs = (getattr(case, name) for case in cases)
        if ours != theirs:
            raise InputError(f"{name} is {ours} for YES and {theirs} for NO; give one value for both with --{name}")
    first, second = gadgets = [Gadget(replace(case, q=min(case.q for case in cases))) for case in cases]
    val = best_labelling(first.case.instance, effort, weak=False, time_fraction=VALUE_TIME)
    wval = best_labelling(second.case.instance, effort, weak=True, time_fraction=VALUE_TIME)
    if fault := value_fault(val, wval):
        raise InputError(
            f"{fault}; give a satisfiable instance first, and then one with a small wval, "
            "such as `certcheck labelcover generate weak-zero` makes"
        )
    problems = first.problem(), second.problem(relaxed=True)
    hints = [[gadget.figure.vector(each.labelling)] for gadget, each in zip(gadgets, (val, wval), strict=True)]
    yes_bounds, no_bounds = prove_each(problems, effort, hints)
    notes = []
    if cases[0].q != cases[1].q:
        notes.append(f"q is {cases[0].q} for YES and {cases[1].q} for NO; both gadgets take the smaller.")
    return GadgetGapResult(
        *problems, first.case.delta, yes_bounds, no_bounds, effort.interrupted, first, second, val, wval, tuple(notes)
    )

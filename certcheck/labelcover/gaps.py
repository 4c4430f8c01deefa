"""The gap between the gadgets of a YES and a NO instance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, overload

from certcheck.labelcover.checker.own import OwnGap
from certcheck.labelcover.checker.pair import GadgetGap, InstanceGap, shape_fault, value_fault
from certcheck.labelcover.checker.values import Value
from certcheck.labelcover.checks import best_of
from certcheck.labelcover.gadgets import GadgetLike, OwnGadget, Parameters, listed_in_time
from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.figure import labelling_vector
from certcheck.labelcover.model.gadget import OWN
from certcheck.labelcover.parameters import CaseParameters
from certcheck.labelcover.reading import CaseLike, as_case
from certcheck.labelcover.search.labellings import VALUE_TIME, best_labelling
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import Number
from certcheck.runtime.effort import Effort, Progress
from certcheck.solve.gap import GapResult, prove_each


@dataclass(frozen=True, eq=False, repr=False)
class PairResult(InstanceGap[Any], GapResult, CaseParameters):
    # What was adjusted in the input. Not part of the claim.
    notes: tuple[str, ...]
    kind: ClassVar[str] = "labelcover"
    relaxation_letter: ClassVar[str] = "δ"

    def _case(self) -> Case:
        case: Case = self.yes_gadget.case
        return case

    @property
    def yes_label_cover(self) -> dict[str, Any]:
        return self._case().instance.to_json()

    @property
    def no_label_cover(self) -> dict[str, Any]:
        case: Case = self.no_gadget.case
        return case.instance.to_json()

    @property
    def val(self) -> Fraction | None:
        return self.val_bounds.exact

    @property
    def wval(self) -> Fraction | None:
        return self.wval_bounds.exact

    def extra_json(self) -> dict[str, Any]:
        return {"notes": self.notes}

    def _evidence(self) -> dict[str, Any]:
        return {"val": self.val_bounds.evidence(), "wval": self.wval_bounds.evidence()}


class GadgetGapResult(GadgetGap, PairResult):
    check: ClassVar[str] = "gap"

    def picture_unit(self) -> tuple[Fraction, str]:
        return self.q / 4, "OPT, in units of q/4"


class OwnGapResult(OwnGap, PairResult):
    check: ClassVar[str] = "own_gap"
    construction: ClassVar[str] = OWN

    @property
    def yes_families(self) -> list[dict[str, Any]]:
        return self.yes_gadget.to_json()

    @property
    def no_families(self) -> list[dict[str, Any]]:
        return self.no_gadget.to_json()


@overload
def gap(yes: CaseLike, no: CaseLike, *, gadget: OwnGadget, **options: Any) -> OwnGapResult: ...
@overload
def gap(yes: CaseLike, no: CaseLike, *, gadget: None = None, **options: Any) -> GadgetGapResult: ...
def gap(  # type: ignore[misc]
    yes: CaseLike,
    no: CaseLike,
    *,
    gadget: GadgetLike = None,
    parameters: Parameters = None,
    gamma: Number | None = None,
    delta: Number | None = None,
    ell: int | None = None,
    q: Number | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> PairResult:
    """Prove OPT_(1−δ)γ(no) / OPT_γ(yes) for two instances of one k and one Δ.

    Args:
        yes: A satisfiable case: a file name, a dict, a `Case` or a `LabelCover`.
        no: A case with wval < 1. The paper's thresholds apply only if wval < μ.
        gadget, parameters: A gadget of your own and its parameters, as in `check`.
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
    cases = matched([as_case(case, gamma=gamma, delta=delta, ell=ell, q=q) for case in (yes, no)])
    return prove_gap(cases, proved_values(cases, effort), gadget, parameters, effort)


def matched(cases: list[Case]) -> list[Case]:
    """YES and NO, if their optima can be compared."""
    if fault := shape_fault(cases[0].instance, cases[1].instance):
        raise InputError(f"{fault}, so their optima say nothing about val and wval; give instances of one k and one Δ")
    for name in ("gamma", "delta", "ell"):
        ours, theirs = (getattr(case, name) for case in cases)
        if ours != theirs:
            raise InputError(f"{name} is {ours} for YES and {theirs} for NO; give one value for both with --{name}")
    return cases


def proved_values(cases: Sequence[Case], effort: Effort) -> tuple[Value, Value]:
    """val of YES, and wval of NO."""
    val = best_labelling(cases[0].instance, effort, weak=False, time_fraction=VALUE_TIME)
    wval = best_labelling(cases[1].instance, effort, weak=True, time_fraction=VALUE_TIME)
    if fault := value_fault(val, wval):
        raise InputError(
            f"{fault}; give a satisfiable instance first, and then one with a small wval, "
            "such as `certcheck labelcover generate weak-zero` makes"
        )
    return val, wval


def prove_gap(
    cases: Sequence[Case], values: tuple[Value, Value], gadget: GadgetLike, parameters: Parameters, effort: Effort
) -> PairResult:
    q = min(case.q for case in cases)
    yes, no = (listed_in_time(replace(case, q=q), gadget, parameters, effort) for case in cases)
    problems = yes.problem(), no.problem(relaxed=True)
    hints = [[labelling_vector(case.instance, each.labelling)] for case, each in zip(cases, values, strict=True)]
    yes_bounds, no_bounds = map(best_of, problems, hints) if effort.spent else prove_each(problems, effort, hints)
    notes = []
    if cases[0].q != cases[1].q:
        notes.append(f"q is {cases[0].q} for YES and {cases[1].q} for NO; both gadgets take the smaller.")
    result = GadgetGapResult if gadget is None else OwnGapResult
    return result(
        *problems,
        yes.case.delta,
        yes_bounds,
        no_bounds,
        effort.interrupted,
        yes,
        no,
        *values,
        tuple(notes),
        seconds_left=effort.seconds_left,
    )

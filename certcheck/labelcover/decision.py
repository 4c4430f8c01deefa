"""The procedure in the proof of Theorem 3, which decides Label Cover with a learner."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.checker.claims import Outcome
from certcheck.labelcover.checker.values import Values
from certcheck.labelcover.checks import paper_halfspace
from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.gadget import Gadget
from certcheck.labelcover.oracle import Oracle
from certcheck.labelcover.parameters import CaseParameters
from certcheck.labelcover.reading import CaseLike, as_case
from certcheck.labelcover.search.labellings import VALUE_TIME, best_labelling
from certcheck.learners.fitting import Fit, call_learner
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Number
from certcheck.problem.sample import Sample
from certcheck.results import CheckedResult
from certcheck.runtime.effort import Effort
from certcheck.runtime.functions import named_function
from certcheck.search.prover import prove_bounds


@dataclass(frozen=True, eq=False, repr=False)
class Decision(Values, CheckedResult, CaseParameters):
    case: Case
    # In the unit ball. Its error is exact, on the whole distribution, at the margin (1 − δ)γ.
    model: Halfspace
    error: Fraction
    # The search for the optimal vector reached a limit, so a NO would say nothing.
    cut_short: bool
    interrupted: bool

    def _case(self) -> Case:
        return self.case

    @property
    def threshold(self) -> Fraction:
        return Fraction(158, 100) * self.case.epsilon_star

    @property
    def answer(self) -> str | None:
        return "YES" if self.error <= self.threshold else None if self.cut_short else "NO"

    @property
    def truth(self) -> str | None:
        """None if the instance is not shown to be of either kind."""
        return "YES" if self.val == 1 else "NO" if self.wval_bounds.upper < self.instance.mu else None

    @property
    def correct(self) -> bool | None:
        return None if None in (self.answer, self.truth) else self.answer == self.truth

    @property
    def outcome(self) -> Outcome:
        if self.correct is None:
            return super().outcome if self.answer else Outcome.UNDECIDED
        return Outcome.PROVED if self.correct else Outcome.FAILED

    def to_json(self) -> dict[str, Any]:
        verdict = {"answer": self.answer, "truth": self.truth, "correct": self.correct}
        numbers = {"error": str(self.error), "threshold": str(self.threshold), **self.case.parameters}
        values = self.val_bounds.claim("val") | self.wval_bounds.claim("wval")
        return {**verdict, **numbers, **values, "model": self.model.to_json()}

    def describe(self) -> str:
        answer = f"The procedure answers {self.answer}" if self.answer else "The search ended before an answer"
        relation = "at most" if self.answer == "YES" else "above"
        judgement = {
            True: "The answer is right.",
            False: "The answer is WRONG.",
            None: "There is no right answer to compare.",
        }
        return (
            f"{answer}: the learner's error at margin {self.case.relaxed_gamma} is {4 * self.error / self.case.q}·q/4, "
            f"{relation} 1.58ε* = 0.948·q/4.\n{super().describe()}" + f" {judgement[self.correct]}" * bool(self.answer)
        )


def decide(
    case: CaseLike,
    *,
    learner: Fit | str = "optimal",
    draws: int | None = None,
    both_labels: bool = False,
    as_given: bool = False,
    gamma: Number | None = None,
    delta: Number | None = None,
    ell: int | None = None,
    q: Number | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
) -> Decision:
    """Run a learner on the gadget, and answer YES if its error at (1 − δ)γ is at most 1.58ε*.

    Args:
        case: A file name, a dict in the file's form, a `Case` or a `LabelCover`.
        learner: "optimal", "paper", a function fit(X, y, sample_weight=...), or its name as "module:function".
        draws: Train on so many points from the oracle; by default on the whole weighted distribution.
        both_labels: Train on (−x, −1) beside each (x, +1).
        as_given: Do not scale the learner's vector to unit norm.
        gamma: The margin γ*; by default the case's, or min(Δ, k − ℓ)/2k.
        delta: Soundness is at the margin (1 − δ)γ; by default the case's, or 1/100.
        ell: The largest subset in steps 4a and 4b; by default the case's, or 1.
        q: The chance of step 4c; by default the case's, or so small that no hard point weighs less than q/4.
        time_limit: Seconds for val, wval and a built-in learner. A function of your own is not stopped.
        jobs: How many cores to use; by default all.
        seed: Fixes every random choice.
    """
    effort = Effort(time_limit, jobs, seed)
    gadget = Gadget(as_case(case, gamma=gamma, delta=delta, ell=ell, q=q))
    chosen, problem = gadget.case, gadget.problem(relaxed=True)
    val, wval = (best_labelling(chosen.instance, effort, weak=weak, time_fraction=VALUE_TIME) for weak in (False, True))
    training = gadget.sample if draws is None else Oracle(chosen, seed=seed).draw(draws)
    learned, cut_short = _learn(learner, _mirrored(training) if both_labels else training, chosen, effort)
    model = paper_halfspace(learned, gadget.sample)
    if as_given and not problem.contains(model):
        raise InputError("the learner's vector is outside the unit ball; leave out as_given to have it scaled")
    model = model if as_given else model.normalized()
    return Decision(chosen.instance, val, wval, chosen, model, problem.error(model), cut_short, effort.interrupted)


def _learn(learner: Fit | str, sample: Sample, case: Case, effort: Effort) -> tuple[Halfspace, bool]:
    if learner == "optimal" and effort.spent:
        return Halfspace.of_fractions([Fraction(0)] * sample.dimension), True
    if learner == "optimal":
        bounds = prove_bounds(MarginProblem.of(sample, case.relaxed_gamma), effort)
        return bounds.witness, bounds.status != "optimal"
    if learner == "paper":
        from certcheck.learners.learn import learn

        # A 1.5-agnostic learner with ε = 0.05ε*, as the proof has it.
        promise: dict[str, Any] = {
            "gamma": case.gamma,
            "nu": case.delta,
            "delta": "1/2",
            "epsilon": case.epsilon_star / 20,
        }
        promise |= {} if effort.time_limit is None else {"time_limit": effort.seconds_left}
        result = learn(sample, **promise, jobs=effort.jobs, seed=effort.seed)
        effort.interrupted |= result.interrupted
        return result.model, result.verdict != "pass"
    if isinstance(learner, str) and ":" not in learner:
        raise InputError(f"learner is {learner!r:.60}; give optimal, paper or module:function")
    return call_learner(named_function(learner) if isinstance(learner, str) else learner, sample)[0], False


def _mirrored(sample: Sample) -> Sample:
    return sample.changed(
        numerators=np.concatenate([sample.numerators, -sample.numerators]),
        labels=np.concatenate([sample.labels, -sample.labels]),
        weight_numerators=np.tile(sample.weight_numerators, 2),
    )

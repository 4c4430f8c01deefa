"""Whether a model is within 1 + δ of OPT on a sample."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from certcheck.checker.bounds import Bounds
from certcheck.checker.claims import Outcome
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import non_negative, plain
from certcheck.problem.wording import brief

OUTCOMES = {"pass": Outcome.PROVED, "fail": Outcome.FAILED, "undecided": Outcome.UNDECIDED}

Verdict = Literal["pass", "fail", "undecided"]


@dataclass(frozen=True, eq=False)
class Promise:
    """The model's error at margin (1 − ν)γ is at most (1 + δ)·OPT_γ + ε·total."""

    problem: MarginProblem
    model: Halfspace
    nu: Fraction
    delta: Fraction
    epsilon: Fraction
    # Judge the vector itself, which must lie in the unit ball, and not the classifier that it stands for.
    as_given: bool

    @classmethod
    def of(
        cls, problem: MarginProblem, model: Halfspace, nu: Any, delta: Any, epsilon: Any, as_given: bool
    ) -> "Promise":
        if model.intercept and not problem.intercept:
            raise InputError(
                f"the model has the intercept {plain(model.intercept):.40}, but the class is halfspaces through the "
                "origin; add --intercept (intercept=True in Python) to compare it with all halfspaces"
            )
        if not isinstance(as_given, bool | np.bool_):
            raise InputError(f"as_given is {as_given!r:.60}; give True or False")
        tolerances = non_negative(nu, "nu", at_most=1), non_negative(delta, "delta"), non_negative(epsilon, "epsilon")
        return cls(problem, model, *tolerances, bool(as_given))

    @cached_property
    def wrong(self) -> NDArray[np.bool_]:
        relaxed = self.problem.at_margin((1 - self.nu) * self.problem.gamma)
        return relaxed.wrong(self.model, normalize=not self.as_given)

    @cached_property
    def error(self) -> Fraction:
        return self.problem.sample.weight_of(self.wrong)

    @cached_property
    def outside_ball(self) -> bool:
        return self.as_given and not self.problem.contains(self.model)

    def opt_needed(self, error: Fraction) -> Fraction:
        """A model with this error passes exactly if OPT is at least this."""
        return (error - self.epsilon * self.problem.sample.total) / (1 + self.delta)

    def verdict(self, bounds: Bounds) -> Verdict:
        needed = self.opt_needed(self.error)
        if self.outside_ball or bounds.upper < needed:
            return "fail"
        return "pass" if bounds.lower >= needed else "undecided"

    def least_delta(self, bounds: Bounds) -> Fraction | None:
        """The least δ at which these bounds give a pass, if any does."""
        excess = self.error - self.epsilon * self.problem.sample.total
        if self.outside_ball or bounds.lower == 0 < excess:
            return None
        return excess / bounds.lower - 1 if excess > bounds.lower else Fraction(0)

    def claim(self, bounds: Bounds) -> dict[str, Any]:
        numbers = {name: str(getattr(self, name)) for name in ("nu", "delta", "epsilon", "error")}
        return {
            "kind": "certify",
            **self.problem.to_json(),
            "model": self.model.to_json(),
            "as_given": self.as_given,
            **numbers,
            "verdict": self.verdict(bounds),
            "total": str(self.problem.sample.total),
            **bounds.to_json(),
        }

    def describe(self, bounds: Bounds) -> str:
        verdict = self.verdict(bounds)
        judged = "the vector as given" if self.as_given else "the classifier, scaled to unit norm,"
        allowance = f"{plain(1 + self.delta)}·OPT" + (f" + {plain(self.epsilon)}·total" if self.epsilon else "")
        relation = {"pass": "at most", "fail": "more than", "undecided": "not shown to be at most or above"}[verdict]
        reason = "and lies outside the unit ball" if self.outside_ball else f"which is {relation} {allowance}"
        margin = plain((1 - self.nu) * self.problem.gamma)
        return (
            f"{verdict.upper()}: {judged} has error {brief(self.error)} at margin {margin}, {reason}. "
            f"{bounds.describe()} for {self.problem.describe()}."
        )

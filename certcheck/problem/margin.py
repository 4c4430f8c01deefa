"""The question that OPT answers: a sample, a margin, a norm and a class of halfspaces."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.counts import counted
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import non_negative, plain
from certcheck.problem.sample import Sample


@dataclass(frozen=True, eq=False)
class MarginProblem:
    sample: Sample
    gamma: Fraction
    norm: Norm
    intercept: bool
    # Feature j may move by budget[j]·t_j with ‖t‖ ≤ γ. None means 1 for every feature.
    budget: tuple[Fraction, ...] | None = None

    @classmethod
    def of(
        cls, sample: Sample, gamma: Any, norm: Any = "inf", intercept: Any = False, budget: Any = None
    ) -> "MarginProblem":
        if not isinstance(intercept, bool | np.bool_):
            raise InputError(f"intercept is {intercept!r:.60}; give True or False")
        margin, exact_norm = non_negative(gamma, "gamma"), Norm.of(norm)
        if budget is None and not sample.fixed:
            return cls(sample, margin, exact_norm, bool(intercept))
        from certcheck.readers.budget import as_budget

        return cls(sample, margin, exact_norm, bool(intercept), as_budget(budget, sample))

    def to_json(self) -> dict[str, Any]:
        """The arguments of `of`, without the sample."""
        budget = self.budget and [str(factor) for factor in self.budget]
        return {"gamma": str(self.gamma), "norm": str(self.norm), "intercept": self.intercept, "budget": budget}

    def describe(self) -> str:
        sample = self.sample
        size = f"{counted(len(sample), 'point')} with {counted(sample.dimension, 'feature')}"
        if sample.weight_denominator != 1 or (sample.weight_numerators != 1).any():
            size += f" and total weight {sample.total}"
        budgets = f" with budgets ({', '.join(map(plain, self.budget))})" if self.budget else ""
        halfspaces = "halfspaces with an intercept" if self.intercept else "halfspaces through the origin"
        return f"{halfspaces}, L{self.norm} perturbations{budgets}, margin {plain(self.gamma)}, {size}"

    def contains(self, model: Halfspace) -> bool:
        """Whether the model, as given, is in the class."""
        weights, denominator = self.budgeted_weights(model)
        if model.intercept and not self.intercept:
            return False
        return self.norm.dual.compare(weights, denominator) <= 0

    def budgeted_weights(self, model: Halfspace) -> tuple[list[int], int]:
        return model.budgeted(self.budget)

    def wrong(self, model: Halfspace, *, normalize: bool = False) -> NDArray[np.bool_]:
        """The points that miss the margin: for the vector itself, or for the classifier scaled to unit norm."""
        scores, denominator = model.scores(self.sample)
        margin = self.gamma * denominator
        if normalize and (self.intercept or any(model.weights)):
            weights, weight_denominator = self.budgeted_weights(model)
            vector = [weight * margin.numerator for weight in weights]
            divisor = weight_denominator * margin.denominator
            floor = math.floor(Fraction(self.norm.dual.floor(vector), divisor))
            ceiling = math.ceil(Fraction(self.norm.dual.ceiling(vector), divisor))
        else:
            floor, ceiling = math.floor(margin), math.ceil(margin)
        # Scores are integers, so these comparisons are exact even where the margin is irrational.
        signed = scores * self.sample.labels
        model.require_clear_of_rounding(self.sample, signed, floor, ceiling)
        return np.where(self.sample.labels == model.ties, signed < ceiling, signed <= floor)

    def error(self, model: Halfspace, *, normalize: bool = False) -> Fraction:
        return self.sample.weight_of(self.wrong(model, normalize=normalize))

"""The question that OPT answers: a sample, a margin, a norm and a class of halfspaces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.boxes import Cuts, Interval, named_bounds, require_inside
from certcheck.problem.counts import counted
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import non_negative, plain
from certcheck.problem.sample import Sample
from certcheck.problem.wording import brief, named_budgets

_SPARE_BITS = 16


@dataclass(frozen=True, eq=False)
class MarginProblem:
    sample: Sample
    gamma: Fraction
    norm: Norm
    intercept: bool
    # Feature j may move by budget[j]·t_j with ‖t‖ ≤ γ. None means 1 for every feature.
    budget: tuple[Fraction, ...] | None = None
    # Feature j is never moved out of bounds[j]. None means that no feature has bounds.
    bounds: tuple[Interval, ...] | None = None

    def __post_init__(self) -> None:
        if self.bounds is None:
            return
        if self.norm.p is not None:
            raise InputError(
                f"bounds need the norm inf, and it is {self.norm}: only a box stays a box when it is cut, and the "
                "proof rules know no other cut shape; leave out --bounds, or give --norm inf"
            )
        require_inside(self.sample, self.bounds)

    @classmethod
    def of(
        cls,
        sample: Sample,
        gamma: Any,
        norm: Any = "inf",
        intercept: Any = False,
        budget: Any = None,
        bounds: Any = None,
    ) -> "MarginProblem":
        if not isinstance(intercept, bool | np.bool_):
            raise InputError(f"intercept is {intercept!r:.60}; give True or False")
        margin, exact_norm = non_negative(gamma, "gamma"), Norm.of(norm)
        if budget is None and bounds is None and not sample.fixed:
            return cls(sample, margin, exact_norm, bool(intercept))
        from certcheck.readers.bounds import as_budget_and_bounds

        return cls(sample, margin, exact_norm, bool(intercept), *as_budget_and_bounds(budget, bounds, sample))

    def at_margin(self, gamma: Fraction) -> "MarginProblem":
        return self if gamma == self.gamma else self._still_inside(gamma=gamma)

    def on_rows(self, chosen: Any) -> "MarginProblem":
        return self._still_inside(sample=self.sample.rows(chosen))

    def _still_inside(self, **changes: Any) -> "MarginProblem":
        """Like `replace`, without comparing the rows with the bounds again."""
        problem = object.__new__(MarginProblem)
        problem.__dict__.update({field.name: getattr(self, field.name) for field in fields(self)}, **changes)
        return problem

    def to_json(self) -> dict[str, Any]:
        """The arguments of `of`, without the sample. `bounds` is left out if there are none."""
        budget = self.budget and [str(factor) for factor in self.budget]
        terms = {"gamma": str(self.gamma), "norm": str(self.norm), "intercept": self.intercept, "budget": budget}
        if self.bounds is None:
            return terms
        return terms | {"bounds": [[None if end is None else str(end) for end in ends] for ends in self.bounds]}

    def describe(self) -> str:
        sample = self.sample
        size = f"{counted(len(sample), 'point')} with {counted(sample.dimension, 'feature')}"
        if sample.is_weighted:
            size += f" and total weight {brief(sample.total)}"
        halfspaces = "halfspaces with an intercept" if self.intercept else "halfspaces through the origin"
        return f"{halfspaces}, L{self.norm} perturbations{self.describe_limits()}, margin {plain(self.gamma)}, {size}"

    def describe_limits(self) -> str:
        """The budgets and the bounds, as words to follow "perturbations". `to_json` has every value."""
        names, words = self.sample.feature_names, ""
        if self.budget:
            words += f" with budgets ({named_budgets(names, self.budget)})"
        if self.bounds:
            words += f" within bounds ({named_bounds(names, self.bounds)})"
        return words

    @cached_property
    def cuts(self) -> Cuts | None:
        """None if the bounds stop no perturbation."""
        if self.bounds is None:
            return None
        reaches = [self.gamma * factor for factor in self.budget or (1,) * self.sample.dimension]
        return Cuts.of(self.sample, reaches, self.bounds)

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
        floor: Any
        ceiling: Any
        if self.cuts is None:
            ((floor, ceiling),) = self.margin_ends(model, [margin], normalize)
        else:
            weights, weight_denominator = self.budgeted_weights(model)
            length = Fraction(sum(map(abs, weights)), weight_denominator) if self._rescales(model, normalize) else 1
            floor, ceiling = self.cuts.lowered(margin * length, model, denominator)
        # Scores are integers, so these comparisons are exact even where the margin is irrational.
        signed = scores * self.sample.labels
        model.require_clear_of_rounding(self.sample, signed, floor, ceiling)
        return np.where(self.sample.labels == model.ties, signed < ceiling, signed <= floor)

    def margin_ends(self, model: Halfspace, margins: Sequence[Fraction], normalize: bool) -> list[tuple[int, int]]:
        """The floor and the ceiling of each margin; with `normalize`, of the margin times the model's length."""
        if not self._rescales(model, normalize):
            return [(math.floor(margin), math.ceil(margin)) for margin in margins]
        (weights, denominator), dual = self.budgeted_weights(model), self.norm.dual
        # The length is enclosed once, so tightly that this settles nearly every margin.
        scale = 1 << math.ceil(max(margins) / denominator).bit_length() + _SPARE_BITS
        low, high = dual.ends([weight * scale for weight in weights])
        ends = []
        for margin in margins:
            divisor = denominator * margin.denominator
            found = _whole_ends(low * margin.numerator, high * margin.numerator, divisor * scale)
            if low < high and found[1] - found[0] > 1:
                found = _whole_ends(*dual.ends([weight * margin.numerator for weight in weights]), divisor)
            ends.append(found)
        return ends

    def _rescales(self, model: Halfspace, normalize: bool) -> bool:
        return normalize and (self.intercept or any(model.weights))

    def error(self, model: Halfspace, *, normalize: bool = False) -> Fraction:
        return self.sample.weight_of(self.wrong(model, normalize=normalize))


def _whole_ends(low: int, high: int, divisor: int) -> tuple[int, int]:
    """⌊low/divisor⌋ and ⌈high/divisor⌉. If they differ by 1, they are those of every number strictly between."""
    return low // divisor, -(-high // divisor)

"""The question that OPT answers: a sample, a margin, a norm and a class of halfspaces."""

from collections.abc import Mapping, Sequence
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
        return cls(sample, non_negative(gamma, "gamma"), Norm.of(norm), bool(intercept), _budget(budget, sample))

    def to_json(self) -> dict[str, Any]:
        """The arguments of `of`, without the sample."""
        budget = self.budget and [str(share) for share in self.budget]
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
        return (self.intercept or not model.intercept) and self.norm.dual.compare(weights, denominator) <= 0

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
            floor, ceiling = self.norm.dual.floor(vector) // divisor, -(-self.norm.dual.ceiling(vector) // divisor)
        else:
            floor, ceiling = margin.__floor__(), margin.__ceil__()
        # Scores are integers, so these comparisons are exact even where the margin is irrational.
        signed = scores * self.sample.labels
        return np.where(self.sample.labels == model.ties, signed < ceiling, signed <= floor)

    def error(self, model: Halfspace, *, normalize: bool = False) -> Fraction:
        return self.sample.weight_of(self.wrong(model, normalize=normalize))


def _budget(given: Any, sample: Sample) -> tuple[Fraction, ...] | None:
    if given is None:
        return None
    names = sample.feature_names
    if isinstance(given, str) and given.strip() == "range":
        ends = zip(sample.numerators.max(axis=0).tolist(), sample.numerators.min(axis=0).tolist(), strict=True)
        given = [Fraction(high - low, sample.denominator) for high, low in ends]
    if isinstance(given, str):
        parts = [part.rpartition("=") for part in given.split(",")]
        if not all(name for name, _, _ in parts) or len({name.strip() for name, _, _ in parts}) < len(parts):
            raise InputError(f"budget is {given!r}; write 'range', or each feature once, like age=2,year=0")
        given = {name.strip(): value for name, _, value in parts}
    if isinstance(given, Mapping) or hasattr(given, "items"):
        by_position = {_feature_position(name, names): value for name, value in given.items()}
        if len(by_position) < len(given):
            raise InputError("the budget gives one feature twice, by name and by number; give each once")
        given = [by_position.get(position, 1) for position in range(len(names))]
    if not isinstance(given, Sequence | np.ndarray) or np.shape(np.array(given, object)) != (len(names),):
        raise InputError(f"budget needs {len(names)} values, one for each feature; or name them, like {names[0]}=2")
    budget = tuple(non_negative(value, f"the budget of {name}") for name, value in zip(names, given, strict=True))
    return None if all(share == 1 for share in budget) else budget


def _feature_position(name: Any, names: tuple[str, ...]) -> int:
    if names.count(str(name)) == 1:
        return names.index(str(name))
    if str(name).isdecimal() and 1 <= int(name) <= len(names):
        return int(name) - 1
    raise InputError(f"the budget names {name!r}, which is not one feature; choose from {', '.join(names[:20])}")

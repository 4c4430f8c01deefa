"""A linear classifier in exact numbers."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError
from certcheck.problem.files import PathLike, whole_file
from certcheck.problem.labels import label_name
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import Integers, exact, over_common_denominator, scalable
from certcheck.problem.sample import Sample


@dataclass(frozen=True, init=False)
class Halfspace:
    """Predicts +1 where ⟨weights, x⟩ + intercept is positive, −1 where it is negative, and `ties` at 0."""

    weights: tuple[Fraction, ...]
    intercept: Fraction | None
    features: tuple[str, ...] | None
    # The names of the labels −1 and +1.
    classes: tuple[str, ...] | None
    ties: int

    def __init__(
        self,
        weights: Iterable[Any],
        intercept: Any = None,
        features: Sequence[str] | None = None,
        classes: Sequence[Any] | None = None,
        ties: int = 1,
    ) -> None:
        if isinstance(weights, str | bytes | Mapping | set) or not np.iterable(weights):
            raise InputError(f"the model's weights are {weights!r:.60}; give a list with one number for each feature")
        exact_weights = tuple(exact(weight, f"weight {at} of the model") for at, weight in enumerate(weights, 1))
        if features is not None and len(features) != len(exact_weights):
            raise InputError(
                f"the model has {len(exact_weights)} weights and {len(features)} features; make them agree"
            )
        if classes is not None and len(classes) != 2:
            raise InputError(f"the model has {len(classes)} classes; give two, the negative one first")
        if ties not in (1, -1):
            raise InputError(f"the model's ties is {ties!r}; give 1 or -1, the label that a score of 0 gets")
        self.__dict__.update(
            weights=exact_weights,
            intercept=None if intercept is None else exact(intercept, "the model's intercept"),
            features=None if features is None else tuple(map(str, features)),
            classes=None if classes is None else tuple(map(label_name, classes)),
            ties=int(ties),
        )

    def scaled(self, factor: Fraction) -> "Halfspace":
        intercept = None if self.intercept is None else self.intercept * factor
        return Halfspace([w * factor for w in self.weights], intercept, self.features, self.classes, self.ties)

    def normalized(self, norm: Any = "inf", budget: Sequence[Fraction] | None = None) -> "Halfspace":
        """The same classifier on the dual sphere of `norm`; just inside it where the length is irrational."""
        numerators, denominator = self.budgeted(budget)
        length = Norm.of(norm).dual.ceiling([numerator << 64 for numerator in numerators])
        return self.scaled(Fraction(denominator << 64, length)) if length else self

    def budgeted(self, budget: Sequence[Fraction] | None) -> tuple[list[int], int]:
        """The vector whose dual norm says how far a perturbation can move the score, and its denominator."""
        if not budget:
            return over_common_denominator(self.weights)
        return over_common_denominator([weight * share for weight, share in zip(self.weights, budget, strict=True)])

    def scores(self, sample: Sample) -> tuple[Integers, int]:
        """⟨weights, x⟩ + intercept at each point, as numerators and their denominator."""
        if len(self.weights) != sample.dimension:
            raise InputError(
                f"the model has {len(self.weights)} weights and the sample has {sample.dimension} features; "
                "give one weight for each feature, and the intercept apart"
            )
        (*weights, intercept), denominator = over_common_denominator([*self.weights, self.intercept or Fraction(0)])
        offset = intercept * sample.denominator
        points = scalable(sample.numerators, sum(map(abs, weights)) + 1, abs(offset))
        return points @ np.array(weights, points.dtype) + offset, denominator * sample.denominator

    def predict(self, sample: Sample) -> NDArray[np.int8]:
        scores, _ = self.scores(sample)
        return np.where(scores >= 0 if self.ties > 0 else scores > 0, 1, -1).astype(np.int8)

    def to_json(self) -> dict[str, Any]:
        fields = {
            "weights": [str(weight) for weight in self.weights],
            "intercept": None if self.intercept is None else str(self.intercept),
            "features": self.features and list(self.features),
            "classes": self.classes and list(self.classes),
            "ties": -1 if self.ties < 0 else None,
        }
        return {name: value for name, value in fields.items() if value is not None}

    def save(self, path: PathLike) -> None:
        with whole_file(path) as stream:
            stream.write(json.dumps(self.to_json(), indent=2, ensure_ascii=False).encode() + b"\n")

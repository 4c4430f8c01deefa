"""A linear classifier in exact numbers."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import Integers, over_common_denominator, products, require_short, scalable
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
    # The weights came with labels, as in a mapping, so their order may mean nothing.
    keyed: bool = field(default=False, compare=False, repr=False)
    # If the numbers stand for longer or irrational ones: the significant digits kept. No certificate holds this.
    digits: int | None = field(default=None, compare=False, repr=False)

    def __init__(
        self,
        weights: Iterable[Any],
        intercept: Any = None,
        features: Sequence[str] | None = None,
        classes: Sequence[Any] | None = None,
        ties: int = 1,
        *,
        keyed: bool = False,
        digits: int | None = None,
    ) -> None:
        """`weights` is a list, or a mapping or pandas Series from the features' names to their weights.

        `intercept` is added to each score. `features` names the weights, and `classes` the labels −1 and +1.
        `ties` is the label, 1 or -1, of a score of 0. `keyed` and `digits` are set by the readers of models.
        """
        from certcheck.readers.halfspaces import python_halfspace

        made = python_halfspace(weights, intercept, features, classes, ties, keyed, digits)
        self.__dict__.update(made.__dict__)

    @classmethod
    def of_fractions(
        cls,
        weights: Sequence[Fraction],
        intercept: Fraction | None = None,
        features: Sequence[str] | None = None,
        classes: Sequence[str] | None = None,
        ties: int = 1,
        *,
        keyed: bool = False,
        digits: int | None = None,
    ) -> "Halfspace":
        """Make a halfspace from values that are exact already."""
        if features is not None and len(features) != len(weights):
            raise InputError(f"the model has {len(weights)} weights and {len(features)} features; make them agree")
        if classes is not None and len(classes) != 2:
            raise InputError(f"the model has {len(classes)} classes; give two, the negative one first")
        if ties not in (1, -1):
            raise InputError(f"the model's ties is {ties!r}; give 1 or -1, the label that a score of 0 gets")
        for position, weight in enumerate(weights, 1):
            require_short(weight, f"weight {position} of the model")
        if intercept is not None:
            require_short(intercept, "the model's intercept")
        model = object.__new__(cls)
        model.__dict__.update(
            weights=tuple(weights),
            intercept=intercept,
            features=None if features is None else tuple(features),
            classes=None if classes is None else tuple(classes),
            ties=int(ties),
            keyed=keyed,
            digits=digits,
        )
        return model

    def scaled(self, factor: Fraction) -> "Halfspace":
        intercept = None if self.intercept is None else self.intercept * factor
        weights = [weight * factor for weight in self.weights]
        return Halfspace.of_fractions(
            weights, intercept, self.features, self.classes, self.ties, keyed=self.keyed, digits=self.digits
        )

    def normalized(self, norm: Any = "inf", budget: Sequence[Fraction] | None = None) -> "Halfspace":
        """The same classifier on the dual sphere of `norm`; just inside it where the length is irrational."""
        numerators, denominator = self.budgeted(budget)
        length = Norm.of(norm).dual.ceiling([numerator << 64 for numerator in numerators])
        return self.scaled(Fraction(denominator << 64, length)) if length else self

    def budgeted(self, budget: Sequence[Fraction] | None) -> tuple[list[int], int]:
        """The vector whose dual norm says how far a perturbation can move the score, and its denominator."""
        if not budget:
            return over_common_denominator(self.weights)
        return over_common_denominator([weight * factor for weight, factor in zip(self.weights, budget, strict=True)])

    def scores(self, sample: Sample) -> tuple[Integers, int]:
        """⟨weights, x⟩ + intercept at each point, as numerators and their denominator."""
        if len(self.weights) != sample.dimension:
            raise InputError(
                f"the model has {len(self.weights)} weights and the sample has {sample.dimension} features; "
                "give one weight for each feature, and the intercept apart"
            )
        (*weights, intercept), denominator = over_common_denominator([*self.weights, self.intercept or Fraction(0)])
        return products(sample.numerators, weights, intercept * sample.denominator), denominator * sample.denominator

    def predict(self, sample: Sample) -> NDArray[np.int8]:
        if self.features and sample.features and self.features != sample.features:
            from certcheck.readers.halfspaces import require_same_features

            require_same_features(self, sample)
        scores, _ = self.scores(sample)
        self.require_clear_of_rounding(sample, scores, 0, 0)
        return np.where(scores >= 0 if self.ties > 0 else scores > 0, 1, -1).astype(np.int8)

    def require_clear_of_rounding(self, sample: Sample, scores: Integers, floor: Any, ceiling: Any) -> None:
        """Refuse unless the unrounded model has each score on the same side of a margin between floor and ceiling.

        Rounding changes each number by less than 10^(1 − digits) of its size. So a score and the margin together
        move by less than that share of Σ|w_j·x_j| + |intercept| + margin. All are over the denominator of `scores`.
        """
        if self.digits is None:
            return
        (*weights, intercept), _ = over_common_denominator([*self.weights, self.intercept or Fraction(0)])
        used = sample.numerators[:, [weight != 0 for weight in weights]]
        largest = np.abs(scalable(used, 1)).max(axis=1, initial=0).astype(object)
        sizes = largest * sum(map(abs, weights)) + abs(intercept) * sample.denominator + ceiling
        distances = np.minimum(np.abs(scores.astype(object) - floor), np.abs(scores.astype(object) - ceiling))
        if (doubtful := distances * 10 ** (self.digits - 1) < sizes).any():
            raise InputError(
                f"the model is rounded to {self.digits} digits, and row {doubtful.argmax() + 1} is so near the margin "
                "that this could change its outcome; change gamma a little, or pass the exact Halfspace that you mean"
            )

    def to_json(self) -> dict[str, Any]:
        fields = {
            "weights": [str(weight) for weight in self.weights],
            "intercept": None if self.intercept is None else str(self.intercept),
            "features": self.features and list(self.features),
            "classes": self.classes and list(self.classes),
            "ties": -1 if self.ties < 0 else None,
        }
        return {name: value for name, value in fields.items() if value is not None}

    def save(self, path: str | os.PathLike[str]) -> None:
        from certcheck.runtime.files import whole_file

        document = self.to_json() | ({} if self.digits is None else {"digits": self.digits})
        with whole_file(path) as stream:
            stream.write(json.dumps(document, indent=2, ensure_ascii=False).encode() + b"\n")

"""A linear classifier in exact numbers."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError
from certcheck.problem.labels import folded, label_name
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import Integers, exact, labelled, over_common_denominator, scalable
from certcheck.problem.sample import Sample
from certcheck.runtime.files import PathLike, whole_file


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
    # If the numbers stand for longer ones: the significant digits that were kept. No certificate holds this.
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
        """`weights` is a list, or a mapping or pandas Series from the features' names to their weights."""
        for name, given in (("weights", weights), ("features", features), ("classes", classes)):
            is_absent = given is None and name != "weights"
            if isinstance(given, str | bytes | set) or not (np.iterable(given) or is_absent):
                raise InputError(f"the model's {name} are {given!r:.60}; give a list")
        if isinstance(features, Mapping) or isinstance(classes, Mapping):
            raise InputError("the model's features and classes cannot be mappings; give each as a list, in order")
        if isinstance(intercept, bool | np.bool_):
            raise InputError(f"the model's intercept is {intercept}; give a number, or leave it out")
        if hasattr(weights, "items"):
            keyed = features is None
            weights, features = _labelled_weights(weights, features)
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
            keyed=keyed,
            digits=digits,
        )

    def scaled(self, factor: Fraction) -> "Halfspace":
        intercept = None if self.intercept is None else self.intercept * factor
        return replace(self, weights=tuple(w * factor for w in self.weights), intercept=intercept)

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
        if self.features and sample.features and [*map(folded, self.features)] != [*map(folded, sample.features)]:
            raise InputError(
                f"the model's features are {self.features!r:.80}, and the sample's are {sample.features!r:.80}; "
                "give the same columns in the same order"
            )
        scores, _ = self.scores(sample)
        self.require_clear_of_rounding(sample, scores, 0, 0)
        return np.where(scores >= 0 if self.ties > 0 else scores > 0, 1, -1).astype(np.int8)

    def require_clear_of_rounding(self, sample: Sample, scores: Integers, floor: int, ceiling: int) -> None:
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
                "that this could change its outcome; change gamma, or pass the scaled data and the pipeline's last step"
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

    def save(self, path: PathLike) -> None:
        document = self.to_json() | ({} if self.digits is None else {"digits": self.digits})
        with whole_file(path) as stream:
            stream.write(json.dumps(document, indent=2, ensure_ascii=False).encode() + b"\n")


def _labelled_weights(given: Any, features: Sequence[str] | None) -> tuple[list[Any], Sequence[str] | None]:
    """The weights and their names, in the order of `features` if that is given."""
    pairs = labelled(given)
    labels, weights = [label for label, _ in pairs], [weight for _, weight in pairs]
    if labels == list(range(len(labels))):
        # pandas' own numbering names nothing.
        return weights, features
    names = [str(label) for label in labels]
    if features is None:
        return weights, names
    by_name = dict(zip(names, weights, strict=True))
    if len(by_name) < len(names) or sorted(names) != sorted(map(str, features)):
        raise InputError(f"the model's weights are named {names!r:.80}, unlike its features; make them agree")
    return [by_name[str(name)] for name in features], features

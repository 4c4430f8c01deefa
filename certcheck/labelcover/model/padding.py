"""The reduction of Lemma 23, from learning without a margin to learning with one."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import exact, integers, magnitude
from certcheck.problem.sample import Sample


@dataclass(frozen=True, eq=False)
class Padding:
    source: Sample
    alpha: Fraction
    gamma: Fraction

    @classmethod
    def of(cls, source: Sample, alpha: Any, gamma: Any) -> "Padding":
        padding = cls(source, exact(alpha, "alpha"), exact(gamma, "gamma"))
        if padding.alpha <= 1:
            raise InputError(f"alpha is {alpha}; give an approximation ratio above 1")
        if not 0 < padding.gamma <= Fraction(1, 2):
            raise InputError(
                f"gamma is {gamma}; give a value above 0 and at most 1/2, or the image leaves the unit ball"
            )
        if (largest := Fraction(magnitude(source.numerators), source.denominator)) > 1:
            raise InputError(
                f"the sample leaves the unit ball: it has a value of size {largest}; divide all values by that, "
                "which changes no error at margin 0"
            )
        return padding

    @property
    def copies(self) -> int:
        return math.ceil(self.alpha * self.source.total + 1)

    @cached_property
    def image(self) -> Sample:
        """(x ∘ y, y) for each point, and the copies of ((1, ..., 1, 0), +1), all scaled by 2γ."""
        source, scale = self.source, 2 * self.gamma
        lifted = np.column_stack([source.numerators.astype(object), source.labels.astype(object) * source.denominator])
        points = np.vstack([lifted, np.array([source.denominator] * source.dimension + [0], object)])
        weights = [*source.weight_numerators.tolist(), self.copies * source.weight_denominator]
        return Sample.of_integers(
            integers(points * scale.numerator),
            source.denominator * scale.denominator,
            np.append(source.labels, 1),
            integers(weights),
            source.weight_denominator,
        )

    @property
    def problems(self) -> tuple[MarginProblem, MarginProblem]:
        """The source at margin 0, and the image at γ."""
        return MarginProblem.of(self.source, 0), MarginProblem.of(self.image, self.gamma)


def lifted(model: Halfspace) -> Halfspace:
    """(w/2‖w‖₁) ∘ 1/2."""
    return Halfspace.of_fractions([*model.normalized().scaled(Fraction(1, 2)).weights, Fraction(1, 2)])

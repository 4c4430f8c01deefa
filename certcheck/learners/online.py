"""Online learners with a margin gap (Definition 4), and their mistake bounds."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Protocol

import numpy as np

from certcheck.learners.kernels import updates
from certcheck.learners.kernels.updates import Rule, Vector
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import Number, exact, non_negative

# Rounding errors are far smaller than this, so a reported iterate is in the ball exactly.
_INSIDE = 1 - 2.0**-40
LEAST_GAP = Fraction(1, 10**100)


class OnlineLearner(Protocol):
    """What `replay` and `learn` need. An attribute `mistake_bound` is used if there is one."""

    @property
    def weights(self) -> Any: ...

    def update(self, x: Vector, y: int) -> None:
        """Called only with a point on which `weights` misses the margin (1 − ν)γ."""


# Called as factory(dimension, gamma=, nu=, norm=).
OnlineFactory = Callable[..., OnlineLearner]


def margin_gap(gamma: Any, nu: Any) -> tuple[Fraction, Fraction]:
    """γ and ν, if they leave a gap to learn in."""
    margin, loss = exact(gamma, "gamma"), exact(nu, "nu")
    if margin <= 0 or not 0 < loss <= 1:
        raise InputError(
            f"gamma is {gamma} and nu is {nu}, but the learner needs a margin gap: give gamma above 0, and nu above 0 "
            "and at most 1, like 0.1; `certcheck opt` needs no gap"
        )
    return margin, loss


class BuiltIn:
    """A learner whose update is a kernel, so that `learn` can run it compiled."""

    rule: Rule
    # None where no bound is known.
    mistake_bound: int | None
    _initial_memory = 0.0

    def __init__(self, dimension: int, *, gamma: Number, nu: Number, norm: Number = "inf") -> None:
        self.dimension, self.norm = require_whole(dimension, "dimension", 1), Norm.of(norm)
        self.gamma, self.nu = margin_gap(gamma, nu)
        if self.gamma >= 1 or self.gamma * self.nu < LEAST_GAP:
            raise InputError(f"gamma is {gamma} and nu is {nu}; in the unit ball, give gamma < 1 and nu·gamma ≥ 1e-100")
        self.rule, self.mistake_bound = self._tuned(float(self.norm), float(self.norm.dual))
        self.memory, self._weights = np.full(2 * dimension, self._initial_memory), np.zeros(dimension)
        self.updates = 0

    def _tuned(self, p: float, q: float) -> tuple[Rule, int | None]:
        raise NotImplementedError

    @property
    def weights(self) -> Vector:
        return self._weights * _INSIDE

    def update(self, x: Any, y: int) -> None:
        z = np.asarray(x, float) * y
        if z.shape != self._weights.shape or y not in (1, -1) or not np.isfinite(z).all():
            raise InputError(f"x is {x!r:.60} and y is {y!r}; give {self.dimension} finite numbers and 1 or -1")
        self.updates += 1
        updates.update(self.rule, self.memory, self._weights, z, self.dimension, self.updates)


class MultiplicativeWeights(BuiltIn):
    """For p = ∞. At most 2·ln(2d)/(νγ)² mistakes."""

    _initial_memory = 1.0

    def _tuned(self, p: float, q: float) -> tuple[Rule, int | None]:
        if p < math.inf:
            raise InputError(f"multiplicative weights is for norm inf, not {self.norm}; use fixed-step or alma")
        gap, relaxed = self.nu * self.gamma, (1 - self.nu) * self.gamma
        divergence = sum(
            _excess(float(side * gap / (1 + side * relaxed))) * (1 + side * relaxed) / 2 for side in (1, -1)
        )
        rule = Rule(updates.MULTIPLICATIVE, q, float(gap / (1 - self.gamma * relaxed)))
        return rule, _floor_from_above(math.log(2 * self.dimension) / divergence)


class FixedStep(BuiltIn):
    """For finite p. At most (p − 1)/(νγ)² mistakes if p ≥ 2; below 2 it takes L2 steps and has no bound."""

    def _tuned(self, p: float, q: float) -> tuple[Rule, int | None]:
        if self.norm.p is None:
            raise InputError("the fixed-step learner is for a finite norm, not inf; use multiplicative or alma")
        gap, exponent = self.nu * self.gamma, max(p, 2.0)
        rule = Rule(updates.FIXED_STEP, q, float(gap) / (exponent - 1), exponent)
        return rule, (self.norm.p - 1) // gap**2 if p >= 2 else None


class Alma(BuiltIn):
    """Gentile's ALMA for p ≥ 2, with B = √8/α and C = √2, on points as they are, and updating on mistakes only."""

    def _tuned(self, p: float, q: float) -> tuple[Rule, int | None]:
        if p < 2:
            raise InputError(f"ALMA is for norms of 2 or more, not {self.norm}; use fixed-step")
        alpha, exponent, shrink = float(self.nu), p, 1.0
        if p == math.inf:
            # The usual exponent 2·ln d leaves the L1 ball by a constant factor, which costs more margin than ν.
            exponent = max(2.0, 2 * math.log(self.dimension) / alpha)
            alpha, shrink = alpha / 2, self.dimension ** (1 / exponent)
        bound = 2 * Fraction(exponent - 1) * Fraction(shrink / float(self.gamma) * (2 / alpha - 1)) ** 2
        return Rule(updates.ALMA, q, 0.0, exponent, shrink), _floor_from_above(bound + Fraction(8 / alpha - 4))


BY_NAME = {"multiplicative": MultiplicativeWeights, "fixed-step": FixedStep, "alma": Alma}


def online_factory(online: str | OnlineFactory | None, norm: Norm) -> OnlineFactory:
    if online is None:
        return MultiplicativeWeights if norm.p is None else FixedStep
    if callable(online):
        return online
    if not isinstance(online, str) or online.lower() not in BY_NAME:
        raise InputError(f"online is {online!r:.60}; give {', '.join(BY_NAME)}, or in Python a learner's class")
    return BY_NAME[online.lower()]


def mistake_bound_of(learner: OnlineLearner) -> int | None:
    bound = getattr(learner, "mistake_bound", None)
    return None if bound is None else math.floor(non_negative(bound, "the learner's mistake_bound"))


def _excess(change: float) -> float:
    """(1 + change)·ln(1 + change) − change, without the cancellation near 0."""
    if abs(change) < 1e-3:
        return sum((-change) ** power / (power * (power - 1)) for power in range(2, 8))
    return (1 + change) * math.log1p(change) - change if change > -1 else 1.0


def _floor_from_above(bound: float | Fraction) -> int:
    """Rounding must never make a bound too small."""
    return math.floor(Fraction(bound) * (1 + Fraction(1, 10**11)))

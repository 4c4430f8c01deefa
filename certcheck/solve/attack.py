"""Each point's robust radius, and an adversarial example wherever there is one (Fact 1)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_DOWN, Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from certcheck.checker.attack import Target
from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Outcome
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import MAX_DIGITS, Number, integer_root, plain
from certcheck.problem.sample import Sample
from certcheck.readers.arguments import as_model_and_sample
from certcheck.results import ProblemTerms, Result
from certcheck.runtime.files import PathLike
from certcheck.solve.attack_table import save_attack
from certcheck.solve.radii import radii_within

_EXTRA_BITS = 64
_ROUNDING = Context(prec=15, rounding=ROUND_DOWN)


@dataclass(frozen=True, eq=False, repr=False)
class AttackResult(Result, ProblemTerms):
    target: Target
    # One vector t serves every point: x goes to x − y·budget·t, cut to the bounds.
    perturbation: tuple[Fraction, ...]
    # The sample, with an adversarial example in place of each point that is not robust.
    examples: Sample
    outcome = Outcome.PROVED
    kind: ClassVar[str] = "attack"

    def _problem(self) -> MarginProblem:
        return self.problem

    @property
    def gamma(self) -> Fraction:
        return self.problem.gamma

    @property
    def problem(self) -> MarginProblem:
        return self.target.problem

    @property
    def model(self) -> Halfspace:
        return self.target.model

    @property
    def robust(self) -> NDArray[np.bool_]:
        return ~self.target.vulnerable

    @property
    def error(self) -> Fraction:
        return self.problem.sample.weight_of(self.target.vulnerable)

    @property
    def clean_error(self) -> Fraction:
        return self.problem.sample.weight_of(self.target.misclassified)

    @property
    def errors_by_class(self) -> dict[str, Fraction]:
        return self.problem.sample.weight_by_class(self.target.vulnerable)

    @property
    def total(self) -> Fraction:
        return self.problem.sample.total

    @cached_property
    def _length(self) -> tuple[Fraction, bool]:
        """The dual norm of the weights, rounded up, and whether that is exact."""
        weights, denominator = self.problem.budgeted_weights(self.model)
        dual, longer = self.problem.norm.dual, [weight << _EXTRA_BITS for weight in weights]
        ceiling = dual.ceiling(longer)
        is_exact = self.model.digits is None and dual.compare(longer, ceiling) == 0
        return Fraction(ceiling, denominator << _EXTRA_BITS), is_exact

    @property
    def radii_exact(self) -> bool:
        """If not, the radii are irrational or the model is rounded, and they are rounded down to 15 digits."""
        return self._length[1]

    @cached_property
    def radii(self) -> list[Fraction | float]:
        """How far each point can move before its prediction is wrong: 0 if it is wrong already, or math.inf."""
        if self.problem.bounds is not None:
            radii = radii_within(self.target, self.problem.bounds)
            return radii if self.radii_exact else [_rounded_down(radius) for radius in radii]
        scores, denominator = self.model.scores(self.problem.sample)
        margins = np.where(self.target.misclassified, 0, scores * self.problem.sample.labels).tolist()
        top, bottom = (self._length[0] * denominator).as_integer_ratio()
        if not top:
            return [Fraction(0) if wrong else math.inf for wrong in self.target.misclassified]
        if self.radii_exact:
            return [Fraction(margin * bottom, top) for margin in margins]
        return [Fraction(_ROUNDING.divide(margin * bottom, top)) for margin in margins]

    def examples_array(self) -> NDArray[np.float64]:
        """The points of `examples` as the nearest floats. One just on the boundary may round to either side."""
        try:
            return (self.examples.numerators.astype(object) / self.examples.denominator).astype(np.float64)
        except OverflowError:
            raise InputError("an example is too large for a float; use `examples`, which is exact") from None

    def examples_frame(self) -> Any:
        """`examples_array()` as a pandas DataFrame, with the features' names."""
        import pandas

        return pandas.DataFrame(self.examples_array(), columns=list(self.examples.feature_names))

    @property
    def points(self) -> list[dict[str, Any]]:
        """For each row, counted from 1: its radius, and its adversarial example or None."""
        return [
            {
                "row": row + 1,
                "robust": robust,
                "radius": radius,
                "example": None if robust else self.examples.point(row),
            }
            for row, (robust, radius) in enumerate(zip(self.robust.tolist(), self.radii, strict=True))
        ]

    @property
    def certificate(self) -> Certificate:
        evidence = {"perturbation": [str(step) for step in self.perturbation]}
        return Certificate(self.target.finding().claim, evidence, [self.problem.sample])

    def describe(self) -> str:
        return self.target.finding().statement

    def to_json(self) -> dict[str, Any]:
        points = [
            point | {"radius": str(point["radius"]), "example": point["example"] and [*map(str, point["example"])]}
            for point in self.points
        ]
        certificate = self.certificate
        return {**certificate.claim, **certificate.evidence, "radii_exact": self.radii_exact, "points": points}

    def extra_json(self) -> dict[str, Any]:
        return {"errors_by_class": {name: str(error) for name, error in self.errors_by_class.items()}}


def _rounded_down(radius: Fraction | float) -> Fraction | float:
    return radius if isinstance(radius, float) else Fraction(_ROUNDING.divide(*radius.as_integer_ratio()))


def attack(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    gamma: Number,
    norm: Number = "inf",
    intercept: bool = False,
    budget: Any = None,
    bounds: Any = None,
    sample_weight: Any = None,
    class_weight: Any = None,
    positive: Any = None,
    output: PathLike | None = None,
) -> AttackResult:
    """Find and check an adversarial example within γ for every point that has one. `output` saves them as CSV.

    One model is judged here, and no class, so `intercept` makes no difference.

    Args:
        model: A Halfspace, a vector, a pandas Series, a model file, or a fitted linear estimator or pipeline.
        X, y, gamma, norm, budget, bounds, sample_weight, class_weight, positive: As in `opt`.
    """
    halfspace, sample = as_model_and_sample(model, X, y, sample_weight, positive=positive, class_weight=class_weight)
    target = Target(MarginProblem.of(sample, gamma, norm, True, budget, bounds), halfspace)
    result = confirmed_attack(target)
    if output is not None:
        save_attack(result, output)
    return result


def confirmed_attack(target: Target) -> AttackResult:
    for perturbation in _proposals(target):
        try:
            return AttackResult(target, tuple(perturbation), target.confirm(perturbation))
        except ProofError:
            continue
    raise InputError(
        f"a point's radius is so close to {plain(target.problem.gamma):.40} that its adversarial example needs "
        f"over {MAX_DIGITS // 2:,} digits; round the data or change gamma"
    )


def _proposals(target: Target) -> Iterator[list[Fraction]]:
    """Perturbations of length at most γ that lower the score by ever more nearly γ·‖w‖, the most possible."""
    problem = target.problem
    weights, _ = problem.budgeted_weights(target.model)
    sizes, steps = [abs(weight) for weight in weights], [problem.gamma * ((w > 0) - (w < 0)) for w in weights]
    p, largest = problem.norm.p, max(sizes)
    if p is None or not largest:
        yield steps
    elif p == 1:
        chosen = sizes.index(largest)
        yield [step * (feature == chosen) for feature, step in enumerate(steps)]
    else:
        # Hölder's inequality is tight at t_j = γ·sign(w_j)·(|w_j|/‖w‖)^(q − 1).
        for portions in _portions(sizes, problem, 1 / (p - 1)):
            yield [step * portion for step, portion in zip(steps, portions, strict=True)]


def _portions(sizes: list[int], problem: MarginProblem, power: Fraction) -> Iterator[list[Fraction]]:
    yield from (_rounded_shares(sizes, power, places) for places in (4, 8, 16))
    # A point exactly at the radius needs exact portions. The norm is then an integer, and each portion is rational.
    length = problem.norm.dual.floor(sizes)
    if problem.norm.dual.compare(sizes, length) == 0:
        ratios = [Fraction(size, length).as_integer_ratio() for size in sizes]
        yield [
            Fraction(*(integer_root(part, power.denominator) for part in ratio)) ** power.numerator for ratio in ratios
        ]
    yield from (_rounded_shares(sizes, power, places) for places in (50, 200, MAX_DIGITS // 2))


def _rounded_shares(sizes: list[int], power: Fraction, places: int) -> list[Fraction]:
    with localcontext(Context(prec=places + 20)):
        exponent, largest = Decimal(power.numerator) / power.denominator, max(sizes)
        ratios = [Decimal(size) / largest for size in sizes]
        powers = [ratio**exponent for ratio in ratios]
        # The p-th powers of the portions are the q-th powers of the ratios.
        length = sum(ratio * value for ratio, value in zip(ratios, powers, strict=True)) ** (exponent / (1 + exponent))
        return [Fraction(int((value / length).scaleb(places)), 10**places) for value in powers]

"""The scales of the page's charts, and the values of a curve."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from certcheck.report.page.parts import claimed_models

_MOST_STEPS = 5


@dataclass(frozen=True)
class Scale:
    """From 0 to a round number."""

    step: Fraction
    steps: int

    @classmethod
    def up_to(cls, largest: Fraction) -> "Scale":
        largest = largest or Fraction(1)
        power = Fraction(10) ** (math.floor(math.log10(largest.numerator) - math.log10(largest.denominator)) - 1)
        step = next(factor * power for factor in (1, 2, 5, 10, 20, 50) if largest <= _MOST_STEPS * factor * power)
        return cls(step, math.ceil(largest / step))

    @property
    def ticks(self) -> list[Fraction]:
        return [self.step * count for count in range(self.steps + 1)]

    def across(self, value: Fraction) -> str:
        """A length for CSS and SVG. It is relative, so that a chart fits any width while its text keeps its size."""
        return f"{float(100 * min(value / (self.step * self.steps), Fraction(1))):.2f}%"

    def down(self, value: Fraction) -> str:
        return self.across(self.step * self.steps - value)


class Series(NamedTuple):
    name: str | None
    # Whether it is the model that its part of the page is about.
    is_judged: bool
    rates: list[Fraction]


class CurveChart:
    """Errors are shares of the sample's total weight."""

    def __init__(self, claim: dict[str, Any], judged_model: dict[str, Any] | None, constant_error: Fraction) -> None:
        points, total = claim["points"], Fraction(claim["total"]) or 1
        self.margins = [Fraction(point["gamma"]) for point in points]
        self.lower = [Fraction(point["lower"]) / total for point in points]
        self.upper = [Fraction(point["upper"]) / total for point in points]
        self.constant = constant_error / total
        errors = [point.get("errors") or [point.get("error")] for point in points]
        self.series = [
            Series(name, model == judged_model, [Fraction(each[number]) / total for each in errors])
            for number, (name, model) in enumerate(claimed_models(claim))
        ]
        self.x = Scale.up_to(self.margins[-1])
        self.y = Scale.up_to(max(self.constant, *self.upper, *(rate for each in self.series for rate in each.rates)))

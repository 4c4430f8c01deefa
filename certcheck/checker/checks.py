"""One step in the proof of a reduction, as a comparison of two exact numbers."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, overload

from certcheck.checker.claims import Outcome
from certcheck.problem.wording import rounded

# What a check is about: the sample as listed, every vector that meets the hypothesis, one vector, or proved optima.
SAMPLE, ALL_W, THIS_W, OPTIMUM = "sample", "all_w", "this_w", "optimum"

_RELATIONS = {"≤": operator.le, "≥": operator.ge, ">": operator.gt, "=": operator.eq}

# A number, or proved bounds on one.
Side = Fraction | int | tuple[Fraction, Fraction]
# A side condition in words, and whether it is met. None: the proved bounds do not tell.
Condition = tuple[str, bool | None]


@dataclass(frozen=True)
class Check:
    name: str
    scope: str
    statement: str
    left: Side
    relation: str
    right: Side
    conditions: Sequence[Condition] = ()

    @property
    def detail(self) -> str:
        """The statement, under the name that some claims give it."""
        return self.statement

    @cached_property
    def met(self) -> bool | None:
        """Whether the comparison is true, whatever the side conditions."""
        return compare(self.left, self.relation, self.right)

    @property
    def status(self) -> Literal["holds", "fails", "undecided", "not_applicable"]:
        if self.unmet:
            return "not_applicable"
        if self.met is None or (not self.met and any(met is None for _, met in self.conditions)):
            return "undecided"
        return "holds" if self.met else "fails"

    @property
    def unmet(self) -> list[str]:
        return [words for words, met in self.conditions if met is False]

    def unless_met(self, conditions: Sequence[Condition]) -> "Check":
        """Further conditions, which only excuse the comparison where it is false."""
        if self.met is False:
            return replace(self, conditions=[*self.conditions, *conditions])
        return self

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "status": self.status,
            "scope": self.scope,
            "statement": self.statement,
            "left": side_text(self.left),
            "relation": self.relation,
            "right": side_text(self.right),
            "met": self.met,
            "unmet_conditions": self.unmet,
        }


def compare(left: Side, relation: str, right: Side) -> bool | None:
    if not isinstance(left, tuple) and not isinstance(right, tuple):
        return bool(_RELATIONS[relation](left.numerator * right.denominator, right.numerator * left.denominator))
    (left_low, left_high), (right_low, right_high) = _ends(left), _ends(right)
    least, most = left_low - right_high, left_high - right_low
    # The answer can change only at 0, so these differences stand for all that the bounds allow.
    differences = [least, most]
    if least < 0 < most:
        differences.append(Fraction(0))
    answers = {_RELATIONS[relation](difference, 0) for difference in differences}
    return answers.pop() if len(answers) == 1 else None


def _ends(side: Side) -> tuple[Fraction, Fraction]:
    if isinstance(side, tuple):
        return side
    value = side if isinstance(side, Fraction) else Fraction(side)
    return value, value


def side_text(side: Side) -> str:
    low, high = (fraction_text(end) for end in _ends(side))
    return low if low == high else f"{low} to {high}"


@overload
def fraction_text(value: Fraction) -> str: ...
@overload
def fraction_text(value: Fraction | None) -> str | None: ...
def fraction_text(value: Fraction | None) -> str | None:
    """Like str(), which refuses the thousands of digits that a binomial tail or a fourth power can have."""
    if value is None:
        return None
    numerator, denominator = Decimal(value.numerator), Decimal(value.denominator)
    return f"{numerator}" if denominator == 1 else f"{numerator}/{denominator}"


def with_decimal(value: Fraction) -> str:
    """The fraction, and beside it six significant digits unless it is whole."""
    if value.denominator == 1:
        return fraction_text(value)
    decimal = rounded(value)
    return f"{fraction_text(value)} {'=' if Decimal(decimal) == value else '≈'} {decimal}"


def tightest(checks: Iterable[Check]) -> Check:
    """Of inequalities that differ only in their numbers, the one with the least slack."""
    first, *others = checks

    def slack(check: Check) -> Fraction:
        shortfall = _ends(check.right)[0] - _ends(check.left)[0]
        if check.relation == "=":
            return -abs(shortfall)
        return shortfall if check.relation == "≤" else -shortfall

    return min([first, *others], key=slack) if others else first


def outcome_of(checks: Iterable[Check], settled: bool) -> Outcome:
    statuses = {check.status for check in checks}
    if "fails" in statuses:
        return Outcome.FAILED
    return Outcome.PROVED if settled and "undecided" not in statuses else Outcome.UNDECIDED


def tally(checks: Sequence[Check]) -> str:
    statuses = [check.status for check in checks]
    words = {"holds": "hold", "fails": "fail", "undecided": "undecided", "not_applicable": "not applicable"}
    counts = ", ".join(f"{statuses.count(status)} {word}" for status, word in words.items() if status in statuses)
    failed = ", ".join(check.name for check in checks if check.status == "fails")
    return f"Of {len(checks)} checks: {counts}." + (f" FAILED: {failed}." if failed else "")

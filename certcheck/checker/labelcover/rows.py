"""One step of a proof, as a comparison of two exact numbers."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from certcheck.checker.claims import Outcome
from certcheck.problem.numbers import plain

# What a row is about: the sample as listed, every vector that meets the hypothesis, one vector, or proved optima.
SAMPLE, ALL_W, THIS_W, OPTIMUM = "sample", "all_w", "this_w", "optimum"

_RELATIONS = {"≤": operator.le, "≥": operator.ge, ">": operator.gt, "=": operator.eq}

# A number, or proved bounds on one.
Side = Fraction | int | tuple[Fraction, Fraction]
# A side condition in words, and whether it is met. None: the proved bounds do not tell.
Condition = tuple[str, bool | None]


@dataclass(frozen=True)
class Row:
    name: str
    scope: str
    statement: str
    left: Side
    relation: str
    right: Side
    conditions: Sequence[Condition] = ()

    @property
    def met(self) -> bool | None:
        """Whether the comparison is true, whatever the side conditions."""
        return compare(self.left, self.relation, self.right)

    @property
    def status(self) -> str:
        if self.unmet:
            return "not_applicable"
        if self.met is None or (not self.met and any(met is None for _, met in self.conditions)):
            return "undecided"
        return "holds" if self.met else "fails"

    @property
    def unmet(self) -> list[str]:
        return [words for words, met in self.conditions if met is False]

    def unless_met(self, conditions: Sequence[Condition]) -> "Row":
        """Further conditions, which only excuse the comparison where it is false."""
        return self if self.met is not False else replace(self, conditions=[*self.conditions, *conditions])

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
    (left_low, left_high), (right_low, right_high) = _ends(left), _ends(right)
    least, most = left_low - right_high, left_high - right_low
    answers = {_RELATIONS[relation](difference, 0) for difference in (least, most, min(max(least, Fraction(0)), most))}
    return answers.pop() if len(answers) == 1 else None


def _ends(side: Side) -> tuple[Fraction, Fraction]:
    return side if isinstance(side, tuple) else (Fraction(side), Fraction(side))


def side_text(side: Side) -> str:
    low, high = (_fraction_text(end) for end in _ends(side))
    return low if low == high else f"{low} to {high}"


def _fraction_text(value: Fraction) -> str:
    """Through `plain`, because str() refuses the long integers that a fourth power can have."""
    return "/".join(plain(Fraction(part)) for part in value.as_integer_ratio()[: 1 + (value.denominator > 1)])


def tightest(rows: Iterable[Row]) -> Row:
    """Of inequalities that differ only in their numbers, the one with the least slack."""

    def slack(row: Row) -> Fraction:
        excess = _ends(row.left)[0] - _ends(row.right)[0]
        return {"≤": -excess, "=": -abs(excess)}.get(row.relation, excess)

    return min(rows, key=slack)


def outcome_of(rows: Iterable[Row], settled: bool) -> Outcome:
    statuses = {row.status for row in rows}
    if "fails" in statuses:
        return Outcome.FAILED
    return Outcome.PROVED if settled and "undecided" not in statuses else Outcome.UNDECIDED


def tally(rows: Sequence[Row]) -> str:
    statuses = [row.status for row in rows]
    words = {"holds": "hold", "fails": "fail", "undecided": "undecided", "not_applicable": "not applicable"}
    counts = ", ".join(f"{statuses.count(status)} {word}" for status, word in words.items() if status in statuses)
    failed = ", ".join(row.name for row in rows if row.status == "fails")
    return f"Of {len(rows)} checks: {counts}." + (f" FAILED: {failed}." if failed else "")

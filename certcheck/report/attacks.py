"""The radii and the adversarial examples of `certcheck attack`, as text."""

import math
from fractions import Fraction
from typing import TYPE_CHECKING

from certcheck.problem.wording import rounded
from certcheck.report.summary import aligned, class_lines

if TYPE_CHECKING:
    from certcheck.solve.attack import AttackResult

_MOST_ROWS, _MOST_VALUES = 20, 8


def attack_lines(result: "AttackResult") -> list[str]:
    sample, radii = result.problem.sample, result.radii
    table = [("row", "label", "radius", "adversarial example")]
    # A short sample is shown whole. Of a long one, the points that the attack turns are the news.
    ranks = (2 * result.robust + result.target.misclassified).argsort(kind="stable")
    for row in sorted(ranks[:_MOST_ROWS].tolist()):
        if result.robust[row] or result.target.misclassified[row]:
            example = "none: robust" if result.robust[row] else "the point itself"
        else:
            values = [_brief(value) for value in result.examples.point(row)[: _MOST_VALUES + 1]]
            example = f"({', '.join(values[:_MOST_VALUES] + ['…'] * (len(values) > _MOST_VALUES))})"
        table.append((str(row + 1), repr(sample.classes[int(sample.labels[row]) > 0]), _brief(radii[row]), example))
    shown = (
        f"These are {_MOST_ROWS} of {len(sample):,} rows, rounded" if len(sample) > _MOST_ROWS else "This is rounded"
    )
    by_class = class_lines("Its error", result.errors_by_class, sample)
    return [*by_class, *aligned(table), f"{shown}; --output and --json give every row in full."]


def _brief(value: Fraction | float) -> str:
    return "inf" if value == math.inf else rounded(Fraction(value))

"""The radii and the adversarial examples of `certcheck attack`, as text and as CSV."""

import csv
import io
import math
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from certcheck.problem.files import PathLike, whole_file
from certcheck.problem.labels import label_key
from certcheck.problem.numbers import plain
from certcheck.report.summary import _rounded as rounded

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
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in table]
    shown = (
        f"These are {_MOST_ROWS} of {len(sample):,} rows, rounded" if len(sample) > _MOST_ROWS else "This is rounded"
    )
    return [*lines, f"{shown}; --output and --json give every row in full."]


def _brief(value: Fraction | float) -> str:
    return "inf" if value == math.inf else rounded(Fraction(value))


def save_attack(result: "AttackResult", path: PathLike) -> None:
    """A row for each point: whether it is robust, its radius, its adversarial example or itself, and its label."""
    examples, text = result.examples, io.StringIO()
    writer, labels = csv.writer(text), [_inert(name) for name in examples.classes]
    writer.writerow(["row", "robust", "radius", *map(_inert, examples.feature_names), "label"])
    cell = cache(lambda numerator: plain(Fraction(numerator, examples.denominator)))
    for row, (robust, radius) in enumerate(zip(result.robust.tolist(), result.radii, strict=True)):
        size = "inf" if isinstance(radius, float) else plain(radius)
        writer.writerow(
            [
                row + 1,
                int(robust),
                size,
                *map(cell, examples.numerators[row].tolist()),
                labels[int(examples.labels[row]) > 0],
            ]
        )
    with whole_file(path) as stream:
        stream.write(text.getvalue().encode())


def _inert(name: str) -> str:
    """A spreadsheet would run such a name as a formula."""
    is_formula = name.lstrip().startswith(("=", "+", "-", "@")) and isinstance(label_key(name), str)
    return f"'{name}" if is_formula else name

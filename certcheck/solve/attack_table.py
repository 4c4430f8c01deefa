"""The radii and the adversarial examples of an attack, as a CSV file."""

import csv
import io
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from certcheck.problem.numbers import plain
from certcheck.readers.columns import WEIGHT_COLUMN
from certcheck.runtime.files import PathLike, whole_file
from certcheck.spelling import label_key

if TYPE_CHECKING:
    from certcheck.solve.attack import AttackResult


def save_attack(result: "AttackResult", path: PathLike) -> None:
    """A row for each point: whether it is robust, its radius, its adversarial example or itself, weight and label."""
    examples, text = result.examples, io.StringIO()
    writer, labels = csv.writer(text), [_inert(name) for name in examples.classes]
    weights = examples.weights
    weighted = any(weight != 1 for weight in weights)
    names = ["row", "robust", "radius", *map(_inert, examples.feature_names)]
    writer.writerow([*names, *[WEIGHT_COLUMN] * weighted, "label"])
    cell = cache(lambda numerator: plain(Fraction(numerator, examples.denominator)))
    for row, (robust, radius) in enumerate(zip(result.robust.tolist(), result.radii, strict=True)):
        size = "inf" if isinstance(radius, float) else plain(radius)
        cells = [row + 1, int(robust), size, *map(cell, examples.numerators[row].tolist())]
        writer.writerow([*cells, *[plain(weights[row])] * weighted, labels[int(examples.labels[row]) > 0]])
    with whole_file(path) as stream:
        stream.write(text.getvalue().encode())


def _inert(name: str) -> str:
    """A spreadsheet would run such a name as a formula."""
    is_formula = name.lstrip().startswith(("=", "+", "-", "@")) and isinstance(label_key(name), str)
    return f"'{name}" if is_formula else name

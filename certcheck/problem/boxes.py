"""Feature bounds, for p = ∞: each row ranges over its box x ± γβ, less what lies outside the bounds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import Integers, integers, over_common_denominator, plain, products, scalable
from certcheck.problem.sample import Sample
from certcheck.problem.wording import brief

# A feature's least and greatest value. None leaves that end open.
Interval = tuple[Fraction | None, Fraction | None]
UNBOUNDED: Interval = (None, None)

_MOST_NAMED = 8


def interval_text(interval: Interval) -> str:
    return ":".join("" if end is None else plain(end) for end in interval)


def named_bounds(names: Sequence[str], bounds: Sequence[Interval]) -> str:
    """Like "age from 18, share from 0 to 1", or "from 0 to 255 for every feature"."""
    commonest, count = Counter(bounds).most_common(1)[0]
    if count == len(bounds) > 1:
        return f"{_in_words(commonest)} for every feature"
    unnamed = {UNBOUNDED, commonest} if count > _MOST_NAMED else {UNBOUNDED}
    pairs = [(name, ends) for name, ends in zip(names, bounds, strict=True) if ends not in unnamed]
    parts = [f"{name if name.isprintable() else repr(name)} {_in_words(ends)}" for name, ends in pairs[:_MOST_NAMED]]
    if len(pairs) > _MOST_NAMED:
        parts.append(f"{len(pairs) - _MOST_NAMED:,} more with their own")
    if len(unnamed) > 1:
        parts.append(f"{count:,} features {_in_words(commonest)}")
    return ", ".join(parts)


def _in_words(interval: Interval) -> str:
    low, high = interval
    words = [] if low is None else [f"from {brief(low)}"]
    return " ".join(words if high is None else [*words, f"{'to' if words else 'up to'} {brief(high)}"])


def require_inside(sample: Sample, bounds: Sequence[Interval]) -> None:
    for name, column, (low, high) in zip(sample.feature_names, sample.numerators.T, bounds, strict=True):
        for row in (column.argmin(), column.argmax()):
            value = Fraction(int(column[row]), sample.denominator)
            if (low is not None and value < low) or (high is not None and value > high):
                raise InputError(
                    f"row {row + 1} has {plain(value):.40} for {name!r:.60}, outside its bounds "
                    f"{interval_text((low, high)):.80}; widen the bounds, or correct the row"
                )


def clipped(sample: Sample, bounds: Sequence[Interval]) -> Sample:
    """Each coordinate moved to the nearest value within its bounds."""
    ends = [end or Fraction(0) for interval in bounds for end in interval]
    (scale, *whole), denominator = over_common_denominator([Fraction(1, sample.denominator), *ends])
    points = scalable(sample.numerators, scale, max(map(abs, whole))) * scale
    for column, (low, high), least, greatest in zip(points.T, bounds, whole[::2], whole[1::2], strict=True):
        if low is not None:
            column[column < least] = least
        if high is not None:
            column[column > greatest] = greatest
    return sample.changed(numerators=points, denominator=denominator)


@dataclass(frozen=True, eq=False)
class Cuts:
    """How much the bounds cut off each row's box, on the side to which an adversary would move it.

    That side depends on the label, and on the sign of the feature's weight.
    """

    # The features in which some box is cut.
    features: list[int]
    # A row for each row of the sample. Column k is for a positive weight of features[k], and column
    # len(features) + k for a negative one.
    numerators: Integers
    denominator: int

    @classmethod
    def of(cls, sample: Sample, reaches: Sequence[Fraction], bounds: Sequence[Interval]) -> "Cuts | None":
        """None if no box is cut. Without bounds, feature j could move by reaches[j]."""
        features, starts = [], []
        extremes = zip(sample.numerators.min(axis=0).tolist(), sample.numerators.max(axis=0).tolist(), strict=True)
        for feature, (reach, (low, high), ends) in enumerate(zip(reaches, bounds, extremes, strict=True)):
            least, greatest = (Fraction(end, sample.denominator) for end in ends)
            # A box is cut where x is below the first of these, or above the second.
            below = least if low is None else max(least, low + reach)
            above = greatest if high is None else min(greatest, high - reach)
            if (below, above) != (least, greatest):
                features.append(feature)
                starts += [below, above]
        if not features:
            return None
        (scale, *whole), denominator = over_common_denominator([Fraction(1, sample.denominator), *starts])
        points = scalable(sample.numerators[:, features], scale, max(map(abs, whole))) * scale
        # What is cut off the bottom and off the top, which change places where the label is −1.
        table = np.empty((len(points), 2, len(features)), points.dtype)
        np.subtract(np.array(whole[::2], points.dtype), points, out=table[:, 0])
        np.subtract(points, np.array(whole[1::2], points.dtype), out=table[:, 1])
        np.maximum(table, 0, out=table)
        table[sample.labels < 0] = table[sample.labels < 0, ::-1]
        return cls(features, integers(table.reshape(len(points), -1)), denominator)

    def gains(self, model: Halfspace) -> tuple[Integers, int]:
        """By how much the cuts raise each row's worst signed score, as numerators and their denominator."""
        weights, denominator = over_common_denominator([model.weights[feature] for feature in self.features])
        sizes = [max(weight, 0) for weight in weights] + [max(-weight, 0) for weight in weights]
        return products(self.numerators, sizes), denominator * self.denominator

    def lowered(self, margin: Fraction, model: Halfspace, scale: int) -> tuple[Integers, Integers]:
        """The floor and the ceiling of margin − scale·gain, for each row."""
        gains, denominator = self.gains(model)
        (top, factor), bottom = over_common_denominator([margin, Fraction(scale, denominator)])
        remaining = top - scalable(gains, factor, top + bottom) * factor
        return remaining // bottom, -(-remaining // bottom)

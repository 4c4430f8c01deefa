"""Feature bounds: the least and greatest value to which each feature may be moved."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.problem.boxes import UNBOUNDED, Interval, interval_text
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import exact
from certcheck.problem.sample import Sample
from certcheck.readers.budget import as_budget, by_position
from certcheck.readers.frames import labelled
from certcheck.readers.pairs import split_list

_FORMS = "(low, high), or a dictionary like {'age': (18, None)}"


def as_budget_and_bounds(
    budget: Any, bounds: Any, sample: Sample
) -> tuple[tuple[Fraction, ...] | None, tuple[Interval, ...] | None]:
    """A feature whose two bounds are equal cannot move, so its budget is 0."""
    factors = as_budget(budget, sample)
    intervals = None if bounds is None else _as_bounds(bounds, sample, factors)
    pinned = [low is not None and low == high for low, high in intervals or ()]
    if any(pinned):
        pairs = zip(factors or [Fraction(1)] * sample.dimension, pinned, strict=True)
        factors = tuple(Fraction(0) if is_pinned else factor for factor, is_pinned in pairs)
    return factors, intervals


def _as_bounds(given: Any, sample: Sample, budget: Sequence[Fraction] | None) -> tuple[Interval, ...] | None:
    """Take a pair, a mapping from names to pairs, a pair for each feature, or text like "0:1,age=18:" or "range".

    Bounds that name no feature are for all that can move. None means that no feature has any.
    """
    common, named = _stated(given, sample)
    names, positions = sample.feature_names, range(sample.dimension)
    bounds = _ranges(sample) if isinstance(common, str) else [_interval(common, "the bounds")] * sample.dimension
    bounds = [bounds[at] if budget is None or budget[at] else UNBOUNDED for at in positions]
    for position, pair in named.items():
        bounds[position] = _interval(pair, f"the bounds of {names[position]!r:.60}")
    return None if set(bounds) == {UNBOUNDED} else tuple(bounds)


def _stated(given: Any, sample: Sample) -> tuple[Any, dict[int, Any]]:
    """The pair for the features that are not named, or "range"; and the others' pairs, by position."""
    texts = given if isinstance(given, list | tuple) else [given]
    if isinstance(given, str) or (texts and all(_is_entry(text) for text in texts)):
        return _written([entry.strip() for text in texts for entry in split_list(text) or [""]], sample)
    if hasattr(given, "columns"):
        raise InputError(f"bounds is a table; give {_FORMS}")
    if hasattr(given, "items"):
        pairs = labelled(given)
        common = next((pair for name, pair in pairs if name == "*"), UNBOUNDED)
        return _pair(common), by_position([entry for entry in pairs if entry[0] != "*"], sample, "--bounds")
    if not _is_list(given):
        raise InputError(f"bounds is {given!r:.60}; give {_FORMS}")
    if len(given) == 2 and not any(map(_is_list, given)):
        return given, {}
    return UNBOUNDED, dict(enumerate(_for_each_feature(given, sample)))


def _is_entry(text: Any) -> bool:
    return isinstance(text, str) and (":" in text or text.strip() == "range")


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) or np.ndim(value) > 0


def _written(entries: list[str], sample: Sample) -> tuple[Any, dict[int, Any]]:
    common, named = [], []
    for entry in entries:
        name, _, ends = entry.rpartition("=")
        if entry != "range" and ends.count(":") != 1:
            raise InputError(f"--bounds has {entry!r:.60}; write LOW:HIGH or NAME=LOW:HIGH, like 0:1 or age=18:")
        if name.strip() in ("", "*"):
            common.append(entry if entry == "range" else _pair(ends))
        else:
            named.append((name.strip(), ends))
    if len(common) > 1:
        raise InputError(f"--bounds has {len(common)} entries for all features; give one, and name the others")
    return common[0] if common else UNBOUNDED, by_position(named, sample, "--bounds")


def _for_each_feature(given: Any, sample: Sample) -> list[Any]:
    """From a list of pairs, or from (lows, highs) where one of the two may be a single number."""
    count = sample.dimension
    are_pairs = len(given) == count and all(_is_list(pair) and len(pair) == 2 for pair in given)
    if are_pairs and count == 2 and not (isinstance(given, list) and all(isinstance(p, list | tuple) for p in given)):
        raise InputError("bounds is 2 × 2, so it could be two pairs or (lows, highs); give a dictionary of pairs")
    if are_pairs:
        return list(given)
    if len(given) != 2 or any(_is_list(end) and len(end) != count for end in given):
        raise InputError(f"bounds needs a pair for each of the {count} features; or give {_FORMS}")
    return list(zip(*(_each_end(end, sample) for end in given), strict=True))


def _each_end(ends: Any, sample: Sample) -> list[Any]:
    if hasattr(ends, "items"):
        # A Series goes by its labels.
        found = by_position(labelled(ends), sample, "--bounds")
        return [found[position] for position in range(sample.dimension)]
    return list(ends) if _is_list(ends) else [ends] * sample.dimension


def _ranges(sample: Sample) -> list[Interval]:
    ends = zip(sample.numerators.min(axis=0).tolist(), sample.numerators.max(axis=0).tolist(), strict=True)
    return [(Fraction(low, sample.denominator), Fraction(high, sample.denominator)) for low, high in ends]


def _pair(value: Any) -> Any:
    return value.split(":") if isinstance(value, str) else value


def _interval(value: Any, name: str) -> Interval:
    pair = _pair(value)
    if not _is_list(pair) or len(pair) != 2:
        raise InputError(f"{name} are {value!r:.60}; give a low and a high end, like (0, 1) or (0, None)")
    first, second = pair
    low, high = _end(first, -math.inf, f"the low end of {name}"), _end(second, math.inf, f"the high end of {name}")
    if low is not None and high is not None and low > high:
        raise InputError(f"{name} are {interval_text((low, high)):.80}; give the low end first")
    return low, high


def _end(value: Any, infinity: float, name: str) -> Fraction | None:
    is_open = value is None or str(value).strip() in ("", str(infinity))
    return None if is_open else exact(value, name)

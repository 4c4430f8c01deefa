"""What a column's name says about its role. Files and data frames share these rules."""

import re
from collections.abc import Sequence
from typing import Any

from certcheck.spelling import folded

# As scikit-learn calls the rows' weights. A column of this name is not a feature.
WEIGHT_COLUMN = "sample_weight"

_INTERCEPTS = {"const", "constant", "intercept", "(intercept)", "_cons", "bias"}
# What pandas, R and Arrow call a table's row names once it has been saved and read again.
_UNNAMED = re.compile(r"|unnamed: ?\d+(\.\d+)*|row[._ ]?names?|\.\.\.\d+|__index_level_\d+__")
_IDS = re.compile(r"#|ids?|idx|index|level_\d+|row[._ ]?(id|index|no|num|number)|(s|sl|sr|serial)[._ ]+(no|number)\.?")
_ID_WORDS = {"id", "uid", "uuid", "guid", "identifier"}
# These may name a quantity too, so they are IDs only above numbers that count the rows.
_COUNTERS = re.compile(r"X(\.\d+)?|(?i:row|no\.?|nr\.?|num|number|obs|case|record|sample|subject|patient|key)")
_LABEL_WORDS = {"label", "labels", "class", "classes", "target", "targets", "outcome", "response", "y"}
_BESIDE_LABEL_WORDS = {"true", "binary", "id", "name", "value", "variable", "train", "test"}
# Fewer rows than this count upwards too often by chance.
_FEWEST_COUNTED = 6


def is_intercept_name(name: str) -> bool:
    return folded(name) in _INTERCEPTS


def is_label_name(name: str) -> bool:
    words = set(_words(name)) - _BESIDE_LABEL_WORDS
    return bool(words) and words <= _LABEL_WORDS


def is_unnamed(name: str) -> bool:
    return bool(_UNNAMED.fullmatch(folded(name)))


def looks_like_ids(name: str, cells: Sequence[Any] | Any) -> bool:
    if is_unnamed(name) or _IDS.fullmatch(folded(name)):
        return True
    words = _words(name)
    if _ID_WORDS.intersection(words[:1] + words[-1:]):
        return tells_rows_apart(cells)
    return bool(_COUNTERS.fullmatch(name.strip())) and counts_rows(cells)


def tells_rows_apart(cells: Sequence[Any] | Any) -> bool:
    """Whether these can be IDs, perhaps of repeated rows, rather than a flag."""
    return len(set(cells)) >= min(3, len(cells))


def counts_rows(cells: Sequence[Any] | Any) -> bool:
    """Whether the cells are 0, 1, 2, … or 1, 2, 3, …"""
    return len(cells) >= _FEWEST_COUNTED and any(
        all(str(cell) == str(number) for number, cell in enumerate(cells, start)) for start in (0, 1)
    )


def _words(name: str) -> list[str]:
    """PassengerId, passenger_id and "Passenger ID" have the same words."""
    return re.findall(r"[^\W_]+", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))

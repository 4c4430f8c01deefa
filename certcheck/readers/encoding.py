"""Raw columns as features: categories become one-hot, and gaps are filled. Files and data frames share this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.counts import counted
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import Integers, exact, integers, plain
from certcheck.problem.sample import require_size
from certcheck.readers.categories import GAP, category_name, is_gap
from certcheck.readers.labels import label_list
from certcheck.readers.matrix import join_columns
from certcheck.readers.pairs import named_values, pairs_text
from certcheck.readers.table import listed


@dataclass(frozen=True)
class Encoding:
    """What happens to the columns, by their positions."""

    categorical: frozenset[int]
    fills: dict[int, Fraction]
    # The columns whose gaps are also marked, in a further feature.
    marked: frozenset[int]

    def __bool__(self) -> bool:
        return bool(self.categorical or self.fills)

    @classmethod
    def of(cls, categorical: set[int], impute: Any, marked: set[int], find: Callable[[str], int]) -> "Encoding":
        """`impute` is as the user gave it, and `find` gives the position of a column that it names."""
        fills: dict[int, Fraction] = {}
        for name, value in stated_fills(impute):
            if (column := find(name)) in fills:
                raise InputError(f"impute gives {name!r:.60} twice; give each column once")
            if column in categorical:
                raise InputError(f"impute names {name!r:.60}, whose gaps are a category of their own; leave it out")
            fills[column] = value
        if not marked <= fills.keys():
            raise InputError("a missing indicator needs a number for the gaps too; give its column to --impute")
        return cls(frozenset(categorical), fills, frozenset(marked))


def stated_fills(impute: Any) -> list[tuple[str, Fraction]]:
    pairs = [] if impute is None else named_values(impute, "impute", "COLUMN=NUMBER, like age=35")
    return [(str(name), exact(value, f"the value imputed in {name!r:.60}")) for name, value in pairs]


def fill_options(fills: Sequence[tuple[str, Fraction]]) -> list[str]:
    return [pairs_text([(name, plain(value))]) for name, value in fills]


class Features:
    """Collects a sample's features, column by column."""

    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding
        self.names: list[str] = []
        self.fixed: list[str] = []
        self._parts: list[tuple[Integers, int]] = []
        self._notes: list[str] = []
        self._categorical: list[str] = []

    def add(
        self,
        column: int,
        name: str,
        cells: NDArray[Any],
        gaps: NDArray[np.bool_] | None,
        numbers: Callable[[Any], tuple[Integers, int]],
    ) -> None:
        """`gaps` is needed only where they are filled. `numbers` reads the cells that a mask or a slice picks."""
        if column in self.encoding.categorical:
            self._add_categories(name, cells)
            return
        self.names.append(name)
        if gaps is not None and gaps.any():
            fill = self.encoding.fills[column]
            self._parts.append(_filled(gaps, fill, numbers))
            cells_filled = counted(int(gaps.sum()), "gap")
            self._notes.append(f"Filled {cells_filled} in {name!r} with {plain(fill)}, which is perturbed as usual.")
        else:
            self._parts.append(numbers(slice(None)))
        if gaps is not None and column in self.encoding.marked:
            self._add_fixed(name, [GAP], gaps[:, None])

    def _add_categories(self, name: str, cells: NDArray[Any]) -> None:
        values = [None if is_gap(cell) else cell for cell in label_list(cells)]
        named = {value: category_name(value) for value in distinct(values, name)}
        spellings: dict[str, list[Any]] = {}
        for value, category in named.items():
            spellings.setdefault(category, []).append(value)
        for category, written in spellings.items():
            if len(written) > 1:
                self._notes.append(f"In {name!r}, {listed(written)} are one category, {category!r:.60}.")
        position = {category: at for at, category in enumerate(sorted(spellings))}
        require_size((len(values), len(self.names) + len(position)))
        codes = np.array([position[named[value]] for value in values])
        self._add_fixed(name, list(position), codes[:, None] == np.arange(len(position)))
        self._categorical.append(name)

    def _add_fixed(self, name: str, categories: list[str], members: NDArray[np.bool_]) -> None:
        if "=" in name:
            raise InputError(f"the column {name!r:.60} has = in its name, as its categories would; rename it")
        names = [f"{name}={category}" for category in categories]
        self.names += names
        self.fixed += names
        self._parts.append((members.astype(np.int64), 1))

    def joined(self) -> tuple[Integers, int]:
        if self.fixed and len(set(self.names)) < len(self.names):
            raise InputError(f"two features are named {max(self.names, key=self.names.count)!r:.60}; rename a column")
        return join_columns(self._parts)

    @property
    def notes(self) -> list[str]:
        one_hot = f"The categories of {listed(self._categorical, 8)} are features that are not perturbed."
        return [one_hot] * bool(self._categorical) + self._notes


def distinct(values: Sequence[Any], column: str) -> list[Any]:
    try:
        return list(dict.fromkeys(values))
    except TypeError:
        raise InputError(f"the column {column!r:.60} holds lists or other containers; give one value a row") from None


def _filled(
    gaps: NDArray[np.bool_], fill: Fraction, numbers: Callable[[Any], tuple[Integers, int]]
) -> tuple[Integers, int]:
    present, denominator = (np.zeros(0, np.int64), 1) if gaps.all() else numbers(~gaps)
    values = np.full(len(gaps), fill.numerator * denominator, object)
    values[~gaps] = present.astype(object) * fill.denominator
    return integers(values), denominator * fill.denominator

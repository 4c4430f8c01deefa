"""A file's cells, whatever its format, before they become a sample."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.counts import counted
from certcheck.problem.errors import InputError
from certcheck.problem.sample import MAX_CELLS
from certcheck.readers.matrix import TEXT
from certcheck.spelling import folded

MAX_COLUMNS = 100_000
MISSING = frozenset({"", "?", "na", "n/a", "nan", "-nan", "null", "#n/a", "<na>", "<null>"})
_CELLS_AT_ONCE = 1 << 14

# A line's number in the file, and its cells.
Row = tuple[int, list[str]]
# Some rows of one width: their numbers, and all their cells in one list.
Batch = tuple[Sequence[int], list[str]]


@dataclass(eq=False)
class Table:
    # Text without surrounding blanks, or numbers.
    columns: list[NDArray[Any]]
    # Each row's number as the user would find it: in a text file, its line.
    rows: NDArray[np.int64]
    # How the file was understood, to follow "Read 100 rows of".
    description: str
    names: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    # The weights' column, in a format that marks it.
    weight: int | None = None
    # The columns that the file declares to be labels, and those that it declares not to be features.
    labels: list[int] = field(default_factory=list)
    not_inputs: set[int] = field(default_factory=set)
    # What ARFF declares: a column's type, or the list of its values.
    types: dict[int, str] = field(default_factory=dict)
    values: dict[int, list[str]] = field(default_factory=dict)
    # The separator of delimited text in which a number may have a comma, or come from a place that writes one.
    comma_beside: str | None = None

    def name(self, column: int) -> str:
        return self.names[column] if self.names else ""

    def title(self, column: int) -> str:
        return f"column {column + 1}" + (f" ({self.name(column)!r:.60})" if self.name(column) else "")

    def handle(self, column: int) -> str:
        """What to type after an option to name the column."""
        name, names = self.name(column), self.names or []
        if re.fullmatch(r"\w[\w.]{0,40}", name) and names.count(name) == 1:
            return name
        return shlex.quote(name) if str(column + 1) in names else str(column + 1)

    def place(self, row: int, column: int) -> str:
        return f"row {self.rows[row]}, {self.title(column)}"

    def find(self, wanted: Any, option: str) -> int:
        """A column by its name, or else by its number from 1."""
        text, names = str(wanted).strip(), self.names or []
        found = [at for at, name in enumerate(names) if name == text]
        found = found or [at for at, name in enumerate(names) if folded(name) == folded(text)]
        if len(found) == 1:
            return found[0]
        if not found and text.isdecimal() and len(text) < 10 and 1 <= int(text) <= len(self.columns):
            return int(text) - 1
        problem = f"{len(found)} columns have that name" if found else "there is no such column"
        by_name = f", or one of {listed(names, 12)}" if names and not found else ""
        raise InputError(
            f"{option} is {text!r:.60}, but {problem}; give a number from 1 to {len(self.columns)}{by_name}"
        )

    def keep(self, chosen: NDArray[np.bool_]) -> None:
        self.columns, self.rows = [column[chosen] for column in self.columns], self.rows[chosen]

    def drop_empty_last_columns(self) -> None:
        while len(self.columns) > 1 and not self.name(len(self.columns) - 1) and (self.columns[-1] == "").all():
            self.columns.pop()
        self.names = self.names and self.names[: len(self.columns)]

    def missing(self, column: int) -> NDArray[np.bool_]:
        cells = self.columns[column]
        if cells.dtype != TEXT:
            return np.isnan(cells) if cells.dtype.kind == "f" else np.zeros(len(cells), np.bool_)
        # Comparisons cheaply rule out the cells that start as a number does.
        missing: NDArray[np.bool_] = (cells < "+") | (cells >= ":") | (cells == "-nan")
        declared = self.values.get(column, ())
        missing[missing] = [cell.casefold() in MISSING and cell not in declared for cell in cells[missing].tolist()]
        return missing


def listed(values: Sequence[Any], most: int = 6) -> str:
    return ", ".join(f"{value!r:.60}" for value in values[:most]) + ", …" * (len(values) > most)


def require_room(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"there are {columns:,} columns; the limit is {MAX_COLUMNS:,}, so select features")
    if rows * columns > MAX_CELLS:
        raise InputError(f"there are {rows:,} × {columns:,} cells; the limit is {MAX_CELLS:,}, so subsample")


def text_columns(rows: Iterable[Row], most_rows: int, width: int) -> tuple[list[NDArray[Any]], NDArray[np.int64]]:
    return stored_columns(row_batches(rows, width), most_rows, width)


def stored_columns(
    batches: Iterable[Batch], most_rows: int, width: int
) -> tuple[list[NDArray[Any]], NDArray[np.int64]]:
    """Store rows of `width` cells compactly, a few at a time, since Python's strings take several times the room."""
    require_room(most_rows, width)
    cells, numbers, count = np.empty((width, most_rows), TEXT), np.empty(most_rows, np.int64), 0
    for own_numbers, flat in batches:
        own = slice(count, count + len(own_numbers))
        cells[:, own], numbers[own], count = np.array(flat, TEXT).reshape(-1, width).T, own_numbers, own.stop
    return list(cells[:, :count]), numbers[:count]


def rows_at_once(width: int) -> int:
    return _CELLS_AT_ONCE // width + 1


def row_batches(rows: Iterable[Row], width: int) -> Iterator[Batch]:
    rows = iter(rows)
    while batch := list(islice(rows, rows_at_once(width))):
        for number, row in batch:
            if len(row) != width:
                remedy = "complete the row or remove it"
                if len(row) > width:
                    remedy = "quote cells that hold a separator" if all(row) else "remove the empty cells"
                cells_found = f"{counted(len(row), 'cell')} ({listed(row, 4)})"
                raise InputError(f"row {number} has {cells_found} where the table has {width}; {remedy}")
        yield [number for number, _ in batch], list(map(str.strip, chain.from_iterable(row for _, row in batch)))

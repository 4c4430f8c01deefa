"""Delimited text as rows of cells: the separator, quotes, and commas that mark decimals."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError
from certcheck.readers.heading import NUMBER
from certcheck.readers.table import Row, Table

# In order of precedence: a file with semicolons or tabs may have commas in its numbers, and any file may have blanks.
SEPARATORS = {";": "semicolon", "\t": "tab", ",": "comma", "|": "bar", " ": "blank"}
COMMENTS = ("#", "%", "```")
_QUOTED_CELL = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"')
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_HUNDREDS = re.compile(r"[-+]?[1-9]\d\d")


def find_separator(lines: list[str]) -> str:
    """The first of SEPARATORS that splits all lines alike, or else most of the later ones, which are past any title."""
    lines = [line for line in lines if not line.startswith(COMMENTS)] or lines
    lines = _QUOTED_CELL.sub("cell", "".join(lines)).rstrip("\n").split("\n")
    counts = {mark: [line.count(mark) for line in lines] for mark in SEPARATORS if mark != " "}
    for mark, found in counts.items():
        if min(found) == max(found) > 0:
            return mark
    counts[" "] = [len(line.split()) - 1 for line in lines]
    for mark, found in counts.items():
        later = found[len(found) // 2 :]
        if 2 * sum(count > 0 for count in later) >= len(later):
            return mark
    return ","


def split_rows(lines: Iterable[str], separator: str, first_number: int = 1) -> Iterator[Row]:
    """The rows that are not blank. A quoted cell may span lines, but a stray quote may not swallow rows."""
    at_end = False

    def cleaned() -> Iterator[str]:
        nonlocal at_end
        for line in lines:
            yield (_single_spaced(line) if separator == " " else line).replace("−", "-")
        at_end = True

    reader = csv.reader(cleaned(), delimiter=separator, skipinitialspace=True)
    number = first_number
    try:
        for row in reader:
            if at_end:
                raise csv.Error("a quote is never closed")
            if first_number + reader.line_num > number + 1 and _has_swallowed_rows(row, separator):
                raise csv.Error("a quoted cell runs over several rows")
            if row and (row[0].strip() or "".join(row).strip()):
                yield number, row
            number = first_number + reader.line_num
    except csv.Error as error:
        raise InputError(f"row {number} cannot be split into cells ({error}); check its quotes") from None


def plain_cells(lines: Sequence[str], separator: str, width: int) -> list[str] | None:
    """The stripped cells of lines without quotes, if `split_rows` would give each line as a row of this width."""
    lines = list(map(_single_spaced, lines)) if separator == " " else lines
    if set(map(str.count, lines, repeat(separator))) != {width - 1} or max(map(len, lines)) > csv.field_size_limit():
        return None
    text = "".join(lines).removesuffix("\n").replace("\n", separator).replace("−", "-")
    cells = text.split(separator)
    # Every other kind of blank is unprintable.
    if " " in text or not text.isprintable():
        cells = list(map(str.strip, cells))
    return cells if all(cells[::width]) or all(cells[width - 1 :: width]) else None


def _single_spaced(line: str) -> str:
    return " ".join(line.split()) + "\n"


def _has_swallowed_rows(row: list[str], separator: str) -> bool:
    """Whether, without the quotes, two of the row's lines would be rows with numbers where it has them."""

    def numbers(cells: list[str]) -> set[int]:
        return {at for at, cell in enumerate(cells) if NUMBER.fullmatch(cell.strip())}

    lines = [line.split(separator) for line in separator.join(row).split("\n")]
    found = [numbers(cells) for cells in lines if len(cells) == len(row)]
    return sum(bool(places) and places >= numbers(row) for places in found) > 1


def read_decimal_commas(table: Table, columns: list[int]) -> None:
    """Turn 12,5 into 12.5. Refuse a comma or a point that could be grouping thousands."""
    marks = {at: np.strings.strip(table.columns[at], "0123456789+-eE") for at in columns}
    commas, points = ({at: found for at in columns if (found := marks[at] == mark).any()} for mark in ",.")

    def first(marked: dict[int, NDArray[np.bool_]]) -> str:
        at, found = next(iter(marked.items()))
        return f"{table.columns[at][found.argmax()]!r} in {table.place(int(found.argmax()), at)}"

    if commas and points:
        raise InputError(
            f"{first(commas)} has a comma and {first(points)} a point; use one decimal mark, and none for thousands"
        )
    marked = commas or points
    if marked and all(_THOUSANDS.fullmatch(cell) for at in marked for cell in table.columns[at][marked[at]]):
        if table.comma_beside == ";":
            # Here either mark usually stands for decimals, but hardly in a column like 950, 1.200, 870.
            doubtful = {at: found for at, found in marked.items() if any(map(_HUNDREDS.fullmatch, table.columns[at]))}
        else:
            doubtful = commas
        if doubtful:
            raise InputError(
                f"the mark in {first(doubtful)} may stand for decimals or thousands; "
                "leave out marks for thousands, and give decimals a fourth place"
            )
    if commas:
        table.notes.append(f"Commas in numbers are decimal marks, as in {first(commas)}.")
    for at, found in commas.items():
        table.columns[at][found] = np.strings.replace(table.columns[at][found], ",", ".")

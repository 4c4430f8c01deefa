"""Delimited text as rows of cells: the separator, quotes, and commas that mark decimals."""

import csv
import re
from collections.abc import Iterable, Iterator

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.readers.heading import NUMBER
from certcheck.readers.table import Row, Table

# In order of precedence: a file with semicolons or tabs may have commas in its numbers, and any file may have blanks.
SEPARATORS = {";": "semicolon", "\t": "tab", ",": "comma", "|": "bar", " ": "blank"}
COMMENTS = ("#", "%", "```")
_QUOTED_CELL = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"')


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


def split_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The rows that are not blank. A quoted cell may span lines, but a stray quote may not swallow rows."""
    at_end = False

    def cleaned() -> Iterator[str]:
        nonlocal at_end
        for line in lines:
            yield (" ".join(line.split()) + "\n" if separator == " " else line).replace("−", "-")
        at_end = True

    reader = csv.reader(cleaned(), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for row in reader:
            if at_end:
                raise csv.Error("a quote is never closed")
            if reader.line_num > number and _has_swallowed_rows(row, separator):
                raise csv.Error("a quoted cell runs over several rows")
            if row and (row[0].strip() or "".join(row).strip()):
                yield number, row
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"row {number} cannot be split into cells ({error}); check its quotes") from None


def _has_swallowed_rows(row: list[str], separator: str) -> bool:
    """Whether, without the quotes, each of the row's lines would be a row of data."""
    lines = [line.split(separator) for line in separator.join(row).split("\n") if line.strip()]
    return len(lines) > 1 and all(
        len(cells) >= len(row) and any(NUMBER.fullmatch(cell.strip()) for cell in cells) for cells in lines
    )


def read_decimal_commas(table: Table, columns: list[int]) -> None:
    """Turn 12,5 into 12.5, unless the commas could be grouping thousands."""
    comma, point, certain = None, None, table.decimal_commas == "certain"
    for at in columns:
        cells = table.columns[at]
        marks = np.strings.strip(cells, "0123456789+-eE")
        if (points := np.flatnonzero(marks == ".")).size:
            point = point or f"{cells[points[0]]!r} in {table.place(points[0], at)}"
        if (commas := np.flatnonzero(marks == ",")).size:
            comma = comma or f"{cells[commas[0]]!r} in {table.place(commas[0], at)}"
            numbers = cells[commas]
            certain = certain or not all(map(_groups_thousands, numbers.tolist()))
            cells[commas] = np.strings.replace(numbers, ",", ".")
    if comma and point:
        raise InputError(f"{comma} has a comma and {point} a point; use one decimal mark, and none for thousands")
    if comma and not certain:
        raise InputError(f"the comma of {comma} may mark decimals or thousands; write a point or leave it out")
    if comma:
        table.notes.append(f"Commas in numbers are decimal marks, as in {comma}.")


def _groups_thousands(number: str) -> bool:
    whole, _, rest = number.lstrip("+-").partition(",")
    return 1 <= len(whole) <= 3 and whole[0] != "0" and len(rest) == 3

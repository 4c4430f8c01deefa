"""CSV, TSV and blank-separated text. The csv module splits the lines."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from certcheck.problem.counts import counted
from certcheck.problem.errors import InputError
from certcheck.readers.content import most_lines, text_lines
from certcheck.readers.heading import split_heading
from certcheck.readers.table import Row, Table, text_columns

# In order of precedence: a file with semicolons or tabs may have commas in its numbers, and any file may have blanks.
SEPARATORS = {";": "semicolon", "\t": "tab", ",": "comma", "|": "bar", " ": "blank"}
_FIRST_ROWS = 200
_COMMENTS = ("#", "%", "```")


def read_delimited(content: bytes, header: bool | None) -> Table:
    separator = _separator(list(islice(filter(str.strip, text_lines(content)), _FIRST_ROWS)))
    rows = _rows(text_lines(content), separator)
    first = list(islice(rows, _FIRST_ROWS))
    if not first:
        raise InputError("there are no rows; give at least one point")
    width = _width(first)
    names, start, notes = split_heading([(number, _fitted(row, width)) for number, row in first], width, header)
    comments: list[int] = []

    def body() -> Iterator[Row]:
        for number, row in chain(first[start:], rows):
            if len(row) == width:
                yield number, row
            elif row[0].startswith(_COMMENTS):
                comments.append(number)
            else:
                yield number, _fitted(row, width)

    columns, numbers = text_columns(body(), most_lines(content), width)
    if comments:
        notes.append(f"Skipped {counted(len(comments), 'comment')}, first in row {comments[0]}.")
    while len(columns) > 1 and not (names and names[len(columns) - 1]) and (columns[-1] == "").all():
        columns.pop()
    description = f"{SEPARATORS[separator]}-separated text {'with' if names else 'without'} a header"
    table = Table(columns, numbers, description, names and names[: len(columns)], notes)
    if b"," in content and (separator != "," or b'"' in content):
        _read_decimal_commas(table, separator)
    return table


def _separator(lines: list[str]) -> str:
    """The first of SEPARATORS that splits most of the later lines, which are past any title."""
    lines = [line for line in lines if not line.startswith(_COMMENTS)] or lines
    lines = lines[len(lines) // 2 :]
    for separator in SEPARATORS:
        if 2 * sum(len(row) > 1 for _, row in _rows(lines, separator, strict=False)) >= len(lines):
            return separator
    return ","


def _rows(lines: Iterable[str], separator: str, *, strict: bool = True) -> Iterator[Row]:
    """The rows that are not blank. A quoted cell may span lines, but an unclosed quote may not swallow rows."""
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader((line.replace("−", "-") for line in lines), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for row in reader:
            if strict and reader.line_num > number and _has_swallowed_rows(row, separator):
                raise csv.Error("a quoted cell runs over several rows")
            if row and (row[0].strip() or "".join(row).strip()):
                yield number, row
            number = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(f"row {number} cannot be split into cells ({error}); check its quotes") from None


def _has_swallowed_rows(row: list[str], separator: str) -> bool:
    later_lines = (line for cell in row for line in cell.split("\n")[1:])
    return any(line.count(separator) >= max(1, len(row) - 1) for line in later_lines)


def _width(first: list[Row]) -> int:
    """The commonest number of cells; of equally common ones the earliest, so that a later row gets the blame."""
    lengths = [len(row) for _, row in first if len(row) > 1 and not row[0].startswith(_COMMENTS)]
    counts = Counter(lengths[len(lengths) // 4 :] if len(lengths) > 8 else lengths)
    return counts.most_common(1)[0][0] if counts else len(first[-1][1])


def _fitted(row: list[str], width: int) -> list[str]:
    """The row without the empty cells that trailing separators add."""
    return row[:width] if not "".join(row[width:]).strip() else row


def _read_decimal_commas(table: Table, separator: str) -> None:
    """Turn 12,5 into 12.5, unless the commas could be grouping thousands."""
    comma, point, certain = None, None, separator == ";"
    for at, cells in enumerate(table.columns):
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

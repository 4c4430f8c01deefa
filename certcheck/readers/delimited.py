"""CSV, TSV and blank-separated text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

from certcheck.problem.counts import counted
from certcheck.problem.errors import InputError
from certcheck.readers.content import most_lines, text_lines
from certcheck.readers.heading import FIRST_ROWS, NUMBER, split_heading
from certcheck.readers.separators import COMMENTS, SEPARATORS, find_separator, plain_cells, split_rows
from certcheck.readers.table import Batch, Row, Table, row_batches, rows_at_once, stored_columns


def read_delimited(content: bytes, header: bool | None) -> Table:
    separator = find_separator(list(islice(filter(str.strip, text_lines(content)), FIRST_ROWS)))
    lines_read, lines = count(1), text_lines(content)
    first = list(islice(split_rows((line for line, _ in zip(lines, lines_read, strict=False)), separator), FIRST_ROWS))
    if not first:
        raise InputError("there are no rows; give at least one point")
    width = _width(first)
    if header is not False:
        _complete_header_of_r(first, width, content)
    names, start, notes = split_heading([(number, _fitted(row, width)) for number, row in first], width, header)
    comments: list[int] = []

    def fitted(rows: Iterable[Row]) -> Iterator[Row]:
        for number, row in rows:
            if len(row) == width:
                yield number, row
            elif row[0].startswith(COMMENTS):
                comments.append(number)
            else:
                yield number, _fitted(row, width)

    def batches() -> Iterator[Batch]:
        yield from row_batches(fitted(first[start:]), width)
        number = next(lines_read)
        while some := list(islice(lines, rows_at_once(width))):
            if '"' in "".join(some):
                # A quoted cell may run on past these lines.
                yield from row_batches(fitted(split_rows(chain(some, lines), separator, number)), width)
            elif cells := plain_cells(some, separator, width):
                yield range(number, number + len(some)), cells
            else:
                yield from row_batches(fitted(split_rows(some, separator, number)), width)
            number += len(some)

    columns, numbers = stored_columns(batches(), most_lines(content), width)
    if comments:
        notes.append(f"Skipped {counted(len(comments), 'comment')}, first in row {comments[0]}.")
    description = f"{SEPARATORS[separator]}-separated text {'with' if names else 'without'} a header"
    table = Table(columns, numbers, description, names, notes)
    table.drop_empty_last_columns()
    if separator == ";" or (b"," in content and (separator != "," or b'"' in content)):
        table.comma_beside = separator
    _require_no_commented_rows(table)
    return table


def _complete_header_of_r(first: list[Row], width: int, content: bytes) -> None:
    """R's write.table gives the row names no cell in the header. Tell that from a header which lacks a name."""
    start = next((at for at, (_, row) in enumerate(first) if len(row) == width), 0)
    header, (number, top) = first[start - 1][1], first[start]
    if not start or len(header) != width - 1 or len(header) < 2 or header[0].startswith(COMMENTS):
        return
    names = [row[0].strip() for _, row in first[start:] if len(row) == width]
    line = next(islice(text_lines(content), number - 1, None)).lstrip()
    numbers = [cell for cell in top[1:] if NUMBER.fullmatch(cell.strip())]
    counting = names == [str(at) for at in range(1, len(names) + 1)]
    quoted_alone = line.startswith('"') and any(f'"{cell}"' not in line[1:] for cell in numbers)
    words = numbers and not any(map(NUMBER.fullmatch, names))
    if len(set(names)) == len(names) and (counting or quoted_alone or (words and len(names) > 2)):
        header.insert(0, "")


def _require_no_commented_rows(table: Table) -> None:
    """If the first column is left out, nothing else would notice a row that has been commented out."""
    cells = table.columns[0]
    marked = (cells >= "#") & (cells < "$")
    if marked.any() and not marked.all() and NUMBER.fullmatch(cells[marked.argmin()]):
        row = marked.argmax()
        if NUMBER.fullmatch(cells[row].lstrip("# ")):
            raise InputError(f"row {table.rows[row]} starts with {cells[row]!r:.60}; remove the row or its #")


def _width(first: list[Row]) -> int:
    """The commonest number of cells; of equally common ones the earliest, so that a later row gets the blame."""
    lengths = [len(row) for _, row in first if len(row) > 1 and not row[0].startswith(COMMENTS)]
    counts = Counter(lengths[len(lengths) // 4 :] if len(lengths) > 8 else lengths)
    return counts.most_common(1)[0][0] if counts else len(first[-1][1])


def _fitted(row: list[str], width: int) -> list[str]:
    """The row without the empty cells that trailing separators add."""
    return row[:width] if not "".join(row[width:]).strip() else row

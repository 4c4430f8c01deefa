"""Where a text table's data begins, and which row above it names the columns."""

import re

from certcheck.problem.counts import counted
from certcheck.problem.errors import InputError
from certcheck.readers.table import MISSING, Row, listed

NUMBER = re.compile(r"[-+]?(?:[.,]?\d[\d.,/]*(?:e[-+]?\d+)?|inf|infinity)", re.IGNORECASE)
# So many rows are looked at to find the separator and the header.
FIRST_ROWS = 200
_HINT = "add --header if it names the columns, or --no-header if it is data"


def split_heading(first: list[Row], width: int, header: bool | None) -> tuple[list[str] | None, int, list[str]]:
    """From a file's first rows: the columns' names, how many rows precede the data, and notes on those skipped."""
    rows = [_without_comment_mark([cell.strip() for cell in row], width) for _, row in first]
    commented = [row[0].startswith("#") and row[0][1:2] in ("", " ") for _, row in first]
    start = 0 if header is False else _heading_length(rows, commented, width)
    named = _best_header(rows[:start], commented, width)
    if named is None and header is not False and start < len(rows) and len(rows[start]) == width:
        above = first[start - 1][1] if start and sum(map(bool, rows[start - 1])) > 1 else None
        if _is_counting_header(rows[start:]) or (header and (above is None or above[0].startswith("#"))):
            named, start = start, start + 1
        elif above and (header or _is_misfit_header(above, width)):
            raise InputError(
                f"row {first[start - 1][0]} has {counted(len(rows[start - 1]), 'name')} and the rows below have "
                f"{counted(width, 'cell')}; give each column one name, and quote names that have blanks"
            )
        else:
            _require_data(rows[start:], first[start][0])
    skipped = [at for at in range(start) if at != named]
    texts = listed([" ".join(filter(None, rows[at])) for at in skipped], 3)
    notes = [f"Skipped {counted(len(skipped), 'row')} above the data: {texts}."] if skipped else []
    return None if named is None else (rows[named] + [""] * width)[:width], start, notes


def _without_comment_mark(row: list[str], width: int) -> list[str]:
    """NumPy writes its header as a comment."""
    return row[1:] if row[0] == "#" and len(row) not in (1, width) else [row[0].removeprefix("# "), *row[1:]]


def _is_word(cell: str) -> bool:
    return cell.casefold() not in MISSING and not NUMBER.fullmatch(cell)


def _heading_length(rows: list[list[str]], commented: list[bool], width: int) -> int:
    """A row with a number in it is data, unless it is a short note like `Rows,60` above a row that has none."""
    length = 0
    for at, row in enumerate(rows):
        below = [other for other in rows[at + 1 :] if len(other) == width]
        filled = [cell for cell in row if cell]
        if commented[at]:
            length = at + 1
        elif not any(map(NUMBER.fullmatch, filled)):
            after_names = any(len(other) == width and all(other[1:]) for other in rows[:at] if other != row)
            if not _is_heading(row, below, width) or (after_names and _has_values(row, below, width)):
                break
            length = at + 1
        elif len(filled) == width or not _is_word(row[0]) or _recurs(row, 0, below):
            break
    return length


def _is_heading(row: list[str], below: list[list[str]], width: int) -> bool:
    """Whether a row without numbers differs in kind from the rows below it."""
    words = [at for at, cell in enumerate(row[:width]) if _is_word(cell)]
    if any(NUMBER.fullmatch(other[at]) for at in words for other in below):
        return True
    if len(row) == width and len(words) < width and any(NUMBER.fullmatch(cell) for other in below for cell in other):
        return words == [0] and not any(row[1:]) and not _recurs(row, 0, below)
    new = [at for at in words if not _recurs(row, at, below)]
    # In a table of words, a column's name is a third value above its two.
    third = any(len({other[at].casefold() for other in below}) > 1 for at in new)
    return 2 * len(new) > len(words) and (third or not below or len(row) != width)


def _has_values(row: list[str], below: list[list[str]], width: int) -> bool:
    """Whether a row under the names has a word of the rows below, such as a label, and so is not one of units."""
    data = [other for other in below if any(map(NUMBER.fullmatch, other))]
    return len(row) == width and any(_is_word(cell) and _recurs(row, at, data) for at, cell in enumerate(row))


def _recurs(row: list[str], column: int, below: list[list[str]]) -> bool:
    return any(other[column].casefold() == row[column].casefold() for other in below)


def _best_header(heading: list[list[str]], commented: list[bool], width: int) -> int | None:
    """Among titles, group names and units, the row that tells the most columns apart."""
    distinct = {at: len(set(row) - {""}) for at, row in enumerate(heading) if len(row) == width}
    best = max(distinct, key=lambda at: (distinct[at], not commented[at]), default=None)
    return best if best is not None and (distinct[best] > 1 or all(heading[best][1:])) else None


def _is_misfit_header(row: list[str], width: int) -> bool:
    """Whether a row just above the data is a header with a name too many or too few, more likely than a title."""
    return abs(len(row) - width) == 1 and not row[0].startswith("#")


def _is_counting_header(rows: list[list[str]]) -> bool:
    """Whether the first row names the columns as pandas does, with 0,1,2,label."""
    return _words_above_numbers(rows) == [len(rows[0]) - 1] and _counts_columns(rows[0][:-1])


def _require_data(rows: list[list[str]], number: int) -> None:
    """Refuse a first row with numbers that could also be names."""
    row = rows[0]
    if odd := _words_above_numbers(rows):
        raise InputError(f"row {number} has {row[odd[0]]!r:.60} above the numbers of column {odd[0] + 1}; {_HINT}")
    if sum(map(bool, row)) > 2 and _counts_columns(row):
        raise InputError(f"row {number} is {','.join(row[:3])} and so on, like a data frame's header; {_HINT}")


def _words_above_numbers(rows: list[list[str]]) -> list[int]:
    row, below = rows[0], [other for other in rows[1:] if len(other) == len(rows[0])]
    words = [at for at, cell in enumerate(row) if _is_word(cell)] if len(below) > 1 else []
    return [at for at in words if all(NUMBER.fullmatch(other[at]) for other in below)]


def _counts_columns(row: list[str]) -> bool:
    return all(name == str(at) for at, name in enumerate(row[1:] if row[:1] == [""] else row))

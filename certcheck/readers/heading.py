"""Where a text table's data begins, and which row above it names the columns."""

import re

from certcheck.problem.counts import counted
from certcheck.problem.errors import InputError
from certcheck.readers.table import MISSING, Row, listed

_NUMBER = re.compile(r"[-+]?(?:[.,]?\d[\d.,/]*(?:e[-+]?\d+)?|inf|infinity)", re.IGNORECASE)
_HINT = "add --header if it names the columns, or --no-header if it is data"


def split_heading(first: list[Row], width: int, header: bool | None) -> tuple[list[str] | None, int, list[str]]:
    """From a file's first rows: the columns' names, how many rows precede the data, and notes on those skipped."""
    rows = [_without_comment_mark([cell.strip() for cell in row], width) for _, row in first]
    commented = [row[0].startswith("#") and row[0][1:2] in ("", " ") for _, row in first]
    start = 0 if header is False else _heading_length(rows, commented, width)
    named = _best_header(rows[:start], commented, width)
    if named is None and header is not False and start < len(rows) and len(rows[start]) == width:
        if header or _is_numbered_header(rows[start:], first[start][0]):
            named, start = start, start + 1
        elif start and sum(map(bool, rows[start - 1])) > 1 and _is_misfit_header(first[start - 1][1], width):
            raise InputError(
                f"row {first[start - 1][0]} has {counted(len(rows[start - 1]), 'name')} and the rows below have "
                f"{counted(width, 'cell')}; give each column one name, and quote names that have blanks"
            )
    skipped = [at for at in range(start) if at != named]
    texts = listed([" ".join(filter(None, rows[at])) for at in skipped], 3)
    notes = [f"Skipped {counted(len(skipped), 'row')} above the data: {texts}."] if skipped else []
    return None if named is None else (rows[named] + [""] * width)[:width], start, notes


def _without_comment_mark(row: list[str], width: int) -> list[str]:
    """NumPy writes its header as a comment."""
    return row[1:] if row[0] == "#" and len(row) not in (1, width) else [row[0].removeprefix("# "), *row[1:]]


def _is_word(cell: str) -> bool:
    return cell.casefold() not in MISSING and not _NUMBER.fullmatch(cell)


def _heading_length(rows: list[list[str]], commented: list[bool], width: int) -> int:
    """A row with a number in it is data, unless it is a short note like `Rows,60` above a row that has none."""
    length = 0
    for at, row in enumerate(rows):
        below = [other for other in rows[at + 1 :] if len(other) == width]
        filled = [cell for cell in row if cell]
        if commented[at]:
            length = at + 1
        elif not any(map(_NUMBER.fullmatch, filled)):
            if not _is_heading(row, below, width):
                break
            length = at + 1
        elif len(filled) == width or not _is_word(row[0]) or _recurs(row, 0, below):
            break
    return length


def _is_heading(row: list[str], below: list[list[str]], width: int) -> bool:
    """Whether a row without numbers differs in kind from the rows below it."""
    words = [at for at, cell in enumerate(row[:width]) if _is_word(cell)]
    if any(_NUMBER.fullmatch(other[at]) for at in words for other in below):
        return True
    if len(row) == width and len(words) < width and any(_NUMBER.fullmatch(cell) for other in below for cell in other):
        return words == [0] and not any(row[1:]) and not _recurs(row, 0, below)
    new = [at for at in words if not _recurs(row, at, below)]
    # In a table of words, a column's name is a third value above its two.
    third = any(len({other[at].casefold() for other in below}) > 1 for at in new)
    return 2 * len(new) > len(words) and (third or not below or len(row) != width)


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


def _is_numbered_header(rows: list[list[str]], number: int) -> bool:
    """Whether a row with numbers names the columns, as pandas does with 0,1,2,label. Refuses what could be either."""
    row, below = rows[0], [other for other in rows[1:] if len(other) == len(rows[0])]
    names = row[1:] if not row[0] else row
    counting = [name == str(at) for at, name in enumerate(names)]
    odd = [at for at, cell in enumerate(row) if _is_word(cell) and all(_NUMBER.fullmatch(o[at]) for o in below)]
    if len(below) > 1 and odd == [len(row) - 1] and all(counting[:-1]):
        return True
    if len(below) > 1 and odd:
        raise InputError(f"row {number} has {row[odd[0]]!r:.60} above the numbers of column {odd[0] + 1}; {_HINT}")
    if len(names) > 2 and all(counting):
        raise InputError(f"row {number} is {','.join(names[:3])} and so on, like a data frame's header; {_HINT}")
    return False

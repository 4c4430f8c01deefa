"""A table's columns as exact features."""

import re

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import Integers
from certcheck.readers.heading import NUMBER
from certcheck.readers.matrix import TEXT, exact_cells
from certcheck.readers.table import MISSING, Table, listed
from certcheck.spelling import folded, label_key

# A column that has only one of these still gets the value that it would have beside the other.
_KNOWN_WORDS = {
    word: value
    for pair in (("no", "yes"), ("n", "y"), ("false", "true"), ("f", "t"), ("off", "on"), ("absent", "present"))
    for value, word in enumerate(pair)
}
# Nobody pads a fraction with zeros, as in 2020/01 and 03/12.
_DATE = re.compile(r"0\d+/\d+|\d+/0\d+")
_NUMERIC_TYPES = ("numeric", "real", "integer")


class WordNote(str):
    """A note on the numbers that a column's words became. It keeps them, so that two files can be compared."""

    column: str
    codes: dict[str, int]


def numbers(table: Table, column: int) -> tuple[Integers, int]:
    cells, kind = table.columns[column], table.types.get(column, "numeric")
    if kind not in _NUMERIC_TYPES:
        raise InputError(f"{table.title(column)} has the type {kind!r:.60}; {_encode_or_drop(table, column)}")
    for row in np.flatnonzero(np.strings.find(cells, "/") > 0).tolist() if cells.dtype == TEXT else ():
        if _DATE.fullmatch(cells[row]):
            found = f"{table.place(row, column)} is {cells[row]!r:.60}"
            raise InputError(f"{found}, more like a date than a fraction; {_encode_or_drop(table, column)}")
    return exact_cells(cells, lambda row: table.place(row, column))


def _encode_or_drop(table: Table, column: int) -> str:
    handle = table.handle(column)
    return f"encode it with --categorical {handle}, or leave it out with --drop {handle}"


def spell_as_declared(table: Table, column: int) -> None:
    """Refuse a value that the column does not declare, unless it is another spelling of exactly one that it does."""
    if column not in table.values:
        return
    cells, declared = table.columns[column], dict.fromkeys(table.values[column])
    for cell in dict.fromkeys(cells[~table.missing(column)].tolist()):
        if cell not in declared:
            meant = [value for value in declared if label_key(value) == label_key(cell)]
            if len(meant) != 1:
                raise InputError(
                    f"{table.place(int(np.argmax(cells == cell)), column)} is {cell!r:.60}, but its attribute declares "
                    f"{listed(list(declared))}; correct the value or the declaration"
                )
            cells[cells == cell] = meant[0]


def has_many_words(table: Table, column: int) -> bool:
    """Judged by the first rows."""
    words = {folded(str(cell)) for cell in table.columns[column][:1000].tolist()} - MISSING
    return len(words) > 2 and all(word[0].isalpha() for word in words)


def is_refused_text(table: Table, column: int) -> bool:
    """Whether the column is no feature as it stands, and most of its first cells are no numbers."""
    first = [str(cell) for cell in table.columns[column][:1000].tolist()]
    if 2 * sum(not NUMBER.fullmatch(cell) for cell in first) <= len(first):
        return False
    try:
        feature(table, column)
    except InputError:
        return True
    return False


def feature(table: Table, column: int) -> tuple[Integers, int]:
    """Numbers as they are written, and two words as 0 and 1 in alphabetical order."""
    cells = table.columns[column]
    if column in table.values:
        return _nominal(table, column)
    if column in table.types or cells.dtype != TEXT or not cells[0][:1].isalpha():
        return numbers(table, column)
    words = {spelling: folded(spelling) for spelling in set(cells.tolist())}
    if not all(word[0].isalpha() and word not in ("inf", "infinity") for word in words.values()):
        return numbers(table, column)
    return _coded(table, column, words)


def _nominal(table: Table, column: int) -> tuple[Integers, int]:
    """The declared values decide, so that files with one header are coded alike, whichever values they use."""
    declared = set(table.values[column])
    keys = {label_key(value) for value in declared}
    if len(keys) == len(declared) and all(NUMBER.fullmatch(value) for value in declared):
        if len(declared) > 2:
            table.notes.append(f"The values of the nominal {table.title(column)} are taken as numbers.")
        return numbers(table, column)
    return _coded(table, column, {value: folded(value) if len(keys) == len(declared) else value for value in declared})


def _coded(table: Table, column: int, words: dict[str, str]) -> tuple[Integers, int]:
    """`words` has the word for each spelling."""
    distinct = sorted(set(words.values()))
    if len(distinct) > 2 or (len(distinct) == 1 and distinct[0] not in _KNOWN_WORDS):
        raise InputError(
            f"{table.title(column)} is text ({listed(distinct)}), and only two-valued text becomes 0 and 1; "
            + _encode_or_drop(table, column)
        )
    known = {word: _KNOWN_WORDS[word] for word in distinct if word in _KNOWN_WORDS}
    values = known if len(set(known.values())) == len(distinct) else {word: at for at, word in enumerate(distinct)}
    meaning = " and ".join(f"{word!r:.60} is {value}" for word, value in values.items())
    note = WordNote(f"In {table.title(column)}, {meaning}.")
    note.column, note.codes = table.name(column) or table.title(column), values
    table.notes.append(note)
    return np.array([values[words[spelling]] for spelling in table.columns[column].tolist()], np.int64), 1

"""A table's columns as exact features."""

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.labels import folded
from certcheck.problem.matrix import TEXT, exact_cells
from certcheck.problem.numbers import Integers
from certcheck.readers.table import MISSING, Table, listed

# A column that has only one of these still gets the value that it would have beside the other.
_KNOWN_WORDS = {
    word: value
    for pair in (("no", "yes"), ("n", "y"), ("false", "true"), ("f", "t"), ("off", "on"), ("absent", "present"))
    for value, word in enumerate(pair)
}


def numbers(table: Table, column: int) -> tuple[Integers, int]:
    return exact_cells(table.columns[column], lambda row: table.place(row, column))


def has_many_words(table: Table, column: int) -> bool:
    """Judged by the first rows."""
    words = {folded(str(cell)) for cell in table.columns[column][:1000].tolist()} - MISSING
    return len(words) > 2 and all(word[0].isalpha() for word in words)


def feature(table: Table, column: int) -> tuple[Integers, int]:
    """Numbers as they are written, and two words as 0 and 1 in alphabetical order."""
    cells = table.columns[column]
    if cells.dtype != TEXT or not cells[0][:1].isalpha():
        return numbers(table, column)
    spellings = cells.tolist()
    words = {spelling: folded(spelling) for spelling in set(spellings)}
    distinct = sorted(set(words.values()))
    if not all(word[0].isalpha() and word not in ("inf", "infinity") for word in distinct):
        return numbers(table, column)
    if len(distinct) > 2 or (len(distinct) == 1 and distinct[0] not in _KNOWN_WORDS):
        raise InputError(
            f"{table.title(column)} is text ({listed(distinct)}), and only two-valued text becomes 0 and 1; "
            f"encode it as numbers, or leave it out with --drop {column + 1}"
        )
    known = {word: _KNOWN_WORDS[word] for word in distinct if word in _KNOWN_WORDS}
    values = known if len(set(known.values())) == len(distinct) else {word: at for at, word in enumerate(distinct)}
    meaning = " and ".join(f"{word!r:.60} is {value}" for word, value in values.items())
    table.notes.append(f"In {table.title(column)}, {meaning}.")
    return np.array([values[words[spelling]] for spelling in spellings], np.int64), 1

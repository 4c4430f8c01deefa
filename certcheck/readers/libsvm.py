"""LIBSVM's sparse text: a label, then index:value pairs."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.readers.content import text_lines
from certcheck.readers.matrix import TEXT
from certcheck.readers.table import Table, require_room

# Commas rule out a table's row with a time in it, such as 2020-01-01 12:30,5,1.
_START = re.compile(r"\s*(?:[^\s,;|]+|[\d,]+)\s+(?:qid:\S+|\d+:[^\s:,;|]+)(?:\s+\d+:|\s*#|\s*$)")
_PAIR = re.compile(r"[0-9]{1,9}:[^\s:]+")
_PAIRS = re.compile(rf"(?:{_PAIR.pattern}(?:\s+|$))*+")
# What scikit-learn writes above a file, when it is given a comment.
_ZERO_BASED = b"# Column indices are zero-based"
_LINES_AT_ONCE = 4096


def is_libsvm(lines: list[str]) -> bool:
    """Whether the first line that has more than a label is a label and pairs."""
    first = next((line for line in lines if re.search(r"\S\s+\S|[,;|]", line.partition("#")[0])), "")
    return bool(_START.match(first))


def read_libsvm(content: bytes, dimension: int | None, zero_based: bool) -> Table:
    labels: list[str] = []
    numbers, blocks = [], []
    lines = _lines(content)
    while batch := list(islice(lines, _LINES_AT_ONCE)):
        numbers += [number for number, _, _ in batch]
        cells = " ".join(pairs for _, _, pairs in batch).replace(":", " ").split()
        rows = np.arange(len(labels), len(numbers), dtype=np.int32).repeat([pairs.count(":") for _, _, pairs in batch])
        labels += [label for _, label, _ in batch]
        blocks.append((rows, np.array(list(map(int, cells[::2])), np.int32), np.array(cells[1::2], TEXT)))
    zero_based = zero_based or _ZERO_BASED in content[:1000] or any((indices == 0).any() for _, indices, _ in blocks)
    base = 0 if zero_based else 1
    used = max(int(indices.max(initial=0)) for _, indices, _ in blocks) + 1 - base
    if dimension is not None and dimension < used:
        raise InputError(f"the file uses {used} features, but --dimension is {dimension}; raise it or leave it out")
    require_room(len(labels), (dimension or used) + 1)
    table = np.full((dimension or used, len(labels)), "0", TEXT)
    for rows, indices, values in blocks:
        keys = np.sort(rows.astype(np.int64) << 32 | indices)
        if (twice := keys[1:][keys[1:] == keys[:-1]]).size:
            row, index = divmod(int(twice[0]), 1 << 32)
            raise InputError(f"row {numbers[row]} gives index {index} twice; keep one value")
        table[indices - base, rows] = values
    counting = "from 0" if zero_based else "from 1 (add --zero-based if they count from 0)"
    columns, notes = [*table, np.array(labels, TEXT)], ["Left out the query IDs (qid)."] * (b"qid:" in content)
    return Table(columns, np.array(numbers), f"LIBSVM text with indices {counting}", notes=notes, labels=[len(table)])


def _lines(content: bytes) -> Iterator[tuple[int, str, str]]:
    """Each row's number, label and pairs."""
    for number, line in enumerate(text_lines(content), 1):
        parts = line.partition("#")[0].replace("−", "-").split(maxsplit=1)
        if not parts:
            continue
        label, pairs = parts[0], "".join(parts[1:])
        if pairs.startswith("qid:"):
            pairs = "".join(pairs.split(maxsplit=1)[1:])
        if ":" in label:
            raise InputError(
                f"row {number} starts with {label!r:.60}, which may be a feature or label:weight; put the label first "
                "and alone, and give any weight as a feature that --weight names"
            )
        if not _PAIRS.fullmatch(pairs):
            odd = next(pair for pair in pairs.split() if not _PAIR.fullmatch(pair))
            raise InputError(f"row {number} has {odd!r:.60}; write each feature as index:value, like 3:0.5")
        yield number, label, pairs

"""Weka's ARFF, dense or sparse. Values are judged as they are written, so {1,2,3} is a numeric feature."""

import re
from collections.abc import Iterator

from certcheck.problem.errors import InputError
from certcheck.readers.content import most_lines, text_lines
from certcheck.readers.table import Row, Table, text_columns

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_CELL = re.compile(rf"(?:^|,)((?:{_QUOTED}|[^,])*+)")


def is_arff(lines: list[str]) -> bool:
    first = next((line for line in lines if not line.lstrip().startswith("%")), "")
    return first.lstrip().lower().startswith(("@relation", "@attribute"))


def read_arff(content: bytes) -> Table:
    lines = _lines(content)
    names, omitted = [], []
    for number, line in lines:
        if line.lower() == "@data":
            break
        if attribute := _ATTRIBUTE.fullmatch(line):
            name, kind = attribute.groups()
            names.append(_unquoted(name))
            # What a sparse row leaves out is 0, or a nominal attribute's first value.
            omitted.append(_cells(kind.strip("{}"))[0] if kind.startswith("{") else "0")
        elif not line.lower().startswith(("@relation", "@inputs", "@outputs")):
            raise InputError(f"row {number} is {line!r:.60}; before @data, write @attribute NAME TYPE")
    if not names:
        raise InputError("there is no @attribute line; declare each column before @data")
    rows = (_sparse(number, line, omitted) if line[0] == "{" else (number, _cells(line)) for number, line in lines)
    return Table(*text_columns(rows, most_lines(content), len(names)), "ARFF", names)


def _lines(content: bytes) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text_lines(content), 1):
        if kept := (_BEFORE_COMMENT.findall(line)[0] if "%" in line else line).strip():
            yield number, kept


def _cells(line: str) -> list[str]:
    if "'" in line or '"' in line:
        return [_unquoted(cell) for cell in _CELL.findall(line)]
    return line.split("," if "," in line else None) or [""]


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    quoted = len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\""
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if quoted else cell


def _sparse(number: int, line: str, omitted: list[str]) -> Row:
    row, seen = omitted.copy(), set()
    for entry in filter(str.strip, _CELL.findall(line[1:].removesuffix("}"))):
        pair = re.fullmatch(r"\s*([0-9]{1,9})\s+([^{}]+)", entry)
        if not pair or int(pair[1]) >= len(row) or int(pair[1]) in seen:
            raise InputError(f"row {number} has {entry!r:.60}; give each index from 0 to {len(row) - 1} one value")
        seen.add(int(pair[1]))
        row[int(pair[1])] = _unquoted(pair[2])
    return number, row

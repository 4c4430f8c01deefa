"""Weka's ARFF, dense or sparse, and KEEL's variant of it."""

import re
from collections.abc import Iterator

from certcheck.problem.errors import InputError
from certcheck.readers.content import most_lines, text_lines
from certcheck.readers.table import Row, Table, text_columns

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_CELL = re.compile(rf"(?:^|,)((?:{_QUOTED}|[^,])*+)")
_WORD = re.compile(rf"{_QUOTED}|\S+")
_ROLES = re.compile(r"@(input|output)s?\s+(.*)", re.IGNORECASE)


def is_arff(lines: list[str]) -> bool:
    first = next((line for line in lines if not line.lstrip().startswith("%")), "")
    return first.lstrip().lower().startswith(("@relation", "@attribute"))


def read_arff(content: bytes) -> Table:
    lines = _lines(content)
    names: list[str] = []
    types, values = {}, {}
    listed_as: dict[str, list[str]] = {}
    for number, line in lines:
        if line.lower() == "@data":
            break
        if attribute := _ATTRIBUTE.fullmatch(line):
            name, kind = attribute.groups()
            if kind.startswith("{"):
                values[len(names)] = _list(kind.strip("{}"))
            else:
                types[len(names)] = re.split(r"[\s\[(]", kind.lower())[0]
            names.append(_unquoted(name))
        elif role := _ROLES.fullmatch(line):
            listed_as[role[1].lower()] = listed_as.get(role[1].lower(), []) + _list(role[2])
        elif not line.lower().startswith("@relation"):
            raise InputError(f"row {number} is {line!r:.60}; before @data, write @attribute NAME TYPE")
    if not names:
        raise InputError("there is no @attribute line; declare each column before @data")
    # What a sparse row leaves out is 0, or a nominal attribute's first value.
    omitted = [values.get(column, ["0"])[0] for column in range(len(names))]
    rows = (_row(number, line, omitted) for number, line in lines)
    table = Table(*text_columns(rows, most_lines(content), len(names)), "ARFF", names, types=types, values=values)
    inputs, outputs = (
        [table.find(name, f"@{role}s") for name in listed_as.get(role, ())] for role in ("input", "output")
    )
    table.not_inputs = set(range(len(names))) - set(inputs) if inputs else set(outputs)
    table.labels = outputs or sorted(table.not_inputs)
    return table


def _lines(content: bytes) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text_lines(content), 1):
        if kept := (_BEFORE_COMMENT.findall(line)[0] if "%" in line else line).strip():
            yield number, kept


def _row(number: int, line: str, omitted: list[str]) -> Row:
    if line.endswith("}") and line.rfind("{") > 0 and re.search(r"[\s,]\{\s*[\d.]+\s*\}$", line):
        raise InputError(f"row {number} ends with a weight; make that an attribute, and name it with --weight")
    if line[0] == "{":
        return _sparse(number, line, omitted)
    cells = _between_commas(line)
    while len(cells) > len(omitted) and not cells[-1].strip():
        cells.pop()
    # Blanks separate too, but where commas give every cell they belong to the values.
    if len(cells) < len(omitted) or (len(cells) == len(omitted) == 2 and not cells[-1].strip()):
        words = [word for cell in cells for word in _WORD.findall(cell)]
        if len(words) == len(omitted) and all(cell.strip() for cell in cells[:-1]):
            cells = words
    return number, list(map(_unquoted, cells)) if "'" in line or '"' in line else cells


def _list(text: str) -> list[str]:
    cells = _between_commas(text)
    return [_unquoted(cell) for cell in (cells if len(cells) > 1 else _WORD.findall(text)) if cell.strip()] or [""]


def _between_commas(line: str) -> list[str]:
    return _CELL.findall(" " + line) if "'" in line or '"' in line else line.split(",")


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    quoted = len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\""
    return re.sub(r"\\(.)", r"\1", cell[1:-1]).strip() if quoted else cell


def _sparse(number: int, line: str, omitted: list[str]) -> Row:
    row, seen = omitted.copy(), set()
    for entry in filter(str.strip, _CELL.findall(line[1:].removesuffix("}"))):
        pair = re.fullmatch(r"\s*([0-9]{1,9})\s+([^{}]+)", entry)
        if not pair or int(pair[1]) >= len(row) or int(pair[1]) in seen:
            raise InputError(f"row {number} has {entry!r:.60}; give each index from 0 to {len(row) - 1} one value")
        seen.add(int(pair[1]))
        row[int(pair[1])] = _unquoted(pair[2])
    return number, row

"""DIMACS CNF, and the same layout under the header `p csp PREDICATE n m` for any other predicate."""

import os
import re
from collections.abc import Iterator
from typing import Any

from certcheck.csp.model.basics import require_at_most
from certcheck.csp.model.instance import MAX_LITERALS, MAX_VARIABLES, Instance, require_shape, tuple_fault
from certcheck.csp.model.names import as_predicate
from certcheck.csp.model.predicate import Predicate
from certcheck.problem.errors import InputError
from certcheck.readers.content import file_name, read_bytes, text_lines
from certcheck.runtime.files import PathLike

MAX_DIMACS_BYTES = 32_000_000

_HEADER = re.compile(r"p\s+(?:cnf|csp\s+(\S+))\s+([0-9]{1,18})\s+([0-9]{1,18})", re.IGNORECASE)
_LITERAL = re.compile(r"[-+]?[0-9]{1,18}")


def as_instance(given: Any) -> Instance:
    """An instance, the name of its file, or a result that holds one, as that of `generate` does."""
    if isinstance(own := getattr(given, "instance", given), Instance):
        return own
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"the instance is a {type(given).__name__}; give a file name or an Instance")
    return read_instance(given)


def read_instance(path: PathLike) -> Instance:
    """A CNF whose clauses all have K distinct variables is an instance of SAT_K.

    Args:
        path: The file of the instance.
    """
    reader, content = _Reader(), read_bytes(path)
    require_at_most(len(content), MAX_DIMACS_BYTES, f"bytes in {file_name(path)}", "use a smaller instance")
    try:
        lines = list(text_lines(content))
    except InputError as error:
        raise InputError(f"{file_name(path)}: {error}") from None
    try:
        return reader.read(reader.statements(lines))
    except InputError as error:
        raise InputError(f"{file_name(path)}, line {reader.line}: {error}") from None


class _Reader:
    def __init__(self) -> None:
        self.line = 1

    def statements(self, lines: list[str]) -> Iterator[str]:
        """The lines without comments, up to the `%` and `0` with which SATLIB's files close."""
        closed = False
        for number, line in enumerate(map(str.strip, lines), 1):
            if not line or line[0] in "cC":
                continue
            self.line = number
            if line == "%":
                closed = True
            elif not closed:
                yield line
            elif line != "0":
                raise InputError(f"{line!r:.40} follows the closing %; remove one of them")

    def read(self, statements: Iterator[str]) -> Instance:
        first = next(statements, "")
        if not (header := _HEADER.fullmatch(first)):
            raise InputError(f"found {first!r:.40} for the header; write 'p cnf N M' or 'p csp PREDICATE N M'")
        variables, promised = int(header[2]), int(header[3])
        if not (1 <= variables <= MAX_VARIABLES and 1 <= promised <= MAX_LITERALS):
            raise InputError(
                f"the header has {variables:,} variables and {promised:,} constraints; "
                f"give 1 to {MAX_VARIABLES:,} variables and 1 to {MAX_LITERALS:,} literals in all"
            )
        predicate: Predicate | None = as_predicate(header[1]) if header[1] else None
        rows: list[list[int]] = []
        for row in self._rows(statements):
            if not row:
                raise InputError(f"constraint {len(rows) + 1} is empty; remove the stray 0")
            predicate = predicate or as_predicate(f"SAT_{len(row)}")
            if fault := tuple_fault(row, predicate.arity, variables):
                raise InputError(f"constraint {len(rows) + 1} {fault}")
            if not rows:
                require_shape(predicate, variables, promised)
            if len(rows) == promised:
                raise InputError(f"there are more constraints than the header's {promised:,}; correct the header")
            rows.append(row)
        if len(rows) < promised:
            raise InputError(f"the file ends after {len(rows):,} of the header's {promised:,} constraints; complete it")
        return Instance(predicate, variables, rows)

    def _rows(self, statements: Iterator[str]) -> Iterator[list[int]]:
        row: list[int] = []
        for statement in statements:
            for word in statement.split():
                if not _LITERAL.fullmatch(word):
                    raise InputError(f"{word!r:.40} is not a literal; write whole numbers, with spaces between")
                if literal := int(word):
                    row.append(literal)
                else:
                    yield row
                    row = []
        if row:
            raise InputError("the last constraint has no closing 0; add it, if the file is complete")

"""Which format a data file has. Its content tells, since files are named anything and standard input not at all."""

from itertools import islice

from certcheck.problem.errors import InputError
from certcheck.readers.arff import is_arff, read_arff
from certcheck.readers.arrays import is_numpy, read_numpy
from certcheck.readers.content import text_lines
from certcheck.readers.delimited import read_delimited
from certcheck.readers.libsvm import is_libsvm, read_libsvm
from certcheck.readers.parquet import is_parquet, read_parquet
from certcheck.readers.table import Table
from certcheck.readers.workbook import is_workbook, read_workbook


def format_and_table(
    content: bytes,
    header: bool | None = None,
    sheet: str | None = None,
    dimension: int | None = None,
    zero_based: bool = False,
) -> tuple[str, Table]:
    kind = _format(content)
    if kind != "libsvm" and (dimension or zero_based):
        raise InputError("this is not a LIBSVM file; leave out --dimension and --zero-based")
    if kind != "xlsx" and sheet is not None:
        raise InputError("this is not an .xlsx workbook; leave out --sheet")
    if kind == "text":
        return kind, read_delimited(content, header)
    if kind == "xlsx":
        return kind, read_workbook(content, sheet, header)
    if header is not None:
        raise InputError("this is not delimited text, so it has no header row; leave out --header and --no-header")
    if kind == "libsvm":
        return kind, read_libsvm(content, dimension, zero_based)
    return kind, {"numpy": read_numpy, "arff": read_arff, "parquet": read_parquet}[kind](content)


def _format(content: bytes) -> str:
    for kind, has_format in (("xlsx", is_workbook), ("numpy", is_numpy), ("parquet", is_parquet)):
        if has_format(content):
            return kind
    lines = list(islice(filter(str.strip, text_lines(content)), 2000))
    return "arff" if is_arff(lines) else "libsvm" if is_libsvm(lines) else "text"

"""Excel workbooks (.xlsx), read with openpyxl."""

import io
import warnings
import zipfile
import zlib
from functools import partial
from typing import Any

from certcheck.problem.errors import InputError, require_extra
from certcheck.readers.content import require_unpackable
from certcheck.readers.heading import FIRST_ROWS, split_heading
from certcheck.readers.table import Row, Table, listed, text_columns

# A broken XML part raises a SyntaxError, and one that declares entities a ValueError.
_DAMAGE = (ValueError, LookupError, TypeError, SyntaxError, OSError, EOFError, zipfile.BadZipFile, zlib.error)
_BYTES_IN_A_CELL = 8


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in content


def read_workbook(content: bytes, sheet: str | None, header: bool | None) -> Table:
    # With defusedxml at hand, openpyxl refuses entities, which could expand without limit.
    require_extra("defusedxml", "excel")
    openpyxl = require_extra("openpyxl", "excel")
    try:
        require_unpackable(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()), content)
        with warnings.catch_warnings():
            # Those on styles and extensions say nothing about the values.
            warnings.filterwarnings("ignore", message=".*(style|extension)", module="openpyxl")
            load = partial(openpyxl.load_workbook, io.BytesIO(content), read_only=True, keep_links=False)
            title, rows, blanks = _chosen_sheet(load(data_only=True), sheet, content)
            if blanks:
                _require_no_formulas(load(data_only=False)[title], blanks)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"openpyxl cannot read it ({str(error)!r:.200}); save the workbook again") from None
    # The table may start anywhere on the sheet.
    left = min(next(at for at, cell in enumerate(cells) if cell) for _, cells in rows)
    right = max(len(cells) for _, cells in rows)
    require_unpackable(len(rows) * right * _BYTES_IN_A_CELL, content)
    rows = [(number, cells[left:] + [""] * (right - len(cells))) for number, cells in rows]
    names, start, notes = split_heading(rows[:FIRST_ROWS], right - left, header)
    columns, numbers = text_columns(rows[start:], len(rows), right - left)
    table = Table(columns, numbers, f"the sheet {title!r} {'with' if names else 'without'} a header", names, notes)
    table.drop_empty_last_columns()
    return table


def _chosen_sheet(book: Any, wanted: str | None, content: bytes) -> tuple[str, list[Row], set[str]]:
    titles = [sheet.title for sheet in book.worksheets]
    if wanted is not None and wanted not in titles:
        raise InputError(f"--sheet is {wanted!r:.60}, but the sheets are {listed(titles, 12)}; choose one of them")
    filled: list[tuple[str, list[Row], set[str]]] = []
    for title in titles if wanted is None else [wanted]:
        rows, blanks = _rows(book[title], content)
        if rows:
            filled.append((title, rows, blanks))
        if len(filled) > 1:
            raise InputError(f"several of the sheets {listed(titles, 12)} have cells; choose one with --sheet")
    if not filled:
        raise InputError("there are no rows; give at least one point")
    return filled[0]


def _rows(sheet: Any, content: bytes) -> tuple[list[Row], set[str]]:
    """The rows that are not blank, without their last empty cells; and the cells that are stored without a value."""
    # The size that a sheet states is often wrong.
    sheet.reset_dimensions()
    rows, blanks, size = [], set(), 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = ["" if cell.value is None else str(cell.value).strip().replace("−", "-") for cell in row]
        stored = [cell for cell in row if hasattr(cell, "row")] if "" in cells else []
        blanks |= {cell.coordinate for cell in stored if cell.value is None and cell.data_type == "n"}
        # Skipped cells and rows, and repeats of a text, take no room in the file.
        size += (len(cells) + 2) * _BYTES_IN_A_CELL + sum(map(len, cells))
        require_unpackable(size, content)
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append((number, cells))
    return rows, blanks


def _require_no_formulas(sheet: Any, blanks: set[str]) -> None:
    """A formula that was never calculated would look like a gap."""
    sheet.reset_dimensions()
    for cell in (cell for row in sheet.iter_rows() for cell in row):
        if cell.data_type == "f" and cell.coordinate in blanks:
            raise InputError(
                f"the cell {cell.coordinate} has a formula without its value; open the workbook in a spreadsheet "
                "program, and save it"
            )

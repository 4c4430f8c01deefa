import gzip
import io
import zipfile
from datetime import date
from decimal import Decimal
from fractions import Fraction

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from certcheck import InputError, read

CSV = "age,debt,job,label\n30,0.1,clerk,bad\n,2.25,cook,good\n52,-3e-07,,good\n41,4,clerk,bad\n"
OPTIONS = {"categorical": "job", "impute": "age=35"}
FRAME = pd.read_csv(io.StringIO(CSV))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table"


def workbook(path, *sheets, corner=(1, 1)):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"sheet {number}")
        for down, row in enumerate(rows):
            for across, value in enumerate(row):
                sheet.cell(corner[0] + down, corner[1] + across, value)
    book.save(path)
    return path


ROWS = [list(FRAME.columns), *FRAME.astype(object).where(FRAME.notna(), None).to_numpy().tolist()]
WRITERS = {
    "gzip": lambda path: path.write_bytes(gzip.compress(CSV.encode())),
    "gzip in two members": lambda path: path.write_bytes(
        gzip.compress(CSV[:30].encode()) + gzip.compress(CSV[30:].encode())
    ),
    "parquet": FRAME.to_parquet,
    "parquet with an index": FRAME.set_axis([7, 3, 9, 1]).to_parquet,
    "parquet of other types": FRAME.astype({"age": "Int64", "debt": "float32", "job": "category"}).to_parquet,
    "parquet in row groups": lambda path: FRAME.to_parquet(path, row_group_size=1),
    "xlsx": lambda path: workbook(path, ROWS),
    "xlsx with an index": lambda path: FRAME.to_excel(path, engine="openpyxl"),
    "xlsx with a title": lambda path: workbook(path, [["Loans"], [], *ROWS[:3], [], *ROWS[3:]], corner=(2, 3)),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_each_format_gives_the_sample_of_the_csv(kind, path):
    path.write_text(CSV)
    expected = read(path, **OPTIONS)
    WRITERS[kind](path)
    sample = read(path, **OPTIONS)
    assert sample.same_values(expected)
    assert (sample.features, sample.classes) == (expected.features, expected.classes)
    assert sample.point(2) == [52, Fraction(-3, 10**7), 1, 0, 0]


def test_parquet_keeps_long_integers_and_decimals(path):
    exact = Decimal("0.1234567890123456789012")
    pq.write_table(pa.table({"n": [2**62 + 1, None], "d": [exact, exact], "label": [True, False]}), path)
    assert read(path, impute={"n": 0}).point(0) == [2**62 + 1, Fraction(exact)]


def test_dates_and_lists_are_not_numbers(path):
    pq.write_table(pa.table({"day": [date(2020, 1, 1)] * 2, "x": [1, 2], "label": [0, 1]}), path)
    with pytest.raises(InputError, match=r"type 'date32.*--drop day"):
        read(path)
    assert read(path, drop="day").features == ("x",)
    pq.write_table(pa.table({"x": [[1], [2]], "label": [0, 1]}), path)
    with pytest.raises(InputError, match="is nested"):
        read(path)
    with pytest.raises(InputError, match=r"row 2, column 1 \('day'\) is '2020-01-01"):
        read(workbook(path, [["day", "x", "label"], [date(2020, 1, 1), 1, 0], [date(2020, 1, 2), 2, 1]]))


def test_one_of_several_sheets_must_be_chosen(path):
    workbook(path, ROWS, [["x", "label"], [1, 0], [2, 1]])
    with pytest.raises(InputError, match="choose one with --sheet"):
        read(path)
    assert read(path, sheet="sheet 1").features == ("x",)
    with pytest.raises(InputError, match="the sheets are"):
        read(path, sheet="loans")


def test_a_formula_without_a_stored_value_is_no_gap(path):
    workbook(path, [["x", "label"], [1, 0], ["=1+1", 1], [3, 1]])
    with pytest.raises(InputError, match="formula"):
        read(path, impute="x=0")


@pytest.mark.parametrize("kind", ["gzip", "parquet", "xlsx"])
def test_a_damaged_file_is_refused(kind, path):
    WRITERS[kind](path)
    whole = path.read_bytes()
    for damaged in (whole[:-9], whole[:20] + bytes(len(whole) - 40) + whole[-20:]):
        path.write_bytes(damaged)
        with pytest.raises(InputError):
            read(path, **OPTIONS)


def with_sheet(path, xml):
    with zipfile.ZipFile(io.BytesIO(workbook(path, ROWS).read_bytes())) as old:
        parts = {name: old.read(name) for name in old.namelist()} | {"xl/worksheets/sheet2.xml": xml}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in parts.items():
            new.writestr(name, content)


def sheet_xml(rows):
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    return f'<worksheet xmlns="{namespace}"><sheetData>{rows}</sheetData></worksheet>'


def repeated_text(path):
    text = pa.DictionaryArray.from_arrays(np.zeros(1000, np.int32), ["x" * 100_000])
    pq.write_table(pa.table({"text": text, "label": [0, 1] * 500}), path, store_schema=False)


BOMBS = {
    "gzip": lambda path: path.write_bytes(gzip.compress(b"0,1\n" * (1 << 18)) * 4000),
    "parquet of one value": lambda path: pq.write_table(pa.table({"x": np.zeros(5_000_000, np.int8)}), path),
    "parquet of one text": repeated_text,
    "xlsx of blanks": lambda path: with_sheet(path, sheet_xml(" " * (40 << 20))),
    "xlsx of far cells": lambda path: with_sheet(
        path, sheet_xml("".join(f'<row r="{row}"><c r="XFD{row}"><v>1</v></c></row>' for row in range(1, 2000)))
    ),
}


@pytest.mark.parametrize("kind", BOMBS)
def test_a_compression_bomb_is_refused(kind, path, monkeypatch):
    BOMBS[kind](path)
    monkeypatch.setattr("certcheck.readers.content._MOST_EXPANSION", 2)
    with pytest.raises(InputError, match="unpacks to more than 33,554,432 bytes"):
        read(path)


def test_xml_entities_are_refused(path):
    with_sheet(path, '<!DOCTYPE a [<!ENTITY one "1">]>' + sheet_xml('<row r="1"><c r="A1"><v>&one;</v></c></row>'))
    with pytest.raises(InputError, match="openpyxl cannot read it"):
        read(path)

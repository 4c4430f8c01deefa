"""The sweep's CSV file, which is also its memory of the cells that are done."""

import csv
import io
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Context, Decimal
from pathlib import Path
from typing import Any

from filelock import FileLock

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import exact, plain
from certcheck.readers.content import read_bytes, text_lines
from certcheck.runtime.files import PathLike, probe_folder, spare_name, whole_file
from certcheck.sweeps.grid import Planned

Row = dict[str, str]

OUTCOMES = ("proved", "done", "failed", "undecided", "error")
_LAST_COLUMNS = ("seconds", "message", "certificate", "inputs")
_OWN_COLUMNS = ("cell", "outcome", *_LAST_COLUMNS)
_FRACTION = re.compile(r"-?\d{1,4000}/[1-9]\d{0,3999}", re.ASCII)
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
# A spreadsheet may take such text for a formula, a date or a number.
_RISKY = re.compile(r"\s*[-+=@\d]|[\t\r]")
# The most that a spreadsheet's cell holds.
_LONGEST_TEXT = 32_000
# Lists of sentences, which one field can hold.
_SENTENCES = ("notes", "caveats")
_LOCK_SECONDS = 120


class SweepTable:
    def __init__(self, path: PathLike, cells: Sequence[Planned]) -> None:
        self._path, self._cells = path, cells
        # In order. No row shows a column whose values are all null.
        self._columns: dict[str, None] = {}
        self._rows = self._stored()
        self._unsaved: dict[str, list[Row]] = {}

    @property
    def unsaved(self) -> bool:
        return bool(self._unsaved)

    def outcome(self, cell: Planned) -> str | None:
        """None if the cell has not been run on its present inputs."""
        row = self._rows.get(cell.name, [{}])[0]
        return row["outcome"] if row.get("inputs") == cell.inputs and row.get("outcome") in OUTCOMES else None

    def is_done(self, cell: Planned, certificates: Path | None) -> bool:
        if self.outcome(cell) in (None, "error"):
            return False
        saved = self._rows[cell.name][0].get("certificate")
        return certificates is None or saved == "none" or (saved is not None and (certificates / saved).is_file())

    def enter(self, cell: Planned, report: Mapping[str, Any]) -> None:
        settings = {key: _setting(value) for key, value in cell.settings.items()}
        own = {**report, "cell": cell.name, "inputs": cell.inputs}
        values = dict(report.get("values", {}))
        # A curve has a row for each margin.
        points = values.pop("points") if values.get("kind") == "curve" else [{}]
        found = {}
        for key, value in _flat(values):
            if key not in settings:
                found[key] = value
            elif dict(_written(key, value)) != dict(_written(key, settings[key])):
                found[f"result.{key}"] = value
        self._rows[cell.name] = self._unsaved[cell.name] = []
        for point in points:
            merged = settings | found | dict(_flat(point))
            named = {f"{key}_" if key in _OWN_COLUMNS else key: value for key, value in merged.items()}
            self._columns |= dict.fromkeys(map(_as_text, named))
            named |= {key: own.get(key) for key in _OWN_COLUMNS}
            self._rows[cell.name].append(dict(pair for item in named.items() for pair in _written(*item)))

    @property
    def rows(self) -> list[Row]:
        """In the grid's order. Cells that the grid no longer has are kept, at the end."""
        names = dict.fromkeys([*(cell.name for cell in self._cells), *self._rows])
        return [row for name in names for row in self._rows.get(name, [])]

    def save(self) -> None:
        """Other sweeps may write to the same file, so add the new rows to what it holds now."""
        target = Path(os.path.realpath(self._path))
        try:
            probe_folder(target.parent)
            with FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_SECONDS):
                self._rows |= self._stored() | self._unsaved
                self._write(self._path)
        except OSError as error:
            raise InputError(f"cannot write {self._path}: {error.strerror or error}; choose another place") from error
        self._unsaved.clear()

    def save_or_rescue(self) -> None:
        try:
            self.save()
        except InputError as error:
            if not self._unsaved:
                raise
            self._write(spare := spare_name(self._path))
            raise InputError(f"{error}. All rows are in {spare}, from which the sweep can resume") from error

    def _write(self, path: PathLike) -> None:
        rows = self.rows
        first = dict.fromkeys(["cell", *(_as_text(key) for cell in self._cells for key in cell.settings), "outcome"])
        columns = first | dict.fromkeys(key for row in rows for key in row) | self._columns | {"inputs": None}
        text = io.StringIO()
        writer = csv.DictWriter(text, sorted(columns, key=lambda key: key in _LAST_COLUMNS))
        writer.writeheader()
        writer.writerows(rows)
        with whole_file(path, rescue=False) as stream:
            # Excel reads UTF-8 only after a byte-order mark.
            stream.write(text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig", "replace"))

    def _stored(self) -> dict[str, list[Row]]:
        """The file's rows, by cell."""
        rows: dict[str, list[Row]] = {}
        for row in _read(self._path) if os.path.isfile(self._path) else []:
            self._columns |= dict.fromkeys(row)
            filled = {"cell": ""} | {key: value for key, value in row.items() if value}
            rows.setdefault(filled["cell"], []).append(filled)
        return rows


def _read(path: PathLike) -> list[Row]:
    refusal = (
        f"{path} exists and is not a table as sweep writes it, with commas and a first line that names cell, outcome "
        "and inputs; choose another output, or save it in that form"
    )
    try:
        reader = csv.DictReader(text_lines(read_bytes(path)))
        rows, header = [row for row in reader if any(row.values())], reader.fieldnames
    except (csv.Error, InputError) as error:
        raise InputError(refusal) from error
    if header is not None and not ({"cell", "outcome", "inputs"} <= set(header) and len(set(header)) == len(header)):
        raise InputError(refusal)
    if any(None in row for row in rows):
        raise InputError(refusal)
    return rows


def _setting(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value
    arguments = ", ".join(f"{key}={_setting(item)}" for key, item in value.items() if key != "function")
    return f"{value['function']}({arguments})" if "function" in value else arguments


def _flat(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if key == "checks" and isinstance(value, list) and all(map(_is_check, value)):
            for check in value:
                yield (column := f"{prefix}checks.{check['name']}"), check["status"]
                yield from _flat({part: check[part] for part in check if part not in ("name", "status")}, f"{column}.")
        elif key in _SENTENCES and isinstance(value, list):
            yield prefix + key, " ".join(map(str, value)) or None
        elif isinstance(value, Mapping) and value:
            yield from _flat(value, f"{prefix}{key}.")
        elif isinstance(value, Mapping | list):
            yield prefix + key, json.dumps(value, ensure_ascii=False)
        else:
            yield prefix + key, value


def _is_check(item: Any) -> bool:
    return isinstance(item, Mapping) and {"name", "status"} <= item.keys()


def _written(key: str, value: Any) -> Iterator[tuple[str, str]]:
    """A number is written as a decimal. If that must be rounded, a column beside it has the fraction."""
    if value is None:
        return
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if _FRACTION.fullmatch(text) and "/" in (text := plain(exact(text, key))):
        yield _as_text(key), str(Context(prec=17).divide(*map(Decimal, text.split("/"))))
        key += "_exact"
    yield _as_text(key), text if _NUMBER.fullmatch(text) else _as_text(text)


def _as_text(text: str) -> str:
    if len(text) > _LONGEST_TEXT:
        text = f"{text[: _LONGEST_TEXT - 50]}… (cut from {len(text):,} characters)"
    return "'" * bool(_RISKY.match(text)) + text

"""The grid file, and the cells that it stands for."""

import hashlib
import itertools
import json
import math
import os
import tomllib
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.readers.content import file_name, read_bytes, text_lines
from certcheck.runtime.files import PathLike
from certcheck.sweeps.cells import Cell, Settings

MAX_CELLS = 100_000
_FILE_KEYS = ("data", "path", "model", "using", "case", "yes", "no", "instance")


class Planned(NamedTuple):
    # A digest of the settings.
    name: str
    settings: Settings
    # A digest of the files and of the user's code that the cell reads.
    inputs: str


def plan(grid: PathLike | Settings) -> list[Planned]:
    """Every combination of the values in each [[grid]] table. Top-level settings hold for all tables."""
    shared = _checked(grid if isinstance(grid, Mapping) else _read(grid), "the grid")
    tables = shared.pop("grid", [{}])
    tables = tables if isinstance(tables, list) else [tables]
    if not tables or not all(isinstance(table, dict) for table in tables):
        raise InputError("grid is not a list of tables; start each with the line [[grid]]")
    grids = [{key: _axis(key, value) for key, value in (shared | table).items()} for table in tables]
    if (count := sum(math.prod(map(len, axes.values())) for axes in grids)) > MAX_CELLS:
        raise InputError(f"the grid has {count:,} cells; the limit is {MAX_CELLS:,}, so split it")
    used: set[str] = set()
    planned, digest_of = {}, cache(_file_digest)
    for axes in grids:
        for values in itertools.product(*axes.values()):
            cell = Cell(dict(zip(axes, values, strict=True)))
            name = "c" + _digest(cell.settings)
            planned[name] = Planned(name, cell.settings, "i" + _digest([digest_of(path) for path in _inputs(cell)]))
            used |= cell.settings.keys()
    if unused := sorted({key for axes in grids for key in axes} - used):
        raise InputError(f"nothing in the grid takes the setting {unused[0]!r:.60}; correct its name or remove it")
    return list(planned.values())


def _read(path: PathLike) -> dict[str, Any]:
    try:
        return tomllib.loads("".join(text_lines(read_bytes(path))), parse_float=_number)
    except InputError:
        raise
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(f'{file_name(path)} is not TOML: {error}; text needs quotes, like "1/4"') from error


def _number(text: str) -> float | str:
    """A float, as a user's function expects, unless that would lose digits."""
    return float(text) if Decimal(repr(float(text))) == Decimal(text) else text.replace("_", "")


def _checked(value: Any, name: str) -> Any:
    """Only JSON values, so that a cell can be named and sent to another process."""
    if isinstance(value, Mapping):
        return {str(key): _checked(item, str(key)) for key, item in value.items()}
    if isinstance(value, list | tuple | range | np.ndarray):
        return [_checked(item, name) for item in itertools.islice(value, MAX_CELLS + 1)]
    if isinstance(value, np.generic):
        return _number(str(value)) if isinstance(value, np.floating) else _checked(value.item(), name)
    if isinstance(value, os.PathLike | Fraction | Decimal):
        return str(value)
    if not isinstance(value, str | int | float):
        raise InputError(f"{name} is {value!r:.60}; give a number, text, true or false, and a function by its name")
    return value


def _axis(key: str, value: Any) -> list[Any]:
    if value == []:
        raise InputError(f"{key} is an empty list, which leaves no cell; give it a value or remove it")
    return value if isinstance(value, list) else [value]


def with_full_paths(settings: Settings) -> dict[str, Any]:
    """For a worker whose current folder is another."""
    return _with_files(settings, os.path.abspath)


def _with_files(settings: Settings, change: Callable[[str], Any]) -> dict[str, Any]:
    def changed(key: str, value: Any) -> Any:
        if isinstance(value, Mapping):
            return _with_files(value, change)
        return change(value) if key in _FILE_KEYS and isinstance(value, str) and os.path.isfile(value) else value

    return {key: changed(key, value) for key, value in settings.items()}


def _inputs(cell: Cell) -> Iterator[str]:
    files: list[str] = []
    _with_files(cell.settings, files.append)
    yield from sorted(files)
    yield from (str(module.__file__) for module in cell.users_modules)


def _file_digest(path: str) -> str:
    try:
        with open(path, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        # The cell will fail, and say why.
        return ""


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:15]

"""NumPy's .npy and .npz files. Pickled objects are never loaded."""

import io
import re
import zipfile
import zlib
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError
from certcheck.readers.columns import WEIGHT_COLUMN
from certcheck.readers.content import MAX_FILE_BYTES
from certcheck.readers.matrix import TEXT
from certcheck.readers.table import Table, listed, require_room

_DAMAGE = (ValueError, OverflowError, EOFError, MemoryError, RuntimeError, TokenError, zipfile.BadZipFile, zlib.error)
_WEIGHTS = re.compile(r"s?w|arr_2|.*weights?")


def is_numpy(content: bytes) -> bool:
    return content.startswith((b"\x93NUMPY", b"PK\x03\x04"))


def load_arrays(content: bytes) -> NDArray[Any] | dict[str, NDArray[Any]]:
    try:
        loaded = np.load(io.BytesIO(content), allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return loaded
        members = loaded.zip.infolist()
        if not all(member.filename.endswith(".npy") for member in members):
            raise InputError("this is a zip archive, or a spreadsheet other than .xlsx; unpack or export it")
        if sum(member.file_size for member in members) > MAX_FILE_BYTES:
            raise InputError(f"it unpacks to more than {MAX_FILE_BYTES:,} bytes, which is the limit; subsample it")
        return {name: np.asarray(values) for name, values in loaded.items()}
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"NumPy cannot load it ({error}); save arrays of plain numbers or strings") from None


def read_numpy(content: bytes) -> Table:
    loaded = load_arrays(content)
    if isinstance(loaded, dict) and len(loaded) != 1:
        arrays = {name.casefold(): values for name, values in loaded.items()}
        if len(arrays) < len(loaded):
            raise InputError(f"of the arrays {listed(list(loaded))}, two differ only in case; rename one")
        return _from_archive(arrays)
    array = next(iter(loaded.values())) if isinstance(loaded, dict) else loaded
    columns, names = _columns(array)
    return Table(columns, np.arange(1, len(array) + 1), "a NumPy array", names)


def _from_archive(arrays: dict[str, NDArray[Any]]) -> Table:
    keys = next((keys for keys in (("x", "y"), ("arr_0", "arr_1"), ("data", "target")) if arrays.keys() >= {*keys}), ())
    if not keys:
        raise InputError(f"the arrays are {listed(list(arrays))}; save the points as X and the labels as y")
    points = arrays.pop(keys[0])
    columns, names = _columns(points)
    if (named := "features" if "features" in arrays else "feature_names") in arrays:
        if arrays[named].shape != (len(columns),):
            raise InputError(f"{named} has shape {arrays[named].shape}; give {len(columns):,} features one name each")
        names = _cells(arrays.pop(named)).astype(TEXT).tolist()
    weight = len(columns) if WEIGHT_COLUMN in arrays else None
    for key in [WEIGHT_COLUMN] * (weight is not None) + [keys[1]]:
        values = arrays.pop(key)
        if values.shape not in ((len(points),), (len(points), 1)):
            raise InputError(f"{key} has shape {values.shape} for {len(points):,} points; give one value for each")
        columns.append(_cells(values.ravel()))
        names = names and [*names, key]
    for key, values in arrays.items():
        if weight is None and _WEIGHTS.fullmatch(key) and values.size == len(points):
            raise InputError(f"the array {key!r:.60} may hold the rows' weights; name it {WEIGHT_COLUMN}, or remove it")
    notes = [f"Left out the arrays {listed(list(arrays))}."] if arrays else []
    return Table(columns, np.arange(1, len(points) + 1), "NumPy arrays", names, notes, weight, [len(columns) - 1])


def _columns(array: NDArray[Any]) -> tuple[list[NDArray[Any]], list[str] | None]:
    names = array.dtype.names
    if array.ndim != (1 if names else 2) or any(array[name].ndim != 1 for name in names or ()):
        raise InputError(f"the array has shape {array.shape}; save a table with one row for each point")
    require_room(len(array), len(names) if names else array.shape[1])
    if names:
        return [_cells(array[name]) for name in names], list(names)
    return [_cells(column) for column in array.T], None


def _cells(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind == "S":
        values = np.strings.decode(values, errors="backslashreplace")
    return values if values.dtype.kind in "biuf" else np.strings.strip(values.astype(str).astype(TEXT))

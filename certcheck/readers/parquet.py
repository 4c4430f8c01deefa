"""Parquet files, read with PyArrow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError, require_extra
from certcheck.readers.content import require_unpackable
from certcheck.readers.matrix import TEXT
from certcheck.readers.table import Table, require_room

_BYTES_IN_A_CELL = 8


def is_parquet(content: bytes) -> bool:
    # A text file may start with the name PAR1, but has no NUL byte.
    return content.startswith(b"PAR1") and b"\0" in content


def read_parquet(content: bytes) -> Table:
    arrow = require_extra("pyarrow", "parquet")
    try:
        return _table(arrow, _loaded(arrow, content))
    except InputError:
        raise
    except (arrow.ArrowException, OSError, ValueError) as error:
        raise InputError(f"PyArrow cannot read it ({str(error)!r:.200}); write the Parquet file again") from None


def _loaded(arrow: Any, content: bytes) -> Any:
    """Sizes are tested before unpacking. Text stays in its dictionary until its repeats have been counted."""
    parquet, compute = (require_extra(f"pyarrow.{name}", "parquet") for name in ("parquet", "compute"))
    metadata = parquet.read_metadata(arrow.BufferReader(content))
    groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
    require_room(sum(group.num_rows for group in groups), metadata.num_columns)
    leaves, size = [metadata.schema.column(at) for at in range(metadata.num_columns)], 0
    for at, leaf in enumerate(leaves):
        if leaf.max_repetition_level or leaf.path != leaf.name:
            raise InputError(f"the column {leaf.path!r:.60} is nested; save a table with one value in each cell")
        for chunk in (group.column(at) for group in groups):
            size += max(chunk.total_uncompressed_size, chunk.num_values * max(leaf.length, _BYTES_IN_A_CELL))
    require_unpackable(size, content)
    texts = [leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]
    loaded = parquet.ParquetFile(arrow.BufferReader(content), read_dictionary=texts).read(use_threads=False)
    for column in loaded.columns:
        for chunk in column.chunks if arrow.types.is_dictionary(column.type) else ():
            lengths = compute.binary_length(chunk.dictionary.cast(arrow.large_string()))
            size += compute.sum(lengths.take(chunk.indices)).as_py() or 0
    require_unpackable(size, content)
    return loaded


def _table(arrow: Any, loaded: Any) -> Table:
    # pandas stores its index last, where it would be taken for the labels. Its CSV files have it first.
    index = (loaded.schema.pandas_metadata or {}).get("index_columns", [])
    loaded = loaded.select(sorted(range(loaded.num_columns), key=lambda at: loaded.column_names[at] not in index))
    columns = [_cells(arrow, column) for column in loaded.columns]
    types = {at: str(field.type) for at, field in enumerate(loaded.schema) if arrow.types.is_temporal(field.type)}
    names = [name.strip() for name in loaded.column_names]
    return Table(columns, np.arange(1, loaded.num_rows + 1), "a Parquet file", names, types=types)


def _cells(arrow: Any, column: Any) -> NDArray[Any]:
    is_whole = arrow.types.is_integer(column.type) or arrow.types.is_boolean(column.type)
    if arrow.types.is_floating(column.type) or (is_whole and not column.null_count):
        return np.asarray(column)
    # As text, decimals and the integers beside a gap keep their digits.
    return np.strings.strip(np.asarray(column.cast(arrow.large_string()).fill_null("")).astype(TEXT))

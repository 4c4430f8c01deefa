"""Working out the options with which a file gives a sample that was made in Python. This is only advice."""

from typing import Any

import numpy as np

from certcheck.problem.sample import Sample
from certcheck.readers.columns import WEIGHT_COLUMN, is_unnamed, looks_like_ids
from certcheck.readers.content import read_bytes
from certcheck.readers.formats import format_and_table
from certcheck.readers.table import Table
from certcheck.runtime.files import PathLike
from certcheck.spelling import folded, in_default_order, label_name


def likely_reading(path: PathLike, sample: Sample, recorded: dict[str, Any]) -> dict[str, Any]:
    """The recorded options, and the roles of the file's columns that are not the sample's features."""
    _, table = format_and_table(read_bytes(path))
    if not (table.names and sample.features) or len(table.rows) != len(sample):
        return recorded
    categorical = recorded.get("categorical", [])
    used = {*sample.features, *categorical}
    spare = [at for at, name in enumerate(table.names) if name not in used]
    label = next((at for at in reversed(spare) if _positive(table, at, sample) is not None), None)
    if label is None:
        return recorded
    positive, values = _positive(table, label, sample), set(map(label_name, table.columns[label].tolist()))
    is_default = len(values) == 2 and in_default_order(min(values - {positive}), positive)
    spare = [at for at in spare if at != label and folded(table.name(at)) != WEIGHT_COLUMN]
    numeric = [at for at, name in enumerate(table.names) if name in used and name not in categorical]
    roles = {
        "label": table.name(label) or label + 1,
        "positive": None if is_default else positive,
        "drop": [at + 1 if is_unnamed(table.name(at)) else table.name(at) for at in spare],
        "keep": [table.name(at) for at in numeric if looks_like_ids(table.name(at), table.columns[at])],
    }
    others = {name: value for name, value in recorded.items() if name not in roles}
    return {name: value for name, value in roles.items() if value} | others


def _positive(table: Table, column: int, sample: Sample) -> Any:
    """The value that the column has in exactly the rows that are labelled +1, if there is one."""
    cells, is_positive = table.columns[column], sample.labels > 0
    value = cells[is_positive.argmax()]
    return label_name(value) if np.array_equal(cells == value, is_positive) else None

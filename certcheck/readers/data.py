"""Data files as samples. See docs/data.md."""

import csv
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from certcheck.problem.counts import counted, require_whole
from certcheck.problem.errors import InputError
from certcheck.problem.files import PathLike
from certcheck.problem.labels import folded, label_key, label_list, label_name, signed_labels
from certcheck.problem.matrix import join_columns, rounding_notes
from certcheck.problem.sample import Sample
from certcheck.readers.arff import is_arff, read_arff
from certcheck.readers.arrays import is_numpy, read_numpy
from certcheck.readers.content import file_name, read_bytes, text_lines
from certcheck.readers.delimited import read_delimited
from certcheck.readers.features import feature, has_many_words, numbers
from certcheck.readers.libsvm import is_libsvm, read_libsvm
from certcheck.readers.table import WEIGHT_COLUMN, Table, listed

# A name, or a number from 1.
Column = str | int


def read(
    path: PathLike,
    *,
    label: Column | None = None,
    positive: Any = None,
    classes: str | Sequence[Any] | None = None,
    drop: Column | Sequence[Column] | None = None,
    weight: Column | None = None,
    drop_missing: bool = False,
    header: bool | None = None,
    dimension: int | None = None,
    zero_based: bool = False,
) -> Sample:
    """Read CSV, TSV, blank-separated, LIBSVM, ARFF or NumPy data, from standard input if `path` is "-".

    `classes` keeps the rows of two labels. `header` overrides whether the first row is taken for names. `dimension`
    and `zero_based` say what a LIBSVM file leaves open. The sample's `notes` say how the file was understood.
    """
    dropped = drop if isinstance(drop, list | tuple) else [] if drop is None else [drop]
    options = {
        "label": None if label is None else str(label),
        "positive": None if positive is None else label_name(positive),
        "classes": None if classes is None else _two_classes(classes),
        "drop": [str(column) for column in dropped],
        "weight": None if weight is None else str(weight),
        "drop_missing": bool(drop_missing),
        "header": None if header is None else bool(header),
        "dimension": None if dimension is None else require_whole(dimension, "dimension", 1),
        "zero_based": bool(zero_based),
    }
    content = read_bytes(path)
    try:
        kind, table = _table(content, options)
        del content
        return _sample(table, {"format": kind, **options})
    except InputError as error:
        raise InputError(f"{file_name(path)}: {error}") from None


def _two_classes(classes: Any) -> list[str]:
    given = _split(classes) if isinstance(classes, str) else list(classes) if np.iterable(classes) else [classes]
    if len(given) != 2 or label_key(given[0]) == label_key(given[1]):
        raise InputError(f"classes is {classes!r:.60}; give two different labels, like A,B")
    return [label_name(name) for name in given]


def _split(text: str) -> list[str]:
    return next(csv.reader([" ".join(text.splitlines())[:10_000]], skipinitialspace=True))


def _table(content: bytes, options: dict[str, Any]) -> tuple[str, Table]:
    """The content tells the format, since files are named anything and standard input is not named at all."""
    lines = [] if is_numpy(content) else list(islice(filter(str.strip, text_lines(content)), 2000))
    if is_libsvm(lines) and not is_arff(lines):
        return "libsvm", read_libsvm(content, options["dimension"], options["zero_based"])
    if options["dimension"] or options["zero_based"]:
        raise InputError("this is not a LIBSVM file; leave out --dimension and --zero-based")
    if is_numpy(content):
        return "numpy", read_numpy(content)
    return ("arff", read_arff(content)) if is_arff(lines) else ("text", read_delimited(content, options["header"]))


def _sample(table: Table, source: dict[str, Any]) -> Sample:
    if not len(table.rows):
        raise InputError("there are no rows of data; give at least one point")
    rows_read = len(table.rows)
    features, label, weight = _roles(table, source)
    _select_rows(table, [*features, label, *([] if weight is None else [weight])], label, source)
    try:
        signs, classes = signed_labels(label_list(table.columns[label]), positive=source["positive"])
    except InputError as error:
        binary = [table.title(at) for at in features[:1000] if len(set(table.columns[at][:1000].tolist())) == 2]
        hint = f" (two values are in {', '.join(binary[:3])})" if binary and source["label"] is None else ""
        raise InputError(f"in {table.title(label)}, {error}{hint}") from None
    numerators, denominator = join_columns([feature(table, column) for column in features])
    weights, weight_denominator = (None, 1) if weight is None else numbers(table, weight)
    if weights is not None and weight is not None and weights.min() < 0:
        raise InputError(f"{table.place(int(np.argmax(weights < 0)), weight)} is negative; weights must be 0 or more")
    names = table.names and [table.names[column] or f"column {column + 1}" for column in features]
    roles = f"{counted(len(features), 'feature')}{f' ({listed(names, 8)})' if names else ''}"
    roles += f", labels in {'the first field' if source['format'] == 'libsvm' else table.title(label)}"
    roles += "" if weight is None else f", weights in {table.title(weight)}"
    sample = Sample.of_integers(
        numerators, denominator, signs, weights, weight_denominator, features=names, classes=classes, source=source
    )
    notes = [f"Read {counted(rows_read, 'row')} of {table.description}: {roles}.", *table.notes]
    return sample.changed(notes=notes + rounding_notes(sample.numerators, sample.denominator))


def _roles(table: Table, source: dict[str, Any]) -> tuple[list[int], int, int | None]:
    """The columns of the features, the labels and the weights."""
    # A column's own name may have a comma; otherwise commas list several.
    wanted = [part for name in source["drop"] for part in ([name] if name in (table.names or ()) else _split(name))]
    dropped = {table.find(name, "--drop") for name in wanted}
    weight = _weight_column(table, source, dropped)
    left = [column for column in range(len(table.columns)) if column not in dropped and column != weight]
    label = table.find(source["label"], "--label") if source["label"] is not None else left[-1] if left else -1
    if weight in dropped or (left and label not in left):
        twice = weight if weight is not None and weight in dropped else label
        raise InputError(f"{table.title(twice)} is given to two of --label, --weight and --drop; choose one")
    features = [column for column in left if column != label]
    if features[:1] == [0] and len(features) > 1 and _is_row_index(table):
        table.notes.append(f"Left out {table.title(features.pop(0))}, which has no name and only tells the rows apart.")
    if not features:
        raise InputError(
            f"no feature is left among {counted(len(table.columns), 'column')}; give features and a label in each "
            "row, separated by commas, semicolons, tabs or blanks"
        )
    if dropped:
        table.notes.append(f"Dropped {', '.join(map(table.title, sorted(dropped)))}.")
    return features, label, weight


def _weight_column(table: Table, source: dict[str, Any], dropped: set[int]) -> int | None:
    if source["weight"] is not None:
        return table.find(source["weight"], "--weight")
    found = table.weight
    if found is None and folded(WEIGHT_COLUMN) in map(folded, table.names or ()):
        found = table.find(WEIGHT_COLUMN, "the weights' column")
    is_label = source["label"] is not None and found == table.find(source["label"], "--label")
    return None if is_label or found in dropped else found


def _is_row_index(table: Table) -> bool:
    """pandas and R write the rows' numbers or names in a first column without a name."""
    if not table.names or table.names[0] not in ("", "Unnamed: 0"):
        return False
    cells = table.columns[0].tolist()
    return len(set(cells)) == len(cells) and not any("." in str(cell) for cell in cells)


def _text_columns(table: Table, columns: list[int]) -> str:
    """The next obstacle after missing values, so that one message tells the user both."""
    many = [table.title(at) for at in columns[:1000] if has_many_words(table, at)]
    if not many:
        return ""
    return f". Also, {many[0]} is text with over two values ({counted(len(many), 'such column')}); encode or --drop it"


def _select_rows(table: Table, used: list[int], label: int, source: dict[str, Any]) -> None:
    if source["classes"]:
        labels = label_list(table.columns[label])
        keys = {name: label_key(name) for name in dict.fromkeys(labels)}
        wanted = {label_key(name): name for name in source["classes"]}
        for key, name in wanted.items():
            if key not in keys.values():
                raise InputError(f"--classes names {name!r}, but the labels are {listed(list(keys))}; choose from them")
        # A row without a label may belong to either class, so it counts as missing.
        kept = np.array([keys[name] in wanted for name in labels]) | table.missing(label)
        table.notes.append(f"Left out {counted(int((~kept).sum()), 'row')} of other classes.")
        table.keep(kept)
    gaps = {column: missing for column in sorted(used) if (missing := table.missing(column)).any()}
    if not gaps:
        return
    incomplete = np.logical_or.reduce(list(gaps.values()))
    row = int(incomplete.argmax())
    column = next(column for column, missing in gaps.items() if missing[row])
    found = f"{counted(int(incomplete.sum()), 'row')} with missing values, first in {table.place(row, column)}"
    if incomplete.all():
        emptiest = max(gaps, key=lambda column: gaps[column].sum())
        raise InputError(
            f"every row has missing values, first in {table.place(row, column)} and most in {table.title(emptiest)}; "
            "fill them in, or leave out such columns with --drop"
        )
    if not source["drop_missing"]:
        raise InputError(
            f"found {found}, which is {str(table.columns[column][row])!r}; fill them in, or add --drop-missing"
            + _text_columns(table, [at for at in used if at != label])
        )
    table.notes.append(f"Dropped {found}.")
    table.keep(~incomplete)

"""Data files as samples. See docs/data.md."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from certcheck.problem.counts import counted, require_whole
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import Integers
from certcheck.problem.sample import Sample
from certcheck.readers.class_weights import weighted_by_class
from certcheck.readers.content import file_name, read_bytes
from certcheck.readers.encoding import Encoding, Features, fill_options, stated_fills
from certcheck.readers.features import feature, has_many_words, is_refused_text, numbers, spell_as_declared
from certcheck.readers.formats import format_and_table
from certcheck.readers.labels import LabelKey, label_list, rest_of, signed_labels
from certcheck.readers.pairs import split_list
from certcheck.readers.roles import named_columns, roles
from certcheck.readers.samples import as_read
from certcheck.readers.separators import read_decimal_commas
from certcheck.readers.table import Table, listed
from certcheck.runtime.files import PathLike
from certcheck.spelling import label_key, label_name

# A name, or a number from 1.
Column = str | int
_FORMAT_OPTIONS = ("header", "sheet", "dimension", "zero_based")


def read(
    path: PathLike,
    *,
    label: Column | None = None,
    positive: Any = None,
    classes: str | Sequence[Any] | None = None,
    drop: Column | Sequence[Column] | None = None,
    keep: Column | Sequence[Column] | None = None,
    categorical: Column | Sequence[Column] | None = None,
    impute: Any = None,
    missing_indicator: Column | Sequence[Column] | None = None,
    weight: Column | None = None,
    class_weight: Any = None,
    drop_missing: bool = False,
    header: bool | None = None,
    sheet: str | None = None,
    dimension: int | None = None,
    zero_based: bool = False,
) -> Sample:
    """Read delimited text, LIBSVM, ARFF, NumPy, Parquet or .xlsx, perhaps gzipped; standard input if `path` is "-".

    A column is a name, or a number from 1. `label` and `weight` name the columns of the labels and the rows' weights.
    `drop` leaves columns out, and `keep` makes features of columns that look like IDs. `positive` is the label that
    is +1, and `classes` keeps the rows of two labels. `drop_missing` leaves out rows with a missing value. `header`
    says whether the first row has names. `dimension` and `zero_based` say what a LIBSVM file leaves open.
    `categorical` encodes columns one-hot. `impute` gives the numbers that fill columns' gaps, as a mapping or as text
    like "age=35", and `missing_indicator` also marks a column's gaps, in a further feature.
    `class_weight` multiplies the weights by class: "balanced", a mapping from labels, or text like "bad=5,good=1".
    `sheet` names a workbook's sheet.

    The sample's `notes` say how the file was understood.
    """
    options: dict[str, Any] = {
        "label": None if label is None else str(label),
        "positive": None if positive is None else label_name(positive),
        "classes": None if classes is None else _two_classes(classes),
        "drop": _column_list(drop),
        "keep": _column_list(keep),
        "categorical": _column_list(categorical),
        "impute": fill_options(stated_fills(impute)),
        "missing_indicator": _column_list(missing_indicator),
        "weight": None if weight is None else str(weight),
        "drop_missing": _flag(drop_missing, "drop_missing"),
        "header": None if header is None else _flag(header, "header"),
        "sheet": None if sheet is None else str(sheet),
        "dimension": None if dimension is None else require_whole(dimension, "dimension", 1),
        "zero_based": _flag(zero_based, "zero_based"),
    }
    content = read_bytes(path)
    try:
        kind, table = format_and_table(content, *(options[name] for name in _FORMAT_OPTIONS))
        del content
        return weighted_by_class(_sample(table, {"format": kind, **options}), class_weight)
    except InputError as error:
        raise InputError(f"{file_name(path)}: {error}") from None


def _column_list(columns: Any) -> list[str]:
    if columns is None:
        return []
    return list(map(str, columns if np.iterable(columns) and not isinstance(columns, str) else [columns]))


def _flag(value: Any, name: str) -> bool:
    if value not in (True, False):
        raise InputError(f"{name} is {value!r:.60}; give True or False")
    return bool(value)


def _two_classes(classes: Any) -> list[str]:
    given = split_list(classes) if isinstance(classes, str) else list(classes) if np.iterable(classes) else [classes]
    if len(given) != 2 or label_name(given[0]) == label_name(given[1]):
        raise InputError(f"classes is {classes!r:.60}; give two different labels, like A,B")
    return [label_name(name) for name in given]


def _sample(table: Table, source: dict[str, Any]) -> Sample:
    if not len(table.rows):
        raise InputError("there are no rows of data; give at least one point")
    rows_read = len(table.rows)
    features, label, weight = roles(table, source)
    used = [*features, label, *([] if weight is None else [weight])]
    encoding = _encoding(table, source, features)
    if table.comma_beside:
        read_decimal_commas(table, [at for at in used if at not in encoding.categorical])
    for column in used:
        spell_as_declared(table, column)
    # Labels such as aB and Ab are two, if the file declares both.
    declared = set(table.values.get(label, ()))
    key: LabelKey = label_key if len(set(map(label_key, declared))) == len(declared) else label_name
    if source["classes"]:
        _select_classes(table, label, source["classes"], key)
    # The gaps in a categorical column are a category, unless the user wants their rows out.
    may_have_gaps = {*encoding.fills, *(() if source["drop_missing"] else encoding.categorical)}
    _select_complete_rows(table, [at for at in used if at not in may_have_gaps], label, source["drop_missing"])
    try:
        signs, classes = signed_labels(label_list(table.columns[label]), positive=source["positive"], key=key)
    except InputError as error:
        binary = [table.title(at) for at in features[:1000] if len(set(table.columns[at][:1000].tolist())) == 2]
        hint = f" (two values are in {', '.join(binary[:3])})" if binary and source["label"] is None else ""
        raise InputError(f"in {table.title(label)}, {error}{hint}") from None
    if classes[0] == rest_of(classes[1]) and signs.min() < 0:
        others = dict.fromkeys(map(label_name, dict.fromkeys(label_list(table.columns[label][signs < 0]))))
        table.notes.append(f"The class {classes[0]!r} has the labels {listed(list(others))}.")
    names = table.names and [table.names[column] or f"column {column + 1}" for column in features]
    encoded = Features(encoding)
    for at, column in enumerate(features):
        gaps = table.missing(column) if column in encoding.fills else None
        name = names[at] if names else f"x{at + 1}"
        try:
            encoded.add(column, name, table.columns[column], gaps, partial(_feature, table, column))
        except InputError as error:
            rest = [other for other in features[at : at + 1000] if other not in encoding.categorical]
            raise InputError(f"{error}{_remedy_for_text(table, rest, str(error))}") from None
    numerators, denominator = encoded.joined()
    weights, weight_denominator = (None, 1) if weight is None else numbers(table, weight)
    if weights is not None and weight is not None and weights.min() < 0:
        raise InputError(f"{table.place(int(np.argmax(weights < 0)), weight)} is negative; weights must be 0 or more")
    names = encoded.names if names or encoded.fixed else None
    found = f"{counted(len(encoded.names), 'feature')}{f' ({listed(names, 8)})' if names else ''}"
    in_first_field = source["format"] == "libsvm" and label in table.labels
    found += f", labels in {'the first field' if in_first_field else table.title(label)}"
    found += "" if weight is None else f", weights in {table.title(weight)}"
    described: dict[str, Any] = {"features": names, "classes": classes, "source": source, "fixed": encoded.fixed}
    sample = Sample.of_integers(numerators, denominator, signs, weights, weight_denominator, **described)
    summary = f"Read {counted(rows_read, 'row')} of {table.description}: {found}."
    return as_read(sample, [summary, *table.notes, *encoded.notes])


def _encoding(table: Table, source: dict[str, Any], features: list[int]) -> Encoding:
    categorical = named_columns(table, source["categorical"], "--categorical")
    marked = named_columns(table, source["missing_indicator"], "--missing-indicator")
    encoding = Encoding.of(categorical, source["impute"], marked, lambda name: table.find(name, "--impute"))
    if others := sorted(encoding.fills.keys() - set(features)):
        raise InputError(f"--impute names {table.title(others[0])}, which is not a feature; leave it out")
    if table.names and all(table.names.count(table.names[at]) == 1 and table.names[at] for at in encoding.fills):
        # By name, so that a pipeline can be compared with it.
        source["impute"] = fill_options([(table.names[at], fill) for at, fill in encoding.fills.items()])
    return encoding


def _feature(table: Table, column: int, chosen: Any) -> tuple[Integers, int]:
    if isinstance(chosen, slice):
        return feature(table, column)
    columns = [cells[chosen] if at == column else cells for at, cells in enumerate(table.columns)]
    return feature(replace(table, columns=columns, rows=table.rows[chosen]), column)


def _remedy_for_text(table: Table, columns: list[int], said: str) -> str:
    """Names every column of text at once, so that the user need not find them one by one."""
    handles = [table.handle(column) for column in columns if is_refused_text(table, column)]
    if len(handles) <= ("--categorical" in said):
        return ""
    return f". To make categories of the text, add --categorical {','.join(handles)}; or leave it out with --drop"


def _text_columns(table: Table, columns: list[int]) -> str:
    """The next obstacle after missing values, so that one message tells the user both."""
    many = [table.title(at) for at in columns[:1000] if has_many_words(table, at)]
    if not many:
        return ""
    found = f"{many[0]} is text with over two values ({counted(len(many), 'such column')})"
    return f". Also, {found}; give it to --categorical or --drop"


def _select_classes(table: Table, label: int, classes: list[str], key: LabelKey) -> None:
    labels = label_list(table.columns[label])
    keys = {name: key(name) for name in dict.fromkeys(labels)}
    wanted = {key(name) for name in classes}
    if len(wanted) < 2:
        raise InputError(f"--classes names {listed(classes)}, which are one label; give two different labels")
    for name in classes:
        if key(name) not in keys.values():
            raise InputError(f"--classes names {name!r}, but the labels are {listed(list(keys))}; choose from them")
    # A row without a label may belong to either class, so it counts as missing.
    kept = np.array([keys[name] in wanted for name in labels]) | table.missing(label)
    table.notes.append(f"Left out {counted(int((~kept).sum()), 'row')} of other classes.")
    table.keep(kept)


def _select_complete_rows(table: Table, used: list[int], label: int, drop_missing: bool) -> None:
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
            "fill them in with --impute, or leave out such columns with --drop"
        )
    if not drop_missing:
        raise InputError(
            f"found {found}, which is {str(table.columns[column][row])!r}; "
            f"fill them in with --impute {table.handle(column)}=NUMBER, or add --drop-missing"
            + _text_columns(table, [at for at in used if at != label])
        )
    table.notes.append(f"Dropped {found}.")
    table.keep(~incomplete)

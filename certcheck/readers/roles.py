"""Which of a table's columns are the features, the labels and the weights."""

import re
from typing import Any

from certcheck.problem.counts import counted
from certcheck.problem.errors import InputError
from certcheck.readers.columns import (
    WEIGHT_COLUMN,
    counts_rows,
    is_intercept_name,
    is_label_name,
    is_unnamed,
    looks_like_ids,
    tells_rows_apart,
)
from certcheck.readers.labels import label_list
from certcheck.readers.pairs import split_list
from certcheck.readers.table import Table
from certcheck.spelling import folded, label_key

_DECIMAL = re.compile(r"[-+]?\d*[.,]\d+(e[-+]?\d+)?", re.IGNORECASE)


def roles(table: Table, options: dict[str, Any]) -> tuple[list[int], int, int | None]:
    """The columns of the features, the labels and the weights."""
    dropped, kept = (named_columns(table, options[name], f"--{name}") for name in ("drop", "keep"))
    # A column that the user calls categorical is a feature, whatever it looks like.
    kept |= named_columns(table, options["categorical"], "--categorical")
    label, weight = (
        None if options[name] is None else table.find(options[name], f"--{name}") for name in ("label", "weight")
    )
    given = [column for column in (label, weight, *dropped, *kept) if column is not None]
    if len(set(given)) < len(given):
        twice = table.title(max(given, key=given.count))
        raise InputError(f"{twice} is given to two of --label, --weight, --drop, --keep, --categorical; choose one")
    if weight is None and (found := _weight_column(table)) not in given:
        weight = found
    free = [column for column in range(len(table.columns)) if column not in given and column != weight]
    # What a sample needs is never taken for row names.
    needed = (label is None) + (not kept)
    free = _without_row_names(table, free, needed, is_text=options["format"] in ("text", "xlsx"))
    is_guess = label is None and not table.labels
    if label is None:
        label = _default_label(table, free)
    unused = [column for column in free if column in table.not_inputs and column != label]
    features = sorted({*free, *kept} - {label, *unused})
    if not features:
        raise _no_features(table)
    if is_guess:
        _require_no_rival(table, label, [column for column in features if column not in kept])
    _require_no_ids(table, [column for column in features if column not in kept])
    if unused:
        table.notes.append(f"Left out {', '.join(map(table.title, unused))}, which the file does not list as input.")
    if dropped:
        table.notes.append(f"Dropped {', '.join(map(table.title, sorted(dropped)))}.")
    return features, label, weight


def named_columns(table: Table, names: list[str], option: str) -> set[int]:
    # A column's own name may have a comma; otherwise commas list several.
    parts = [part for name in names for part in ([name] if name in (table.names or ()) else split_list(name))]
    return {table.find(part, option) for part in parts}


def _weight_column(table: Table) -> int | None:
    if table.weight is None and WEIGHT_COLUMN in map(folded, table.names or ()):
        return table.find(WEIGHT_COLUMN, "the weights' column")
    return table.weight


def _no_features(table: Table) -> InputError:
    return InputError(
        f"no feature is left among {counted(len(table.columns), 'column')}; give features and a label in each "
        "row, separated by commas, semicolons, tabs or blanks"
    )


def _without_row_names(table: Table, free: list[int], needed: int, *, is_text: bool) -> list[int]:
    """pandas and R write the rows' numbers or names in the first columns, without a name."""
    if table.names is None:
        if is_text and len(free) > needed and free[0] == 0 and counts_rows(table.columns[0]):
            raise _ids_error(table, 0, "counts the rows")
        return free
    while len(free) > needed and all(map(is_unnamed, table.names[: free[0] + 1])):
        cells = table.columns[free[0]].tolist()
        if not tells_rows_apart(cells) or any(_DECIMAL.fullmatch(str(cell)) for cell in cells):
            break
        table.notes.append(f"Left out {table.title(free[0])} as row names; --keep {free[0] + 1} makes it a feature.")
        free = free[1:]
    return free


def _require_no_ids(table: Table, features: list[int]) -> None:
    for column in features if table.names else ():
        if looks_like_ids(table.name(column), table.columns[column]):
            raise _ids_error(table, column, "looks like row names or IDs" if table.name(column) else "has no name")


def _ids_error(table: Table, column: int, reason: str) -> InputError:
    return InputError(
        f"{table.title(column)} {reason}; leave it out with --drop {table.handle(column)}, "
        f"or make it a feature with --keep {table.handle(column)}"
    )


def _default_label(table: Table, free: list[int]) -> int:
    if not table.labels:
        if not free:
            raise _no_features(table)
        return free[-1]
    declared = [column for column in table.labels if column in free]
    if len(declared) != 1:
        titles = ", ".join(map(table.title, table.labels))
        problem = "several outputs" if declared else "labels that an option gives another role"
        raise InputError(f"the file declares {problem} ({titles}); choose the labels with --label")
    return declared[0]


def _require_no_rival(table: Table, last: int, features: list[int]) -> None:
    """The last column is taken for the labels only if no other has as good a claim."""
    names = {folded(table.name(column)) for column in features}
    named = [column for column in features if is_label_name(table.name(column))]
    if is_label_name(table.name(last)):
        # Beside x, y may be a coordinate, and so it yields to any other such name.
        if not (named and folded(table.name(last)) == "y" and "x" in names):
            return
    elif "x" in names:
        named = [column for column in named if folded(table.name(column)) != "y" or _two_values(table, column)]
    first = next((column for column in features if not is_intercept_name(table.name(column))), None)
    if named:
        rival, reason = named[0], "is named like a label"
    elif first is not None and (values := _two_values(table, first)) and values == _two_values(table, last):
        rival, reason = first, "holds the same two values"
    else:
        return
    raise InputError(
        f"the labels may be in the last column, {table.title(last)}, but {table.title(rival)} {reason}; "
        f"choose with --label {table.handle(last)} or --label {table.handle(rival)}"
    )


def _two_values(table: Table, column: int) -> set[Any] | None:
    values = set()
    for cell in set(label_list(table.columns[column][~table.missing(column)])):
        values.add(label_key(cell))
        if len(values) > 2:
            return None
    return values if len(values) == 2 else None

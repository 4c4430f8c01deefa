"""Which of a sample's two label values is +1."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError
from certcheck.spelling import in_default_order, label_key, label_name

_MISSING = {"", "nan", "none", "<na>", "nat", "inf", "-inf"}
_MOST_COUNTED = 1000

LabelKey = Callable[[Any], Fraction | str]


def label_list(column: NDArray[Any]) -> list[Any]:
    # As Python floats, float32 labels would get longer names.
    return list(column) if column.dtype.kind == "f" and column.dtype != np.float64 else column.tolist()


def signed_labels(
    labels: Sequence[Any], *, positive: Any = None, classes: Sequence[Any] | None = None, key: LabelKey = label_key
) -> tuple[NDArray[np.int8], tuple[str, str]]:
    """Each label as ±1, and the names of the classes −1 and +1. `classes` gives both, in that order.

    Labels with the same `key` are one.
    """
    try:
        distinct = dict.fromkeys(labels)
    except TypeError:
        raise InputError("some labels are lists or other containers; give one number or name for each row") from None
    keys: dict[Any, Fraction | str] = {}
    names: dict[Fraction | str, str] = {}
    for label in distinct:
        found = keys[label] = key(label)
        if label is None or (found in _MISSING and (not isinstance(label, str) or found == "")):
            row = next(row for row, other in enumerate(labels, 1) if other is label)
            raise InputError(f"the label in row {row} is missing ({label!r}); fill it in or drop the row")
        names.setdefault(found, label_name(label))
        if len(names) > _MOST_COUNTED and positive is None:
            break
    if len(names) == 1 and isinstance(found, str) and len(spellings := sorted(set(map(label_name, distinct)))) > 1:
        raise InputError(
            f"the labels {spellings[0]!r:.60} and {spellings[1]!r:.60} differ only in spelling; "
            "write one class in one way, and give two classes different names"
        )
    if len(names) > 2 and positive is not None:
        if key(positive) not in names:
            raise InputError(f"the positive label {positive!r} is not among {_listed(names)}; choose one of them")
        pair = [rest_of(names[key(positive)]), names[key(positive)]]
    elif classes is None:
        pair = _ordered_pair(names, positive)
    else:
        known = {key(name): label_name(name) for name in classes}
        if len(known) != 2 or not names.keys() <= known.keys():
            raise InputError(f"the labels are {_listed(names)}, but the classes are {_listed(known)}; make them agree")
        pair = list(known.values())
    if positive is not None and key(positive) != key(pair[1]):
        if key(positive) != key(pair[0]):
            raise InputError(f"the positive label {positive!r} is not among {_listed(names)}; choose one of them")
        pair.reverse()
    plus = key(pair[1])
    signs = {label: 1 if found == plus else -1 for label, found in keys.items()}
    return np.fromiter(map(signs.__getitem__, labels), np.int8, len(labels)), (pair[0], pair[1])


def _ordered_pair(names: dict[Fraction | str, str], positive: Any) -> list[str]:
    if len(names) > 2:
        count = f"over {_MOST_COUNTED:,}" if len(names) > _MOST_COUNTED else len(names)
        raise InputError(
            f"there are {count} label values ({_listed(names)}), and a halfspace separates two; "
            "keep two with --classes A,B, set one against the rest with --positive A, "
            "or name the label column with --label"
        )
    if len(names) == 2:
        words = [key for key in names if isinstance(key, str)]
        if positive is None and len(words) == 1 and any(map(str.isdigit, words[0])):
            raise InputError(
                f"of the labels {_listed(names)} only one is a number, so neither is the greater; "
                "write both as plain numbers, or choose one with --positive"
            )
        pair = list(names.values())
        return pair if in_default_order(*pair) else pair[::-1]
    ((key, name),) = names.items()
    if key in (-1, 0, 1):
        return ["-1", name] if key == 1 else [name, "1"]
    if positive is None:
        raise InputError(f"every label is {name!r}; write a single class as 1, -1 or 0, or name it with --positive")
    return [rest_of(name), name]


def rest_of(label: str) -> str:
    """The name of the class of all other labels."""
    return f"not {label}"


def is_negative_class(label: str, classes: Sequence[str]) -> bool:
    """Whether a model gives negative scores to the one label that is set against the rest."""
    keys = [label_key(name) for name in classes]
    if [name.casefold() for name in classes] == ["false", "true"]:
        return False
    # Classes like 0 and 1 answer "is it the label?", unless the label could be the first of them.
    if keys in ([0, 1], [-1, 1]) and label_key(label) != keys[0]:
        return False
    if label_key(label) in keys and keys not in ([0, 1], [-1, 1]):
        return label_key(label) == keys[0]
    raise InputError(
        f"the label {label!r:.60} is set against the rest, and the model's classes {classes[0]!r:.60} and "
        f"{classes[1]!r:.60} do not say which is which; give it the classes False and True"
    )


def _listed(names: dict[Fraction | str, str]) -> str:
    shown = [repr(name[:40]) for name in list(names.values())[:6]]
    return ", ".join(shown) + (", …" if len(names) > len(shown) else "")

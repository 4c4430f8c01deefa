"""Model files, and models given as plain Python values. See docs/models.md."""

import csv
import difflib
import json
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import MAX_DIGITS, exact
from certcheck.readers.arrays import is_numpy, load_arrays
from certcheck.readers.content import file_name, read_bytes, text_lines
from certcheck.readers.foreign_models import coefficient_fields, liblinear_fields
from certcheck.readers.outputs import inner_model
from certcheck.readers.table import listed
from certcheck.runtime.files import PathLike

_SPELLINGS = {
    "weights": ("weights", "weight", "w", "coef", "coefs", "coefficients"),
    "intercept": ("intercept", "bias", "b"),
    "features": ("features", "feature_names", "feature_names_in"),
    "classes": ("classes",),
    "ties": ("ties",),
    "digits": ("digits",),
    "metadata": ("metadata",),
}
_FIELDS = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings}
# Under these names, PyTorch and scikit-learn keep a row for each class.
_CLASS_ROWS = {"weight", "coef"}
_FORM = 'write {"weights": [0.5, -1], "intercept": 2}'


def read_model(path: PathLike) -> Halfspace:
    """Read JSON like {"weights": [...], "intercept": ...}, or another program's model file.

    That may be a LIBLINEAR model, a table of coefficients from R, or only the weights as text or a NumPy file.

    Args:
        path: The model file.
    """
    content = read_bytes(path)
    try:
        return plain_model(load_arrays(content) if is_numpy(content) else _document(content))
    except InputError as error:
        raise InputError(f"{file_name(path)}: {error}") from None


def _document(content: bytes) -> Any:
    if content.startswith(b"\x80"):
        raise InputError(
            "this is a pickle, which could run code; in Python, use certcheck.as_halfspace(model).save(FILE)"
        )
    text = "".join("\n" if line.startswith("```") else line for line in text_lines(content))
    if not text.strip():
        raise InputError(f"the file is empty; {_FORM}")
    if text.lstrip().startswith("solver_type"):
        return liblinear_fields(text)
    has_names = not text.lstrip().startswith(("{", "[")) and re.search(r"[^\W\deE]", text)
    if has_names and (table := coefficient_fields(text)):
        return table
    if re.match(r'[\s,;"]*[-+−.\d]', text):
        return _numbers(text)
    if has_names and re.search(r"[,;\t].*\n.*[,;\t]", text) and ":" not in text.partition("\n")[2]:
        raise InputError(
            "this is not JSON, nor a table of coefficients; such a table has at most one row of headings, and then "
            "in each row a term's name and its number, which among several columns is headed Estimate"
        )
    try:
        return json.loads(text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=unique_keys)
    except json.JSONDecodeError as error:
        found = repr(text[error.pos :].split("\n")[0][:20]) if error.pos < len(text) else "the end"
        place = f"line {error.lineno}, column {error.colno}, at {found}"
        raise InputError(f"this is not JSON ({error.msg}: {place}); {_FORM}") from None
    except RecursionError:
        raise InputError(f"the JSON is nested too deeply; {_FORM}") from None


def _numbers(text: str) -> list[str]:
    """One row or one column of numbers."""
    lines = [line for given in text.replace("−", "-").splitlines() if (line := given.rstrip(",; \t"))]
    # Commas separate only in a single row: in a column, or between semicolons, they would be decimal marks.
    separator = ";" if ";" in lines[0] else "," if len(lines) == 1 and "," in lines[0] else " "
    try:
        spaced = [line.strip().expandtabs(1) for line in lines]
        rows = list(csv.reader(spaced, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"this is not a row of numbers ({error}); {_FORM}") from None
    if len(rows) > 1 and any(len(row) > 1 for row in rows):
        raise InputError(f"this is a table of {len(rows)} rows; write the weights as one row or one column")
    return [cell for row in rows for cell in row]


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for key, value in pairs:
        if document.setdefault(key, value) != value:
            raise InputError(f"the key {key!r:.60} has two values; keep one")
    return document


def plain_model(model: Any) -> Halfspace:
    """A vector, a pair (weights, intercept), or a mapping with the fields of a model file."""
    try:
        return _halfspace(model)
    except RecursionError:
        raise InputError(f"the model is nested too deeply; {_FORM}") from None


def _halfspace(model: Any) -> Halfspace:
    if isinstance(model, list) and len(model) == 1 and isinstance(model[0], Mapping):
        model = model[0]
    if isinstance(model, tuple) and len(model) == 2 and _is_array(model[0]):
        model = {"weights": model[0], "intercept": model[1]}
    fields = _one_logit(_fields(model)) if isinstance(model, Mapping) else {"weights": model}
    weights = fields["weights"]
    if not hasattr(weights, "items"):
        weights = _vector(weights, "weights", lone=True)
    intercept = _vector(fields["intercept"], "intercept", lone=True) if "intercept" in fields else [None]
    if len(intercept) != 1:
        raise InputError(f"the model has {len(intercept)} intercepts; give one, for two classes")
    features, classes = (_vector(fields[name], name) if name in fields else None for name in ("features", "classes"))
    ties = exact(fields.get("ties", 1), "the model's ties")
    if ties not in (1, -1):
        raise InputError(f"the model's ties is {ties}; give 1 or -1, the label that a score of 0 gets")
    digits = exact(fields["digits"], "the model's digits") if "digits" in fields else None
    if digits is not None and digits not in range(1, MAX_DIGITS):
        raise InputError(f"the model's digits is {digits}; give the number of digits that were kept, or remove it")
    return Halfspace(weights, intercept[0], features, classes, int(ties), digits=int(digits) if digits else None)


def _is_array(value: Any) -> bool:
    return isinstance(value, list | tuple) or (hasattr(value, "__array__") and np.ndim(value) > 0)


def _one_logit(fields: dict[str, Any]) -> dict[str, Any]:
    """A head with a row of weights for each of two classes predicts by their difference, and at a tie the first."""
    weights = fields["weights"]
    rows = list(weights) if _is_array(weights) and not hasattr(weights, "items") else []
    if len(rows) != 2 or not all(map(_is_array, rows)):
        return fields
    first, second = (_vector(row, "weights") for row in rows)
    intercepts = _vector(fields["intercept"], "intercept", lone=True) if "intercept" in fields else None
    if len(first) == len(second) == 1 and len(intercepts or ()) != 2:
        # A column of two weights.
        return fields
    if len(first) != len(second) or len(intercepts or (0, 0)) != 2 or "digits" in fields:
        raise InputError("the model has 2 rows of weights; give each class an equally long row and its own intercept")
    if len(first) == 2 and first[1] != second[0] and not fields.get("has_class_rows"):
        raise InputError(
            "the model's weights are 2 × 2, so a class may have a row (PyTorch) or a column (Keras); "
            'give {"weight": ROWS, "bias": INTERCEPTS} with a row for each class'
        )
    differences = [
        exact(plus, "a weight of the second class") - exact(minus, "a weight of the first class")
        for minus, plus in [*zip(first, second, strict=True), intercepts or (0, 0)]
    ]
    return {"ties": -1} | fields | {"weights": differences[:-1], "intercept": differences[-1]}


def _fields(document: Mapping[Any, Any]) -> dict[str, Any]:
    spelled = {key: str(key).strip().strip("_").casefold() for key in document}
    if not any(_FIELDS.get(spelling) == "weights" for spelling in spelled.values()):
        if (inner := inner_model(document)) is None:
            raise InputError(f"the model has no weights among its keys ({listed(list(document))}); {_FORM}")
        return _fields(inner)
    if unknown := [key for key, spelling in spelled.items() if spelling not in _FIELDS]:
        raise InputError(_unknown_keys(unknown))
    fields: dict[str, Any] = {}
    for key, spelling in spelled.items():
        if _FIELDS[spelling] in fields:
            raise InputError(f"the model gives its {_FIELDS[spelling]} twice, again as {key!r}; keep one")
        fields[_FIELDS[spelling]] = document[key]
    fields["has_class_rows"] = not _CLASS_ROWS.isdisjoint(spelled.values())
    return {name: value for name, value in fields.items() if value is not None or name == "weights"}


def _unknown_keys(keys: list[Any]) -> str:
    """To ignore a key might be to judge another classifier than the one that the file describes."""
    close = difflib.get_close_matches(str(keys[0]).casefold(), _SPELLINGS, 1, 0.7)
    return (
        f"the model has the unknown {'key' if len(keys) == 1 else 'keys'} {listed(keys, 12)}; "
        + (f"write {close[0]!r} if you mean that, or " if close else "")
        + 'fold it into the weights and the intercept if it changes the predictions, and else move it under "metadata"'
    )


def _vector(values: Any, name: str, *, lone: bool = False) -> list[Any]:
    """A flat list from a list, an array, a single row or column, or if `lone` a single value."""
    if np.ma.is_masked(values):
        raise InputError(f"some of the model's {name} are masked; fill them in")
    if hasattr(values, "toarray"):
        values = values.toarray()
    if hasattr(values, "__array__"):
        values = list(np.atleast_1d(np.asarray(values)))
    if not isinstance(values, list | tuple):
        if not lone or values is None:
            raise InputError(f"the model's {name} is {values!r:.60}; give a list")
        return [values]
    rows = [_vector(row, name) for row in values if isinstance(row, list | tuple | np.ndarray)]
    if rows and len(rows) == len(values):
        if len(rows) > 1 and any(len(row) != 1 for row in rows):
            raise InputError(
                f"the model has {len(rows)} rows of {name}, as for several classes; "
                "give one row, or for two logits (weights, intercepts) with a row for each class"
            )
        return [value for row in rows for value in row]
    if not values:
        raise InputError(f"the model's list of {name} is empty; fill it in")
    return list(values)

"""Model files, and models given as plain Python values. See docs/data.md."""

import difflib
import json
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.files import PathLike
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import exact
from certcheck.readers.arrays import is_numpy, load_arrays
from certcheck.readers.content import file_name, read_bytes, text_lines
from certcheck.readers.table import listed

_SPELLINGS = {
    "weights": ("weights", "weight", "w", "coef", "coefs", "coefficients"),
    "intercept": ("intercept", "bias", "b"),
    "features": ("features", "feature_names", "feature_names_in"),
    "classes": ("classes",),
    "ties": ("ties",),
}
_FIELDS = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings}
# To ignore one of these would be to judge another classifier than the one that the file describes.
_UNSUPPORTED = ("threshold", "offset", "rho", "mean", "scale", "scaler", "std")
_FORM = 'write {"weights": [0.5, -1], "intercept": 2}'


def read_model(path: PathLike) -> Halfspace:
    """Read JSON like {"weights": [...], "intercept": ...}, or only the weights as text or a NumPy file."""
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
    if re.match(r"\s*[-+.\d]", text):
        # Commas separate only on one line: in a column of numbers they would be decimal marks.
        return text.split(",") if "," in text and "\n" not in text.strip() else text.split()
    try:
        return json.loads(text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=unique_keys)
    except json.JSONDecodeError as error:
        found = repr(text[error.pos :].split("\n")[0][:20]) if error.pos < len(text) else "the end"
        place = f"line {error.lineno}, column {error.colno}, at {found}"
        raise InputError(f"this is not JSON ({error.msg}: {place}); {_FORM}") from None
    except RecursionError:
        raise InputError(f"the JSON is nested too deeply; {_FORM}") from None


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for key, value in pairs:
        if document.setdefault(key, value) != value:
            raise InputError(f"the key {key!r:.60} has two values; keep one")
    return document


def plain_model(model: Any) -> Halfspace:
    """A vector, or a mapping with the fields of a model file."""
    try:
        return _halfspace(model)
    except RecursionError:
        raise InputError(f"the model is nested too deeply; {_FORM}") from None


def _halfspace(model: Any) -> Halfspace:
    if isinstance(model, list) and len(model) == 1 and isinstance(model[0], Mapping):
        model = model[0]
    fields = _fields(model) if isinstance(model, Mapping) else {"weights": model}
    weights = fields["weights"]
    if hasattr(weights, "items"):
        names, weights = [name for name, _ in weights.items()], [value for _, value in weights.items()]
        if all(isinstance(name, str) for name in names):
            fields["features"] = names
    intercept = _vector(fields["intercept"], "intercept", lone=True) if "intercept" in fields else [None]
    if len(intercept) != 1:
        raise InputError(f"the model has {len(intercept)} intercepts; give one, for two classes")
    features, classes = (_vector(fields[name], name) if name in fields else None for name in ("features", "classes"))
    ties = exact(fields.get("ties", 1), "the model's ties")
    if ties not in (1, -1):
        raise InputError(f"the model's ties is {ties}; give 1 or -1, the label that a score of 0 gets")
    return Halfspace(_vector(weights, "weights", lone=True), intercept[0], features, classes, int(ties))


def _fields(document: Mapping[Any, Any]) -> dict[str, Any]:
    spelled = {key: str(key).strip().strip("_").casefold() for key in document}
    if not any(_FIELDS.get(spelling) == "weights" for spelling in spelled.values()):
        # The output of --json holds a model.
        for name in ("model", "witness"):
            if isinstance(document.get(name), Mapping):
                return _fields(document[name])
        raise InputError(f"the model has no weights among its keys ({listed(list(document))}); {_FORM}")
    fields: dict[str, Any] = {}
    for key, spelling in spelled.items():
        if spelling in _FIELDS:
            if _FIELDS[spelling] in fields:
                raise InputError(f"the model gives its {_FIELDS[spelling]} twice, again as {key!r}; keep one")
            fields[_FIELDS[spelling]] = document[key]
        elif spelling in _UNSUPPORTED:
            raise InputError(f"the model has the key {key!r}; fold it into the weights and the intercept")
        elif (close := difflib.get_close_matches(spelling, _SPELLINGS, 1, 0.8)) and abs(
            len(close[0]) - len(spelling)
        ) < 2:
            raise InputError(f"the model has the key {key!r:.60}; write {close[0]!r}, or remove it")
    return {name: value for name, value in fields.items() if value is not None or name == "weights"}


def _vector(values: Any, name: str, *, lone: bool = False) -> list[Any]:
    """A flat list from a list, an array, a single row or column, or if `lone` a single value."""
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
            raise InputError(f"the model has {len(rows)} rows of {name}, as for several classes; give one row")
        return [value for row in rows for value in row]
    if not values:
        raise InputError(f"the model's list of {name} is empty; fill it in")
    return list(values)

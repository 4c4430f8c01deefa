"""Options that list NAME=VALUE pairs, with commas between them. An entry that has a comma is in double quotes."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from certcheck.problem.errors import InputError
from certcheck.readers.frames import labelled


def named_values(given: Any, option: str, form: str) -> list[tuple[Any, Any]]:
    """The pairs of a mapping, of a text, or of a list of texts. `form` tells the user what to write."""
    if hasattr(given, "items"):
        return labelled(given)
    pairs = []
    for text in given if isinstance(given, list | tuple) else [given]:
        for entry in split_list(str(text)) or [""]:
            name, _, value = entry.rpartition("=")
            if not name.strip():
                raise InputError(f"{option} has {entry!r:.60}; write {form}")
            pairs.append((name.strip(), value.strip()))
    return pairs


def split_list(text: str) -> list[str]:
    try:
        return next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{text!r:.60} is not a list with commas ({error}); shorten or correct it") from None


def pairs_text(pairs: Iterable[tuple[str, str]]) -> str:
    row = io.StringIO()
    csv.writer(row, lineterminator="").writerow(f"{name}={value}" for name, value in pairs)
    return row.getvalue()

"""The options under which a certificate would match. They are advice to the referee, and decide no verdict."""

import csv
import io
import os
import shlex
from collections.abc import Sequence
from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.problem.errors import InputError
from certcheck.problem.sample import Sample
from certcheck.spelling import in_default_order
from certcheck.verification.matching import Comparison, compare

_FILES = ("data", "model", "sample", "holdout")


def matching_options(failed: Comparison, arguments: dict[str, Any]) -> str | None:
    """The referee's files with the author's terms, if a second comparison finds that those match.

    `arguments` are the referee's, with the model not yet read.
    """
    files = {name: failed.given[name] for name in _FILES if name in failed.given and name in failed.compared}
    paths = {name: [item for item in _listed(arguments[name]) if isinstance(item, str | os.PathLike)] for name in files}
    if not all(os.path.isfile(path) for name in paths for path in paths[name]):
        # A stream cannot be read again.
        return None
    terms = {name: value for name, value in failed.claimed_terms.items() if value is not None}
    reading = authors_reading(failed.certificate) if failed.has_read else {}
    try:
        if compare(failed.certificate, failed.claim, files | terms, reading).differences:
            return None
    except (InputError, TypeError):
        # The recorded options are untrusted: they need not suit this file, or be options at all.
        return None
    return as_options(paths | reading | terms)


def authors_reading(certificate: Certificate) -> dict[str, Any]:
    """The reader options that the certificate records, other than defaults. Nothing has checked them."""
    if not certificate.samples:
        return {}
    sample = certificate.samples[0]
    if sample.source is None:
        return {} if in_default_order(*sample.classes) else {"positive": sample.classes[1]}
    return {
        name: value
        for name, value in sample.source.items()
        if name != "format" and (value or (name, value) == ("header", False))
    }


def budget_text(budget: Sequence[Any], sample: Sample) -> str:
    """What --budget takes for a value of each feature."""
    names = sample.feature_names if sample.has_plain_names else range(1, len(budget) + 1)
    return ",".join(f"{name}={factor}" for name, factor in zip(names, budget, strict=False) if str(factor) != "1")


def as_options(keywords: dict[str, Any]) -> str:
    """Python keywords as a command line, quoted for a POSIX shell."""
    words = []
    for name, value in keywords.items():
        option = f"--{name.replace('_', '-')}"
        if value is True:
            words.append(option)
        elif value is False or value is None:
            words += ["--no-header"] if name == "header" else []
        elif name == "classes":
            words += [option, _one_row(_listed(value))]
        else:
            words += [word for item in _listed(value) for word in (option, str(item))]
    # An author's line break must not start a line of the report.
    return " ".join(shlex.quote(word if word.isprintable() else repr(word)[1:-1]) for word in words)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _one_row(cells: list[Any]) -> str:
    row = io.StringIO()
    csv.writer(row, lineterminator="").writerow(cells)
    return row.getvalue()

"""The options under which a certificate would match. They are advice to the referee, and decide no verdict."""

import csv
import io
import os
import shlex
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import plain
from certcheck.problem.sample import Sample
from certcheck.spelling import in_default_order
from certcheck.verification.matching import Comparison, compare
from certcheck.verification.matching_samples import stated_categories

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
    reading = reading_for(failed.certificate, paths.get("data", [])) if failed.has_read else {}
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
    recorded = {
        name: value
        for name, value in (sample.source or {}).items()
        if name != "format" and (value or (name, value) == ("header", False))
    }
    if not sample.from_file and len(certificate.samples) > 1:
        # A holdout may have gaps in a column where the sample has none.
        fills = [str(fill) for each in certificate.samples for fill in _listed((each.source or {}).get("impute", []))]
        recorded |= {"impute": list(dict.fromkeys(fills))} if fills else {}
    if sample.from_file or in_default_order(*sample.classes):
        return recorded
    return recorded | {"positive": sample.classes[1]}


def reading_for(certificate: Certificate, data: list[Any]) -> dict[str, Any]:
    """The author's options. If the author had a data frame and no file, also the roles of the referee's columns."""
    recorded = authors_reading(certificate)
    is_one_file = len(data) == 1 and isinstance(data[0], str | os.PathLike) and os.path.isfile(data[0])
    if not is_one_file or not certificate.samples or certificate.samples[0].from_file:
        return recorded
    from certcheck.readers.readings import likely_reading

    try:
        return likely_reading(data[0], certificate.samples[0], recorded)
    except (InputError, TypeError):
        return recorded


def budget_text(budget: Sequence[Any], sample: Sample) -> str:
    """What --budget takes for a value of each feature."""
    categories = set(stated_categories(sample))
    names = sample.feature_names if sample.has_plain_names or categories else range(1, len(budget) + 1)
    pairs = [(name, plain(Fraction(factor))) for name, factor in zip(names, budget, strict=False)]
    pairs = [(name, factor) for name, factor in pairs if (name not in categories or factor != "0")]
    factors = [factor for _, factor in pairs]
    rest = "0" if factors.count("0") > max(2, factors.count("1")) and "*" not in names else "1"
    entries = [f"{name}={factor}" for name, factor in pairs if factor != rest]
    return _one_row(entries if rest == "1" and entries else [f"*={rest}", *entries])


def as_options(keywords: dict[str, Any]) -> str:
    """Python keywords as a command line, quoted for a POSIX shell."""
    words = []
    for name, value in keywords.items():
        option = f"--{name.replace('_', '-')}"
        if value is True:
            words.append(option)
        elif value is False or value is None:
            words += ["--no-header"] if name == "header" else []
        elif isinstance(value, list | tuple) and (name == "classes" or (name == "categorical" and _are_plain(value))):
            words += [option, _one_row(_listed(value))]
        else:
            words += [word for item in _listed(value) for word in (option, str(item))]
    # An author's line break must not start a line of the report.
    return " ".join(shlex.quote(word if word.isprintable() else repr(word)[1:-1]) for word in words)


def _are_plain(items: Sequence[Any]) -> bool:
    return not any("," in str(item) for item in items)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _one_row(cells: list[Any]) -> str:
    row = io.StringIO()
    csv.writer(row, lineterminator="").writerow(cells)
    return row.getvalue()

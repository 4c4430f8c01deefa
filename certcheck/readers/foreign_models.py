"""Models as other programs write them: LIBLINEAR's files, and tables of coefficients from R."""

from typing import Any

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import exact
from certcheck.readers.heading import FIRST_ROWS, NUMBER
from certcheck.readers.separators import find_separator, split_rows
from certcheck.readers.table import listed
from certcheck.spelling import folded

_LIBLINEAR_KEYS = ("solver_type", "nr_class", "label", "nr_feature", "bias")
_ESTIMATES = ("estimate", "coef", "coef.", "coefficient", "coefficients")
_TERMS = ("", "term", "variable", "feature", "name", "row.names")


def liblinear_fields(text: str) -> dict[str, Any]:
    lines = [words for line in text.splitlines() if (words := line.split())]
    end = lines.index(["w"]) if ["w"] in lines else len(lines)
    header, rows = {words[0]: words[1:] for words in lines[:end]}, lines[end + 1 :]
    if list(header) != list(_LIBLINEAR_KEYS) or end != len(header):
        raise InputError(
            f"this LIBLINEAR model has the lines {listed(list(header), 8)}; give that of a classifier, "
            f"which has {', '.join(_LIBLINEAR_KEYS)} and w"
        )
    if header["nr_class"] != ["2"] or len(header["label"]) != 2:
        raise InputError(f"the model has the labels {listed(header['label'])}; a halfspace separates two")
    count, bias = (exact(" ".join(header[name]), f"the model's {name}") for name in ("nr_feature", "bias"))
    # Crammer and Singer's solver has a column for each class, and LIBLINEAR predicts two classes from the first.
    width = 2 if header["solver_type"] == ["MCSVM_CS"] else 1
    if not rows or len(rows) != count + (bias >= 0) or any(len(row) != width for row in rows):
        raise InputError(f"the {len(rows)} lines after w do not fit nr_feature {count} and bias {bias}; save it again")
    weights = [row[0] for row in rows]
    # The bias is a last feature of that value. A positive score gives the first label, and any other the second.
    intercept = exact(weights.pop(), "the weight of the bias") * bias if bias >= 0 else None
    return {"weights": weights, "intercept": intercept, "classes": header["label"][::-1], "ties": -1}


def coefficient_fields(text: str) -> dict[str, Any] | None:
    """A row for each term, with its name and then its estimate. None if the text is no such table."""
    lines = [line for line in text.splitlines(keepends=True) if line.strip()]
    separator = find_separator(lines[:FIRST_ROWS])
    rows = [[cell.strip() for cell in row] for _, row in split_rows(lines, separator)]
    while rows and not any(row[-1] for row in rows if row) and all(len(row) > 1 for row in rows):
        rows = [row[:-1] for row in rows]
    if not rows or len(rows[-1]) < 2:
        return None
    width = len(rows[-1])
    # write.table gives the terms no cell in the header.
    header = None if any(NUMBER.fullmatch(cell) and cell != "0" for cell in rows[0][1:]) else rows[0]
    if header and len(header) == width and header[1:] == ["0"] and header[0]:
        header = None
    names = [""] * width if header is None else [""] * (width - len(header)) + [folded(cell) for cell in header]
    rows = rows[header is not None :]
    estimates = [at for at, name in enumerate(names) if at and name in _ESTIMATES] if width > 2 else [1]
    if not rows or len(names) != width or len(estimates) != 1 or any(len(row) != width for row in rows):
        return None
    (column,) = estimates
    if not set(names[:column]) <= set(_TERMS):
        return None
    if names[column] == "or" or any(word in names[column] for word in ("odds", "exp(", "ratio")):
        raise InputError(
            f"the column {names[column]!r:.60} seems to hold odds ratios; give the coefficients themselves"
        )
    terms = [row[column - 1].strip("`") for row in rows]
    if any(not term or NUMBER.fullmatch(term) for term in terms):
        return None
    if len(set(terms)) < len(terms):
        raise InputError(f"the term {max(terms, key=terms.count)!r:.60} has several rows; give each one estimate")
    # write.csv2 has decimal commas between semicolons.
    cells = [row[column].replace(",", ".") if separator == ";" else row[column] for row in rows]
    return {"weights": dict(zip(terms, map(_estimate, cells, terms), strict=True))}


def _estimate(cell: str, term: str) -> Any:
    if cell == "NA":
        raise InputError(f"the estimate of {term!r:.60} is NA; write 0, as R's predict does, or fit without that term")
    return exact(cell, f"the estimate of {term!r:.60}")

"""Label Cover cases, from files and from Python. See docs/labelcover.md."""

import json
import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.instance import LabelCover
from certcheck.problem.errors import InputError
from certcheck.readers.content import file_name, read_bytes, text_lines
from certcheck.readers.model import unique_keys
from certcheck.runtime.files import PathLike

CaseLike = Case | LabelCover | Mapping[str, Any] | PathLike
_FORM = 'write {"label_cover": {...}, "params": {...}}, as `certcheck labelcover generate` does'


def as_case(case: CaseLike, **overrides: Any) -> Case:
    """A file, its content, an instance or a case, with any of gamma, delta, ell and q replaced.

    Args:
        case: A file, a dict like its content, a LabelCover or a Case.
        overrides: New values of gamma, delta, ell or q.
    """
    return case_reader(case)(**overrides)


def case_reader(case: CaseLike) -> Callable[..., Case]:
    """A function from overrides to the case. A file is read only once."""
    if isinstance(case, Case | LabelCover):
        return partial(Case.of, case.to_json())
    if not isinstance(case, str | os.PathLike):
        return partial(Case.of, case)
    content = read_bytes(case)

    def read(**overrides: Any) -> Case:
        try:
            return Case.of(_document("".join(text_lines(content))), **overrides)
        except InputError as error:
            raise InputError(f"{file_name(case)}: {error}") from None

    return read


def _document(text: str) -> Any:
    try:
        return json.loads(text, parse_float=str, parse_constant=str, object_pairs_hook=unique_keys)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not JSON ({error}); {_FORM}") from None

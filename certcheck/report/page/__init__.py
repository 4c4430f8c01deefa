"""One self-contained HTML page about certificates, for readers who will not run anything. See docs/report.md."""

import os
from collections.abc import Sequence
from typing import Any

from certcheck.problem.errors import InputError
from certcheck.report.page.checking import checked_certificates
from certcheck.report.page.parts import parts_of
from certcheck.report.page.rendering import render
from certcheck.runtime.files import PathLike, whole_file


def save_report(
    certificates: PathLike | Sequence[PathLike],
    output: PathLike,
    *,
    title: str | None = None,
    data: PathLike | Sequence[PathLike] | None = None,
    model: PathLike | None = None,
    holdout: PathLike | None = None,
    jobs: int | None = None,
    **options: Any,
) -> None:
    """Verify the certificates, and write a page about them. If one is rejected, raise ProofError and write nothing.

    Args:
        certificates: A certificate's file, or several. The page names them, so that a reader can verify them too.
        output: The HTML file to write.
        title: The page's heading; by default "Robustness report".
        data, model, holdout: Files that the certificates must match, as in `verify`. The page's commands name them.
        jobs: The processes for a long proof; by default one for each core.
        options: Those of `read`, like label= and drop=, for `data` and `holdout`.
    """
    paths = _files(certificates, "certificates")
    if not paths:
        raise InputError("there is no certificate; give at least one file")
    given = {"data": data, "model": model, "holdout": holdout}
    files = {name: _files(value, name) for name, value in given.items() if value is not None}
    inputs = [*paths, *(path for named in files.values() for path in named)]
    if os.path.exists(output) and any(os.path.samefile(output, path) for path in inputs):
        raise InputError(f"writing {output} would overwrite an input; choose another name")
    reading = {name: value for name, value in options.items() if value not in (None, [])}
    page = render(title or "Robustness report", parts_of(checked_certificates(paths, files, reading, jobs)))
    with whole_file(output) as stream:
        stream.write(page.encode(errors="backslashreplace"))


def _files(given: Any, name: str) -> list[str]:
    paths = list(given) if isinstance(given, list | tuple) else [given]
    for path in paths:
        if not isinstance(path, str | os.PathLike):
            raise InputError(
                f"{name} has a {type(path).__name__}, but the page names files; save it, and give its file"
            )
        if not os.path.isfile(path):
            raise InputError(f"{path} is not a file; give one that a reader of the page can be sent")
    return [os.fspath(path) for path in paths]

"""What every command does before and after its own work."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn, get_args

import typer

from certcheck.cli.outputs import require_writable
from certcheck.problem.errors import InputError
from certcheck.report.console import emit, emit_json, end_progress, notice
from certcheck.runtime.keeping import keeping_proofs
from certcheck.runtime.signals import second_interrupt_only

# Marks an option that names an output file: Annotated[Path, typer.Option(), WRITES]. Any other Path is an input.
WRITES = object()
# A title, the path if the user gave one, and the function that writes there.
OutputFile = tuple[str, Path | None, Callable[[Path], None]]


def command(function: Callable[..., Any]) -> Callable[..., None]:
    """Spread each parameter that is a dataclass into its fields, as options, and test output paths before any work."""
    declared = inspect.signature(function, eval_str=True).parameters
    groups: dict[str, Any] = {
        name: own.annotation for name, own in declared.items() if dataclasses.is_dataclass(own.annotation)
    }
    members = {name: inspect.signature(group, eval_str=True).parameters for name, group in groups.items()}
    spread = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, own in declared.items()
        for parameter in (members[name].values() if name in groups else [own])
    ]
    outputs = {parameter.name for parameter in spread if any(mark is WRITES for mark in get_args(parameter.annotation))}

    @functools.wraps(function)
    def run(**values: Any) -> None:
        require_writable(
            list(_paths([value for name, value in values.items() if name in outputs])),
            inputs=list(_paths([value for name, value in values.items() if name not in outputs])),
        )
        # A learner that is named as module:function is the user's code, and may save certificates of its own.
        wanted = values.get("certificate") is not None or ":" in str(values.get("learner"))
        for name, group in groups.items():
            values[name] = group(**{member: values.pop(member) for member in members[name]})
        try:
            with keeping_proofs(wanted):
                function(**values)
        except (EOFError, BrokenPipeError) as error:
            # Typer would take these for the user leaving and exit 1, which is a verdict.
            raise RuntimeError("a stream ended early") from error
        finally:
            end_progress()

    run.__signature__ = inspect.Signature(spread)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in spread}
    del run.__wrapped__
    return run


def _paths(value: Any) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _paths(item)


def require_plot(plot: Path | None, sample: Any = None) -> None:
    """Refuse a picture that cannot be drawn before the search, not after it."""
    if plot is not None:
        from certcheck.report import plots

        plots.require_plot(plot, sample)


def finish(
    result: Any,
    *,
    json: bool,
    certificate: Path | None = None,
    plot: Path | None = None,
    files: Sequence[OutputFile] = (),
    sample: Any = None,
    lines: Sequence[str] = (),
    extra: dict[str, Any] | None = None,
    cross_check: Callable[[], Any] | None = None,
) -> NoReturn:
    """Print a result, save its certificate and picture, and exit with its outcome.

    `result` is a `Result`. `files` are further outputs. `sample` adds how the data was read. `lines` follow the
    description in the text, and `extra` joins the JSON. `cross_check` runs last, once the result is safe.
    """
    from certcheck.report.summary import sample_json, sample_lines

    document = result.to_json() | result.extra_json() | (extra or {}) if json else {}
    document |= {} if sample is None else {"data": sample_json(sample)}
    if document.get("model") and (digits := getattr(getattr(result, "model", None), "digits", None)):
        # The output can serve as a model file, which must say that it is rounded.
        document["model"] = document["model"] | {"digits": digits}
    with second_interrupt_only():
        # The report comes first, so that a full disk does not cost the answer of a long search.
        if not json:
            emit(result.describe(), *lines, *([] if sample is None else sample_lines(sample)))
        elif cross_check is None:
            emit_json(document)
        else:
            notice(f"certcheck: {result.describe()} The JSON follows the cross-check.")
        try:
            _save(result, files, certificate, plot, announce=not json)
        except InputError:
            if json and cross_check is not None:
                emit_json(document)
            raise
    if cross_check is not None:
        second = cross_check()
        if json:
            emit_json(document | {"cross_check": second.to_json()})
        else:
            emit(second.describe())
    raise typer.Exit(int(result.outcome))


def _save(
    result: Any, files: Sequence[OutputFile], certificate: Path | None, plot: Path | None, *, announce: bool
) -> None:
    for title, path, write in files:
        if path is not None:
            write(path)
            if announce:
                emit(f"{title}: {path}")
    if certificate is not None:
        result.certificate.save(certificate)
        if announce:
            emit(f"Certificate: {certificate}")
    if plot is not None:
        from certcheck.report.plots import save_plot

        save_plot(result, plot)

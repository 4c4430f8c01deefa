"""The command line. Each command is a module with a Typer `app`, which imports heavy modules only when it runs."""

import atexit
import gc
import logging
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from certcheck import __version__
from certcheck.cli.repeats import refuse_repeats
from certcheck.problem.errors import InputError, UndecidedError
from certcheck.registry import REDUCTIONS
from certcheck.report.console import NoticeHandler, emit, notice
from certcheck.runtime.signals import termination_as_interrupt
from certcheck.runtime.streams import forgiving_streams

COMMANDS = ("opt", "certify", "verify", "report", "show", "learn", "attack", "curve", "gap", "export", "sweep")

BAD_INPUT, UNDECIDED, INTERNAL_FAULT = 2, 3, 70
# Typer turns Ctrl-C into this status.
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # The system takes the memory back anyway, and after compiling the kernels a last collection takes most of a second.
    atexit.register(gc.freeze)
    handler = NoticeHandler(logging.WARNING)
    logging.getLogger("certcheck").addHandler(handler)
    try:
        with forgiving_streams() as output, termination_as_interrupt():
            status = _status(sys.argv[1:] if arguments is None else list(arguments))
            output.flush()
            if output.loss and status != INTERNAL_FAULT:
                notice(f"certcheck: cannot write to standard output: {output.loss.strerror}; send it elsewhere")
                status = BAD_INPUT
        sys.exit(status)
    finally:
        logging.getLogger("certcheck").removeHandler(handler)


def _status(arguments: list[str]) -> int | str | None:
    try:
        root = typer.main.get_command(_application(arguments))
        refuse_repeats(root, arguments)
        root.main(arguments, prog_name="certcheck")
    except (SystemExit, KeyboardInterrupt) as stop:
        if isinstance(stop, SystemExit) and stop.code != _INTERRUPTED:
            return stop.code
        notice("certcheck: interrupted; nothing was decided")
        return UNDECIDED
    except (InputError, UndecidedError) as error:
        notice(f"certcheck: {error}")
        return BAD_INPUT if isinstance(error, InputError) else UNDECIDED
    except MemoryError:
        notice("certcheck: out of memory; use a smaller input or fewer --jobs")
    except Exception:
        notice(f"{traceback.format_exc()}certcheck: internal fault, so there is no verdict; please report it")
    return INTERNAL_FAULT


def _application(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback()(_root)
    asked = [name for name in arguments[:1] if name in COMMANDS + REDUCTIONS]
    for name in asked or COMMANDS + REDUCTIONS:
        member = import_module(f"certcheck.{name}.commands" if name in REDUCTIONS else f"certcheck.cli.{name}").app
        if name in REDUCTIONS:
            app.add_typer(member, name=name, no_args_is_help=True)
        else:
            app.command(name)(member.registered_commands[0].callback)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        emit(f"certcheck {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Prove the least robust error of any linear classifier on a sample, and how close a model comes to it.

    Exit status: 0 proved or passed, 1 failed or rejected, 2 bad input, 3 undecided.
    """

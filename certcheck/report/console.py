"""The terminal: results on standard output, notices and live bounds on standard error."""

import json
import logging
import math
import re
import shutil
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TextIO

from certcheck.problem.wording import brief

# Control and direction characters, with which a column's name could rewrite the verdict on a terminal.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ERASE_LINE = "\r\x1b[K"
_LARGEST_RATIO = 10**6
_progress_shown = False


def emit(*lines: str) -> None:
    _write(sys.stdout, "".join(f"{as_text(line)}\n" for line in lines))


def emit_json(document: Any) -> None:
    emit(json.dumps(document, indent=2))


def notice(text: str) -> None:
    _write(sys.stderr, f"{as_text(text)}\n")


class NoticeHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(f"certcheck: {record.getMessage()}")


def show_progress(text: str) -> None:
    """Replace the status line, on a terminal only. The next output erases it."""
    global _progress_shown
    if sys.stderr.isatty():
        _write(sys.stderr, _ERASE_LINE + as_text(text)[: shutil.get_terminal_size().columns - 1])
        _progress_shown = True


def end_progress() -> None:
    global _progress_shown
    if _progress_shown:
        _progress_shown = False
        _write(sys.stderr, _ERASE_LINE)


def live_bounds() -> Callable[[Fraction, Fraction], None] | None:
    """A search's `progress` callback, or None where nobody is watching."""
    start = time.monotonic()

    def show(lower: Fraction, upper: Fraction) -> None:
        ratio = f", upper/lower {math.ceil(100 * upper / lower) / 100:.2f}" if upper < _LARGEST_RATIO * lower else ""
        bounds = f"{brief(lower, 'down')} ≤ OPT ≤ {brief(upper, 'up')}{ratio}"
        show_progress(f"{time.monotonic() - start:.0f} s: {bounds} (Ctrl-C stops with these bounds)")

    return show if sys.stderr.isatty() else None


def as_text(text: str) -> str:
    return _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text)


def _write(stream: TextIO, text: str) -> None:
    end_progress()
    stream.write(text)
    stream.flush()

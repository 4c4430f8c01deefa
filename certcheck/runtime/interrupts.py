"""Ctrl-C as a request to finish, which compiled code can see."""

import signal
from collections.abc import Callable
from contextlib import AbstractContextManager

from certcheck.runtime.signals import handlers_replaced


def on_interrupt(action: Callable[[], None]) -> AbstractContextManager[None]:
    """Call `action` in place of raising KeyboardInterrupt. A program's own handler is left alone."""
    return handlers_replaced(signal.default_int_handler, lambda _number, _frame: action())

"""Ctrl-C, and the other signals that ask a program to stop."""

import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def termination_as_interrupt() -> AbstractContextManager[None]:
    """Make `kill` and a closed terminal act like Ctrl-C. Only a whole program may decide that, and not a library."""
    return handlers_replaced(signal.SIG_DFL, signal.default_int_handler)


def second_interrupt_only() -> AbstractContextManager[None]:
    """For saving finished work, which one Ctrl-C should not throw away."""

    def insist(number: int, _frame: object) -> None:
        signal.signal(number, signal.default_int_handler)

    return handlers_replaced(signal.default_int_handler, insist)


@contextmanager
def handlers_replaced(old: Any, new: Any) -> Iterator[None]:
    """For each signal to stop whose handler is `old`."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [number for number in _STOP_SIGNALS if in_main_thread and signal.getsignal(number) is old]
    try:
        for number in numbers:
            signal.signal(number, new)
        yield
    finally:
        for number in numbers:
            signal.signal(number, old)

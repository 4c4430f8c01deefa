"""The time limit and Ctrl-C, for searches that look up now and then."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from certcheck.solve.effort import Effort
from certcheck.solve.interrupts import on_interrupt


@contextmanager
def stoppable(effort: Effort) -> Iterator[Callable[[], bool]]:
    with on_interrupt(lambda: setattr(effort, "interrupted", True)):
        yield lambda: effort.spent

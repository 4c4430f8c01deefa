"""One time limit and one Ctrl-C for work of several parts."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from certcheck.runtime.effort import Effort
from certcheck.runtime.interrupts import on_interrupt


@contextmanager
def portion(effort: Effort, seconds: float) -> Iterator[Effort]:
    """At most `seconds` of the effort. Ctrl-C ends all of it."""
    part = replace(effort, time_limit=min(seconds, effort.seconds_left))
    deadline = part.deadline
    yield part
    effort.interrupted |= part.interrupted
    if deadline < math.inf:
        # The time that went on loading the kernels.
        effort.deadline += part.deadline - deadline


@contextmanager
def stoppable(effort: Effort) -> Iterator[Callable[[], bool]]:
    """For work that looks up now and then to ask whether it should stop."""
    with on_interrupt(lambda: setattr(effort, "interrupted", True)):
        yield lambda: effort.spent


def load_untimed(effort: Effort, *loaders: Callable[[], object]) -> None:
    """Loading or compiling kernels is no part of a time limit."""
    started = time.monotonic()
    for load in loaders:
        load()
    effort.deadline += time.monotonic() - started

"""Keeping to a time limit with work that looks up only between long steps."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from certcheck.runtime.effort import Effort
from certcheck.runtime.pacing import stoppable

Answer = TypeVar("Answer")

_POLL_SECONDS, _GRACE_SECONDS = 0.05, 0.25


def answer_in_time(work: Callable[[], Answer], effort: Effort) -> Answer | None:
    """The answer of `work`, or None if it is still in a step soon after the time limit or Ctrl-C.

    It then finishes that step unheard, in its own thread.
    """
    future: Future[Answer] = Future()
    with stoppable(effort) as stopped:

        def run() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=run, name="certcheck", daemon=True).start()
        while not future.done() and not stopped():
            wait([future], _POLL_SECONDS)
        wait([future], _GRACE_SECONDS)
    return future.result() if future.done() else None

"""Many short searches under one time limit."""

import time
from collections.abc import Callable

from certcheck.checker.bounds import Bounds
from certcheck.checker.verdict import Promise
from certcheck.solve.certify import CertifyResult, decide
from certcheck.solve.effort import Effort


def load_untimed(effort: Effort, *loaders: Callable[[], object]) -> None:
    """Loading or compiling kernels is no part of a time limit."""
    started = time.monotonic()
    for load in loaders:
        load()
    effort.deadline += time.monotonic() - started


def decide_briefly(promise: Promise, effort: Effort, seconds: float, known: Bounds | None = None) -> CertifyResult:
    """Spend at most `seconds` of the effort. Ctrl-C ends all of it."""
    result = decide(
        promise, Effort(min(seconds, effort.seconds_left), effort.jobs, effort.seed, effort.progress), known
    )
    effort.interrupted |= result.interrupted
    return result

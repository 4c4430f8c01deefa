"""What the prover's threads run."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Job(NamedTuple):
    # In a worker's thread.
    run: Callable[[], Any]
    # Afterwards in the prover's thread, with what `run` gave. Only this may change what other jobs see.
    finish: Callable[[Any], None]

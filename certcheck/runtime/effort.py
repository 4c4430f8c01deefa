"""How much a search may spend, and where."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Integral
from typing import Any

from certcheck.problem.errors import InputError
from certcheck.problem.numbers import non_negative
from certcheck.runtime.files import PathLike
from certcheck.runtime.keeping import proofs_wanted
from certcheck.runtime.processes import cores

# Called a few times a second, on long runs, with the proved lower and upper bound.
Progress = Callable[[Fraction, Fraction], None]


@dataclass(eq=False)
class Effort:
    """One Effort may serve several searches, which then share its time limit and stop together at Ctrl-C."""

    time_limit: Any = None
    # None means every core, once the problem has proved large enough to gain.
    jobs: int | None = None
    seed: int = 0
    progress: Progress | None = None
    # The address of a Dask scheduler, or a distributed.Client.
    scheduler: Any = None
    checkpoint: PathLike | None = None
    # If not, each subproof is checked and then forgotten, and the result has no certificate to save.
    keep_proofs: bool = field(default_factory=proofs_wanted)
    interrupted: bool = field(default=False, init=False)
    deadline: float = field(default=math.inf, init=False)

    def __post_init__(self) -> None:
        if self.time_limit is not None and self.time_limit != math.inf:
            self.deadline = time.monotonic() + float(min(non_negative(self.time_limit, "time_limit"), Fraction(10**9)))
        if self.jobs is not None and not (isinstance(self.jobs, Integral) and 1 <= self.jobs <= 1024):
            raise InputError(f"jobs is {self.jobs!r}; give a whole number from 1 to 1024")
        if not (isinstance(self.seed, Integral) and self.seed >= 0):
            raise InputError(f"seed is {self.seed!r}; give a whole number of 0 or more")

    @property
    def workers(self) -> int:
        return self.jobs or cores()

    @property
    def seconds_left(self) -> float:
        return 0.0 if self.interrupted else max(0.0, self.deadline - time.monotonic())

    @property
    def spent(self) -> bool:
        return self.seconds_left == 0

"""The value and the weak value of an instance."""

from dataclasses import dataclass
from typing import ClassVar

from certcheck.checker.certificate import Certificate
from certcheck.labelcover.checker.values import Values
from certcheck.labelcover.reading import CaseLike, as_case
from certcheck.labelcover.search.labellings import best_labelling
from certcheck.problem.numbers import Number
from certcheck.results import CheckedResult
from certcheck.runtime.effort import Effort


@dataclass(frozen=True, eq=False, repr=False)
class ValueResult(Values, CheckedResult):
    interrupted: bool
    kind: ClassVar[str] = "labelcover"
    check: ClassVar[str] = "value"

    @property
    def certificate(self) -> Certificate:
        return Certificate(self.claim(), self.evidence())


def value(case: CaseLike, *, time_limit: Number | None = None, jobs: int | None = None, seed: int = 0) -> ValueResult:
    """Prove val and wval, or at a limit bounds on them. The gadget is not built, so it may be of any size.

    Args:
        case: A file name, a dict in the file's form, a `Case` or a `LabelCover`.
        time_limit: Seconds, after which the result has what is proved so far.
        jobs: How many cores to use; by default all.
        seed: Fixes every random choice.
    """
    effort, instance = Effort(time_limit, jobs, seed), as_case(case).instance
    val = best_labelling(instance, effort, weak=False, time_fraction=1 / 2)
    return ValueResult(instance, val, best_labelling(instance, effort, weak=True, time_fraction=1), effort.interrupted)

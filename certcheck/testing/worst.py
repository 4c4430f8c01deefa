"""The largest error/OPT that a search can make a learner show."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.learners.fitting import Fit, LearnerError
from certcheck.problem.counts import counted, require_whole
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import Number
from certcheck.results import Described
from certcheck.runtime.effort import Effort
from certcheck.runtime.pacing import load_untimed, stoppable
from certcheck.search.kernels.entry import kernels
from certcheck.solve.certify import CertifyResult
from certcheck.testing.cases import Counterexample
from certcheck.testing.climbing import climb, proved_ratio
from certcheck.testing.subject import Sizes, Subject


@dataclass(frozen=True, eq=False, repr=False)
class Worst(Described):
    """The worst sample that was found. A worse one may exist."""

    # The learner's model on that sample, judged with δ = 0.
    result: CertifyResult
    # The samples tried, and those of them on which the learner raised an error or gave no model.
    steps: int
    refused: int
    interrupted: bool

    @property
    def ratio(self) -> Fraction | float:
        """error/OPT is proved to be at least this. It is `math.inf` where no factor covers the model."""
        return proved_ratio(self.result)

    @property
    def counterexample(self) -> Counterexample | None:
        """None if the ratio is at most 1."""
        return Counterexample(self.result) if self.result.verdict == "fail" else None

    @property
    def certificate(self) -> Certificate:
        return self.result.certificate

    def describe(self) -> str:
        if self.result.promise.outside_ball:
            size = "infinite, as the model lies outside the unit ball"
        elif self.ratio == math.inf:
            size = "infinite, as the model errs where OPT is 0"
        else:
            size = f"{self.ratio}" if self.result.lower == self.result.upper else f"at least {self.ratio}"
        lines = [f"The largest error/OPT found is {size}.", (self.counterexample or self.result).describe()]
        refusals = f" The learner refused {self.refused:,} of them." * bool(self.refused)
        caution = " A worse one may exist." * (self.ratio < math.inf)
        return "\n".join([*lines, f"The search tried {counted(self.steps, 'sample')}.{refusals}{caution}"])


def find_worst(
    fit: Fit,
    *,
    gamma: Number,
    nu: Number = 0,
    norm: Number = "inf",
    intercept: bool = False,
    budget: Any = None,
    as_given: bool = True,
    points: Sizes = 10,
    dimension: Sizes | None = None,
    steps: int | None = None,
    time_limit: float | None = 20,
    jobs: int | None = None,
    seed: int = 0,
) -> Worst:
    """Move, repeat and relabel points to raise the error of `fit(X, y)` at margin (1 − ν)γ, divided by OPT_γ.

    Args:
        fit, gamma, nu, norm, intercept, budget, as_given: As in `find_counterexample`.
        points: The samples' number of rows, or a list to draw from.
        dimension: Their number of features, or a list to draw from; by default 1 to 3.
        steps: The most samples to try; by default as many as the time allows.
        time_limit: Seconds, after which the worst sample so far is returned, as at Ctrl-C. A running `fit` is never cut
            off.
        jobs: The threads of each proof.
        seed: Fixes the search.
    """
    effort, subject = Effort(time_limit, jobs, seed), Subject(fit, gamma, norm, intercept, budget, as_given, nu)
    if steps is None and effort.seconds_left == math.inf:
        raise InputError("steps and time_limit are both unlimited, so the search would not end; give one of them")
    most = math.inf if steps is None else require_whole(steps, "steps", 1)
    load_untimed(effort, kernels)
    samples = climb(subject, points, subject.width(dimension), effort)
    with stoppable(effort) as stopped:
        worst, tried, refused = next(samples), 1, 0
        if isinstance(worst, LearnerError):
            raise worst
        while tried < most and proved_ratio(worst) < math.inf and not stopped():
            judged, tried = next(samples), tried + 1
            if isinstance(judged, LearnerError):
                refused += 1
            elif proved_ratio(judged) > proved_ratio(worst):
                worst = judged
    return Worst(worst, tried, refused, effort.interrupted)

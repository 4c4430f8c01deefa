"""The least margin error of any halfspace on a sample."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from certcheck.checker.bounds import Bounds, opt_claim
from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Outcome
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Number
from certcheck.readers.arguments import as_sample
from certcheck.results import Displayed
from certcheck.runtime.effort import Effort, Progress
from certcheck.runtime.files import PathLike
from certcheck.search.prover import prove_bounds


@dataclass(frozen=True, eq=False, repr=False)
class BoundedResult(Displayed):
    """A result that rests on checked bounds on OPT."""

    problem: MarginProblem
    bounds: Bounds
    # Ctrl-C ended the search. A caller that loops over searches should stop too.
    interrupted: bool

    @property
    def lower(self) -> Fraction:
        return self.bounds.lower

    @property
    def upper(self) -> Fraction:
        return self.bounds.upper

    @property
    def total(self) -> Fraction:
        return self.problem.sample.total

    @property
    def witness(self) -> Halfspace:
        """The best classifier found. Its error is `upper`."""
        return self.bounds.witness

    @property
    def certificate(self) -> Certificate:
        return Certificate(self.to_json(), samples=[self.problem.sample], proofs=[self.bounds.proof])

    def _shown(self) -> str:
        """A file's notes say how it was read. Those of a sample made in Python are warnings."""
        sample = self.problem.sample
        return " ".join([self.describe(), *(sample.notes if sample.source is None else ())])


class OptResult(BoundedResult):
    @property
    def status(self) -> str:
        return self.bounds.status

    @property
    def outcome(self) -> Outcome:
        return Outcome.PROVED if self.lower == self.upper else Outcome.UNDECIDED

    def describe(self) -> str:
        return f"{self.bounds.describe()} for {self.problem.describe()}."

    def to_json(self) -> dict[str, Any]:
        return opt_claim(self.problem, self.bounds)


def opt(
    X: Any,
    y: Any = None,
    *,
    gamma: Number,
    norm: Number = "inf",
    intercept: bool = False,
    budget: Any = None,
    sample_weight: Any = None,
    positive: Any = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    scheduler: Any = None,
    checkpoint: PathLike | None = None,
) -> OptResult:
    """Prove OPT_γ of the points X with labels y, or of a Sample. At a time limit or Ctrl-C, prove bounds on it."""
    effort = Effort(time_limit, jobs, seed, progress, scheduler, checkpoint)
    problem = MarginProblem.of(as_sample(X, y, sample_weight, positive=positive), gamma, norm, intercept, budget)
    bounds = prove_bounds(problem, effort)
    return OptResult(problem, bounds, effort.interrupted)

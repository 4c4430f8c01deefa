"""The least margin error of any halfspace on a sample."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

from certcheck.checker.bounds import Bounds, Status, opt_claim
from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Outcome
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Number
from certcheck.readers.arguments import as_sample
from certcheck.results import ProblemTerms, Result
from certcheck.runtime.effort import Effort, Progress
from certcheck.runtime.files import PathLike
from certcheck.search.prover import prove_bounds


@dataclass(frozen=True, eq=False, repr=False)
class BoundedResult(Result, ProblemTerms):
    """A result that rests on checked bounds on OPT."""

    problem: MarginProblem
    bounds: Bounds
    # Ctrl-C ended the search. A caller that loops over searches should stop too.
    interrupted: bool

    def _problem(self) -> MarginProblem:
        return self.problem

    @property
    def gamma(self) -> Fraction:
        return self.problem.gamma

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
    kind: ClassVar[str] = "opt"

    @property
    def status(self) -> Status:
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
    """Prove OPT_γ of the points X with labels y, or of a Sample. At a time limit or Ctrl-C, prove bounds on it.

    Args:
        X: The points, as an array, a data frame or nested lists; or a Sample, which has its own labels and weights.
        y: The labels, of two values.
        gamma: The margin: the size of the perturbations. A float means its shortest decimal, and "1/3" is exact.
        norm: The p of the perturbations' Lp norm, from 1 to "inf".
        intercept: Whether the halfspaces may have an intercept.
        budget: How far each feature may move, as a multiple of gamma: a list, a mapping from names, or text like
            "range,year=0".
        sample_weight: The rows' weights; by default 1 each.
        positive: The label that is +1; by default the greater.
        time_limit: Seconds, after which the result has the bounds that are proved so far.
        jobs: The threads of the search; by default one for each core.
        seed: Fixes the search's random choices. OPT does not depend on it.
        progress: A function that a long search calls with its proved bounds.
        scheduler: The address of a Dask scheduler, or a `distributed.Client`, to search on a cluster.
        checkpoint: A folder in which the search keeps its progress, and from which it resumes.
    """
    effort = Effort(time_limit, jobs, seed, progress, scheduler, checkpoint)
    problem = MarginProblem.of(as_sample(X, y, sample_weight, positive=positive), gamma, norm, intercept, budget)
    bounds = prove_bounds(problem, effort)
    return OptResult(problem, bounds, effort.interrupted)

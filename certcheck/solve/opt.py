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
    proved: Bounds
    # Ctrl-C ended the search. A caller that loops over searches should stop too.
    interrupted: bool

    def _problem(self) -> MarginProblem:
        return self.problem

    @property
    def gamma(self) -> Fraction:
        return self.problem.gamma

    @property
    def lower(self) -> Fraction:
        return self.proved.lower

    @property
    def upper(self) -> Fraction:
        return self.proved.upper

    @property
    def total(self) -> Fraction:
        return self.problem.sample.total

    @property
    def witness(self) -> Halfspace:
        """The best classifier found. Its error is `upper`."""
        return self.proved.witness

    @property
    def certificate(self) -> Certificate:
        return Certificate(self.to_json(), samples=[self.problem.sample], proofs=[self.proved.proof])

    def _shown(self) -> str:
        """A file's notes say how it was read. Those of a sample made in Python are warnings."""
        sample = self.problem.sample
        return " ".join([self.describe(), *(sample.notes if not sample.from_file else ())])


class OptResult(BoundedResult):
    kind: ClassVar[str] = "opt"

    @property
    def status(self) -> Status:
        return self.proved.status

    @property
    def outcome(self) -> Outcome:
        return Outcome.PROVED if self.lower == self.upper else Outcome.UNDECIDED

    @property
    def errors_by_class(self) -> dict[str, Fraction]:
        """The witness's error on each class."""
        return self.problem.sample.weight_by_class(self.problem.wrong(self.witness))

    def describe(self) -> str:
        return f"{self.proved.describe()} for {self.problem.describe()}."

    def to_json(self) -> dict[str, Any]:
        return opt_claim(self.problem, self.proved)

    def extra_json(self) -> dict[str, Any]:
        return {"errors_by_class": {name: str(error) for name, error in self.errors_by_class.items()}}


def opt(
    X: Any,
    y: Any = None,
    *,
    gamma: Number,
    norm: Number = "inf",
    intercept: bool = False,
    budget: Any = None,
    bounds: Any = None,
    sample_weight: Any = None,
    class_weight: Any = None,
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
            "std", "range,year=0" or "*=0,age=2".
        bounds: For the norm "inf", the values within which perturbed points stay: (low, high) for all features, a
            mapping from names to such pairs, or text like "0:1,age=18:" or "range". None leaves an end open.
        sample_weight: The rows' weights; by default 1 each.
        class_weight: Multiplies the weights by class: "balanced", which gives each class half of the total, or a
            mapping from labels.
        positive: The label that is +1; by default the greater.
        time_limit: Seconds, after which the result has the bounds that are proved so far.
        jobs: The threads of the search; by default one for each core.
        seed: Fixes the search's random choices. OPT does not depend on it.
        progress: A function that a long search calls with its proved bounds.
        scheduler: The address of a Dask scheduler, or a `distributed.Client`, to search on a cluster.
        checkpoint: A folder in which the search keeps its progress, and from which it resumes.
    """
    effort = Effort(time_limit, jobs, seed, progress, scheduler, checkpoint)
    sample = as_sample(X, y, sample_weight, positive=positive, class_weight=class_weight)
    problem = MarginProblem.of(sample, gamma, norm, intercept, budget, bounds)
    proved = prove_bounds(problem, effort)
    return OptResult(problem, proved, effort.interrupted)

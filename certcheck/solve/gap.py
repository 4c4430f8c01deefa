"""The proved gap between the YES and the NO sample of any reduction."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar

from certcheck.checker.bounds import Bounds
from certcheck.checker.certificate import Certificate
from certcheck.checker.gap import Gap, gap_problems
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Number, non_negative
from certcheck.problem.sample import Sample
from certcheck.readers.arguments import as_sample
from certcheck.results import CheckedResult, ProblemTerms
from certcheck.runtime.effort import Effort, Progress
from certcheck.runtime.pacing import portion
from certcheck.search.prover import prove_bounds


@dataclass(frozen=True, eq=False, repr=False)
class GapResult(Gap, CheckedResult, ProblemTerms):
    interrupted: bool
    # What the time limit has left for the further optima of a picture.
    seconds_left: float = field(default=math.inf, kw_only=True)
    kind: ClassVar[str] = "gap"
    # What a picture calls the relaxation of the margin.
    relaxation_letter: ClassVar[str] = "ν"

    def _problem(self) -> MarginProblem:
        return self.yes_problem

    def picture_unit(self) -> tuple[Fraction, str]:
        """The part of the total weight that a picture draws as 1, and the words for its axis."""
        return Fraction(1), "OPT, as a share of the total weight"

    @property
    def certificate(self) -> Certificate:
        samples = [self.yes_problem.sample, self.no_problem.sample]
        return Certificate(self.claim(), self._evidence(), samples, [self.yes.proof, self.no.proof])

    def _evidence(self) -> dict[str, Any]:
        return {}


def gap(
    yes: Any,
    no: Any,
    *,
    gamma: Number,
    nu: Number = 0,
    norm: Number = "inf",
    intercept: bool = False,
    time_limit: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> GapResult:
    """Prove OPT_(1−ν)γ(no) / OPT_γ(yes), with each optimum as a fraction of its sample's weight.

    Args:
        yes: The sample that should be easy: a `Sample`, (X, y) or (X, y, sample_weight).
        no: The sample that should be hard, in the same forms.
        gamma: The margin for `yes`.
        nu: The relative loss of margin for `no`, from 0 to 1.
        norm: The p of the perturbations' norm, as in `opt`.
        intercept: Allow halfspaces that do not pass through the origin.
        time_limit: Seconds, after which the result has what is proved so far.
        jobs: How many cores to use; by default all.
        seed: Fixes every random choice.
        progress: Called with the lower and the upper bound as they improve.
    """
    effort, loss = Effort(time_limit, jobs, seed, progress), non_negative(nu, "nu", at_most=1)
    problems = gap_problems(MarginProblem.of(_sample(yes, "yes"), gamma, norm, intercept), _sample(no, "no"), loss)
    yes_bounds, no_bounds = prove_each(problems, effort)
    return GapResult(*problems, loss, yes_bounds, no_bounds, effort.interrupted, seconds_left=effort.seconds_left)


def _sample(given: Any, name: str) -> Sample:
    if isinstance(given, Sample):
        return given
    if not isinstance(given, tuple) or len(given) not in (2, 3):
        raise InputError(f"{name} is {given!r:.60}; give a Sample, such as certcheck.read(FILE), or a pair (X, y)")
    return as_sample(*given)


def prove_each(
    problems: Sequence[MarginProblem], effort: Effort, hints: Sequence[Sequence[Halfspace]] = ()
) -> list[Bounds]:
    """Each problem gets its part of a time limit, so that all have bounds. What is left goes to the open ones."""
    found = []
    for at, problem in enumerate(problems):
        with portion(effort, effort.seconds_left / (len(problems) - at)) as part:
            found.append(prove_bounds(problem, part, hints=hints[at] if hints else ()))
    return [
        bounds if bounds.status == "optimal" or effort.spent else prove_bounds(problem, effort, known=bounds)
        for problem, bounds in zip(problems, found, strict=True)
    ]

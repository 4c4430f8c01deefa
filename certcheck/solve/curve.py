"""OPT against the margin."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any, ClassVar, NamedTuple

from certcheck.checker.bounds import Bounds, Status
from certcheck.checker.certificate import Certificate
from certcheck.checker.curve import Curve
from certcheck.checker.proof import Proof
from certcheck.checker.verdict import Promise
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Number
from certcheck.problem.rising import rising_errors
from certcheck.readers.arguments import as_model_and_sample, as_sample
from certcheck.readers.margins import as_margins
from certcheck.readers.several import as_models_and_sample, is_several
from certcheck.results import CheckedResult, ProblemTerms, html_table
from certcheck.runtime.effort import Effort
from certcheck.runtime.files import PathLike
from certcheck.runtime.pacing import portion
from certcheck.search.prover import prove_bounds
from certcheck.search.unsearched import constant_witness, witness_from
from certcheck.solve.margins import default_margins

# Called a few times a second, on long runs, with a margin and the bounds proved there.
CurveProgress = Callable[[Fraction, Fraction, Fraction], None]

# Every margin gets a short look first, so that a hard one cannot leave the others without bounds.
_FIRST_LOOK_SECONDS = 0.3


class CurvePoint(NamedTuple):
    gamma: Fraction
    status: Status
    lower: Fraction
    upper: Fraction
    witness: Halfspace
    # The model's robust error, if there is a model.
    error: Fraction | None
    # The robust errors of several models, in their order.
    errors: tuple[Fraction, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class CurveResult(Curve, CheckedResult, ProblemTerms):
    interrupted: bool
    __repr__ = CheckedResult.__repr__
    kind: ClassVar[str] = "curve"

    def _problem(self) -> MarginProblem:
        return self.problems[0]

    @property
    def points(self) -> list[CurvePoint]:
        columns = zip(self.problems, self.proved, self.errors, *self.errors_by_model.values(), strict=True)
        return [
            CurvePoint(problem.gamma, bounds.status, bounds.lower, bounds.upper, bounds.witness, error, tuple(errors))
            for problem, bounds, error, *errors in columns
        ]

    @property
    def status(self) -> Status:
        return "optimal" if self else "bounded"

    @property
    def total(self) -> Fraction:
        return self.problems[0].sample.total

    @property
    def certificate(self) -> Certificate:
        return Certificate(self.claim(), samples=[self.problems[0].sample], proofs=[each.proof for each in self.proved])

    def extra_json(self) -> dict[str, Any]:
        return {"constant_error": str(self.constant_error)}

    def _repr_html_(self) -> str:
        return html_table(self.heading(), self.table())


def curve(
    X: Any,
    y: Any = None,
    *,
    gamma: Any = None,
    model: Any = None,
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
    progress: CurveProgress | None = None,
    scheduler: Any = None,
    checkpoint: PathLike | None = None,
) -> CurveResult:
    """Prove OPT at each margin in `gamma`: a list, or text like "0:0.2:0.05". By default they suit the sample.

    Args:
        X, y, norm, intercept, budget, bounds, sample_weight, class_weight, positive: As in `opt`.
        model: A model, as in `certify`, whose error is counted at each margin too. Or several: a list of them, or a
            mapping from names to them.
        time_limit, jobs, seed, progress, scheduler, checkpoint: As in `opt`.
    """
    effort = Effort(time_limit, jobs, seed, None, scheduler, checkpoint)
    models: dict[str, Halfspace] = {}
    halfspace, options = None, {"positive": positive, "class_weight": class_weight}
    if model is None:
        sample = as_sample(X, y, sample_weight, **options)
    elif is_several(model):
        models, sample = as_models_and_sample(model, X, y, sample_weight, **options)
    else:
        halfspace, sample = as_model_and_sample(model, X, y, sample_weight, **options)
    base = MarginProblem.of(sample, 0, norm, intercept, budget, bounds)
    judged = list(models.values()) if halfspace is None else [halfspace]
    hints = [Promise.of(base, each, 0, 0, 0, as_given=False).model for each in judged]
    problems = [base.at_margin(margin) for margin in (default_margins(base) if gamma is None else as_margins(gamma))]
    proved = prove_curve(problems, effort, hints=hints, progress=progress)
    return CurveResult(problems, proved, halfspace, models, effort.interrupted)


def prove_curve(
    problems: Sequence[MarginProblem],
    effort: Effort,
    *,
    hints: Sequence[Halfspace] = (),
    known: tuple[int, Bounds] | None = None,
    progress: CurveProgress | None = None,
) -> list[Bounds]:
    """Checked bounds for problems that differ only in their rising margins, as `check_rising` takes them.

    `known` is the position of a problem and bounds checked already for it.
    """
    table = _CurveBounds(problems, hints)
    if known is not None:
        table.enter(*known)
    try:
        table.offer_hints()
        for at in range(len(problems)):
            table.search(at, effort, min(_FIRST_LOOK_SECONDS, effort.seconds_left / len(problems) / 4), progress)
        given = [0.0] * len(problems)
        while waiting := [at for at in table.open() if _worth_trying(given[at], effort.seconds_left)]:
            for position, at in enumerate(waiting):
                allowance = effort.seconds_left / (len(waiting) - position)
                given[at] = allowance if _worth_trying(given[at], allowance) else effort.seconds_left
                table.search(at, effort, given[at], progress)
    except KeyboardInterrupt:
        effort.interrupted = True
    return table.bounds


def _worth_trying(last: float, seconds: float) -> bool:
    """A search starts afresh, so it gains only from more time than it had before."""
    return seconds > last


class _CurveBounds:
    """The bounds at each margin. A lower bound passes to the larger margins, and a witness to the smaller ones."""

    def __init__(self, problems: Sequence[MarginProblem], hints: Sequence[Halfspace]) -> None:
        self.problems, self.hints = problems, hints
        constant = constant_witness(problems[-1])
        self.bounds = [Bounds(Fraction(0), error, constant, Proof()) for error in rising_errors(problems, constant)]

    def offer_hints(self) -> None:
        first = self.problems[0]
        for witness in filter(first.contains, (witness_from(first, hint) for hint in self.hints)):
            self._offer(witness)

    def open(self) -> list[int]:
        return [at for at, bounds in enumerate(self.bounds) if bounds.lower < bounds.upper]

    def search(self, at: int, effort: Effort, seconds: float, progress: CurveProgress | None) -> None:
        problem, known = self.problems[at], self.bounds[at]
        if known.lower == known.upper or effort.spent:
            return
        with portion(effort, seconds) as part:
            part.progress = partial(progress, problem.gamma) if progress else None
            found = prove_bounds(problem, part, hints=[*self.hints, known.witness], known=known)
        self.enter(at, found)

    def enter(self, at: int, found: Bounds) -> None:
        if found.upper >= (known := self.bounds[at]).upper:
            found = replace(found, upper=known.upper, witness=known.witness)
        self.bounds[at] = found
        for later in range(at + 1, len(self.bounds)):
            if self.bounds[later].lower <= found.lower:
                self.bounds[later] = replace(self.bounds[later], lower=found.lower, proof=Proof())
        if found.witness is not known.witness:
            # The witness is also the next margin's start, and often stays optimal for several.
            self._offer(found.witness)

    def _offer(self, witness: Halfspace) -> None:
        """The witness must be in the class, which is the same at every margin."""
        places = self.open()
        errors = rising_errors([self.problems[at] for at in places], witness) if places else []
        for at, error in zip(places, errors, strict=True):
            if error < self.bounds[at].upper:
                self.bounds[at] = replace(self.bounds[at], upper=error, witness=witness)

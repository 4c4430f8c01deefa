"""The problem as a file for other solvers."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from certcheck.checker.claims import Outcome
from certcheck.problem.errors import InputError
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Number, non_negative
from certcheck.readers.arguments import as_sample
from certcheck.results import ProblemTerms, Result
from certcheck.runtime.files import PathLike, whole_file
from certcheck.search.other_solvers.milp import Milp
from certcheck.search.other_solvers.smt import smtlib

FORMATS = {".smt2": "SMT-LIB", ".lp": "LP", ".mps": "MPS"}


@dataclass(frozen=True, eq=False, repr=False)
class Export(Result, ProblemTerms):
    problem: MarginProblem
    output: Path
    format: str
    outcome = Outcome.PROVED

    def _problem(self) -> MarginProblem:
        return self.problem

    @property
    def gamma(self) -> Fraction:
        return self.problem.gamma

    @property
    def exact(self) -> bool:
        """Whether the file states the problem exactly, ties included."""
        return self.format == "SMT-LIB"

    def describe(self) -> str:
        quality = "It is exact." if self.exact else "It is a floating-point model; its header says what was rounded."
        return f"Wrote {self.output} ({self.format}) for {self.problem.describe()}. {quality}"

    def to_json(self) -> dict[str, Any]:
        return {"output": str(self.output), "format": self.format, "exact": self.exact, **self.problem.to_json()}


def export(
    X: Any,
    y: Any = None,
    *,
    output: PathLike,
    gamma: Number,
    norm: Number = "inf",
    intercept: bool = False,
    budget: Any = None,
    bounds: Any = None,
    sample_weight: Any = None,
    class_weight: Any = None,
    positive: Any = None,
    at_most: Number | None = None,
) -> Export:
    """Write the problem of OPT_γ as .smt2, .lp or .mps. With `at_most`, SMT-LIB asks whether OPT is at most that.

    Args:
        X, y, gamma, norm, intercept, budget, bounds, sample_weight, class_weight, positive: As in `opt`.
        output: The file to write. Its suffix chooses the format.
    """
    suffix = Path(output).suffix.lower()
    if suffix not in FORMATS:
        raise InputError(f"the output is {output}; end its name in .smt2, .lp or .mps to choose the format")
    if at_most is not None and suffix != ".smt2":
        raise InputError(f"at_most is for SMT-LIB, and the output is {output}; leave it out, or write a .smt2 file")
    sample = as_sample(X, y, sample_weight, positive=positive, class_weight=class_weight)
    problem = MarginProblem.of(sample, gamma, norm, intercept, budget, bounds)
    if suffix == ".smt2":
        text = smtlib(problem, at_most=None if at_most is None else non_negative(at_most, "at_most"))
    else:
        text = Milp(problem).text(suffix)
    with whole_file(output) as stream:
        stream.write(text.encode())
    return Export(problem, Path(output), FORMATS[suffix])

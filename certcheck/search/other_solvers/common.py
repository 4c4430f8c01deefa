"""What the models for other solvers share."""

import json
import textwrap
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from certcheck.checker.points import Points
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem

MAX_MODEL_CELLS = 2_000_000


class InexpressibleError(InputError):
    """This kind of model cannot state this problem."""


class Proposal(NamedTuple):
    """A solver's unchecked answer."""

    # The least error that it reports; None if it has no solution.
    error: Fraction | None
    # Rational readings of its solution, which may lie just outside the unit ball.
    witnesses: list[Halfspace]
    # It stopped by itself, within its time limit.
    finished: bool
    seconds: float


def merged_rows(problem: MarginProblem) -> dict[int, Fraction]:
    """The first row of each distinct labelled point, with the weight of all its copies."""
    if (cells := problem.sample.numerators.size) > MAX_MODEL_CELLS:
        raise InexpressibleError(
            f"the sample has {cells:,} cells, and a solver's model is limited to {MAX_MODEL_CELLS:,}; subsample"
        )
    points = Points.of(problem)
    weights = points.weights.tolist()
    masses = {weight: weight * points.unit for weight in set(weights)}
    return dict(zip(points.first_rows.tolist(), map(masses.__getitem__, weights), strict=True))


def header(problem: MarginProblem, variable: str, notes: Iterable[str], mark: str) -> str:
    """Comment lines. Names are quoted as ASCII JSON strings, so that none can end its comment."""
    sample = problem.sample
    negative, positive = map(json.dumps, sample.classes)
    statement = problem.describe().replace("≈", "about ").encode("ascii", "backslashreplace").decode()
    paragraphs = [
        f"From certcheck: the least margin error of {statement}.",
        f"The label {positive} is +1 and {negative} is -1. Equal rows are merged into the first, and count from 1.",
        *notes,
        *(f"{variable}{at} is for the feature {json.dumps(name)}" for at, name in enumerate(sample.feature_names, 1)),
    ]
    return "".join(f"{mark} {line}\n" for paragraph in paragraphs for line in textwrap.wrap(paragraph, 100))

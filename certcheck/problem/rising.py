"""One model's error at many margins. A row that misses one margin misses every larger one."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import integers, scalable


def rising_errors(problems: Sequence[MarginProblem], model: Halfspace, *, normalize: bool = False) -> list[Fraction]:
    """Each `problem.error`, for problems that differ only in their rising margins.

    Unless it is normalized, the model must be in the unit ball.
    """
    sample = problems[0].sample
    if problems[-1].cuts is None or not any(model.weights):
        firsts = _first_missed(problems, model, normalize)
    else:
        firsts = _first_missed_within_bounds(problems, model, normalize, np.arange(len(sample)))
    weights = scalable(sample.weight_numerators, len(sample))
    joining = np.zeros(len(problems) + 1, weights.dtype)
    np.add.at(joining, firsts, weights)
    return [Fraction(error, sample.weight_denominator) for error in joining[:-1].cumsum().tolist()]


def _first_missed(problems: Sequence[MarginProblem], model: Halfspace, normalize: bool) -> NDArray[np.intp]:
    """For each row, the position of the first margin that it misses, or the number of margins."""
    sample = problems[0].sample
    scores, denominator = model.scores(sample)
    signed = scores * sample.labels
    ends = problems[0].margin_ends(model, [problem.gamma * denominator for problem in problems], normalize)
    floors, ceilings = integers(ends).T
    wins_ties = sample.labels == model.ties
    firsts = np.empty(len(sample), np.intp)
    firsts[wins_ties] = ceilings.searchsorted(signed[wins_ties], "right")
    firsts[~wins_ties] = floors.searchsorted(signed[~wins_ties], "left")
    for nearest in (np.maximum(firsts - 1, 0), np.minimum(firsts, len(problems) - 1)):
        model.require_clear_of_rounding(sample, signed, floors[nearest], ceilings[nearest])
    return firsts


def _first_missed_within_bounds(
    problems: Sequence[MarginProblem], model: Halfspace, normalize: bool, rows: NDArray[np.intp]
) -> NDArray[np.intp]:
    """By bisection, because here each row has its own cuts at each margin."""
    firsts = np.zeros(len(rows), np.intp)
    if not problems or not len(rows):
        return firsts
    middle = len(problems) // 2
    problem = problems[middle]
    try:
        wrong = problem.on_rows(rows).wrong(model, normalize=normalize)
    except InputError:
        # The same refusal, with the row's number in the whole sample.
        wrong = problem.wrong(model, normalize=normalize)[rows]
    firsts[wrong] = _first_missed_within_bounds(problems[:middle], model, normalize, rows[wrong])
    firsts[~wrong] = middle + 1 + _first_missed_within_bounds(problems[middle + 1 :], model, normalize, rows[~wrong])
    return firsts

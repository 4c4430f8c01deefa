"""The bounds that are known before any search."""

from collections.abc import Sequence
from fractions import Fraction

from certcheck.checker.bounds import Bounds, witness_error
from certcheck.checker.proof import Proof
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem


def constant_witness(problem: MarginProblem) -> Halfspace:
    """It predicts the heavier class, with room for the margin. Without an intercept it is the zero vector."""
    sample, intercept = problem.sample, None
    if problem.intercept:
        sign = 1 if sample.weight_of(sample.labels < 0) <= sample.weight_of(sample.labels > 0) else -1
        intercept = sign * (2 * problem.gamma or Fraction(1))
    return named_witness(problem, [Fraction(0)] * sample.dimension, intercept)


def witness_from(problem: MarginProblem, hint: Halfspace) -> Halfspace:
    """The hint's direction, in the class of halfspaces."""
    in_ball = hint.normalized(problem.norm, problem.budget)
    return named_witness(problem, in_ball.weights, (in_ball.intercept or Fraction(0)) if problem.intercept else None)


def named_witness(problem: MarginProblem, weights: Sequence[Fraction], intercept: Fraction | None) -> Halfspace:
    sample = problem.sample
    classes = None if sample.classes == ("-1", "1") else sample.classes
    return Halfspace.of_fractions(weights, intercept, sample.features, classes)


def unsearched_bounds(problem: MarginProblem, hints: Sequence[Halfspace], known: Bounds | None) -> Bounds:
    if known is not None:
        return known
    witnesses = [constant_witness(problem), *(witness_from(problem, hint) for hint in hints)]
    errors = [witness_error(problem, witness) for witness in witnesses]
    return Bounds(Fraction(0), min(errors), witnesses[errors.index(min(errors))], Proof())

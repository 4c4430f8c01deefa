"""Asking the search for bounds on OPT, and keeping what the checker accepts."""

from collections.abc import Sequence
from fractions import Fraction

from certcheck.checker.bounds import Bounds
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.solve.effort import Effort


def prove_bounds(
    problem: MarginProblem,
    effort: Effort,
    *,
    goal: Fraction | None = None,
    hints: Sequence[Halfspace] = (),
    known: Bounds | None = None,
) -> Bounds:
    """Checked bounds that meet; with a `goal`, bounds that show OPT ≥ goal or OPT < goal. Wider if effort runs out.

    `hints` are classifiers to start from, at any scale. `known` are bounds checked already for this problem.
    """
    raise NotImplementedError

"""The arithmetic half of the checker: sets of literals that cannot all hold."""

from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from certcheck.checker.points import Points
from certcheck.problem.errors import ProofError


class Conflict(NamedTuple):
    literals: Sequence[int]
    multipliers: Sequence[int]
    # If positive, the pin rule applies, and this many literals at the end are the ones that fail at the pin.
    refuted: int = 0


class _Sum(NamedTuple):
    """⟨w, v⟩ ≥ R, or > R if strict."""

    v: list[int]
    R: int
    strict: bool


def check_conflict(points: Points, conflict: Conflict) -> None:
    literals, multipliers, refuted = conflict
    if len(literals) != len(multipliers) or not 0 <= refuted < len(literals):
        raise ProofError(f"a conflict needs literals, and one multiplier for each: {_shown(conflict)}")
    if min(literals) < 0 or max(literals) >= 2 * len(points):
        raise ProofError(f"a conflict names a literal that does not exist: {_shown(conflict)}")
    if min(multipliers) < 1:
        raise ProofError(f"a conflict has a multiplier that is not positive: {_shown(conflict)}")
    if refuted:
        pin = _add_up(points, literals[:-refuted], multipliers[:-refuted])
        holds = _pin_rule(points, pin, _add_up(points, literals[-refuted:], multipliers[-refuted:]))
    else:
        holds = _holder_rule(points, _add_up(points, literals, multipliers))
    if not holds:
        raise ProofError(f"the multipliers do not show a conflict: {_shown(conflict)}")


def _add_up(points: Points, literals: Sequence[int], multipliers: Sequence[int]) -> _Sum:
    chosen = list(literals)
    *sums, R = (sum(map(mul, multipliers, row)) for row in points.literals[:, chosen].tolist())
    if any(sums[points.bounded :]):
        raise ProofError(f"the intercept or a free weight does not cancel in the sum of literals {chosen[:20]}")
    return _Sum(sums[: points.bounded], R, bool(points.strict[chosen].any()))


def _holder_rule(points: Points, total: _Sum) -> bool:
    """In the unit ball ⟨w, v⟩ ≤ ‖v‖."""
    excess = points.norm.compare(total.v, total.R)
    return excess < 0 or (excess == 0 and total.strict)


def _pin_rule(points: Points, pin: _Sum, refuted: _Sum) -> bool:
    """If ‖v‖₂ = R > 0, only w = v/R satisfies ⟨w, v⟩ ≥ R in the unit ball."""
    if points.norm.p != 2 or pin.R <= 0 or points.norm.compare(pin.v, pin.R) != 0:
        return False
    slack = sum(map(mul, pin.v, refuted.v)) - pin.R * refuted.R
    return slack < 0 or (slack == 0 and refuted.strict)


def _shown(conflict: Conflict) -> str:
    return f"literals {list(conflict.literals[:20])}"

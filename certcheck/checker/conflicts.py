"""The arithmetic half of the checker: sets of literals that cannot all hold."""

from collections.abc import Sequence
from operator import index, mul
from typing import NamedTuple

from certcheck.checker.points import Points
from certcheck.problem.errors import ProofError

MAX_CONFLICT_CELLS = 1 << 24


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
    try:
        # As Python integers, because NumPy's wrap around and floats round.
        literals, multipliers = list(map(index, conflict.literals)), list(map(index, conflict.multipliers))
        refuted = index(conflict.refuted)
    except TypeError:
        raise ProofError("a conflict must be made of integers") from None
    require_size(points, len(literals))
    if len(literals) != len(multipliers) or not 0 <= refuted < len(literals):
        raise ProofError("a conflict needs literals, one multiplier for each, and fewer refuted ones than it has")
    if min(literals) < 0 or max(literals) >= 2 * len(points):
        raise ProofError("a conflict names a literal that does not exist")
    if min(multipliers) < 1:
        raise ProofError(f"a conflict has a multiplier that is not positive: literals {literals[:20]}")
    if refuted:
        pin = _add_up(points, literals[:-refuted], multipliers[:-refuted])
        holds = _pin_rule(points, pin, _add_up(points, literals[-refuted:], multipliers[-refuted:]))
    else:
        holds = _holder_rule(points, _add_up(points, literals, multipliers))
    if not holds:
        raise ProofError(f"the multipliers do not show a conflict: literals {literals[:20]}")


def require_size(points: Points, size: int) -> None:
    if size * len(points.literals) > MAX_CONFLICT_CELLS:
        raise ProofError(f"the {size:,} literals of one conflict have more than {MAX_CONFLICT_CELLS:,} coefficients")


def _add_up(points: Points, chosen: list[int], multipliers: list[int]) -> _Sum:
    *sums, R = (sum(map(mul, multipliers, row)) for row in points.literals[:, chosen].tolist())
    if any(sums[points.bounded :]):
        raise ProofError(f"the intercept or a free weight does not cancel in the sum of literals {chosen[:20]}")
    return _Sum(sums[: points.bounded], R, bool(points.strict[chosen].any()))


def _holder_rule(points: Points, total: _Sum) -> bool:
    """In the unit ball ⟨w, v⟩ ≤ ‖v‖."""
    excess = points.norm.compare(total.v, total.R)
    return excess < 0 or (excess == 0 and total.strict)


def _pin_rule(points: Points, pin: _Sum, refuted: _Sum) -> bool:
    """If 1 < p < ∞ and ‖v‖ = R > 0, only w_j = sign(v_j)·|v_j/R|^(p − 1) in the unit ball has ⟨w, v⟩ ≥ R."""
    p = points.norm.p
    if p is None or p == 1 or pin.R <= 0 or points.norm.compare(pin.v, pin.R) != 0:
        return False
    # At a tie the roots exist, and these powers are shorter than those that showed the tie.
    *sizes, scale = (root ** (p.numerator - p.denominator) for root in points.norm.roots([*pin.v, pin.R]))
    w = [-size if entry < 0 else size for size, entry in zip(sizes, pin.v, strict=True)]
    slack = sum(map(mul, w, refuted.v)) - scale * refuted.R
    return slack < 0 or (slack == 0 and refuted.strict)

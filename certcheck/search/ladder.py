"""Rising lower bounds, so that a search that is cut short has still proved something.

Each bound, a rung, is proved afresh. The work grows about exponentially with the bound, so the rungs below cost little.
"""

import math
from fractions import Fraction

# Below this much work a rung's cost says nothing about the next one's.
_NOISE = 700_000
# Until it is measured, the bound is taken to rise by its square root over this, while the work grows e-fold.
_USUAL_ROOTS = 3
_FARTHEST = Fraction(200)


class Ladder:
    def __init__(self, typical: int = 1, sibling: "Ladder | None" = None) -> None:
        """`typical` is the weight of one point. A `sibling` is the ladder of a similar problem."""
        self.typical = typical
        # Each rung's bound and work.
        self.rungs: list[tuple[int, int]] = []
        # The last rung that was given up, and the work spent on it.
        self._missed: tuple[int, int] | None = None
        self._borrowed_rise = sibling.measured_rise() if sibling else None

    @property
    def grain(self) -> int:
        """A smaller rise is not worth a rung."""
        return max(1, self.typical // 4)

    @property
    def work(self) -> int:
        """Of the top rung."""
        return self.rungs[-1][1] if self.rungs else 0

    @property
    def has_missed(self) -> bool:
        return self._missed is not None

    def record(self, bound: int, work: int) -> None:
        self.rungs.append((bound, max(work, _NOISE)))
        if self._missed is not None and bound >= self._missed[0]:
            self._missed = None

    def record_miss(self, bound: int, work: int) -> None:
        self._missed = bound, work

    def measured_rise(self) -> Fraction | None:
        """By how much the bound rises while the work grows e-fold, near the top."""
        high, dear = self.rungs[-1] if self.rungs else (0, 0)
        for low, cheap in reversed(self.rungs[:-1]):
            # Work hardly grows until splits are needed, so a slope from there is too hopeful.
            if dear > 2.5 * cheap > 2.5 * _NOISE and high > low:
                own = (high - low) / Fraction(math.log(dear / cheap))
                return (own + (self._borrowed_rise or own)) / 2
        return self._borrowed_rise

    def rise(self) -> Fraction:
        top = self.rungs[-1][0] if self.rungs else 0
        return self.measured_rise() or Fraction(
            math.isqrt(16 * (top + 4 * self.typical) * self.typical), 4 * _USUAL_ROOTS
        )

    def log_work(self, bound: int) -> float:
        """The logarithm of the work that a proof of the bound should take."""
        top, work = self.rungs[-1] if self.rungs else (bound, _NOISE)
        guess = math.log(work) + float(min(_FARTHEST, max(-_FARTHEST, (bound - top) / self.rise())))
        if self._missed is not None and bound >= self._missed[0]:
            return max(guess, math.log(2 * self._missed[1] + 1))
        return guess

    def next_rung(self, proved: int, ceiling: int, work: float, growth: float) -> int:
        """A bound above `proved`, on the way to a last rung that takes `work`, by steps of about `growth` in work."""
        limit = ceiling if self._missed is None else min(ceiling, self._missed[0] - self.grain)
        top, top_work = self.rungs[-1] if self.rungs else (proved, _NOISE)
        distance = min(math.log(max(1, work) / top_work), float(min(_FARTHEST, (ceiling - top) / self.rise())))
        step = round(self.rise() * Fraction(distance / max(1, round(distance / math.log(growth)))))
        if top_work <= _NOISE:
            step = max(step, -((top - limit) // (3 if self.rungs else 2)))
        return min(ceiling, max(proved + self.grain, min(top + step, limit)))

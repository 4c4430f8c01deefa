"""Rising lower bounds, so that a search that is cut short has still proved something."""

import math

# Each rung should cost about this many times the last.
_GROWTH = 3.0
# Below this much work a rung's cost says nothing about the next one's.
_NOISE = 2_000_000


class Ladder:
    def __init__(self, easy: int) -> None:
        """`easy` is a bound that disjoint conflicts should give without any split."""
        self._easy = easy
        self._rungs: list[tuple[int, int]] = []
        self._missed: int | None = None

    def record(self, bound: int, work: int) -> None:
        self._rungs.append((bound, max(work, _NOISE)))
        if self._missed is not None and bound >= self._missed:
            self._missed = None

    def gives_up(self, bound: int, work: int, proved: int) -> bool:
        """Whether an unfinished rung has cost so much more than the last that a lower one should come first."""
        return bound > proved + 1 and work > _GROWTH**3 * max([_NOISE, *(cost for _, cost in self._rungs)])

    def record_miss(self, bound: int) -> None:
        self._missed = bound

    def _steps_per_e(self) -> float | None:
        """By how much, as a share of the last rung, the bound rises while the work grows e-fold."""
        if len(self._rungs) < 2:
            return None
        (low, cheap), (high, dear) = self._rungs[-min(3, len(self._rungs))], self._rungs[-1]
        return (high - low) / high / math.log(dear / cheap) if dear > 1.2 * cheap and high > low else None

    def predicted_work(self, bound: int) -> float:
        rate = self._steps_per_e()
        if rate is None:
            return 0.0
        last, work = self._rungs[-1]
        return work * math.exp(min(100.0, min(bound - last, 1000 * last) / last / rate))

    def next_rung(self, proved: int, target: int, work_left: float) -> int | None:
        """A bound between the one that is proved and the target, if there is any."""
        step = (min(target, self._missed or target) - proved) // 3
        if not (rate := self._steps_per_e()):
            step = min(step, proved // 3 if proved else self._easy)
        else:
            last, work = self._rungs[-1]
            # The last rung that fits the time limit should use what is left of it.
            growth = max(1.1, min(_GROWTH, work_left / work / 2))
            step = min(step, last * round(rate * math.log(growth) * 2**20) >> 20)
        return proved + max(1, step) if proved + 1 < target else None

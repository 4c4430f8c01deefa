"""How large groups should be.

Small groups have classifiers that fit them too well, and large ones cannot be solved. The sum is highest where the work
at hand falls a little short of proving the groups' optima.
"""

import math

# A group's hardness is the logarithm of its work over this much. It grows like a power of the group's size. That is
# about this power where a group's optimum equals the dimension, and falls with the square root of their ratio.
_LEAST_WORK = 250_000
_USUAL_POWER, _LEAST_POWER, _MOST_POWER = 1.15, 0.45, 3.0
# A group with a smaller optimum often turns out to have next to none, so later groups are a step larger.
_LEAST_OPTIMUM, _LEAST_STEP = 3.5, 1.2
_CAUTIOUS_ROUNDING = 0.8
# Guesses further away than this factor are too unsure.
_LONGEST_STEP, _DAMPING = 3.0, 0.85


class Sizing:
    """Sizes are parts of the sample's total weight."""

    def __init__(self, first_size: float, dimension: int) -> None:
        self._dimension, self._power = dimension, _USUAL_POWER
        # The size that was tried last, and its hardness.
        self._size, self._hardness = first_size, 0.0
        self._least_size = 0.0

    @property
    def informed(self) -> bool:
        return self._hardness > 0

    def record(self, size: float, log_work: float, optimum: float) -> None:
        """Means over groups of this size: the logarithm of the work to close one, and its optimum in typical points."""
        power = _USUAL_POWER * math.sqrt(self._dimension / max(1.0, optimum))
        self._power = min(_MOST_POWER, max(_LEAST_POWER, power))
        self._size, self._hardness = size, _hardness(log_work)
        if optimum < _LEAST_OPTIMUM:
            self._least_size = max(self._least_size, _LEAST_STEP * size)

    def log_work(self, size: float) -> float:
        """The logarithm of the work that would close a group, once informed."""
        # Groups that needed no search say nothing about larger ones.
        growth = (size / self._size) ** self._power if self._hardness > 1 else 1
        return math.log(_LEAST_WORK) + self._hardness * growth

    def count(self, room: float) -> int:
        """How many groups to make, where there is room for this many of the best size."""
        # Where hardness grows slowly, a group that does not close in time falls short by many points.
        return max(2, int(room + (_CAUTIOUS_ROUNDING if self._power < 1 else 0.5)))

    def best_size(self, whole_work: float, least_allowance: float) -> float:
        """For groups that share `whole_work` by their size, though each gets at least `least_allowance`."""
        size = self._size
        for _ in range(3 if self.informed else 0):
            affordable = _hardness(math.log(max(least_allowance, whole_work * size)))
            step = (affordable / self._hardness) ** (_DAMPING / self._power)
            size = self._size * min(_LONGEST_STEP, max(1 / _LONGEST_STEP, step))
        return max(size, self._least_size)


def _hardness(log_work: float) -> float:
    return max(1.0, log_work - math.log(_LEAST_WORK))

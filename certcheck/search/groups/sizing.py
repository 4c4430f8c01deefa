"""How large groups should be.

Small groups have classifiers that fit them too well, and large ones cannot be solved. The sum is highest where the work
at hand falls a little short of proving the groups' optima.
"""

import math

# A group's hardness is the logarithm of its work over this much. It grows like a power of the group's size, which is
# about this multiple of the square root of the dimension.
_LEAST_WORK = 250_000
_POWER_PER_ROOT, _LEAST_POWER, _MOST_POWER = 0.33, 0.5, 4.0
# Guesses further away than this factor are too unsure.
_LONGEST_STEP, _DAMPING = 3.0, 0.85


class Sizing:
    """Sizes are parts of the sample's total weight."""

    def __init__(self, first_size: float, dimension: int) -> None:
        self._power = min(_MOST_POWER, max(_LEAST_POWER, _POWER_PER_ROOT * math.sqrt(dimension)))
        # The size that was tried last, and its hardness.
        self._size, self._hardness = first_size, 0.0

    @property
    def informed(self) -> bool:
        return self._hardness > 0

    def record(self, size: float, log_work: float) -> None:
        """`log_work` is the mean logarithm of the work that would nearly close a group of this size."""
        self._size, self._hardness = size, _hardness(log_work)

    def log_work(self, size: float) -> float:
        """The logarithm of the work that would nearly close a group, once informed."""
        # Groups that needed no search say nothing about larger ones.
        growth = (size / self._size) ** self._power if self._hardness > 1 else 1
        return math.log(_LEAST_WORK) + self._hardness * growth

    def best_size(self, whole_work: float, least_allowance: float) -> float:
        """For groups that share `whole_work` by their size, though each gets at least `least_allowance`."""
        size = self._size
        for _ in range(3 if self.informed else 0):
            affordable = _hardness(math.log(max(least_allowance, whole_work * size)))
            step = (affordable / self._hardness) ** (_DAMPING / self._power)
            size = self._size * min(_LONGEST_STEP, max(1 / _LONGEST_STEP, step))
        return size


def _hardness(log_work: float) -> float:
    return max(1.0, log_work - math.log(_LEAST_WORK))

"""How large groups should be.

Small groups have classifiers that fit them too well, and large ones cannot be solved. The sum is highest where the work
at hand falls a little short of proving the groups' optima.
"""

import math

# A group's hardness is the logarithm of its work over this much. It grows like a power of the group's size.
_LEAST_WORK = 250_000
_USUAL_POWER, _LEAST_POWER, _MOST_POWER = 1.3, 0.5, 3.0
# Guesses further away than this factor are too unsure.
_LONGEST_STEP = 2.0


class Sizing:
    """Sizes are parts of the sample's total weight."""

    def __init__(self, first_size: float) -> None:
        self._first_size = first_size
        # The logarithms of sizes that were tried, and of their hardness. The latest is the last.
        self._tried: list[tuple[float, float]] = []

    def record(self, size: float, log_work: float) -> None:
        """`log_work` is the mean logarithm of the work that would nearly close a group of this size."""
        place, hardness = math.log(size), _log_hardness(log_work)
        if self._tried and abs(self._tried[-1][0] - place) < 0.05:
            hardness = (hardness + self._tried.pop()[1]) / 2
        self._tried = [*self._tried[-8:], (place, hardness)]

    @property
    def informed(self) -> bool:
        return bool(self._tried)

    def log_work(self, size: float) -> float:
        """The logarithm of the work that would nearly close a group, once informed."""
        place, hardness = self._tried[-1]
        return math.log(_LEAST_WORK) + math.exp(min(20.0, hardness + self._power() * (math.log(size) - place)))

    def best_size(self, whole_work: float, least_allowance: float) -> float:
        """For groups that share `whole_work` by their size, though each gets at least `least_allowance`."""
        if not self._tried:
            return self._first_size
        last = math.exp(self._tried[-1][0])
        low, high = last / _LONGEST_STEP, last * _LONGEST_STEP
        while high > 1.01 * low:
            size = math.sqrt(low * high)
            affordable = math.log(max(least_allowance, whole_work * size))
            low, high = (size, high) if self.log_work(size) < affordable else (low, size)
        return low

    def _power(self) -> float:
        """The slope towards the other sizes, of which near ones count most, and very near ones are mostly noise."""
        place, hardness = self._tried[-1]
        rise, run = 0.02 * _USUAL_POWER, 0.02
        for other_place, other_hardness in self._tried[:-1]:
            distance = other_place - place
            weight = 1 / (1 + (2 * distance) ** 4)
            rise, run = rise + weight * distance * (other_hardness - hardness), run + weight * distance**2
        return min(_MOST_POWER, max(_LEAST_POWER, rise / run))


def _log_hardness(log_work: float) -> float:
    return math.log(max(1.0, log_work - math.log(_LEAST_WORK)))

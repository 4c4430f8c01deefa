"""Figure 1 as a sampling oracle, which never lists the support."""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from random import Random

import numpy as np
from numpy.typing import NDArray

from certcheck.labelcover.model.case import subset_counts
from certcheck.labelcover.model.figure import Figure
from certcheck.labelcover.reading import CaseLike, as_case
from certcheck.problem.counts import require_whole
from certcheck.problem.numbers import Integers
from certcheck.problem.sample import Sample, require_size


class Oracle:
    """Every choice is made with integers, so the probabilities are exact however small q is."""

    def __init__(self, case: CaseLike, *, seed: int = 0) -> None:
        self.case = as_case(case)
        self._figure = Figure(self.case)
        self._random, self._generator = Random(require_whole(seed, "seed", 0)), np.random.default_rng(seed)
        self._subsets_up_to = list(accumulate(subset_counts(self.case.instance, self.case.ell)))

    def draw(self, count: int) -> Sample:
        """The next `count` independent points."""
        require_size((require_whole(count, "draws", 1), self.case.dimension))
        figure, steps = self._figure, self._generator.integers(4, size=count)
        first, second, third, fourth = np.bincount(steps, minlength=4).tolist()
        groups = [
            figure.step_1().repeat(first, axis=0),
            figure.step_2().repeat(second, axis=0),
            figure.step_3(self._coins(third, self.case.instance.k)),
        ]
        for (step, part), size in Counter(self._branch() for _ in range(fourth)).items():
            if step == "4c":
                groups.append(figure.step_4c(part, self._coins(size, figure.reached(part))))
            else:
                groups.append((figure.step_4a if step == "4a" else figure.step_4b)(part, self._subsets(size)))
        return figure.sample(self._generator.permutation(np.concatenate(groups)))

    def _branch(self) -> tuple[str, int]:
        random, q = self._random, self.case.q
        step = "4c" if random.randrange(q.denominator) < q.numerator else random.choice(("4a", "4b"))
        return step, random.randrange(self.case.instance.t)

    def _coins(self, rows: int, columns: int) -> NDArray[np.bool_]:
        return self._generator.integers(2, size=(rows, columns), dtype=bool)

    def _subsets(self, count: int) -> Integers:
        random, elements = self._random, range(self.case.instance.k * self.case.instance.sigma_v)
        sizes = (bisect_right(self._subsets_up_to, random.randrange(self._subsets_up_to[-1])) for _ in range(count))
        return np.array([random.sample(elements, size) + [-1] * (self.case.ell - size) for size in sizes])

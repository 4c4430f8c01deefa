"""A gadget as a sampling oracle, which never lists the support."""

import numpy as np

from certcheck.labelcover.gadgets import GadgetLike, Parameters, own_families
from certcheck.labelcover.model.choices import OneOf
from certcheck.labelcover.model.families import Batch, points_of, sample_of
from certcheck.labelcover.model.figure import figure_1
from certcheck.labelcover.reading import CaseLike, as_case
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import non_negative
from certcheck.problem.sample import Sample, require_size


class Oracle:
    """Every choice is made with integers, so the probabilities are exact however small q is.

    `gadget` and `parameters` are as in `check`, and `seed` fixes the draws.
    """

    def __init__(
        self, case: CaseLike, *, gadget: GadgetLike = None, parameters: Parameters = None, seed: int = 0
    ) -> None:
        self.case = as_case(case)
        self._families = own_families(self.case, gadget, parameters) or figure_1(self.case)
        masses = [non_negative(each.mass, f"the mass of family {name}") for name, each in self._families.items()]
        if sum(masses) != 1:
            raise InputError(f"the families' masses add up to {sum(masses)}; make that 1, to draw from them")
        self._family, self._generator = OneOf(masses), np.random.default_rng(require_whole(seed, "seed", 0))

    def draw(self, count: int) -> Sample:
        """The next `count` independent points."""
        require_size((require_whole(count, "draws", 1), self.case.dimension))
        generator, batches = self._generator, []
        counts = np.bincount(self._family.drawn(count, generator), minlength=len(self._families)).tolist()
        for (name, family), own in zip(self._families.items(), counts, strict=True):
            choices = family.choices
            for part, size in enumerate(np.bincount(generator.integers(len(choices), size=own)).tolist()):
                if size:
                    batches.append(Batch(name, part, choices[part].drawn(size, generator)))
        points, one = points_of(self.case, self._families, batches)
        return sample_of(self.case, generator.permutation(points), one)

"""Making a proved failure small: fewer rows, fewer features, shorter numbers."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from certcheck.learners.fitting import Fit
from certcheck.problem.errors import InputError
from certcheck.problem.sample import Sample
from certcheck.runtime.effort import Effort
from certcheck.solve.certify import CertifyResult, decide_briefly
from certcheck.testing.cases import refitted

_MOST_PLACES = 3
# Beyond this, a call of the learner for each cell would take long and leave nothing readable.
_FEW_CELLS = 100
_CANDIDATE_SECONDS = 2.0


def shrunk(failure: CertifyResult, fit: Fit, effort: Effort) -> CertifyResult:
    """Keep any simpler sample on which the learner provably fails in the same way, until none is left."""
    shrinker = _Shrinker(failure, fit, effort)
    while not effort.spent:
        before = shrinker.failure
        shrinker.drop_rows()
        any(map(shrinker.accept, _simpler(shrinker.sample, before.problem.budget is None, effort)))
        if shrinker.failure is before:
            break
    return shrinker.failure


class _Shrinker:
    def __init__(self, failure: CertifyResult, fit: Fit, effort: Effort) -> None:
        self.failure, self.fit, self.effort = failure, fit, effort

    @property
    def sample(self) -> Sample:
        return self.failure.problem.sample

    def accept(self, candidate: Sample) -> bool:
        # A learner may well refuse a tiny sample, such as one with a single class. That is not the failure in hand.
        with suppress(InputError):
            promise = refitted(self.failure.promise, self.fit, candidate)
            if promise.outside_ball == self.failure.promise.outside_ball:
                result = decide_briefly(promise, self.effort, _CANDIDATE_SECONDS)
                if result.verdict == "fail":
                    self.failure = result
                    return True
        return False

    def drop_rows(self) -> None:
        """Try to leave out runs of rows: halves first, single rows last."""
        span = len(self.sample) // 2
        while span and not self.effort.spent:
            start = 0
            while start < len(self.sample) > span and not self.effort.spent:
                kept = np.delete(np.arange(len(self.sample)), slice(start, start + span))
                if not (self.sample.weight_numerators[kept].any() and self.accept(self.sample.rows(kept))):
                    start += span
            span //= 2


def _simpler(sample: Sample, may_drop_features: bool, effort: Effort) -> Iterator[Sample]:
    """Numbers are cut towards 0, so that points stay in the ball."""
    for candidate in _candidates(sample, may_drop_features):
        if effort.spent:
            return
        if not candidate.same_values(sample):
            yield candidate


def _candidates(sample: Sample, may_drop_features: bool) -> Iterator[Sample]:
    cells, names = sample.numerators, sample.features
    if may_drop_features and sample.dimension > 1:
        for feature in range(sample.dimension):
            features = names and names[:feature] + names[feature + 1 :]
            yield sample.changed(numerators=np.delete(cells, feature, axis=1), features=features)
    yield sample.changed(weight_numerators=None, weight_denominator=1)
    # Over this denominator, every cut is a whole number.
    denominator, fine = sample.denominator * 10**_MOST_PLACES, cells.astype(object) * 10**_MOST_PLACES
    cuts = [
        np.sign(fine) * (abs(fine) // step * step) for step in (denominator // 10**k for k in range(_MOST_PLACES + 1))
    ]
    for cut in cuts[1:]:
        yield sample.changed(numerators=cut, denominator=denominator)
    for index in np.ndindex(cells.shape if cells.size <= _FEW_CELLS else (0,)):
        for value in dict.fromkeys([0, *(cut[index] for cut in cuts)]):
            if value != fine[index]:
                changed = fine.copy()
                changed[index] = value
                yield sample.changed(numerators=changed, denominator=denominator)

"""One promise on both the sample and the holdout, which may have categories that the sample lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar

from certcheck.checker.bounds import Bounds, witness_error
from certcheck.checker.holdout import require_holdout
from certcheck.checker.population import on_holdout
from certcheck.checker.verdict import Promise
from certcheck.problem.boxes import UNBOUNDED
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.sample import Sample
from certcheck.readers.categories import with_features

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class HoldoutTest:
    # The sample as it was given. Both promises have the holdout's features.
    sample: Sample
    on_sample: Promise
    on_holdout: Promise

    @classmethod
    def of(cls, promise: Promise, model: Halfspace, holdout: Sample) -> "HoldoutTest":
        """`model` is the promise's, with a weight for each feature of the holdout."""
        problem, sample = promise.problem, promise.problem.sample
        if holdout.features != sample.features:
            wide = replace(
                problem,
                sample=with_features(sample, holdout.feature_names) or sample,
                budget=problem.budget and _padded(problem.budget, Fraction(0), sample, holdout),
                bounds=problem.bounds and _padded(problem.bounds, UNBOUNDED, sample, holdout),
            )
            promise = replace(promise, problem=wide, model=model)
        require_holdout(holdout, promise.problem.sample)
        return cls(sample, promise, on_holdout(promise, holdout))

    def widened(self, bounds: Bounds) -> Bounds:
        """The sample's bounds with the further features. Those are 0 in every row, so the same proof holds."""
        problem, found = self.on_sample.problem, bounds.witness
        if problem.sample is self.sample:
            return bounds
        weights = _padded(found.weights, Fraction(0), self.sample, problem.sample)
        witness = Halfspace.of_fractions(weights, found.intercept, problem.sample.features, found.classes)
        return replace(bounds, upper=witness_error(problem, witness), witness=witness)


def _padded(values: Sequence[Value], filler: Value, sample: Sample, wide: Sample) -> tuple[Value, ...]:
    by_name = dict(zip(sample.feature_names, values, strict=True))
    return tuple(by_name.get(name, filler) for name in wide.feature_names)

"""Lemma 12 with the constants that follow from it, and Lemma 23."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from certcheck.checker.certificate import Certificate
from certcheck.labelcover.checker.constants import MAX_TERMS, Constants, largest_c_squared, tail
from certcheck.labelcover.checker.lemma23 import PaddingReview
from certcheck.labelcover.model.padding import Padding, lifted
from certcheck.labelcover.model.roots import square_of
from certcheck.labelcover.reduction import save_csv
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.numbers import Number, exact, integers
from certcheck.problem.sample import Sample
from certcheck.readers.arguments import as_model_and_sample, as_sample
from certcheck.results import CheckedResult
from certcheck.runtime.effort import Effort, Progress
from certcheck.runtime.files import PathLike
from certcheck.solve.gap import prove_each

_TAILS_SHOWN = 16


@dataclass(frozen=True, eq=False, repr=False)
class ConstantsResult(Constants, CheckedResult):
    kind: ClassVar[str] = "labelcover"
    check: ClassVar[str] = "constants"

    @property
    def tails(self) -> dict[int, Fraction]:
        """Pr[S_m ≥ C√m] for the first few m from m₀ on."""
        return {m: tail(m, self.c_squared) for m in range(self.m0, self.m0 + _TAILS_SHOWN)}

    @property
    def certificate(self) -> Certificate:
        return Certificate(self.claim())


def constants(
    *, c: Number | None = None, m0: int = 15, k: Number | None = None, n: Number | None = None
) -> ConstantsResult:
    """Check Lemma 12, and derive the paper's parameters from it.

    Args:
        c: The constant C, like "1/8" or "1/sqrt(61)"; by default the largest that m₀ allows.
        m0: The lemma is to hold for every m from here on.
        k: The number of left vertices, for γ* and ℓ; by default k₀.
        n: The instance's size, for q; by default 2k + 2k/Δ.
    """
    m0 = require_whole(m0, "m0", 1, MAX_TERMS)
    c_squared = largest_c_squared(m0) if c is None else square_of(c)
    if not c_squared:
        raise InputError(f"m0 is {m0}, but Lemma 12 fails for every C > 0 at m = 14; give an m0 of 15 or more")
    return ConstantsResult(c_squared, m0, _size(k, "k"), _size(n, "n"))


def _size(given: Number | None, name: str) -> int | None:
    if given is None:
        return None
    if (size := exact(given, name)).denominator > 1:
        raise InputError(f"{name} is {given}; give a whole number, like 9150000 or 1e60")
    return int(size)


@dataclass(frozen=True, eq=False, repr=False)
class Lemma23Result(PaddingReview, CheckedResult):
    interrupted: bool
    kind: ClassVar[str] = "labelcover"
    check: ClassVar[str] = "lemma23"
    norm: ClassVar[str] = "inf"

    @property
    def alpha(self) -> Fraction:
        return self.padding.alpha

    @property
    def gamma(self) -> Fraction:
        return self.padding.gamma

    @property
    def image(self) -> Sample:
        return self.padding.image

    @property
    def copies(self) -> int:
        return self.padding.copies

    @property
    def certificate(self) -> Certificate:
        return Certificate(self.claim(), {}, [self.padding.source], [self.opt_source.proof, self.opt_image.proof])


def lemma23(
    X: Any,
    y: Any = None,
    *,
    alpha: Number = 2,
    gamma: Number = "1/2",
    model: Any = None,
    sample_weight: Any = None,
    positive: Any = None,
    output: PathLike | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Lemma23Result:
    """Apply the reduction of Lemma 23, and check both directions.

    Args:
        X: The points, which must lie in the cube [−1, 1]^d, or a `Sample`.
        y: Their labels, unless X is a `Sample`.
        alpha: The approximation ratio α, above 1.
        gamma: The margin of the image, at most 1/2.
        model: The vector that completeness starts from; by default the best that has no negative weight and is not 0.
        sample_weight: A weight for each point.
        positive: The label that counts as +1.
        output: Save the image here, as CSV.
        time_limit: Seconds, after which the result has what is proved so far.
        jobs: How many cores to use; by default all.
        seed: Fixes every random choice.
        progress: Called with the lower and the upper bound as they improve.
    """
    effort = Effort(time_limit, jobs, seed, progress)
    if model is None:
        witness, sample = None, as_sample(X, y, sample_weight, positive=positive)
    else:
        witness, sample = as_model_and_sample(model, X, y, sample_weight, positive=positive)
    padding = Padding.of(sample, alpha, gamma)
    if output is not None:
        save_csv(padding.image, output)
    if witness is not None:
        before, after = prove_each(padding.problems, effort, [[witness], [lifted(witness)]])
    else:
        before, after, restricted = prove_each([*padding.problems, _non_negative_problem(sample)], effort)
        # A search that was cut short may end on a vector that breaks the demands.
        weights = [max(weight, Fraction(0)) for weight in restricted.witness.weights]
        witness = Halfspace(weights if any(weights) else [1] * len(weights), features=sample.features)
    return Lemma23Result(padding, before, after, witness, effort.interrupted)


def _non_negative_problem(sample: Sample) -> MarginProblem:
    """Points that outweigh the sample ask for w_i ≥ 0, and for −Σ w_i < 0."""
    size, heavy = sample.dimension, int(sample.total * sample.weight_denominator) + 1
    demands = np.vstack([np.eye(size, dtype=np.int64), np.full(size, -1)])
    extended = sample.changed(
        numerators=np.vstack([sample.numerators, demands]),
        labels=np.concatenate([sample.labels, [1] * size, [-1]]),
        weight_numerators=integers([*sample.weight_numerators.tolist(), *[heavy] * (size + 1)]),
    )
    return MarginProblem.of(extended, 0)

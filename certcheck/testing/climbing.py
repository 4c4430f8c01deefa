"""A local search for samples on which a learner's error is a large multiple of OPT."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import count

import numpy as np

from certcheck.learners.fitting import LearnerError
from certcheck.problem.sample import Sample
from certcheck.runtime.effort import Effort
from certcheck.runtime.pacing import portion
from certcheck.search.prover import prove_bounds
from certcheck.solve.certify import CertifyResult
from certcheck.testing.moves import Moves
from certcheck.testing.subject import Sizes, Subject

# The learner's model on one sample, judged; or why it gave none.
Step = CertifyResult | LearnerError

# Few features leave a learner few ways to be right, and make the proofs short.
_DIMENSIONS = (1, 2, 3)
# A climb starts afresh after this many steps without a gain, for each point.
_PATIENCE = 30
_PROOF_SECONDS = 0.25


def proved_ratio(judged: CertifyResult) -> Fraction | float:
    """The promise is broken for every 1 + δ below this."""
    excess = judged.error - judged.epsilon * judged.total
    if judged.promise.outside_ball or (excess > 0 and not judged.upper):
        return math.inf
    return excess / judged.upper if excess > 0 else Fraction(0)


def climb(subject: Subject, points: Sizes, dimension: Sizes | None, effort: Effort) -> Iterator[Step]:
    """Every sample that is tried, without end. The climb moves on to a neighbour whose ratio is no lower."""
    random = np.random.default_rng([effort.seed, 0, 1])
    for start in count():
        sample = subject.stock(start, random, points, _DIMENSIONS if dimension is None else dimension)
        current = _judged(subject, sample, effort)
        yield current
        if isinstance(current, LearnerError):
            continue
        moves, waited = Moves(current, random), 0
        while waited < _PATIENCE * len(sample):
            neighbour, waited = _judged(subject, moves.neighbour(), effort), waited + 1
            yield neighbour
            if isinstance(neighbour, CertifyResult) and proved_ratio(neighbour) >= proved_ratio(current):
                if proved_ratio(neighbour) > proved_ratio(current):
                    waited = 0
                current, moves = neighbour, Moves(neighbour, random)


def _judged(subject: Subject, sample: Sample, effort: Effort) -> Step:
    try:
        promise = subject.promise(sample)
    except LearnerError as refusal:
        return refusal
    with portion(effort, _PROOF_SECONDS) as part:
        bounds = prove_bounds(promise.problem, part, hints=[promise.model])
    return CertifyResult(promise.problem, bounds, effort.interrupted, promise)

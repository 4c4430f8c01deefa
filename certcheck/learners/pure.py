"""Lemma 6 and nothing else: independent runs, each judged exactly, to measure how often one succeeds."""

import math
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Literal

import numpy as np

from certcheck.checker.verdict import Promise
from certcheck.learners.kernels.updates import Vector
from certcheck.learners.lengths import row_lengths
from certcheck.learners.online import OnlineFactory
from certcheck.learners.runs import SHORTEST, Chain, Runner
from certcheck.learners.scaling import BallProblem
from certcheck.problem.errors import InputError
from certcheck.runtime.effort import Effort
from certcheck.runtime.pacing import portion, stoppable
from certcheck.search.prover import prove_bounds
from certcheck.solve.certify import CertifyResult, decide

Iterates = Literal["raw", "normalized"]

DEFAULT_RESTARTS = 1000
_REMEMBERED = 1000


class PureLearner(Runner):
    def __init__(
        self, ball: BallProblem, nu: Fraction, factory: OnlineFactory, seed: int, iterates: Iterates, coin: bool
    ) -> None:
        if iterates not in ("raw", "normalized"):
            raise InputError(f"iterates is {iterates!r:.60}; give raw or normalized")
        if not isinstance(coin, bool | np.bool_):
            raise InputError(f"coin is {coin!r:.60}; give True or False")
        super().__init__(ball, nu, factory, seed, 1.0 if iterates == "raw" else SHORTEST)
        self.iterates, self.coin = iterates, bool(coin)

    def run(self, effort: Effort) -> Vector | None:
        """What one run returns, or None if the time ran out first."""
        self.best, self.least_error = np.zeros_like(self.best), math.inf
        # Tossing the coin in every round is the same as drawing beforehand the round in which it stops the run.
        rounds = min(self.full_length, int(self.random.geometric(0.5)) - 1) if self.coin else self.full_length
        chain = Chain(self, rounds, 1.0, self.ball.mass)
        while chain.steps_left:
            if effort.spent:
                return None
            self.steps += chain.take(-1.0)
        self.restarts += 1
        if not self.coin:
            return self.best
        last = chain.iterate()
        return last / max(row_lengths(last[: self.ball.bounded], float(self.ball.problem.norm.dual)), self.shortest)


def run_and_prove(
    learner: PureLearner, promise: Promise, restarts: float, effort: Effort
) -> tuple[CertifyResult, int, int]:
    """The verdict on the best run, as in Proposition 5, and how many runs succeeded and how many are undecided."""
    errors: Counter[Fraction] = Counter()
    best = None

    # The coin ends most runs within a few steps, at one of few iterates.
    @lru_cache(_REMEMBERED)
    def judged(vector: bytes) -> Promise:
        return replace(promise, model=learner.ball.unrounded(np.frombuffer(vector)))

    # Half of the time is kept for the bounds on OPT.
    with portion(effort, effort.seconds_left / 2) as part, stoppable(part):
        while learner.restarts < restarts and not part.spent and (vector := learner.run(part)) is not None:
            run = judged(vector.tobytes())
            errors[run.error] += 1
            if best is None or run.error < best.error:
                best = run
    result = decide(promise if best is None else best, effort)
    needs, bounds = [(promise.opt_needed(error), runs) for error, runs in errors.items()], result.proved
    # Each turn settles the neediest open run, and if that one succeeded, all the others.
    for needed, _ in sorted(needs, reverse=True):
        if bounds.lower < needed <= bounds.upper and not effort.spent:
            bounds = prove_bounds(promise.problem, effort, goal=needed, known=bounds)
    successes = sum(runs for needed, runs in needs if needed <= bounds.lower)
    undecided = sum(runs for needed, runs in needs if bounds.lower < needed <= bounds.upper)
    return CertifyResult(promise.problem, bounds, effort.interrupted, result.promise), successes, undecided

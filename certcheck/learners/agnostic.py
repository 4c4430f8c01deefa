"""The agnostic learner of Lemma 6 and Proposition 5: many runs of an online learner, and the best iterate of all."""

import math
from fractions import Fraction

import numpy as np

from certcheck.learners.kernels.run import Masses
from certcheck.learners.lengths import row_lengths
from certcheck.learners.online import BuiltIn, OnlineFactory
from certcheck.learners.runs import SHORTEST, Chain, Runner
from certcheck.learners.scaling import BallProblem
from certcheck.problem.halfspace import Halfspace
from certcheck.runtime.effort import Effort

# Short runs with long steps find most of the good classifiers, so they get this many steps for each of a full run.
_SHORT_SHARE = 3
_SHORT_LENGTHS = (math.log(100), math.log(5000))
_LONGEST_STEP = 0.5
# The other short runs take their guess from where the last one ended, which keeps them from settling.
_GUIDED_BY_BEST = 0.3


class AgnosticLearner(Runner):
    """Resumable: each call of `work` goes on where the last one stopped."""

    def __init__(self, ball: BallProblem, nu: Fraction, factory: OnlineFactory, seed: int) -> None:
        super().__init__(ball, nu, factory, seed, SHORTEST)
        self._full_steps, self._last = 0, np.zeros_like(self.best)
        self._full, self._short = self._full_run(), self._short_run()

    @property
    def model(self) -> Halfspace:
        return self.ball.halfspace(self.best)

    def work(self, amount: int, enough: Fraction, restarts: float, effort: Effort, time_fraction: float) -> None:
        """Stop after this much work or `time_fraction` of the time, at a new best within `enough`, or at `restarts`."""
        last_step, before = self.steps + max(1, amount // self.step_work), self.least_error
        reserve = min(effort.seconds_left, 1e9) * (1 - time_fraction)
        target = float(min(enough / self.ball.mass_unit, Fraction(2**62)))
        while self.steps < last_step and self.restarts < restarts and effort.seconds_left > reserve:
            full = _SHORT_SHARE * self._full_steps <= self.steps - self._full_steps
            chain = self._full if full else self._short
            steps = chain.take(target)
            self.steps, self._full_steps = self.steps + steps, self._full_steps + steps * full
            if not chain.steps_left and full:
                self.restarts, self._full = self.restarts + 1, self._full_run()
            elif not chain.steps_left:
                self._last = chain.run.weights
                self._short = self._short_run()
            if self.least_error < before and self.least_error <= target:
                return

    def _full_run(self) -> Chain:
        return Chain(self, self.full_length, 1.0, self.ball.mass)

    def _short_run(self) -> Chain:
        """The same learner with the steps of a wider gap."""
        rate = max(self.gap, self.template.rule.rate) if isinstance(self.template, BuiltIn) else self.gap
        most = max(1.0, _LONGEST_STEP / rate)
        stretch = math.exp(self.random.uniform(math.log(max(1.0, most / 300)), math.log(most)))
        return Chain(self, int(math.exp(self.random.uniform(*_SHORT_LENGTHS))), stretch, self._without_guessed_noise())

    def _without_guessed_noise(self) -> Masses:
        """A run succeeds if it draws no point that an optimum gives up. A good iterate's worst points are a guess."""
        ball, random = self.ball, self.random
        guide = self.best if random.random() < _GUIDED_BY_BEST else self._last
        shortfalls = (
            ball.margin * row_lengths(guide[: ball.bounded], float(ball.problem.norm.dual)) - guide @ ball.columns
        )
        wrong = np.flatnonzero(shortfalls > 0)
        worst_first = wrong[np.argsort(-shortfalls[wrong] * random.random(len(wrong)))]
        offered = ball.mass.copy()
        offered[worst_first[: int(math.sqrt(random.random()) * len(wrong))]] = 0
        return offered

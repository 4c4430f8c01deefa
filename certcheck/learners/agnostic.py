"""The agnostic learner of Lemma 6 and Proposition 5: many runs of an online learner, and the best iterate of all."""

import math
from fractions import Fraction

import numpy as np

from certcheck.learners.fitting import blaming_learner
from certcheck.learners.kernels.run import LEAST_ERROR, MISTAKE, Masses, Run, advance
from certcheck.learners.kernels.updates import FOREIGN, Rule, Vector
from certcheck.learners.lengths import row_lengths
from certcheck.learners.online import BY_NAME, BuiltIn, OnlineFactory, OnlineLearner, mistake_bound_of
from certcheck.learners.scaling import BallProblem
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.runtime.effort import Effort

# Work is counted in cells of the table, about 0.3 ns each. A call into the kernel stays short, for Ctrl-C.
_CALL_WORK = 30_000_000
_STEP_WORK, _FOREIGN_STEP_WORK = 500, 50_000
# Short runs with long steps find most of the good classifiers, so they get this many steps for each of a full run.
_SHORT_SHARE = 3
_SHORT_LENGTHS = (math.log(100), math.log(5000))
_LONGEST_STEP = 0.5
# The other short runs take their guess from where the last one ended, which keeps them from settling.
_GUIDED_BY_BEST = 0.3


class AgnosticLearner:
    """Resumable: each call of `work` goes on where the last one stopped."""

    def __init__(self, ball: BallProblem, nu: Fraction, factory: OnlineFactory, seed: int) -> None:
        self.ball, self.nu, self.factory = ball, nu, factory
        self.random = np.random.default_rng(seed)
        self.best, self.least_error = np.zeros(len(ball.columns)), math.inf
        self.template = self.new_online()
        self.compiled = type(self.template) in BY_NAME.values()
        self.mistake_bound = mistake_bound_of(self.template)
        self.gap = float(nu * ball.gamma)
        # How much a bounded update moves a score, for each unit of step. Free coordinates should keep pace.
        squares = float(np.mean(ball.columns[: ball.bounded] ** 2))
        self.pace = max(0.01, squares * (1 if ball.problem.norm.p is None else ball.bounded))
        self.step_work = ball.columns.size + 4 * len(ball.mass) + (_STEP_WORK if self.compiled else _FOREIGN_STEP_WORK)
        # Finished runs of the full length, and the steps of all runs.
        self.restarts = self.steps = self._full_steps = 0
        self._last = np.zeros_like(self.best)
        self._full, self._short = self._full_run(), self._short_run()

    def new_online(self) -> OnlineLearner:
        options = {"gamma": self.ball.gamma, "nu": self.nu, "norm": str(self.ball.problem.norm)}
        if self.factory in BY_NAME.values():
            return self.factory(self.ball.bounded, **options)
        with blaming_learner():
            return self.factory(self.ball.bounded, **options)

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
            steps = chain.take(min(1000, max(1, _CALL_WORK // self.step_work)), target)
            self.steps, self._full_steps = self.steps + steps, self._full_steps + steps * full
            if not chain.steps_left and full:
                self.restarts, self._full = self.restarts + 1, self._full_run()
            elif not chain.steps_left:
                self._last = chain.run.weights
                self._short = self._short_run()
            if self.least_error < before and self.least_error <= target:
                return

    def _full_run(self) -> "_Chain":
        """M updates give M + 1 iterates."""
        updates = int(1 / (self.nu * self.ball.gamma) ** 2) if self.mistake_bound is None else self.mistake_bound
        return _Chain(self, updates + 1, 1.0, self.ball.mass)

    def _short_run(self) -> "_Chain":
        """The same learner with the steps of a wider gap."""
        rate = max(self.gap, self.template.rule.rate) if isinstance(self.template, BuiltIn) else self.gap
        most = max(1.0, _LONGEST_STEP / rate)
        stretch = math.exp(self.random.uniform(math.log(max(1.0, most / 300)), math.log(most)))
        return _Chain(self, int(math.exp(self.random.uniform(*_SHORT_LENGTHS))), stretch, self._without_guessed_noise())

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


class _Chain:
    """One run."""

    def __init__(self, owner: AgnosticLearner, steps: int, stretch: float, offered: Masses) -> None:
        ball, template = owner.ball, owner.template
        self.owner, self.steps_left, self.free_rate = owner, steps, owner.gap * stretch * owner.pace
        if owner.compiled and isinstance(template, BuiltIn):
            self.online, memory = None, template.memory.copy()
            self.rule = template.rule._replace(rate=template.rule.rate * stretch)
        else:
            self.online, memory = owner.new_online(), np.zeros(1)
            self.rule = Rule(FOREIGN, float(ball.problem.norm.dual))
        weights, z = np.zeros((2, len(ball.columns)))
        tally, scores = np.zeros(3), np.zeros(len(ball.mass))
        self.run = Run(
            ball.columns, ball.mass, offered, ball.bounded, ball.margin, weights, memory, owner.best, tally, scores, z
        )

    def take(self, most: int, target: float) -> int:
        owner, tally = self.owner, self.run.tally
        tally[LEAST_ERROR] = owner.least_error
        draws = owner.random.random(min(most, self.steps_left))
        if self.online is None:
            steps = advance()(self.run, self.rule, self.free_rate, draws, target)
        else:
            steps = self._take_in_python(self.online, draws, target)
        improved, owner.least_error = tally[LEAST_ERROR] < owner.least_error, float(tally[LEAST_ERROR])
        # A run that cannot move has no mistake left to learn from.
        self.steps_left = self.steps_left - steps if steps or improved else 0
        return max(steps, 1)

    def _take_in_python(self, online: OnlineLearner, draws: Vector, target: float) -> int:
        run, ball, step_once = self.run, self.owner.ball, advance()
        with blaming_learner():
            for step in range(len(draws)):
                run.weights[: ball.bounded] = _finite_weights(online, ball.bounded)
                if not step_once(run, self.rule, self.free_rate, draws[step : step + 1], target):
                    return step
                mistake = int(run.tally[MISTAKE])
                online.update(ball.points[mistake, : ball.bounded].copy(), int(ball.labels[mistake]))
        return len(draws)


def _finite_weights(online: OnlineLearner, count: int) -> Vector:
    weights = np.asarray(online.weights, float)
    if weights.shape != (count,) or not np.isfinite(weights).all():
        raise InputError(f"its weights are {weights!r:.80}; they must be {count} finite numbers")
    return weights

"""One run of an online learner over a sample, in which it is fed a random mistake at each step."""

import math
from fractions import Fraction

import numpy as np

from certcheck.learners.fitting import blaming_learner
from certcheck.learners.kernels.run import LEAST_ERROR, MISTAKE, Masses, Run, advance
from certcheck.learners.kernels.updates import FOREIGN, Rule, Vector
from certcheck.learners.online import BY_NAME, BuiltIn, OnlineFactory, OnlineLearner, mistake_bound_of
from certcheck.learners.scaling import BallProblem
from certcheck.problem.errors import InputError

# Work is counted in cells of the table, about 0.3 ns each. A call into the kernel stays short, for Ctrl-C.
_CALL_WORK = 30_000_000
_STEP_WORK, _FOREIGN_STEP_WORK = 500, 50_000
# An iterate that is shorter than this is a constant classifier, or one on the free features alone.
SHORTEST = 1e-9


class Runner:
    """What the runs on one sample share. An iterate is judged after division by its norm, or `shortest` if greater."""

    def __init__(self, ball: BallProblem, nu: Fraction, factory: OnlineFactory, seed: int, shortest: float) -> None:
        self.ball, self.nu, self.factory, self.shortest = ball, nu, factory, shortest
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
        # M updates give M + 1 iterates.
        self.full_length = 1 + (int(1 / (nu * ball.gamma) ** 2) if self.mistake_bound is None else self.mistake_bound)
        # Finished runs of the full length, and the steps of all runs.
        self.restarts = self.steps = 0

    def new_online(self) -> OnlineLearner:
        options = {"gamma": self.ball.gamma, "nu": self.nu, "norm": str(self.ball.problem.norm)}
        if self.factory in BY_NAME.values():
            return self.factory(self.ball.bounded, **options)
        with blaming_learner():
            return self.factory(self.ball.bounded, **options)


class Chain:
    """One run. Its steps are `stretch` times the learner's own, and it draws mistakes by the masses `offered`."""

    def __init__(self, owner: Runner, steps: int, stretch: float, offered: Masses) -> None:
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
        sample = ball.columns, ball.mass, offered, ball.bounded, ball.margin
        self.run = Run(*sample, weights, memory, owner.best, tally, scores, z, owner.shortest)

    def iterate(self) -> Vector:
        """The iterate that the next step would judge."""
        if self.online is not None:
            with blaming_learner():
                self.run.weights[: self.run.bounded] = _finite_weights(self.online, self.run.bounded)
        return self.run.weights

    def take(self, target: float) -> int:
        """Some steps, and their number. A new best with an error of at most `target` ends them early."""
        owner, tally = self.owner, self.run.tally
        tally[LEAST_ERROR] = owner.least_error
        draws = owner.random.random(min(1000, max(1, _CALL_WORK // owner.step_work), self.steps_left))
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

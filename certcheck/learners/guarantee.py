"""What the paper's guarantees cost: restarts (Proposition 5) and sample size (Theorem 2). Nothing here is checked."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from certcheck.learners.online import LEAST_GAP, OnlineFactory, margin_gap, mistake_bound_of, online_factory
from certcheck.learners.scaling import BallProblem
from certcheck.problem.errors import InputError
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import Number, exact, non_negative


@dataclass(frozen=True)
class Requirements:
    """Enough for err_(1−ν)γ ≤ (1 + δ)·OPT_γ + ε on the distribution, but for a probability of `failure`."""

    sample_size: int
    # Of the online learner with the margins γ and (1 − ν/2)γ.
    mistake_bound: int
    # The logarithm of the number of runs, which is far too large to write out. None if δ is 0.
    log10_restarts: float | None
    epsilon: Fraction
    failure: Fraction

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "epsilon": str(self.epsilon), "failure": str(self.failure)}


def theorem2(
    dimension: int,
    *,
    gamma: Number,
    nu: Number,
    delta: Number,
    epsilon: Number,
    norm: Number = "inf",
    failure: Number = "1/3",
    online: str | OnlineFactory | None = None,
) -> Requirements:
    """The sample size and the restarts that Theorem 2 asks for, with explicit constants.

    Args:
        dimension: The number of features.
        gamma, nu, delta, norm, online: As in `certcheck.learn`.
        epsilon: The further error that is allowed on the distribution; above 0.
        failure: The probability with which the guarantee may fail.
    """
    (margin, loss), p = margin_gap(gamma, nu), Norm.of(norm)
    factor, accuracy, risk = non_negative(delta, "delta"), exact(epsilon, "epsilon"), exact(failure, "failure")
    if accuracy <= 0 or not 0 < risk < 1:
        raise InputError(f"epsilon is {epsilon} and failure is {failure}; give epsilon > 0 and 0 < failure < 1")
    bound = mistake_bound_of(online_factory(online, p)(dimension, gamma=margin, nu=loss / 2, norm=str(p)))
    if float(p) < 2 or bound is None:
        raise InputError(
            f"Theorem 2 needs a norm of 2 or more, and an online learner with a mistake bound; norm is {p}"
        )
    complexity = 2 * math.log(2 * dimension) if p.p is None else p.p - 1
    deviation = Fraction(math.sqrt(_log(3 / risk) / 2))
    root = (4 * Fraction(math.sqrt(complexity)) / (loss * margin) + (2 + factor) * deviation) / accuracy
    return Requirements(math.ceil(root**2), bound, log10_restarts(bound, factor, risk / 3), accuracy, risk)


def log10_restarts(mistake_bound: int, delta: Fraction, failure: Fraction) -> float | None:
    """A run succeeds with probability (δ/(1 + δ))^M, so ln(1/failure) times the inverse are enough."""
    if not delta:
        return None
    return (min(mistake_bound, 10**300) * _log(1 + 1 / delta) + math.log(_log(1 / failure) or 1e-300)) / math.log(10)


def log10_success_chance(mistake_bound: int, delta: Fraction, coin: bool) -> float | None:
    """The least chance that one run succeeds: Lemma 6's (δ/4)^(M + 1), or (δ/(1 + δ))^M without its coin."""
    if not delta:
        return None
    rounds, chance = (mistake_bound + 1, min(delta, Fraction(1)) / 4) if coin else (mistake_bound, delta / (1 + delta))
    return min(rounds, 10**300) * _log(chance) / math.log(10)


def caveats(ball: BallProblem, nu: Fraction) -> tuple[str, ...]:
    """Why the paper's guarantees do not cover this problem; empty if they do."""
    problem = ball.problem
    reasons = {
        "the class has an intercept": problem.intercept,
        "some features cannot be perturbed": problem.budget is not None and not all(problem.budget),
        f"some points lie outside the unit ball of L{problem.norm}": not ball.inside_ball,
        "the norm is below 2": float(problem.norm) < 2,
        "γ is not below 1": problem.gamma >= 1,
        "ν·γ is too small for floating point": 0 < nu * problem.gamma < 2 * LEAST_GAP,
    }
    return tuple(reason for reason, applies in reasons.items() if applies)


def _log(value: Fraction) -> float:
    return math.log(value.numerator) - math.log(value.denominator)

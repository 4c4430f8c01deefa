"""Finding a holdout's confidence limits, and the bound on OPT that they need. The checker confirms each one."""

import math
from bisect import bisect_left
from fractions import Fraction

from certcheck.checker.binomial import is_upper_limit
from certcheck.checker.bounds import Bounds, witness_error
from certcheck.checker.population import Population, risk_of_each_limit
from certcheck.checker.verdict import Promise
from certcheck.problem.halfspace import Halfspace
from certcheck.runtime.effort import Effort
from certcheck.runtime.pacing import portion
from certcheck.search.prover import prove_bounds

# Without a time limit. The population's verdict is an addition, and must not keep the sample's waiting.
DEFAULT_SECONDS = 20
# For bounds that say more than a verdict needs: at first, and again if the population cannot pass.
BRIEF_SECONDS, _NARROWING_SECONDS = 1, 4


def upper_limit(count: int, trials: int, risk: Fraction) -> Fraction:
    """The Clopper–Pearson limit, rounded up to six decimals, or more for many trials."""
    steps = 10 ** max(6, len(str(trials)) + 2)
    least = bisect_left(range(steps), True, key=lambda step: is_upper_limit(Fraction(step, steps), count, trials, risk))
    return Fraction(least, steps)


def lower_limit(count: int, trials: int, risk: Fraction) -> Fraction:
    return 1 - upper_limit(trials - count, trials, risk)


def _bound_holdout(held: Promise, risk: Fraction, effort: Effort) -> Bounds:
    """Bounds on OPT on the holdout.

    The sample's own lower bound will not do. Budgets, bounds, categories, imputed values and often γ come from the
    sample, and nothing shows whether they did. The holdout has seen none of them.
    """
    seconds = DEFAULT_SECONDS if effort.seconds_left == math.inf else effort.seconds_left
    goal = _errors_needed(held, risk)
    with portion(effort, seconds) as allowed:
        # Whoever watches would take these bounds for the sample's.
        allowed.progress = None
        with portion(allowed, BRIEF_SECONDS) as brief:
            bounds = prove_bounds(held.problem, brief, hints=[held.model])
        bounds = prove_bounds(held.problem, allowed, goal=goal, known=bounds)
        if bounds.upper < goal:
            with portion(allowed, _NARROWING_SECONDS) as brief:
                bounds = prove_bounds(held.problem, brief, known=bounds)
    return bounds


def _errors_needed(held: Promise, risk: Fraction) -> Fraction:
    """The least bound on the holdout's OPT with which the population passes; above its size if there is none."""
    rows = len(held.problem.sample)
    rate = (upper_limit(int(held.error), rows, risk) - held.epsilon) / (1 + held.delta)
    return Fraction(bisect_left(range(rows + 1), True, key=lambda count: lower_limit(count, rows, risk) >= rate))


def population_limits(held: Promise, witness: Halfspace, confidence: Fraction, effort: Effort) -> Population:
    """`witness` is the sample's. The holdout's own is discarded, since its errors there flatter it."""
    rows, risk = len(held.problem.sample), risk_of_each_limit(confidence)
    proved = _bound_holdout(held, risk, effort)
    bounds = Bounds(proved.lower, witness_error(held.problem, witness), witness, proved.proof)
    return Population(
        held,
        bounds,
        confidence,
        error_lower=lower_limit(int(held.error), rows, risk),
        error_upper=upper_limit(int(held.error), rows, risk),
        opt_lower=lower_limit(int(bounds.lower), rows, risk),
        opt_upper=upper_limit(int(bounds.upper), rows, risk),
    )

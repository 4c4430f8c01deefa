"""What the hard points of Figure 1 imply for every w, by the rule of multipliers.py.

The hypothesis H is that ‖w‖₁ ≤ 1 and ⟨w, x⟩ ≥ γ' at every hard point. The multipliers have closed forms, but each
bound is computed from the sample's own rows, so a wrong point shows.
"""

from collections.abc import Collection, Iterator
from fractions import Fraction

import numpy as np

from certcheck.checker.checks import ALL_W, Check, tightest
from certcheck.labelcover.checker.multipliers import Hypothesis
from certcheck.labelcover.model.figure import HARD_STEPS, indicators
from certcheck.labelcover.model.gadget import Gadget
from certcheck.problem.numbers import Integers

_ONE = Fraction(1)
_ZEROS, _ONES = np.zeros(1, np.int64), np.ones(1, np.int64)


def consequence_checks(gadget: Gadget, steps: Collection[str] = HARD_STEPS) -> list[Check]:
    """Those that follow from these steps."""
    hypothesis = Hypothesis(gadget.sample, gadget.hard, gadget.case.relaxed_gamma)
    groups = [(_observation_18, {"1", "2"}), (_observation_19, {"1", "3"}), (_projected_sums, {"2", "4a", "4b"})]
    return [check for group, needed in groups if needed.issubset(steps) for check in group(gadget, hypothesis)]


def _observation_18(gadget: Gadget, hypothesis: Hypothesis) -> Iterator[Check]:
    delta, scale = gadget.case.delta, 1 / (2 * gadget.case.gamma)
    first, second = (scale, gadget.rows["1", 0]), (scale, gadget.rows["2", 0])
    star = np.array([0] * (gadget.case.dimension - 1) + [1])
    least, most = -hypothesis.maximum([first], -star, _ZEROS), hypothesis.maximum([second], star, _ZEROS)
    yield Check("observation_18_1_lower", ALL_W, "w⋆ ≥ (1 − δ)/2", least, "≥", (1 - delta) / 2)
    yield Check("observation_18_1_upper", ALL_W, "w⋆ ≤ (1 + δ)/2", most, "≤", (1 + delta) / 2)
    negative = hypothesis.maximum([first, second], -_ONES, _ONES) / 2
    yield Check("observation_18_2", ALL_W, "Σ |w_i| over w_i < 0 ≤ δ", negative, "≤", delta)


def _observation_19(gadget: Gadget, hypothesis: Hypothesis) -> Iterator[Check]:
    case, k, delta = gadget.case, gadget.case.instance.k, gadget.case.delta
    # The point of step 3 for T bounds the mass outside T.
    outside = 1 - gadget.outcomes["3", 0]
    absolute, sizes = _without_star(outside.repeat(case.instance.sigma_u, axis=1)), outside.sum(axis=1)
    (above, below), masses = case.gamma.as_integer_ratio(), []
    for size in range(k + 1):
        # (2 − size/k)/2γ − 1
        lift, chosen = Fraction((2 * k - size) * below - 2 * k * above, 2 * k * above), sizes == size
        terms = [(_ONE, gadget.rows["3", 0][chosen]), (lift, gadget.rows["1", 0])]
        masses.append(hypothesis.maximum(terms, _ZEROS, absolute[chosen]))
    tight = max(range(k + 1), key=lambda size: masses[size] - Fraction(size, 2 * k))
    statement = "Σ M_u over any L ⊆ U ≤ δ + |L|/2k"
    yield Check("equation_4", ALL_W, statement, masses[tight], "≤", delta + Fraction(tight, 2 * k))
    yield Check("vertex_mass", ALL_W, "M_u ≤ δ + (1 − δ)/2k", masses[1], "≤", delta + (1 - delta) / (2 * k))
    # Each large vertex has more than 1/k, so only these sizes are possible.
    possible = [size for size in range(1, k + 1) if masses[size] > Fraction(size, k)]
    yield Check("observation_19_1", ALL_W, "|U_large| ≤ 2δk", max(possible, default=0), "≤", delta * (2 * k))
    heaviest = max((masses[size] for size in possible), default=0)
    yield Check("observation_19_2", ALL_W, "Σ M_u over U_large ≤ 2δ", heaviest, "≤", delta * 2)


def _projected_sums(gadget: Gadget, hypothesis: Hypothesis) -> Iterator[Check]:
    case, parts, subsets = gadget.case, range(gadget.case.instance.t), gadget.outcomes["4a", 0]
    slack, second = case.delta * case.gamma * 2, gadget.rows["2", 0]
    inside = _without_star(np.concatenate([indicators(case.instance, part, subsets) for part in parts]))
    lowered, raised = (np.concatenate([gadget.rows[step, part] for part in parts]) for step in ("4a", "4b"))
    sizes, above = np.concatenate([(subsets >= 0).sum(axis=1)] * len(parts)), []
    for size in range(1, case.ell + 1):
        chosen, allowed = sizes == size, Fraction(size, case.instance.k)
        terms = [(_ONE, lowered[chosen]), (allowed / (case.gamma * 2) + 1, second)]
        most = hypothesis.maximum(terms, inside[chosen], _ZEROS)
        above.append(Check("equation_7", ALL_W, "⟨w, e_S·Π̂⟩ ≤ |S|/k + 2δγ for |S| ≤ ℓ", most, "≤", allowed + slack))
    yield tightest(above)
    most = hypothesis.maximum([(_ONE, raised), (_ONE, second)], -inside, _ZEROS)
    yield Check("equation_8", ALL_W, "−⟨w, e_S·Π̂⟩ ≤ 2δγ for |S| ≤ ℓ", most, "≤", slack)


def _without_star(rows: Integers) -> Integers:
    """The rows with a 0 at ⋆."""
    return np.concatenate([rows, np.zeros((len(rows), 1), np.int64)], axis=1)

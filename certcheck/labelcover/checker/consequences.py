"""What the hard points imply for every w, by multipliers.

The hypothesis H is that ‖w‖₁ ≤ 1 and ⟨w, x⟩ ≥ γ' at every hard point. For multipliers λ ≥ 0 it gives

    ⟨c, w⟩ + ⟨a, |w|⟩ ≤ max_i (|c + Σλx|_i + a_i) − γ'·Σλ.

The multipliers have closed forms, but each bound is computed from the sample's own rows, so a wrong point shows.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.checker.checks import ALL_W, Check, tightest
from certcheck.labelcover.model.gadget import Gadget, all_subsets
from certcheck.problem.errors import ProofError
from certcheck.problem.numbers import magnitude, over_common_denominator, wide_enough

# A multiplier, and the rows of the sample that it is for: one row, or one for each objective.
Term = tuple[Fraction, NDArray[np.intp]]


def proved_maximum(gadget: Gadget, terms: Sequence[Term], linear: Any = 0, absolute: Any = 0) -> Fraction:
    """A bound under H on ⟨linear, w⟩ + ⟨absolute, |w|⟩. These have entries 0 and ±1, and a row for each objective."""
    sample = gadget.sample
    if any(multiplier < 0 or not gadget.hard[rows].all() for multiplier, rows in terms):
        raise ProofError("a multiplier is negative, or is for a point that is not hard")
    (one, *factors), _ = over_common_denominator([Fraction(1), *(each / sample.denominator for each, _ in terms)])
    points = [sample.numerators[rows] for _, rows in terms]
    bound = 2 * one + sum(factors) * (max(map(magnitude, points)) + 1)
    linear, absolute = (wide_enough(np.atleast_1d(side).astype(np.int64), bound) * one for side in (linear, absolute))
    combined = linear + sum(wide_enough(rows, bound) * factor for rows, factor in zip(points, factors, strict=True))
    largest = Fraction(max(0, int((abs(combined) + absolute).max())), one)
    return largest - gadget.case.relaxed_gamma * sum(multiplier for multiplier, _ in terms)


def consequence_checks(gadget: Gadget) -> list[Check]:
    return [*_observation_18(gadget), *_observation_19(gadget), *_projected_sums(gadget)]


def _observation_18(gadget: Gadget) -> Iterator[Check]:
    delta, scale = gadget.case.delta, 1 / (2 * gadget.case.gamma)
    first, second = (scale, gadget.rows["1", 0]), (scale, gadget.rows["2", 0])
    star = np.arange(gadget.case.dimension) == gadget.case.dimension - 1
    least, most = -proved_maximum(gadget, [first], -star.astype(int)), proved_maximum(gadget, [second], star)
    yield Check("observation_18_1_lower", ALL_W, "w⋆ ≥ (1 − δ)/2", least, "≥", (1 - delta) / 2)
    yield Check("observation_18_1_upper", ALL_W, "w⋆ ≤ (1 + δ)/2", most, "≤", (1 + delta) / 2)
    negative = proved_maximum(gadget, [first, second], -1, 1) / 2
    yield Check("observation_18_2", ALL_W, "Σ |w_i| over w_i < 0 ≤ δ", negative, "≤", delta)


def _observation_19(gadget: Gadget) -> Iterator[Check]:
    case, k, delta = gadget.case, gadget.case.instance.k, gadget.case.delta
    # The point of step 3 for T bounds the mass outside T.
    outside = ~all_subsets(k)
    sizes, masses = outside.sum(axis=1), []
    for size in range(k + 1):
        chosen = sizes == size
        absolute = np.pad(outside[chosen].repeat(case.instance.sigma_u, axis=1), ((0, 0), (0, 1)))
        lift = (2 - Fraction(size, k)) / (2 * case.gamma) - 1
        terms = [(Fraction(1), gadget.rows["3", 0][chosen]), (lift, gadget.rows["1", 0])]
        masses.append(proved_maximum(gadget, terms, absolute=absolute))
    statement = "Σ M_u over any L ⊆ U ≤ δ + |L|/2k"
    yield tightest(
        Check("equation_4", ALL_W, statement, masses[s], "≤", delta + Fraction(s, 2 * k)) for s in range(k + 1)
    )
    yield Check("vertex_mass", ALL_W, "M_u ≤ δ + (1 − δ)/2k", masses[1], "≤", delta + (1 - delta) / (2 * k))
    # Each large vertex has more than 1/k, so only these sizes are possible.
    possible = [size for size in range(1, k + 1) if masses[size] > Fraction(size, k)]
    yield Check("observation_19_1", ALL_W, "|U_large| ≤ 2δk", max(possible, default=0), "≤", 2 * delta * k)
    heaviest = max((masses[size] for size in possible), default=0)
    yield Check("observation_19_2", ALL_W, "Σ M_u over U_large ≤ 2δ", heaviest, "≤", 2 * delta)


def _projected_sums(gadget: Gadget) -> Iterator[Check]:
    case, sizes = gadget.case, (gadget.subsets >= 0).sum(axis=1)
    slack, second = 2 * case.delta * case.gamma, gadget.rows["2", 0]
    above, below = [], []
    for part in range(case.instance.t):
        inside = np.pad(gadget.figure.indicators(part, gadget.subsets), ((0, 0), (0, 1))).astype(np.int8)
        for size in range(1, case.ell + 1):
            chosen, allowed = sizes == size, Fraction(size, case.instance.k)
            terms = [(Fraction(1), gadget.rows["4a", part][chosen]), (1 + allowed / (2 * case.gamma), second)]
            most = proved_maximum(gadget, terms, inside[chosen])
            above.append(Check("equation_7", ALL_W, "⟨w, e_S·Π̂⟩ ≤ |S|/k + 2δγ for |S| ≤ ℓ", most, "≤", allowed + slack))
        most = proved_maximum(gadget, [(Fraction(1), gadget.rows["4b", part]), (Fraction(1), second)], -inside)
        below.append(Check("equation_8", ALL_W, "−⟨w, e_S·Π̂⟩ ≤ 2δγ for |S| ≤ ℓ", most, "≤", slack))
    yield from (tightest(above), tightest(below))

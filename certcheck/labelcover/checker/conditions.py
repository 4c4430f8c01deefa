"""The side conditions of the soundness proof. Roots are compared through their powers."""

from fractions import Fraction

from certcheck.checker.checks import Condition
from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.gadget import Gadget


def for_observation_16(gadget: Gadget) -> list[Condition]:
    return [("every hard point weighs more than 0.24q", gadget.min_hard_mass > gadget.case.soundness_threshold)]


def for_equation_9(case: Case) -> list[Condition]:
    k, delta = case.instance.k, case.delta
    rest = 1 - delta * (9 + Fraction(4, k))
    return [
        ("ℓ = ⌈δ√k⌉", (case.ell - 1) ** 2 < delta**2 * k <= case.ell**2),
        ("δγ²k ≤ 1/100", delta * case.gamma**2 * k <= Fraction(1, 100)),
        ("√δ(3 + 2/√k) ≤ 1", rest >= 0 and 144 * delta**2 / k <= rest**2),
    ]


def small_delta(case: Case) -> Condition:
    """Lemma 20 needs this besides."""
    return "δ ≤ (4Δ)⁻⁴", case.delta * (4 * case.instance.degree) ** 4 <= 1


def large_margin(case: Case) -> Condition:
    """Equation (12) needs this, and all that Lemma 20 needs."""
    rest = (case.relaxed_gamma**2 * case.instance.k - 400) / 200
    return "kγ'² ≥ 400 + 200δ^¼", rest >= 0 and rest**4 >= case.delta


def for_lemma_21(gadget: Gadget) -> list[Condition]:
    case = gadget.case
    return [*for_observation_16(gadget), *for_equation_9(case), small_delta(case), large_margin(case)]

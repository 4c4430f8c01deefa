"""Theorem 13's hypothesis, and its bounds on the margin and on ε*, with the constants of section 4.2."""

from collections.abc import Iterator
from fractions import Fraction

from certcheck.checker.checks import SAMPLE, Check
from certcheck.labelcover.checker.constants import LEAST_K0
from certcheck.labelcover.model.case import Case, default_q

# The C of Lemma 12 that gives the least k₀.
_C_SQUARED = Fraction(1, 61)


def theorem_13_checks(case: Case) -> Iterator[Check]:
    """γ and q are free here, so the paper's own bounds do not apply to a case that chose smaller ones."""
    k, degree, n = case.instance.k, case.instance.degree, case.instance.n
    yield Check(
        "theorem_13", SAMPLE, "k ≥ the least possible k₀", k, "≥", LEAST_K0, [(f"k ≥ {LEAST_K0:,}", k >= LEAST_K0)]
    )
    statement = "γ² ≥ C²Δ/4k for C = 1/√61, so γ ≥ Ω(1/√k)"
    margin = Check("theorem_13_margin", SAMPLE, statement, case.gamma**2, "≥", _C_SQUARED * Fraction(degree, 4 * k))
    yield margin.unless_met([("γ ≥ the paper's C√(Δ/k)/2", False)])
    printed = Fraction(15, 100_000 * n**case.ell)
    error = Check("theorem_13_error", SAMPLE, "ε* ≥ 0.00015/n^ℓ", case.epsilon_star, "≥", printed)
    yield error.unless_met([("q ≥ the paper's 0.001/n^ℓ", False)])
    repaired = Fraction(3, 40 * 2**k * (degree * n) ** case.ell)
    needs = [("q is at least its default", case.q >= default_q(case.instance, case.ell))]
    yield Check("theorem_13_error_general", SAMPLE, "ε* ≥ 0.075·2⁻ᵏ/(Δn)^ℓ", case.epsilon_star, "≥", repaired, needs)

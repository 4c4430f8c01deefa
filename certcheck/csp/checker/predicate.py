"""The numbers of a predicate. VAL_t rests on a distribution and a polynomial; the rest is computed afresh."""

import math
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from certcheck.checker.checks import fraction_text
from certcheck.checker.claims import Outcome, rational_field
from certcheck.checker.records import field
from certcheck.csp.checker.evidence import integer_list, optional
from certcheck.csp.model.basics import TooLarge
from certcheck.csp.model.huang import Huang
from certcheck.csp.model.names import as_predicate, as_shift, shift_text
from certcheck.csp.model.predicate import MAX_TABLE_ARITY, Predicate
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import ProofError
from certcheck.problem.numbers import exact, over_common_denominator

MAX_T = 12


def degrees_up_to(t: Any) -> range:
    t = require_whole(t, "t", 0, MAX_T)
    return range(1 if t < 2 else 2, t + 1)


@dataclass(frozen=True, eq=False, repr=False)
class PredicateFacts:
    predicate: Predicate
    val_lower: Fraction
    # Proved lower and upper bounds on VAL_t, by t.
    val_t_bounds: dict[int, tuple[Fraction, Fraction]]
    # math.inf for the constant 1, and None where the arity is too large to tell.
    var0: int | float | None
    forcing: str | None
    shifts: int | None
    shift: str | None
    # The answers to the questions that were asked, by the shift or the other predicate's name.
    is_shift: dict[str, bool]
    implies: dict[str, bool]
    _: KW_ONLY
    evidence: dict[str, Any]

    @property
    def arity(self) -> int:
        return self.predicate.arity

    @property
    def val_t(self) -> dict[int, Fraction | None]:
        return {t: lower if lower == upper else None for t, (lower, upper) in self.val_t_bounds.items()}

    @property
    def val_upper(self) -> Fraction | None:
        return self.val_t.get(2)

    @property
    def table(self) -> str | None:
        return self.predicate.table_text if self.arity <= MAX_TABLE_ARITY else None

    @property
    def rejected(self) -> int:
        """The predicate implies 2^rejected predicates."""
        return int((1 - self.val_lower) * 2**self.arity)

    @property
    def exact_shift(self) -> bool:
        return self.shift is not None and 2 * self.val_lower == 1

    @property
    def covering_radius(self) -> int | None:
        own = self.predicate
        return int(own.coset_distances.max()) if isinstance(own, Huang) and own.has_few_cosets else None

    @property
    def outcome(self) -> Outcome:
        if not all([*self.is_shift.values(), *self.implies.values()]):
            return Outcome.FAILED
        return Outcome.UNDECIDED if None in self.val_t.values() else Outcome.PROVED

    def describe(self) -> str:
        name, mean = f"{self.predicate.name:.40}", self.val_lower
        parts = [f"VAL_lower = {mean if mean.denominator < 2**64 else _over_power_of_two(mean)}"]
        for t, (lower, upper) in self.val_t_bounds.items():
            value = "VAL_upper" if t == 2 else f"VAL_{t}"
            parts.append(f"{value} = {lower}" if lower == upper else f"{fraction_text(lower)} ≤ {value} ≤ {upper}")
        if self.var0 is not None:
            parts.append(f"VAR_0 = {'∞' if self.var0 == math.inf else self.var0}")
        answers = [f" {shift:.40} is {'a' if yes else 'NOT a'} shift." for shift, yes in self.is_shift.items()]
        answers += [f" It {'implies' if yes else 'does NOT imply'} {other:.40}." for other, yes in self.implies.items()]
        return f"{name}, of arity {self.arity}: {', '.join(parts)}.{''.join(answers)}"

    def claim(self) -> dict[str, Any]:
        return {
            "kind": "csp",
            "check": "predicate",
            "predicate": self.predicate.name,
            "arity": self.arity,
            "table": self.table,
            "val_lower": str(self.val_lower),
            "val_upper": fraction_text(self.val_upper),
            "val_t": {str(t): fraction_text(value) for t, value in self.val_t.items()},
            "val_t_bounds": {str(t): [*map(fraction_text, ends)] for t, ends in self.val_t_bounds.items()},
            "var0": "inf" if self.var0 == math.inf else self.var0,
            "forcing": self.forcing,
            "rejected": str(self.rejected),
            "shifts": None if self.shifts is None else str(self.shifts),
            "shift": self.shift,
            "exact_shift": self.exact_shift,
            "covering_radius": self.covering_radius,
            "is_shift": self.is_shift,
            "implies": self.implies,
        }


def _over_power_of_two(value: Fraction) -> str:
    return f"{value.numerator}/2^{value.denominator.bit_length() - 1}"


def check_predicate(evidence: dict[str, Any]) -> PredicateFacts:
    predicate, programs = as_predicate(field(evidence, "predicate", str)), field(evidence, "programs", dict)
    bounds = {}
    for t in degrees_up_to(field(evidence, "t", int)):
        stated = field(programs, str(t), list)
        if len(stated) != len(predicate.factors):
            raise ProofError(f"VAL_{t} needs {len(predicate.factors)} solved programs, not {len(stated)}")
        each = [program_bounds(factor, t, program) for factor, program in zip(predicate.factors, stated, strict=True)]
        # Independent draws for the factors are t-wise uniform, and a polynomial above one factor is above the whole.
        bounds[t] = math.prod((lower for lower, _ in each), start=Fraction(1)), min(upper for _, upper in each)
    count, shift = predicate.shifts()
    asked = [as_shift(text, predicate) for text in filter(None, [optional(evidence, "shift", str)])]
    others = [as_predicate(name) for name in filter(None, [optional(evidence, "implies", str)])]
    return PredicateFacts(
        predicate,
        predicate.mean,
        bounds,
        *_variability(predicate),
        count,
        None if shift is None else shift_text(shift),
        {shift_text(each): predicate.is_shift(each) for each in asked},
        {other.name: predicate.implies(other) for other in others},
        evidence=evidence,
    )


def _variability(predicate: Predicate) -> tuple[int | float | None, str | None]:
    try:
        pattern = predicate.forcing_pattern()
    except TooLarge:
        return None, None
    if pattern is None:
        return math.inf, None
    return int(np.count_nonzero(pattern)), "".join(".+-"[sign] for sign in pattern.tolist())


def program_bounds(predicate: Predicate, t: int, program: Any) -> tuple[Fraction, Fraction]:
    """Bounds on VAL_t. With no distribution, the uniform one serves; with no polynomial, the constant 1."""
    monomials = predicate.monomials(t)
    distribution, polynomial = optional(program, "distribution", list), optional(program, "polynomial", list)
    return (
        predicate.mean if distribution is None else _distribution_value(predicate, monomials, distribution),
        Fraction(1) if polynomial is None else _polynomial_value(predicate, monomials, polynomial),
    )


def _distribution_value(predicate: Predicate, monomials: list[tuple[int, ...]], distribution: list[Any]) -> Fraction:
    predicate.require_few_moments(len(monomials) + predicate.arity, len(distribution))
    orbits = [tuple(integer_list(field(entry, "orbit", list), "an orbit")) for entry in distribution]
    if not all(map(predicate.is_orbit, orbits)):
        raise ProofError("the distribution has an orbit that the predicate does not")
    numerators, denominator = over_common_denominator([rational_field(entry, "mass") for entry in distribution])
    if sum(numerators) != denominator or min(numerators) < 0:
        raise ProofError("the distribution's masses must be 0 or more and add up to 1")
    masses = np.array(numerators, object)
    if (predicate.moments(monomials, orbits)[1:] @ masses != 0).any():
        raise ProofError("the distribution is not t-wise uniform")
    return Fraction(masses[predicate.accepts_orbits(orbits)].sum(), denominator)


def _polynomial_value(predicate: Predicate, monomials: list[tuple[int, ...]], polynomial: list[Any]) -> Fraction:
    predicate.require_few_moments(len(monomials), predicate.orbit_count())
    if len(polynomial) != len(monomials) or not all(type(text) is str for text in polynomial):
        raise ProofError(f"the polynomial needs {len(monomials)} coefficients, each a string")
    numerators, denominator = over_common_denominator([exact(text, "a coefficient") for text in polynomial])
    orbits = predicate.orbits()
    values = np.array(numerators, object) @ predicate.moments(monomials, orbits)
    if (values < predicate.accepts_orbits(orbits).astype(object) * denominator).any():
        raise ProofError("the polynomial is below the predicate at some pattern")
    return Fraction(numerators[0], denominator)

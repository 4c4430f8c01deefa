"""Exact probabilities for random instances, and for samples whose labels are fair coins."""

import math
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from typing import Any

from certcheck.csp.model.basics import require_at_most
from certcheck.csp.model.instance import MAX_LITERALS, MAX_VARIABLES
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import non_negative

MAX_EXAMPLES = 100_000
MAX_BLOCK_WORK = 10_000_000
MAX_BLOCK_CLAUSES = 10_000


def binomial_sum(size: int, most: int) -> int:
    """Σ_{j ≤ most} C(size, j)."""
    require_whole(size, "the number of examples", 0, MAX_EXAMPLES)
    total, term = 0, 1
    for j in range(min(size, most) + 1):
        total += term
        term = term * (size - j) // (j + 1)
    return total


def tail(examples: int, mistakes: int) -> Fraction:
    """The chance that a fixed function errs on at most `mistakes` of so many fair labels.

    Args:
        examples: The number of labels.
    """
    return Fraction(binomial_sum(examples, require_whole(mistakes, "mistakes", 0, MAX_LITERALS)), 1 << int(examples))


def as_beta(beta: Any) -> Fraction:
    value = non_negative(beta, "beta")
    if 2 * value >= 1:
        raise InputError(f"beta is {value}; give less than 1/2, since a constant function always reaches that")
    return value


def scattering_exponent(chance: Fraction) -> int:
    """The largest integer p with chance ≤ 2^(−p)."""
    return (chance.denominator // chance.numerator).bit_length() - 1


def block_probability(variables: int, size: int, constraints: int) -> Fraction:
    """The chance that among so many random clauses of this size, some set of variables has all its sign patterns.

    Args:
        variables: The instance's number of variables.
        size: The number of variables in a clause.
        constraints: The number of clauses.
    """
    variables = require_whole(variables, "variables", 1, MAX_VARIABLES)
    constraints = require_whole(constraints, "constraints", 0, MAX_LITERALS)
    size, remedy = require_whole(size, "size", 0, variables), "use a smaller instance"
    require_at_most(1 << size, MAX_BLOCK_CLAUSES, "sign patterns in a block", remedy)
    signs, blocks = 1 << size, math.comb(variables, size)
    require_at_most(signs * blocks, MAX_BLOCK_CLAUSES, "possible clauses", remedy)
    require_at_most(signs * blocks * (constraints + signs**2), MAX_BLOCK_WORK, "operations for the probability", remedy)
    # The coefficients of (y^g − (y − 1)^g)^B, from f·(f^B)' = B·f'·f^B.
    base = [-math.comb(signs, j) * (-1) ** (signs - j) for j in range(signs)]
    power = [base[0] ** blocks]
    for j in range(1, (signs - 1) * blocks + 1):
        terms = (((blocks + 1) * i - j) * base[i] * power[j - i] for i in range(1, min(j, signs - 1) + 1))
        power.append(sum(terms) // (j * base[0]))
    missing = sum(coefficient * j**constraints for j, coefficient in enumerate(power))
    return 1 - Fraction(missing, (signs * blocks) ** constraints)


def chance_text(chance: Fraction) -> str:
    return str(chance) if chance.denominator < 10**12 else f"about {_three_digits(chance)}"


def bound_text(bound: Fraction) -> str:
    if bound >= 1:
        return "at most 1 (vacuous)"
    return f"at most {bound if bound.denominator < 10**12 else _three_digits(bound)}"


def _three_digits(chance: Fraction) -> str:
    """Rounded up, so that a bound stays one. A float would underflow."""
    return f"{Context(3, ROUND_CEILING).divide(Decimal(chance.numerator), Decimal(chance.denominator)):g}"

"""The linear program behind VAL_t, by a revised simplex method in integers, from a guess in floats."""

import random
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpz_mat

from certcheck.csp.model.basics import numbers_of, require_at_most
from certcheck.csp.model.huang import Huang
from certcheck.csp.model.predicate import Orbit, Predicate
from certcheck.problem.numbers import Integers

MAX_EQUATIONS = 200
# A non-negative polynomial with mean at most 1 has coefficients of at most 1, so at this price no slack is used.
_SLACK_GAIN = -2
_TOLERANCE = 1e-9


def require_solvable(predicate: Predicate, t: int) -> None:
    if not _has_uniform_code(predicate, t):
        equations = len(predicate.monomials(t))
        predicate.require_few_moments(equations, predicate.orbit_count())
        what = f"equations for VAL_{t} of {predicate.name:.40}"
        require_at_most(equations, MAX_EQUATIONS, what, "lower t; only symmetric predicates allow more")


def _has_uniform_code(predicate: Predicate, t: int) -> bool:
    """No three coordinates of Huang's code multiply to a constant, so its codewords are 3-wise uniform."""
    return isinstance(predicate, Huang) and t <= 3


def solve_program(predicate: Predicate, t: int, stopped: Callable[[], bool]) -> dict[str, Any]:
    """An optimal distribution and polynomial, as evidence; neither if stopped."""
    require_solvable(predicate, t)
    if isinstance(predicate, Huang) and _has_uniform_code(predicate, t):
        mass = Fraction(1, len(predicate.codewords))
        return _evidence({(number,): mass for number in numbers_of(predicate.codewords).tolist()}, None)
    unsolved = {"distribution": None, "polynomial": None}
    if stopped():
        return unsolved
    orbits = predicate.orbits()
    moments = predicate.moments(predicate.monomials(t), orbits)
    if solution := _maximize(predicate.accepts_orbits(orbits).astype(np.int64), moments, stopped):
        masses, prices = solution
        return _evidence({orbits[column]: mass for column, mass in sorted(masses.items())}, prices)
    return unsolved


def _evidence(masses: dict[Orbit, Fraction], coefficients: list[Fraction] | None) -> dict[str, Any]:
    return {
        "distribution": [{"orbit": list(orbit), "mass": str(mass)} for orbit, mass in masses.items()],
        "polynomial": coefficients and [str(coefficient) for coefficient in coefficients],
    }


def _maximize(
    gains: Integers, moments: Integers, stopped: Callable[[], bool]
) -> tuple[dict[int, Fraction], list[Fraction]] | None:
    """The most gains·p over p ≥ 0 with moments·p = (1, 0, ..., 0), and the prices of the rows."""
    rows = len(moments)
    columns = np.hstack([moments, np.eye(rows, dtype=np.int64)])
    gains = np.concatenate([gains, [_SLACK_GAIN] * rows])
    # One product with (−prices, 1) gives every reduced gain.
    priced = fmpz_mat(np.vstack([columns, gains]).T.tolist())
    # Almost every ratio is a tie at 0. A random second right-hand side breaks the ties, so that nothing cycles.
    draw = random.Random(0)
    tie_breaker = [draw.randrange(1 << 39, 1 << 40) for _ in range(rows)]
    sides = fmpz_mat([[int(row == 0), tie_breaker[row]] for row in range(rows)])
    slacks = list(range(moments.shape[1], columns.shape[1]))
    for basis in (_guess_basis(gains, columns, tie_breaker, slacks.copy(), stopped), slacks):
        matrix: Any = fmpz_mat(columns[:, basis].tolist())
        if determinant := abs(int(matrix.det())):
            # The inverse of the basis is adjugate / determinant.
            adjugate, _ = (matrix.inv() * determinant).numer_denom()
            if all(level >= [0, 0] for level in (adjugate * sides).tolist()):
                break
    while not stopped():
        prices = (fmpz_mat([gains[basis].tolist()]) * adjugate).entries()
        reduced = (priced * fmpz_mat(rows + 1, 1, [*(-price for price in prices), determinant])).entries()
        levels = (adjugate * sides).tolist()
        entering = max(range(len(reduced)), key=reduced.__getitem__)
        if reduced[entering] <= 0:
            masses = {column: Fraction(int(level[0]), determinant) for column, level in zip(basis, levels, strict=True)}
            used = {column: mass for column, mass in masses.items() if mass}
            return used, [Fraction(int(price), determinant) for price in prices]
        direction = adjugate * fmpz_mat(columns[:, [entering]].tolist())
        leaving = _leaving_row(levels, direction.entries())
        pivot, kept = int(direction[leaving, 0]), fmpz_mat([[adjugate[leaving, at] for at in range(rows)]])
        direction[leaving, 0] -= determinant
        adjugate = (adjugate * pivot - direction * kept) / determinant
        basis[leaving], determinant = entering, pivot
    return None


def _guess_basis(
    gains: Integers, columns: Integers, tie_breaker: list[int], basis: list[int], stopped: Callable[[], bool]
) -> list[int]:
    """The same method in floating point, along the steepest edge. It usually leaves no exact pivot to do."""
    tableau = columns.astype(float)
    reduced = gains - gains[basis] @ tableau
    levels = np.eye(len(basis))[0] + np.array(tie_breaker) * 2.0**-40 * _TOLERANCE
    for _ in range(100 * len(basis)):
        lengths = np.sqrt(1 + np.einsum("ij,ij->j", tableau, tableau))
        entering = int((reduced / lengths).argmax())
        direction = tableau[:, entering].copy()
        falling = np.flatnonzero(direction > _TOLERANCE)
        if reduced[entering] < _TOLERANCE or not len(falling) or stopped():
            break
        leaving = falling[(levels[falling] / direction[falling]).argmin()]
        pivot_row, step = tableau[leaving] / direction[leaving], levels[leaving] / direction[leaving]
        direction[leaving] -= 1
        tableau -= direction[:, None] * pivot_row
        levels -= direction * step
        reduced -= reduced[entering] * pivot_row
        basis[leaving] = entering
    return basis


def _leaving_row(levels: list[list[Any]], direction: list[Any]) -> int:
    best, *others = (row for row, rate in enumerate(direction) if rate > 0)
    for row in others:
        if [level * direction[best] for level in levels[row]] < [level * direction[row] for level in levels[best]]:
            best = row
    return best

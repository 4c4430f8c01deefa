"""Exact multipliers near floating-point ones, for conflicts in which some sums must cancel or tie exactly."""

import math

import numpy as np
from flint import fmpz_mat

from certcheck.checker.conflicts import Conflict
from certcheck.search.geometry import Geometry, Vector
from certcheck.search.kernels.slack import CLEAR
from certcheck.search.kernels.ties import NEGLIGIBLE


def snap(geometry: Geometry, literals: list[int], multipliers: Vector) -> Conflict:
    """A proposal only: keep the equations that nearly hold, and solve them for the largest multipliers."""
    equations, slack = _equations(geometry, literals, multipliers)
    reduced, denominator, rank = fmpz_mat(equations or [[0] * len(literals)]).rref()
    lines = [[int(value) for value in line] for line in reduced.tolist()[:rank]]
    pivots = [next(column for column, value in enumerate(line) if value) for line in lines]
    scale = 64 * len(literals) / max(slack, 1e-12) if rank < len(literals) - 1 else 0
    kept = {place: round(value * scale) or 1 for place, value in enumerate(multipliers.tolist()) if place not in pivots}
    solved = {place: value * int(denominator) for place, value in kept.items()}
    for pivot, line in zip(pivots, lines, strict=True):
        solved[pivot] = -sum(line[place] * value for place, value in kept.items())
    common = math.gcd(*solved.values()) * (-1 if denominator < 0 else 1) or 1
    used = [place for place, value in solved.items() if value]
    return Conflict([literals[place] for place in used], [solved[place] // common for place in used])


def _equations(geometry: Geometry, literals: list[int], multipliers: Vector) -> tuple[list[list[int]], float]:
    """The equations on the multipliers, and the relative slack that is left once they hold."""
    *columns, sides = geometry.points.literals[:, literals].tolist()
    if not geometry.margin:
        return columns, 1e-6
    chosen, bounded = np.array(literals), geometry.bounded
    signed = multipliers * (1 - 2 * (chosen & 1))
    total = signed @ geometry.rows[chosen >> 1, :bounded]
    sizes, side = np.abs(total) * geometry.inverse_costs[:bounded], signed.sum()
    slack = (side - (np.linalg.norm(sizes, geometry.p) if bounded else 0)) * geometry.sensitivity
    if slack > CLEAR:
        return columns[bounded:], slack
    vanishing = np.abs(total) < NEGLIGIBLE
    if vanishing.all():
        return ([*columns, sides] if abs(side) < NEGLIGIBLE else columns), 1e-6
    signs = np.sign(total).astype(int).tolist()
    if geometry.p == math.inf:
        tight = np.flatnonzero(sizes > side * (1 - NEGLIGIBLE)).tolist()
        tied = [[signs[axis] * a - r for a, r in zip(columns[axis], sides, strict=True)] for axis in tight]
    else:
        # Exact for p = 1, and for any p when one coordinate is left.
        axes = np.flatnonzero(~vanishing).tolist()
        tied = [[sum(signs[axis] * columns[axis][place] for axis in axes) - r for place, r in enumerate(sides)]]
        tied += [columns[axis] for axis in np.flatnonzero(vanishing).tolist()]
    return columns[bounded:] + tied, 1e-4 * geometry.sensitivity

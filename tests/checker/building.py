"""Small problems and proofs, written out step by step."""

from fractions import Fraction

import numpy as np

from certcheck.checker.bounds import Bounds
from certcheck.checker.points import Points
from certcheck.checker.proof import Proof
from certcheck.checker.stream import proved_lower_bound
from certcheck.checker.subproof import CLOSE, FORCE, HARDEN, SPLIT, Subproof
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.margin import MarginProblem
from certcheck.problem.sample import Sample


def problem(X, y, gamma=0, norm="inf", intercept=False, weights=None, budget=None):
    return MarginProblem.of(Sample(X, y, weights), gamma, norm, intercept, budget)


def points(*arguments, **options):
    return Points.of(problem(*arguments, **options))


def right(point):
    return 2 * point


def wrong(point):
    return 2 * point + 1


def split(literal):
    return SPLIT, [literal], []


def force(literal, conflict):
    return FORCE, [literal], [(conflict, 0)]


def harden(literals, *pack):
    """A pack is (conflict, share) pairs."""
    return HARDEN, literals, pack


def close(*pack):
    return CLOSE, [], pack


def subproof(width, bound, conflicts, steps, *, roots=None, unit=1, long=()):
    """A conflict is a dictionary from literals to multipliers."""
    arrays = {
        "roots": [state for root in roots or [[0] * width] for state in root],
        "kinds": [kind for kind, _, _ in steps],
        "assume_counts": [len(assumed) for _, assumed, _ in steps],
        "assumes": [literal for _, assumed, _ in steps for literal in assumed],
        "use_counts": [len(pack) for _, _, pack in steps],
        "uses": [conflict for _, _, pack in steps for conflict, _ in pack],
        "shares": [share for _, _, pack in steps for _, share in pack],
        "sizes": [len(conflict) for conflict in conflicts],
        "literals": [literal for conflict in conflicts for literal in conflict],
        "multipliers": [multiplier for conflict in conflicts for multiplier in conflict.values()],
    }
    arrays = {name: np.array(values, np.int64) for name, values in arrays.items()}
    return Subproof(bound, Fraction(unit), **arrays, long_conflicts=tuple(long))


def proved(points, bound, conflicts, steps, **options):
    """The lower bound that one subproof shows, after a trip through its bytes."""
    return proved_lower_bound(points, [subproof(len(points), bound, conflicts, steps, **options).record])


# Three positive points at 120°: any two conflict at margin 4/5 in L2, so OPT is 2.
def triangle(weights=None):
    return problem([[1, 0], ["-1/2", "7/8"], ["-1/2", "-7/8"]], [1, 1, 1], "4/5", 2, weights=weights)


TRIANGLE_PAIRS = [{right(a): 1, right(b): 1} for a, b in ((0, 1), (1, 2), (0, 2))]


def triangle_bounds(lower=2, witness=(1, 0), upper=2):
    steps = [close((0, 1), (1, 1), (2, 1))]
    proof = Proof([subproof(3, lower, TRIANGLE_PAIRS, steps, unit="1/2").record] if lower else [])
    return Bounds(Fraction(lower), Fraction(upper), Halfspace(witness), proof)

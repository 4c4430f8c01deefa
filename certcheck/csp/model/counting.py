"""Counting violated constraints: at every assignment, by a polynomial, or inside a CNF."""

from fractions import Fraction
from itertools import count, product

import numpy as np

from certcheck.csp.model.basics import Literals, hadamard, on_the_cube, require_at_most
from certcheck.csp.model.instance import MAX_CLAUSE_LITERALS, Clause, Instance
from certcheck.csp.model.predicate import Predicate
from certcheck.problem.numbers import INT64_LIMIT, Integers, integers, over_common_denominator, wide_enough

MAX_ENUMERATED_VARIABLES = 22
MAX_TREE_VARIABLES = 12
MAX_ENUMERATED_TERMS = 50_000_000
MAX_POLYNOMIAL_TERMS = 4_000_000

# The coefficient of each monomial, whose number has bit l set if it holds coordinate l.
Polynomial = dict[int, Fraction]


def fourier_expansion(predicate: Predicate) -> Polynomial:
    scaled = hadamard(predicate.table[::-1].astype(np.int64)).tolist()
    return {subset: Fraction(value, len(scaled)) for subset, value in enumerate(scaled) if value}


def _places(subset: int) -> list[int]:
    return [place for place in range(subset.bit_length()) if subset >> place & 1]


def violated_everywhere(instance: Instance) -> Literals:
    """The number of violated constraints at each assignment, by its pattern number."""
    remedy = "use the method sat"
    require_at_most(instance.variables, MAX_ENUMERATED_VARIABLES, "variables to enumerate", remedy)
    expansion, scale = fourier_expansion(instance.predicate), 1 << instance.predicate.arity
    require_at_most(len(expansion) * len(instance), MAX_ENUMERATED_TERMS, "monomials to add up", remedy)
    signs, bits = np.sign(instance.constraints), 1 << abs(instance.constraints) - 1
    coefficients = np.zeros(1 << instance.variables, np.int64)
    for subset, value in expansion.items():
        places = _places(subset)
        np.add.at(coefficients, bits[:, places].sum(axis=1), signs[:, places].prod(axis=1) * int(value * scale))
    return len(instance) - on_the_cube(coefficients) // scale


def dominates(polynomial: Polynomial, predicate: Predicate) -> bool:
    numerators, denominator = over_common_denominator(list(polynomial.values()))
    coefficients = np.zeros(len(predicate.table), object)
    coefficients[list(polynomial)] = numerators
    return bool((on_the_cube(coefficients) >= predicate.table.astype(object) * denominator).all())


def polynomial_bound(instance: Instance, polynomial: Polynomial) -> Fraction:
    """An upper bound on VAL, if the polynomial dominates the predicate: add it up, and let every monomial help."""
    numerators, denominator = over_common_denominator(list(polynomial.values()))
    # A long coefficient counts several times.
    terms = len(instance) * sum(1 + numerator.bit_length() // 256 for numerator in numerators)
    require_at_most(terms, MAX_POLYNOMIAL_TERMS, "monomials to add up", "lower the degree")
    by_degree: dict[int, dict[int, int]] = {}
    for subset, numerator in zip(polynomial, numerators, strict=True):
        by_degree.setdefault(subset.bit_count(), {})[subset] = numerator
    constant = by_degree.pop(0, {0: 0})[0] * len(instance)
    others = sum(int(abs(_summed_coefficients(instance, own)).sum()) for own in by_degree.values())
    return Fraction(constant + others, denominator * len(instance))


def _summed_coefficients(instance: Instance, coefficients: dict[int, int]) -> Integers:
    """For monomials of one degree: the coefficient of each set of variables in the sum over the constraints."""
    literals = instance.constraints.astype(np.int32)[:, [_places(subset) for subset in coefficients]]
    factors = wide_enough(integers(list(coefficients.values())), sum(map(abs, coefficients.values())) * len(instance))
    terms = np.where(np.logical_xor.reduce(literals < 0, axis=2), -factors, factors).ravel()
    # A key has the sorted variables as its digits. Before it could overflow, it gives way to its rank.
    keys, base = np.zeros(len(terms), np.int64), instance.variables + 1
    for digits in np.sort(abs(literals)).reshape(len(terms), -1).T:
        if (int(keys.max()) + 1) * base >= INT64_LIMIT:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * base + digits
    order = keys.argsort()
    return np.add.reduceat(terms[order], np.flatnonzero(np.diff(keys[order], prepend=-1)))


def formula(instance: Instance, most_violated: int) -> list[Clause]:
    """A CNF that is satisfiable iff some assignment violates at most this many constraints.

    Variable n + j excuses constraint j, and a totalizer counts the excuses.
    """
    if most_violated == 0:
        return list(instance.axioms)
    size = 8 * len(instance) * (most_violated + 1)
    require_at_most(size, MAX_CLAUSE_LITERALS, "entries in the counter of violations", "use a smaller instance")
    fresh = count(instance.variables + 1)
    excuses = [next(fresh) for _ in range(len(instance))]
    clauses = [(*clause, excuse) for excuse, own in zip(excuses, instance.clauses(), strict=True) for clause in own]

    def at_least(inputs: list[int]) -> list[int]:
        """Variables, of which the i-th is true whenever i inputs are."""
        if len(inputs) == 1:
            return inputs
        left, right = at_least(inputs[: len(inputs) // 2]), at_least(inputs[len(inputs) // 2 :])
        outputs = [next(fresh) for _ in range(min(len(inputs), most_violated + 1))]
        for (i, first), (j, second) in product(enumerate([0, *left]), enumerate([0, *right])):
            if 1 <= i + j <= len(outputs):
                clauses.append(tuple(sorted(filter(None, (-first, -second, outputs[i + j - 1])))))
        return outputs

    return clauses + [(-too_many,) for too_many in at_least(excuses)[most_violated:]]


def least_leaves(instance: Instance) -> Literals:
    """The fewest leaves of a DPLL tree below each partial assignment; above 2^n where there is no such tree.

    Variable i is base-3 digit i − 1 of the index: 0 is unset, 1 is true, 2 is false.
    """
    variables = instance.variables
    require_at_most(variables, MAX_TREE_VARIABLES, "variables for the shortest tree", "use the method sat")
    places, states = 3 ** np.arange(variables), np.arange(3**variables)
    falsified = np.zeros(len(states), bool)
    for clause in instance.axioms:
        falsified[sum(3 ** (abs(literal) - 1) * (1 + (literal > 0)) for literal in clause)] = True
    for place in places:
        digits = falsified.reshape(-1, 3, place)
        digits[:, 1:] |= digits[:, :1]
    leaves = np.where(falsified, 1, 2 << variables)
    # After round r, trees of depth r have been tried.
    for _, place in product(range(variables), places):
        below = leaves.reshape(-1, 3, place)
        np.minimum(below[:, 0], below[:, 1] + below[:, 2], out=below[:, 0])
    return leaves

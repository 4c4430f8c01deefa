"""Small CSP instances, and slow definitions to compare with."""

import copy
from itertools import product
from pathlib import Path

import numpy as np

from certcheck import csp
from certcheck.checker.certificate import Certificate

CASES = Path(__file__).parents[2] / "cases" / "csp"
ALL_SIGNS, COINS, STRICT, SEPARABLE, CYCLE = (
    CASES / name
    for name in (
        "all-signs.cnf",
        "majority-coins.csp",
        "majority-strict.csp",
        "majority-separable.csp",
        "parity-cycle.csp",
    )
)


def generated(name, variables, constraints, **options):
    return csp.generate(name, variables=variables, constraints=constraints, **options).instance


def assignments(variables):
    return np.array(list(product((1, -1), repeat=variables)), np.int8)


def fewest_violated(instance):
    return min(int((~instance.satisfied(each)).sum()) for each in assignments(instance.variables))


def falsified(clauses, assignment):
    return sum(all(assignment[abs(literal) - 1] * literal < 0 for literal in clause) for clause in clauses)


def altered(certificate, part, path, value):
    """The certificate with one value of its claim or evidence replaced."""
    parts = copy.deepcopy({"claim": certificate.claim, "evidence": certificate.evidence})
    holder = parts[part]
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return Certificate(parts["claim"], parts["evidence"], certificate.samples, certificate.proofs)

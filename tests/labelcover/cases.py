"""The stored Label Cover cases, random ones, and Figure 1 written out naively."""

import json
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path
from random import Random
from runpy import run_path

import pytest

from certcheck import labelcover

CASES = Path(__file__).parents[2] / "cases" / "labelcover"
biased = run_path(str(CASES / "biased.py"))["gadget"]


def stored(name):
    return CASES / f"{name}.json"


def document(name):
    return json.loads(stored(name).read_text())


def statuses(result):
    return {row.name: row.status for row in result.checks}


def random_case(seed, **parameters):
    random = Random(seed)
    k, degree = random.choice([(3, 3), (4, 2), (4, 4)])
    shape = {"k": k, "degree": degree, "parts": random.randint(1, 3), "sigma_u": random.randint(1, 3)}
    ell = random.randint(1, 2)
    chosen = {"ell": ell, "gamma": Fraction(random.randint(1, 3 * (k - ell)), 6 * k), **parameters}
    return labelcover.generate(random.choice(["satisfiable", "random"]), **shape, sigma_v=2, seed=seed, **chosen)


def naive_figure_1(case):
    """The mass of each point, straight from the paper's text."""
    instance, gamma, q = case.instance, case.gamma, case.q
    k, masses = instance.k, Counter()
    coordinates = list(product(range(k), range(instance.sigma_u)))

    def add(mass, points):
        for point in points:
            masses[tuple(point)] += mass / len(points)

    add(Fraction(1, 4), [[0] * len(coordinates) + [2 * gamma]])
    add(Fraction(1, 4), [[2 * gamma] * len(coordinates) + [0]])
    sets = [chosen for size in range(k + 1) for chosen in combinations(range(k), size)]
    add(Fraction(1, 4), [[int(u in T) for u, _ in coordinates] + [2 * gamma - Fraction(len(T), k)] for T in sets])
    elements = list(product(range(k), range(instance.sigma_v)))
    small = [chosen for size in range(case.ell + 1) for chosen in combinations(elements, size)]
    for part in instance.parts:
        edge = {u: (v, images) for v, block in enumerate(part) for u, images in zip(*block, strict=True)}
        hit = [[int((u, edge[u][1][a]) in S) for u, a in coordinates] for S in small]
        lowered = [[-x for x in row] + [2 * gamma + Fraction(len(S), k)] for row, S in zip(hit, small, strict=True)]
        add((1 - q) / 8 / instance.t, lowered)
        add((1 - q) / 8 / instance.t, [[*row, 2 * gamma] for row in hit])
        signs = product((-1, 1), repeat=len(part) * instance.sigma_v)
        places = [edge[u][0] * instance.sigma_v + edge[u][1][a] for u, a in coordinates]
        add(q / 4 / instance.t, [[s[place] for place in places] + [0] for s in signs])
    return dict(masses)


def as_masses(sample):
    masses = Counter()
    for row, weight in enumerate(sample.weights):
        masses[tuple(sample.point(row))] += weight
    return dict(masses)


def naive_maximum(points, margin, linear, absolute):
    """The largest ⟨c, w⟩ + ⟨a, |w|⟩ by Z3, with one linear program for each pattern of signs. None without a w."""
    z3 = pytest.importorskip("z3")
    w, values = z3.RealVector("w", len(linear)), []

    def dot(numbers):
        return z3.Sum([z3.RealVal(str(number)) * weight for number, weight in zip(numbers, w, strict=True)])

    right = [dot(point) >= z3.RealVal(str(margin)) for point in set(map(tuple, points))]
    for signs in product((1, -1), repeat=len(w)):
        solver = z3.Optimize()
        solver.add(*right, dot(signs) <= 1, *(sign * weight >= 0 for sign, weight in zip(signs, w, strict=True)))
        best = solver.maximize(dot([c + sign * a for c, a, sign in zip(linear, absolute, signs, strict=True)]))
        if solver.check() == z3.sat:
            values.append(Fraction(str(best.value())))
    return max(values, default=None)


def changed(name, **changes):
    """Figure 1 with one family changed."""

    def gadget(case):
        families = labelcover.figure_1(case)
        return families | {name: families[name].changed(**changes)}

    return gadget
